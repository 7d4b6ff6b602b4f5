package ir

import "math/bits"

// lowZeros is a mask of the low bits that are zero in every number with the given known zeros.
func lowZeros(zero uint64) uint64 { return zero &^ (zero + 1) }

// below is the mask of the bits that are zero in every number up to most.
func below(most uint64) uint64 { return ^uint64(0) << bits.Len64(most) }

// most is the largest unsigned number that v may be.
func (v *Value) most() uint64 { return ^v.Zero & v.Type.Mask() }

func productZeros(x, y uint64) uint64 {
	return 1<<(bits.TrailingZeros64(^x)+bits.TrailingZeros64(^y)) - 1
}

// knownZero works out which bits of a pure operation's result are always zero.
func (b *Builder) knownZero(v *Value) uint64 {
	if v.Type.IsFloat() {
		return 0
	}
	return b.zeros(v) | ^v.Type.Mask()
}

func (b *Builder) zeros(v *Value) uint64 {
	switch v.Op {
	case SharedBase, Global:
		return 15
	case Item, GroupID:
		return 1 << (v.Type.Bits() - 1)
	case LocalID:
		return below(uint64(b.fn.Group[v.Imm] - 1))
	case LocalIndex:
		return below(uint64(b.fn.GroupSize() - 1))
	case Clz, Ctz, PopCount:
		return below(64)
	case F32ToF16, F64ToF16, F32ToBF16:
		return below(0xffff)
	case F32ToE4M3, F32ToE5M2:
		return below(0xff)
	case Narrow:
		return v.Args[0].Zero
	case ExtendU:
		return v.Args[0].Zero | below(1<<32-1)
	case Extend:
		if v.Args[0].NonNegative() {
			return v.Args[0].Zero | below(1<<32-1)
		}
		return v.Args[0].Zero & (1<<32 - 1)
	case Select:
		return v.Args[1].Zero & v.Args[2].Zero
	case Field:
		return lowZeros(v.Args[0].Zero & ^v.Imm)
	case Index:
		return lowZeros(v.Args[0].Zero & productZeros(v.Args[1].Zero&v.Args[1].Type.Mask(), ^v.Imm))
	}
	if len(v.Args) == 2 && v.Type.IsInt() {
		return binaryZeros(v.Op, v.Args[0], v.Args[1])
	}
	return 0
}

func binaryZeros(op Op, x, y *Value) uint64 {
	switch op {
	case And:
		return x.Zero | y.Zero
	case Or, Xor, Min, Max, MaxU:
		return x.Zero & y.Zero
	case MinU:
		return x.Zero&y.Zero | below(min(x.most(), y.most()))
	case Add:
		if sum, carry := bits.Add64(x.most(), y.most(), 0); carry == 0 {
			return lowZeros(x.Zero&y.Zero) | below(sum)
		}
		return lowZeros(x.Zero & y.Zero)
	case Sub:
		return lowZeros(x.Zero & y.Zero)
	case Mul:
		if k, ok := y.Log2(); ok {
			return ^(x.most() << k)
		}
		if hi, lo := bits.Mul64(x.most(), y.most()); hi == 0 {
			return productZeros(x.Zero, y.Zero) | below(lo)
		}
		return productZeros(x.Zero, y.Zero)
	case ShrU:
		if y.Op == Const {
			return ^(x.most() >> y.Imm)
		}
	case DivU:
		if y.Op == Const && y.Imm != 0 {
			return below(x.most() / y.Imm)
		}
	case RemU:
		if y.Op == Const && y.Imm != 0 {
			return below(y.Imm - 1)
		}
	}
	return 0
}

// inductionZeros gives the low bits that are zero in a loop's parameter because they are zero in its
// first value and in all that is added to it.
func inductionZeros(p *Value) uint64 {
	if !p.Type.IsInt() {
		return 0
	}
	step, ok := p.Step()
	if !ok {
		return 0
	}
	zero := p.Target.Args[p.Imm].Zero & ^uint64(step.Const)
	for _, t := range step.Terms {
		zero &= productZeros(t.Value.Zero, ^uint64(t.Factor))
	}
	return lowZeros(zero)
}
