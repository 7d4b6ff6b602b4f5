package isel

import (
	"fmt"
	"math/bits"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// uniformOp selects an operation on the first lanes of its operands.
func (g *gen) uniformOp(op ir.Op, t ir.Type, imm int64, args []*value) *value {
	x, y := args[0], args[len(args)-1]
	switch {
	case op == ir.ToInt:
		return g.uniform(t, g.gpr(int(t.Size()), asm.Inst{Op: asm.VCVTTS2SI.Of(x.size()), B: g.parts(x)[0]}))
	case op == ir.ToFloat:
		size := int(t.Size())
		first := g.into(asm.Vector, asm.Inst{Op: asm.VCVTSI2S.Of(size), Size: uint8(x.size()), A: g.zeros(), B: g.scalar(x)})
		return g.splat(t, g.unary(asm.VBROADCAST.Of(size), first))
	case t.IsFloat(), x.typ.IsFloat():
		result := g.vectorOp(op, t, imm, args)
		result.shape = uniform
		if t != ir.Bool {
			result.parts = g.repeated(result.size(), result.parts[0])
		}
		return result
	case op == ir.Select:
		return g.uniform(t, g.pick(max(4, y.size()), g.scalar(args[1]), g.scalar(y), func() asm.Cond { return g.flags(x) }))
	case op.IsCompare():
		return g.uniform(t, g.pick(4, g.integer(4, -1), g.integer(4, 0), func() asm.Cond { return g.cmp(op, x, y) }))
	}
	return g.uniform(t, g.scalarOp(op, t, imm, x, y))
}

// pick gives yes if the flags that test sets satisfy what it returns, else no.
func (g *gen) pick(size int, yes, no asm.Reg, test func() asm.Cond) asm.Reg {
	return g.gpr(size, asm.Inst{Op: asm.CMOV, Cond: test(), Tied: no, B: yes})
}

var conditions = map[ir.Op]asm.Cond{
	ir.Eq: asm.Equal, ir.Ne: asm.NotEqual, ir.Lt: asm.Less, ir.Le: asm.LessEqual,
	ir.LtU: asm.Below, ir.LeU: asm.BelowEqual, ir.Precedes: asm.Below,
	ir.Min: asm.Less, ir.MinU: asm.Below, ir.Max: asm.Greater, ir.MaxU: asm.Above,
}

// cmp sets the flags to compare two integers, and returns the condition that stands for op.
func (g *gen) cmp(op ir.Op, x, y *value) asm.Cond {
	in := asm.Inst{Op: asm.CMPI, Size: uint8(x.size())}
	cond := conditions[op]
	if n, ok := y.immediate(); ok {
		in.B, in.Imm = g.scalar(x), n
	} else if n, ok := x.immediate(); ok {
		in.B, in.Imm, cond = g.scalar(y), n, cond.Mirror()
	} else {
		in.Op, in.A, in.B = asm.CMP, g.scalar(x), g.scalar(y)
	}
	g.emit(in)
	return cond
}

// flags tests a uniform Bool, and returns the condition under which it is true.
func (g *gen) flags(x *value) asm.Cond {
	if v := x.def; v != nil && ir.Eq <= v.Op && v.Op <= ir.Precedes && x.known == nil && x.depth == len(g.loops) {
		return g.cmp(v.Op, g.value(v.Args[0]), g.value(v.Args[1]))
	}
	g.emit(asm.Inst{Op: asm.TESTB, Size: 1, B: g.scalar(x), Imm: 1})
	return asm.NotEqual
}

// scalarForms has the instructions that take a register, and an immediate, as their second operand.
var scalarForms = map[ir.Op][2]*asm.Op{
	ir.And: {asm.AND, asm.ANDI}, ir.Or: {asm.OR, asm.ORI}, ir.Xor: {asm.XOR, asm.XORI},
	ir.Shl: {asm.SHLX, asm.SHLI}, ir.Shr: {asm.SARX, asm.SARI}, ir.ShrU: {asm.SHRX, asm.SHRI},
	ir.Sub: {asm.SUB}, ir.Clz: {asm.LZCNT}, ir.Ctz: {asm.TZCNT}, ir.PopCount: {asm.POPCNT},
	ir.MulHi: {asm.IMULWIDE}, ir.MulHiU: {asm.MUL},
}

func (g *gen) scalarOp(op ir.Op, t ir.Type, imm int64, x, y *value) asm.Reg {
	size, forms := max(4, int(t.Size())), scalarForms[op]
	n, constant := y.immediate()
	switch op {
	case ir.Add:
		if constant {
			return g.offset(size, g.scalar(x), n)
		} else if n, ok := x.immediate(); ok {
			return g.offset(size, g.scalar(y), n)
		}
		return g.alu(asm.ADD, size, g.scalar(x), g.scalar(y))
	case ir.Field:
		return g.offset(size, g.scalar(x), imm)
	case ir.Index:
		if n, ok := y.immediate(); ok {
			return g.offset(size, g.scalar(x), n*imm)
		} else if isScale(imm) {
			return g.lea(size, asm.Mem{Base: g.scalar(x), Index: g.index(y), Scale: uint8(imm)})
		}
		return g.alu(asm.ADD, size, g.times(size, g.index(y), imm), g.scalar(x))
	case ir.Mul:
		if constant {
			return g.times(size, g.scalar(x), n)
		}
		return g.alu(asm.IMUL, size, g.scalar(x), g.scalar(y))
	case ir.Sub, ir.And, ir.Or, ir.Xor:
		if constant && forms[1] != nil {
			return g.aluImm(forms[1], size, g.scalar(x), n)
		}
		return g.alu(forms[0], size, g.scalar(x), g.scalar(y))
	case ir.Not:
		return g.aluImm(asm.XORI, size, g.scalar(x), -1)
	case ir.Shl, ir.Shr, ir.ShrU:
		if constant {
			return g.aluImm(forms[1], size, g.scalar(x), n&63)
		}
		return g.gpr(size, asm.Inst{Op: forms[0], B: g.scalar(x), A: g.scalar(y)})
	case ir.SignExt:
		return g.aluImm(asm.SARI, size, g.aluImm(asm.SHLI, size, g.scalar(x), 32-imm), 32-imm)
	case ir.Min, ir.MinU, ir.Max, ir.MaxU:
		return g.pick(size, g.scalar(x), g.scalar(y), func() asm.Cond { return g.cmp(op, x, y) })
	case ir.Clz, ir.Ctz, ir.PopCount:
		return g.gpr(size, asm.Inst{Op: forms[0], B: g.scalar(x)})
	case ir.MulHi, ir.MulHiU:
		g.move(asm.RAX, g.scalar(x))
		g.emit(asm.Inst{Op: forms[0], Size: uint8(size), B: g.scalar(y)})
		return g.clone(asm.RDX)
	case ir.Div, ir.DivU:
		return g.divide(op == ir.Div, x, y)
	case ir.Narrow:
		return g.gpr(4, asm.Inst{Op: asm.MOV, B: g.scalar(x)})
	case ir.Extend:
		return g.index(x)
	case ir.ExtendU, ir.Bitcast: // an I32 has zeros above it
		return g.scalar(x)
	}
	panic(fmt.Sprintf("x86: no scalar %v", op))
}

func isScale(n int64) bool { return n == 1 || n == 2 || n == 4 || n == 8 }

func (g *gen) offset(size int, x asm.Reg, n int64) asm.Reg {
	switch {
	case n == 0:
		return x
	case fits(n):
		return g.lea(size, asm.Mem{Base: x, Disp: int32(n)})
	}
	return g.alu(asm.ADD, size, g.integer(size, n), x)
}

func log2(n int64) (int64, bool) {
	return int64(bits.TrailingZeros64(uint64(n))), bits.OnesCount64(uint64(n)) == 1
}

func (g *gen) times(size int, x asm.Reg, n int64) asm.Reg {
	if k, ok := log2(n); ok {
		return g.aluImm(asm.SHLI, size, x, k)
	} else if fits(n) {
		return g.gpr(size, asm.Inst{Op: asm.IMULI, B: x, Imm: n})
	}
	return g.alu(asm.IMUL, size, g.integer(size, n), x)
}

// divide replaces the divisors with which the instruction may trap, 0 and -1, by 1.
func (g *gen) divide(signed bool, x, y *value) asm.Reg {
	size, dividend := x.size(), g.scalar(x)
	op, traps := asm.DIV, func() asm.Cond { return g.cmp(ir.Eq, y, g.constant(y.typ, 0)) }
	if signed {
		next := g.doInt(ir.Add, y, 1)
		op, traps = asm.IDIV, func() asm.Cond { return g.cmp(ir.LeU, next, g.constant(y.typ, 1)) }
		dividend = g.pick(size, g.aluImm(asm.NEG, size, dividend, 0), dividend, traps)
	}
	divisor := g.pick(size, g.integer(size, 1), g.scalar(y), traps)
	g.move(asm.RAX, dividend)
	if signed {
		g.emit(asm.Inst{Op: asm.CDQ, Size: uint8(size)})
	} else {
		g.emit(asm.Inst{Op: asm.MOVI, Size: 4, Dst: asm.RDX})
	}
	g.emit(asm.Inst{Op: op, Size: uint8(size), B: divisor})
	return g.clone(asm.RAX)
}
