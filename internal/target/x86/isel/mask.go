package isel

import (
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// A Bool is either bits in a general register, or parts that choose among lanes of 4 or of 8 bytes:
// opmasks with EVEX, and otherwise vectors whose lanes are all ones or all zeros.

func (g *gen) fromBits(bits asm.Reg) *value {
	return &value{typ: ir.Bool, scalar: bits, depth: len(g.loops)}
}

func (g *gen) fromMasks(size int, parts []asm.Reg) *value {
	x := g.vector(ir.Bool, parts)
	x.maskOf = size
	return x
}

func (g *gen) allBits() int64 { return int64(int32(uint32(1<<g.width - 1))) }

// exec gives the active lanes, with no bit above them.
func (g *gen) exec() asm.Reg {
	if g.mask == g.all {
		return g.integer(4, g.allBits())
	}
	return g.mask.scalar
}

// active gives the active lanes in which x is true.
func (g *gen) active(x *value) asm.Reg {
	if n, ok := x.int(); ok && n != 0 {
		return g.exec()
	}
	return g.alu(asm.AND, 4, g.scalar(x), g.exec())
}

// ifAllActive emits a way to a value for when all lanes are active, and one for when they may not be.
func (g *gen) ifAllActive(all, some func() *value) *value {
	if g.mask == g.all {
		return all()
	}
	g.emit(asm.Inst{Op: asm.CMPI, Size: 4, B: g.exec(), Imm: g.allBits()})
	return g.either(asm.Equal, all, some, true)
}

func (g *gen) opmask(op *asm.Op, x, y asm.Reg) asm.Reg {
	return g.into(asm.Opmask, asm.Inst{Op: op, A: x, B: y})
}

func (g *gen) shiftOpmask(k asm.Reg, n int) asm.Reg {
	if n == 0 {
		return k
	}
	return g.into(asm.Opmask, asm.Inst{Op: asm.KSHIFTR, B: k, Imm: int64(n)})
}

// bits gives a Bool that is not a scalar as one.
func (g *gen) bits(x *value) asm.Reg {
	if x.known != nil {
		var n int64
		for lane := range 32 {
			n |= int64(x.at(lane)) << lane
		}
		return g.integer(4, n)
	}
	return g.singleForm(x, asScalar, func() asm.Reg {
		if g.EVEX {
			parts := g.masks(x, 4)
			k := parts[0]
			if len(parts) == 2 {
				k = g.opmask(asm.KUNPCKWD, parts[1], k)
			}
			return g.gpr(4, asm.Inst{Op: asm.KMOVOUT, B: k})
		}
		var bits asm.Reg
		for i, part := range x.parts {
			r := g.gpr(g.VectorBytes, asm.Inst{Op: asm.VMOVMSK.Of(x.maskOf), B: part})
			if i > 0 {
				r = g.alu(asm.OR, 4, bits, g.aluImm(asm.SHLI, 4, r, int64(i*g.VectorBytes/x.maskOf)))
			}
			bits = r
		}
		return bits
	})
}

// masks gives a Bool as parts that choose among lanes of that size.
func (g *gen) masks(x *value, size int) []asm.Reg {
	switch {
	case x.maskOf == size:
		return x.parts
	case x.known != nil && !g.EVEX:
		return g.pooledLanes(size, func(lane int) uint64 { return -x.at(lane) })
	}
	return g.form(x, asMask4+formKind(size/8), func() []asm.Reg {
		parts := g.deriveMasks(x, size)
		if x.shape == uniform {
			return g.repeated(size, parts[0])
		}
		return parts
	})
}

func (g *gen) deriveMasks(x *value, size int) []asm.Reg {
	lanes := g.VectorBytes / size
	switch {
	case x.parts == nil && g.EVEX:
		k := g.opmask(asm.KMOVIN, 0, g.scalar(x))
		return g.generate(size, func(i int) asm.Reg { return g.shiftOpmask(k, i*lanes) })
	case x.parts == nil:
		bits := g.broadcast(4, g.scalar(x))
		return g.generate(size, func(i int) asm.Reg {
			own := g.pooled(func(word int) uint32 { return 1 << (i*lanes + word*4/size) })
			return g.binary(asm.VPCMPEQ[0], g.binary(asm.VPAND, bits, own), own)
		})
	case g.EVEX && size == 8:
		return g.generate(size, func(i int) asm.Reg { return g.shiftOpmask(x.parts[i/2], i%2*lanes) })
	case g.EVEX:
		return pairs(x.parts, func(low, high asm.Reg) asm.Reg { return g.opmask(asm.KUNPCKBW, high, low) })
	case size == 8:
		return g.widen(asm.VPMOVSXDQ, x.parts)
	}
	return pairs(x.parts, g.lowWords)
}

// logic selects And, Or, Xor or Not of Bools.
func (g *gen) logic(op ir.Op, x, y *value) *value {
	size := max(x.maskOf, y.maskOf)
	if x.maskOf == 4 || y.maskOf == 4 {
		size = 4
	}
	// Turning bits into masks costs more than the reverse, unless it is done outside the loop.
	steady := func(x *value) bool { return x.parts != nil || x.known != nil || x.depth < len(g.loops) }
	if size == 0 || !steady(x) || !steady(y) {
		return g.fromBits(g.scalarOp(op, ir.Bool, 0, x, y))
	}
	ops := map[ir.Op][2]*asm.Op{ir.And: {asm.VPAND, asm.KAND}, ir.Or: {asm.VPOR, asm.KOR}, ir.Xor: {asm.VPXOR, asm.KXOR}}[op]
	return g.fromMasks(size, zip(func(a, b, _ asm.Reg) asm.Reg {
		switch {
		case op == ir.Not && g.EVEX:
			return g.opmask(asm.KNOT, 0, a)
		case op == ir.Not:
			return g.binary(asm.VPXOR, a, g.pooled(func(int) uint32 { return 1<<32 - 1 }))
		case g.EVEX:
			return g.opmask(ops[1], a, b)
		}
		return g.binary(ops[0], a, b)
	}, g.masks(x, size), g.masks(y, size)))
}

// blend takes yes in the lanes of the mask, and no in the others.
func (g *gen) blend(size int, mask, yes, no asm.Reg) asm.Reg {
	op := asm.VBLENDV
	if g.EVEX {
		op = asm.VPBLENDM
	}
	return g.vec(asm.Inst{Op: op.Of(size), Mask: mask, A: no, B: yes})
}

func (g *gen) choose(cond, yes, no *value) *value {
	if yes.typ == ir.Bool {
		return g.do(ir.Or, g.do(ir.And, cond, yes), g.do(ir.And, g.do(ir.Not, cond), no))
	}
	size := yes.size()
	// Like these choices, the instructions give their second operand unless the first beats it.
	if cond.is(ir.FLt) {
		switch lesser, greater := g.value(cond.def.Args[0]), g.value(cond.def.Args[1]); {
		case yes == lesser && no == greater:
			return g.apply(asm.VMIN.Of(size), 0, yes, no)
		case yes == greater && no == lesser:
			return g.apply(asm.VMAX.Of(size), 0, yes, no)
		}
	}
	return g.vector(yes.typ, zip(func(mask, yes, no asm.Reg) asm.Reg {
		return g.blend(size, mask, yes, no)
	}, g.masks(cond, size), g.parts(yes), g.parts(no)))
}

// The predicates of VCMP, which signal no exception, and of VPCMP.
var predicates = map[ir.Op]int64{
	ir.FEq: 0x00, ir.FNe: 0x04, ir.FLt: 0x11, ir.FLe: 0x12,
	ir.Eq: 0, ir.Ne: 4, ir.Lt: 1, ir.LtU: 1, ir.Precedes: 1, ir.Le: 2, ir.LeU: 2,
}

func (g *gen) compare(op ir.Op, x, y *value) *value {
	if bits := g.compareLane(op, x, y); bits != 0 {
		return g.fromBits(bits)
	}
	// Narrowing spares a GPU a step, but here it is a permutation.
	if n, constant := y.int(); constant && n >= 0 && x.is(ir.Narrow) && x.shape == varying && g.value(x.def.Args[0]).most() < 1<<31 {
		x, y = g.value(x.def.Args[0]), g.constant(ir.I64, uint64(n))
	}
	size := x.size()
	if n, constant := y.int(); constant && n == 0 && g.EVEX && (op == ir.Eq || op == ir.Ne) && x.is(ir.And) && x.known == nil {
		test := map[ir.Op]asm.Pair{ir.Eq: asm.VPTESTNM, ir.Ne: asm.VPTESTM}[op].Of(size)
		return g.fromMasks(size, zip(func(a, b, _ asm.Reg) asm.Reg {
			return g.into(asm.Opmask, asm.Inst{Op: test, Size: uint8(g.VectorBytes), A: a, B: b})
		}, g.parts(g.value(x.def.Args[0])), g.parts(g.value(x.def.Args[1]))))
	}
	unsigned := (op == ir.LtU || op == ir.LeU) && (x.most()|y.most())>>(8*size-1) != 0
	instruction, class := asm.VCMP, asm.Vector
	switch {
	case x.typ.IsFloat():
	case !g.EVEX:
		return g.compareSigned(op, unsigned, x, y)
	case unsigned:
		instruction = asm.VPCMPU
	default:
		instruction = asm.VPCMP
	}
	if g.EVEX {
		class = asm.Opmask
	}
	return g.fromMasks(size, zip(func(a, b, _ asm.Reg) asm.Reg {
		return g.into(class, asm.Inst{Op: instruction.Of(size), Size: uint8(g.VectorBytes), A: a, B: b, Imm: predicates[op]})
	}, g.parts(x), g.parts(y)))
}

// compareSigned makes do with tests for equal and for signed greater.
func (g *gen) compareSigned(op ir.Op, unsigned bool, x, y *value) *value {
	size := x.size()
	if unsigned {
		x, y = g.doInt(ir.Xor, x, -1<<(8*size-1)), g.doInt(ir.Xor, y, -1<<(8*size-1))
	}
	instruction := asm.VPCMPGT
	switch op {
	case ir.Eq, ir.Ne:
		instruction = asm.VPCMPEQ
	case ir.Lt, ir.LtU, ir.Precedes:
		x, y = y, x
	}
	result := g.fromMasks(size, g.apply(instruction.Of(size), 0, x, y).parts)
	if op == ir.Ne || op == ir.Le || op == ir.LeU {
		return g.logic(ir.Not, result, result)
	}
	return result
}

// compareLane compares the lane's number with a small scalar by making the bits directly, or gives 0.
func (g *gen) compareLane(op ir.Op, x, y *value) asm.Reg {
	below := func(lane, n *value) asm.Reg {
		if !lane.is(ir.LocalIndex) || n.shape != uniform || n.most() > 255 {
			return 0
		}
		return g.gpr(4, asm.Inst{Op: asm.BZHI, A: g.scalar(n), B: g.integer(4, -1)})
	}
	switch op {
	case ir.Lt, ir.LtU:
		return below(x, y)
	case ir.Le, ir.LeU:
		if bits := below(y, x); bits != 0 {
			return g.aluImm(asm.XORI, 4, bits, -1)
		}
	}
	return 0
}
