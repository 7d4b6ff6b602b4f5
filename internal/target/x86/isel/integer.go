package isel

import (
	"fmt"
	"math/bits"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

var integerOps = map[ir.Op]asm.Pair{
	ir.Add: asm.VPADD, ir.Sub: asm.VPSUB, ir.Mul: asm.VPMULL,
	ir.Min: asm.VPMINS, ir.MinU: asm.VPMINU, ir.Max: asm.VPMAXS, ir.MaxU: asm.VPMAXU,
	ir.And: {asm.VPAND, asm.VPAND}, ir.Or: {asm.VPOR, asm.VPOR}, ir.Xor: {asm.VPXOR, asm.VPXOR},
	ir.Shl: asm.VPSLLV, ir.Shr: asm.VPSRAV, ir.ShrU: asm.VPSRLV,
}

var constantShifts = map[ir.Op]asm.Pair{ir.Shl: asm.VPSLLI, ir.Shr: asm.VPSRAI, ir.ShrU: asm.VPSRLI}

// integerOp selects an operation on vectors of integers.
func (g *gen) integerOp(op ir.Op, imm int64, x, y *value) *value {
	size := x.size()
	lacking := size == 8 && !g.EVEX
	n, constant := y.int()
	switch op {
	case ir.Mul:
		if k, ok := log2(n); constant && ok {
			return g.integerOp(ir.Shl, 0, x, g.constant(x.typ, uint64(k)))
		} else if k, ok := log2(n - 1); constant && ok {
			return g.do(ir.Add, g.doInt(ir.Shl, x, k), x)
		} else if size == 8 {
			return g.multiply64(x, y)
		}
	case ir.MulHi, ir.MulHiU:
		return g.multiplyHigh(op == ir.MulHi, x, y)
	case ir.Div, ir.DivU:
		return g.quotient(op, x, y)
	case ir.Min, ir.MinU, ir.Max, ir.MaxU:
		if lacking {
			return g.extreme64(op, x, y)
		}
	case ir.Shl, ir.Shr, ir.ShrU:
		if op == ir.Shr && lacking {
			sign := g.do(ir.ShrU, g.constant(x.typ, 1<<63), y)
			return g.do(ir.Sub, g.do(ir.Xor, g.do(ir.ShrU, x, y), sign), sign)
		} else if constant {
			return g.apply(constantShifts[op].Of(size), n&63, x, nil)
		}
	case ir.SignExt:
		return g.doInt(ir.Shr, g.doInt(ir.Shl, x, 32-imm), 32-imm)
	case ir.Clz:
		return g.leadingZeros(x)
	case ir.Ctz:
		below := g.apply(asm.VPANDN, 0, x, g.doInt(ir.Add, x, -1))
		if g.EVEX {
			return g.do(ir.Sub, g.constant(x.typ, uint64(8*size)), g.leadingZeros(below))
		}
		return g.countOnes(below)
	case ir.PopCount:
		return g.countOnes(x)
	}
	instruction, ok := integerOps[op]
	if !ok {
		panic(fmt.Sprintf("x86: no vector %v", op))
	}
	return g.apply(instruction.Of(size), 0, x, y)
}

// as gives the same parts under another type. Their number stays, so the lanes may not be a gang's.
func (g *gen) as(t ir.Type, x *value) *value { return g.vector(t, g.parts(x)) }

// highWords moves the upper half of each 8 bytes down.
func (g *gen) highWords(x *value) *value {
	if n, ok := x.int(); ok && x.typ == ir.I64 {
		return g.constant(ir.I64, uint64(n)>>32)
	} else if x.shape == uniform && x.typ == ir.I32 {
		return x
	}
	return g.apply(asm.VPSRLI[1], 32, x, nil)
}

func (x *value) isSigned32() bool {
	n, ok := x.int()
	return x.is(ir.Extend) || x.most() < 1<<31 || ok && fits(n)
}

func (g *gen) multiply64(x, y *value) *value {
	switch {
	case x.isSigned32() && y.isSigned32():
		return g.apply(asm.VPMULDQ, 0, x, y)
	case x.most()|y.most() < 1<<32:
		return g.apply(asm.VPMULUDQ, 0, x, y)
	case g.EVEX:
		return g.apply(asm.VPMULL[1], 0, x, y)
	}
	if x.most() < 1<<32 {
		x, y = y, x
	}
	cross := g.apply(asm.VPMULUDQ, 0, g.highWords(x), y)
	if y.most() >= 1<<32 {
		cross = g.do(ir.Add, cross, g.apply(asm.VPMULUDQ, 0, x, g.highWords(y)))
	}
	return g.do(ir.Add, g.apply(asm.VPMULUDQ, 0, x, y), g.doInt(ir.Shl, cross, 32))
}

func (g *gen) multiplyHigh(signed bool, x, y *value) *value {
	if x.typ == ir.I32 {
		op := asm.VPMULUDQ
		if signed {
			op = asm.VPMULDQ
		}
		even, odd := g.apply(op, 0, x, y), g.apply(op, 0, g.highWords(x), g.highWords(y))
		words := g.VectorBytes / 4
		return g.vector(ir.I32, zip(func(even, odd, _ asm.Reg) asm.Reg {
			return g.permute(func(i int) word { return word{[2]asm.Reg{even, odd}[i%2], (i | 1) % words} })
		}, even.parts, odd.parts))
	}
	times := func(x, y *value) *value { return g.apply(asm.VPMULUDQ, 0, x, y) }
	xHigh, yHigh := g.highWords(x), g.highWords(y)
	first := g.do(ir.Add, times(xHigh, y), g.highWords(times(x, y)))
	second := g.do(ir.Add, times(x, yHigh), g.doInt(ir.And, first, 1<<32-1))
	high := g.do(ir.Add, g.do(ir.Add, times(xHigh, yHigh), g.highWords(first)), g.highWords(second))
	if signed {
		// Read as unsigned, a negative factor is too large by 2^64.
		high = g.do(ir.Sub, high, g.do(ir.And, g.doInt(ir.Shr, x, 63), y))
		high = g.do(ir.Sub, high, g.do(ir.And, g.doInt(ir.Shr, y, 63), x))
	}
	return high
}

func (g *gen) extreme64(op ir.Op, x, y *value) *value {
	less := ir.Lt
	if op == ir.MinU || op == ir.MaxU {
		less = ir.LtU
	}
	if op == ir.Max || op == ir.MaxU {
		return g.choose(g.compare(less, y, x), x, y)
	}
	return g.choose(g.compare(less, x, y), x, y)
}

// quotient divides numbers of 31 bits and a sign in float64, where truncating the result is exact.
// Wider ones go lane by lane.
func (g *gen) quotient(op ir.Op, x, y *value) *value {
	inFloat := func(x, y *value) *value {
		return g.convert(ir.ToInt, ir.I32, g.do(ir.FDiv, g.convert(ir.ToFloat, ir.F64, x), g.convert(ir.ToFloat, ir.F64, y)))
	}
	if x.typ == ir.I32 && (op == ir.Div || x.most()|y.most() < 1<<31) {
		return inFloat(x, y)
	}
	wide := g.doInt(ir.Ne, g.doInt(ir.ShrU, g.do(ir.Or, x, y), 31), 0)
	g.test(g.scalar(wide), g.exec())
	return g.either(asm.Equal, func() *value {
		if x.typ == ir.I32 {
			return inFloat(x, y)
		}
		return g.convert(ir.Extend, ir.I64, inFloat(g.convert(ir.Narrow, ir.I32, x), g.convert(ir.Narrow, ir.I32, y)))
	}, func() *value {
		return g.eachLane(x.typ, func(in []*value) *value { return g.do(op, in...) }, x, y)
	}, false)
}

func (g *gen) leadingZeros(x *value) *value {
	if g.EVEX {
		return g.apply(asm.VPLZCNT.Of(x.size()), 0, x, nil)
	}
	for n := int64(1); n < int64(x.typ.Bits()); n *= 2 {
		x = g.do(ir.Or, x, g.doInt(ir.ShrU, x, n))
	}
	return g.countOnes(g.doInt(ir.Xor, x, -1))
}

// countOnes looks up each half of each byte in a table, then adds the bytes.
func (g *gen) countOnes(x *value) *value {
	const lowHalves = 0x0F0F0F0F0F0F0F0F
	table := g.splat(x.typ, g.pooled(func(i int) (counts uint32) {
		for k := range 4 {
			counts |= uint32(bits.OnesCount(uint(i%4*4+k))) << (8 * k)
		}
		return counts
	}))
	lookUp := func(x *value) *value { return g.apply(asm.VPSHUFB, 0, table, g.doInt(ir.And, x, lowHalves)) }
	bytes := g.do(ir.Add, lookUp(x), lookUp(g.doInt(ir.ShrU, x, 4)))
	if x.size() == 8 {
		return g.apply(asm.VPSADBW, 0, bytes, g.constant(x.typ, 0))
	}
	return g.doInt(ir.ShrU, g.doInt(ir.Mul, bytes, 0x01010101), 24)
}
