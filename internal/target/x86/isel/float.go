package isel

import (
	"fmt"
	"math"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

var floatOps = map[ir.Op]asm.Pair{ir.FAdd: asm.VADD, ir.FSub: asm.VSUB, ir.FMul: asm.VMUL, ir.FDiv: asm.VDIV}

// The modes of VROUND, each with the bit that keeps it from signalling an inexact result.
var roundings = map[ir.Op]int64{ir.RoundEven: 8, ir.Floor: 9, ir.Ceil: 10, ir.Trunc: 11}

func (g *gen) floatOp(op ir.Op, args []*value) *value {
	x, y := args[0], args[len(args)-1]
	size := x.size()
	sign := uint64(1) << (8*size - 1)
	switch op {
	case ir.FMul:
		if f, ok := y.float(); ok && f == 2 { // an addition is no slower anywhere, and needs no constant
			return g.apply(asm.VADD.Of(size), 0, x, x)
		}
	case ir.FMin, ir.FMax:
		return g.floatExtreme(op == ir.FMax, x, y)
	case ir.FNeg:
		return g.apply(asm.VPXOR, 0, x, g.constant(x.typ, sign))
	case ir.FAbs:
		return g.apply(asm.VPAND, 0, x, g.constant(x.typ, ^sign))
	case ir.Sqrt:
		return g.apply(asm.VSQRT.Of(size), 0, x, nil)
	case ir.FMA:
		return g.fused(x, args[1], y)
	case ir.Floor, ir.Ceil, ir.Trunc, ir.RoundEven:
		return g.apply(asm.VROUND.Of(size), roundings[op], x, nil)
	}
	return g.apply(floatOps[op].Of(size), 0, x, y)
}

// floatExtreme gives Go's min or max. The instructions give their second operand if either is NaN or
// both are zero, so in general both orders are needed.
func (g *gen) floatExtreme(greatest bool, x, y *value) *value {
	op := asm.VMIN.Of(x.size())
	if greatest {
		op = asm.VMAX.Of(x.size())
	}
	if f, ok := y.float(); ok {
		switch {
		case math.IsNaN(f):
		case f != 0 || math.Signbit(f) == greatest:
			return g.apply(op, 0, y, x)
		case greatest: // adding +0 turns -0 into +0, and changes nothing else
			return g.apply(asm.VADD.Of(x.size()), 0, g.apply(op, 0, y, x), y)
		}
	}
	one, other := g.apply(op, 0, x, y), g.apply(op, 0, y, x)
	either := g.apply(asm.VPOR, 0, one, other)
	if !greatest {
		return either
	}
	// The two differ only for a NaN, which stays, or for zeros of both signs, and -0 - -0 is +0.
	return g.apply(asm.VSUB.Of(x.size()), 0, either, g.apply(asm.VPXOR, 0, one, other))
}

func (g *gen) fused(x, y, z *value) *value {
	unsigned := func(x *value) (*value, int) {
		if x.is(ir.FNeg) {
			return g.value(x.def.Args[0]), 1
		}
		return x, 0
	}
	x, xSign := unsigned(x)
	y, ySign := unsigned(y)
	z, zSign := unsigned(z)
	op := [2][2]asm.Pair{{asm.VFMADD, asm.VFMSUB}, {asm.VFNMADD, asm.VFNMSUB}}[xSign^ySign][zSign].Of(x.size())
	// Of the factors only B can be overwritten, and the one that was computed last is likelier to be done with.
	if y.def == nil || y.shape == uniform || x.def != nil && x.shape != uniform && x.def.ID > y.def.ID {
		x, y = y, x
	}
	return g.vector(z.typ, zip(func(a, b, c asm.Reg) asm.Reg {
		return g.vec(asm.Inst{Op: op, A: a, B: b, Tied: c})
	}, g.parts(x), g.parts(y), g.parts(z)))
}

// upper moves the upper half of a vector down.
func (g *gen) upper(x asm.Reg) asm.Reg {
	op := asm.VEXTRACTI128
	if g.EVEX {
		op = asm.VEXTRACTI64X4
	}
	return g.vec(asm.Inst{Op: op, A: x, Imm: 1})
}

// half gives half i of all the parts, in the lower half of a vector.
func (g *gen) half(parts []asm.Reg, i int) asm.Reg {
	if i%2 == 0 {
		return parts[i/2]
	}
	return g.upper(parts[i/2])
}

// join makes a vector of the lower halves of two.
func (g *gen) join(low, high asm.Reg) asm.Reg {
	op := asm.VINSERTI128
	if g.EVEX {
		op = asm.VINSERTI64X4
	}
	return g.vec(asm.Inst{Op: op, A: low, B: high, Imm: 1})
}

// lowWords makes a vector of the lower 4 bytes of each 8 in two.
func (g *gen) lowWords(low, high asm.Reg) asm.Reg {
	if g.EVEX {
		return g.permute(func(i int) word { return word{[2]asm.Reg{low, high}[i/8], 2 * i % 16} })
	}
	const evenWords, middleSwapped = 0b10_00_10_00, 0b11_01_10_00
	return g.vec(asm.Inst{Op: asm.VPERMQ, B: g.vec(asm.Inst{Op: asm.VSHUFPS, A: low, B: high, Imm: evenWords}), Imm: middleSwapped})
}

// widen applies an instruction that turns half a vector of 4-byte lanes into one of 8-byte lanes.
func (g *gen) widen(op *asm.Op, parts []asm.Reg) []asm.Reg {
	return g.generate(8, func(i int) asm.Reg { return g.unary(op, g.half(parts, i)) })
}

// pairs makes one part of each two.
func pairs(parts []asm.Reg, f func(low, high asm.Reg) asm.Reg) []asm.Reg {
	joined := make([]asm.Reg, (len(parts)+1)/2)
	for i := range joined {
		joined[i] = f(parts[2*i], parts[min(2*i+1, len(parts)-1)])
	}
	return joined
}

var conversions = map[ir.Form]*asm.Op{
	{Op: ir.Extend, In: ir.I32, Out: ir.I64}:   asm.VPMOVSXDQ,
	{Op: ir.ExtendU, In: ir.I32, Out: ir.I64}:  asm.VPMOVZXDQ,
	{Op: ir.FConvert, In: ir.F32, Out: ir.F64}: asm.VCVTPS2PD,
	{Op: ir.FConvert, In: ir.F64, Out: ir.F32}: asm.VCVTPD2PS,
	{Op: ir.ToInt, In: ir.F32, Out: ir.I32}:    asm.VCVTTPS2DQ,
	{Op: ir.ToInt, In: ir.F64, Out: ir.I32}:    asm.VCVTTPD2DQ,
	{Op: ir.ToInt, In: ir.F32, Out: ir.I64}:    asm.VCVTTPS2QQ,
	{Op: ir.ToInt, In: ir.F64, Out: ir.I64}:    asm.VCVTTPD2QQ,
	{Op: ir.ToFloat, In: ir.I32, Out: ir.F32}:  asm.VCVTDQ2PS,
	{Op: ir.ToFloat, In: ir.I32, Out: ir.F64}:  asm.VCVTDQ2PD,
	{Op: ir.ToFloat, In: ir.I64, Out: ir.F32}:  asm.VCVTQQ2PS,
	{Op: ir.ToFloat, In: ir.I64, Out: ir.F64}:  asm.VCVTQQ2PD,
}

func (g *gen) conversion(op ir.Op, t ir.Type, x *value) *value {
	switch {
	case op == ir.Bitcast:
		return g.as(t, x)
	case op == ir.Narrow:
		return g.vector(t, pairs(g.parts(x), g.lowWords))
	case op == ir.F16ToF32:
		return g.vector(t, zip(func(a, _, _ asm.Reg) asm.Reg { return g.unary(asm.VCVTPH2PS, g.pack(2, []asm.Reg{a})[0]) }, g.parts(x)))
	case op == ir.F32ToF16:
		return g.vector(t, zip(func(a, _, _ asm.Reg) asm.Reg {
			return g.unary(asm.VPMOVZXWD, g.vec(asm.Inst{Op: asm.VCVTPS2PH, A: a, Imm: roundings[ir.RoundEven]}))
		}, g.parts(x)))
	case !g.EVEX && (op == ir.ToInt && t == ir.I64 || op == ir.ToFloat && x.typ == ir.I64):
		return g.convertBy32(op, t, x)
	}
	instruction, ok := conversions[ir.Form{Op: op, In: x.typ, Out: t}]
	switch {
	case !ok:
		panic(fmt.Sprintf("x86: no vector %v from %v to %v", op, x.typ, t))
	case x.typ.Size() < t.Size():
		return g.vector(t, g.widen(instruction, g.parts(x)))
	case x.typ.Size() > t.Size():
		return g.vector(t, pairs(g.apply(instruction, 0, x, nil).parts, g.join))
	}
	return g.as(t, g.apply(instruction, 0, x, nil))
}

// convertBy32 converts between floats and I64 by way of I32, unless some lane does not fit one.
func (g *gen) convertBy32(op ir.Op, t ir.Type, x *value) *value {
	var small, large *value
	last := op
	if op == ir.ToInt {
		small, last = g.convert(ir.ToInt, ir.I32, x), ir.Extend
		large = g.doInt(ir.Eq, small, math.MinInt32)
	} else {
		small = g.convert(ir.Narrow, ir.I32, x)
		large = g.doInt(ir.Ne, g.highWords(g.doInt(ir.Add, x, 1<<31)), 0)
	}
	g.test(g.scalar(large), g.exec())
	return g.either(asm.Equal, func() *value { return g.convert(last, t, small) }, func() *value {
		return g.eachLane(t, func(in []*value) *value { return g.convert(op, t, in...) }, x)
	}, true)
}
