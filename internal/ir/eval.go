package ir

import (
	"math"
	"math/bits"

	"github.com/gander-gpu/gander/internal/intrinsic"
)

// Eval computes an arithmetic operation on the bits of its operands, which are zero-extended, as is
// the result. It is the definition that constant folding and the interpreter share.
// The in type is that of the first operand, or for Index of the second.
func Eval(op Op, in, out Type, imm, x, y, z uint64) uint64 {
	switch {
	case op <= SignExt:
		return evalInt(op, in, imm, x, y) & out.Mask()
	case op <= RoundEven && in == F32:
		return evalF32(op, x, y, z)
	case op <= RoundEven:
		return evalF64(op, x, y, z)
	case op.IsCompare():
		if compare(op, in, x, y) {
			return 1
		}
		return 0
	}
	switch op {
	case Select:
		if x != 0 {
			return y
		}
		return z
	case Field:
		return x + imm
	case Index:
		return x + uint64(in.Signed(y))*imm
	}
	return convert(op, in, out, x) & out.Mask()
}

// InType is the type that Eval wants for the instruction.
func (v *Value) InType() Type {
	if v.Op == Index {
		return v.Args[1].Type
	}
	return v.Args[0].Type
}

func evalInt(op Op, t Type, imm, x, y uint64) uint64 {
	sx, sy := t.Signed(x), t.Signed(y)
	width := t.Bits()
	if y == 0 && Div <= op && op <= RemU {
		return 0
	}
	switch op {
	case Add:
		return x + y
	case Sub:
		return x - y
	case Mul:
		return x * y
	case MulHi:
		if t == I32 {
			return uint64(sx * sy >> 32)
		}
		return uint64(intrinsic.MulHiSigned64(sx, sy))
	case MulHiU:
		hi, _ := bits.Mul64(x<<(64-width), y)
		return hi
	case Div:
		return uint64(sx / sy)
	case DivU:
		return x / y
	case Rem:
		return uint64(sx % sy)
	case RemU:
		return x % y
	case Min:
		return uint64(min(sx, sy))
	case MinU:
		return min(x, y)
	case Max:
		return uint64(max(sx, sy))
	case MaxU:
		return max(x, y)
	case And:
		return x & y
	case Or:
		return x | y
	case Xor:
		return x ^ y
	case Not:
		return x ^ 1
	case Shl:
		return x << y
	case Shr:
		return uint64(sx >> y)
	case ShrU:
		return x >> y
	case Clz:
		return uint64(width - bits.Len64(x))
	case Ctz:
		return uint64(min(bits.TrailingZeros64(x), width))
	case PopCount:
		return uint64(bits.OnesCount64(x))
	case Reverse:
		return bits.Reverse64(x) >> (64 - width)
	}
	return uint64(sx << (64 - imm) >> (64 - imm)) // SignExt
}

func f32(x uint64) float32 { return math.Float32frombits(uint32(x)) }

func bits32(x float32) uint64 { return uint64(math.Float32bits(x)) }

func float(t Type, x uint64) float64 {
	if t == F32 {
		return float64(f32(x))
	}
	return math.Float64frombits(x)
}

// evalF32 goes through float64, which has so many more bits that the second rounding is harmless
// for every operation but FMA.
func evalF32(op Op, x, y, z uint64) uint64 {
	switch op {
	case FNeg:
		return x ^ 1<<31
	case FAbs:
		return x &^ (1 << 31)
	case FMA:
		return bits32(intrinsic.FMA32(f32(x), f32(y), f32(z)))
	}
	return bits32(float32(evalFloat(op, float64(f32(x)), float64(f32(y)))))
}

func evalF64(op Op, x, y, z uint64) uint64 {
	switch op {
	case FNeg:
		return x ^ 1<<63
	case FAbs:
		return x &^ (1 << 63)
	case FMA:
		return math.Float64bits(math.FMA(float(F64, x), float(F64, y), float(F64, z)))
	}
	return math.Float64bits(evalFloat(op, float(F64, x), float(F64, y)))
}

func evalFloat(op Op, x, y float64) float64 {
	switch op {
	case FAdd:
		return x + y
	case FSub:
		return x - y
	case FMul:
		return x * y
	case FDiv:
		return x / y
	case FMin:
		return min(x, y)
	case FMax:
		return max(x, y)
	case Sqrt:
		return math.Sqrt(x)
	case Floor:
		return math.Floor(x)
	case Ceil:
		return math.Ceil(x)
	case Trunc:
		return math.Trunc(x)
	}
	return math.RoundToEven(x)
}

func compare(op Op, t Type, x, y uint64) bool {
	switch op {
	case Eq:
		return x == y
	case Ne:
		return x != y
	case Lt:
		return t.Signed(x) < t.Signed(y)
	case LtU, Precedes:
		return x < y
	case Le:
		return t.Signed(x) <= t.Signed(y)
	case LeU:
		return x <= y
	case FEq:
		return float(t, x) == float(t, y)
	case FNe:
		return float(t, x) != float(t, y)
	case FLt:
		return float(t, x) < float(t, y)
	}
	return float(t, x) <= float(t, y)
}

func rounded[T int64 | uint64 | float64](t Type, x T) uint64 {
	if t == F32 {
		return bits32(float32(x))
	}
	return math.Float64bits(float64(x))
}

func convert(op Op, in, out Type, x uint64) uint64 {
	switch op {
	case Extend:
		return uint64(in.Signed(x))
	case ToInt:
		lowest := uint64(1) << (out.Bits() - 1)
		if f := float(in, x); math.Abs(f) < float64(lowest) {
			return uint64(int64(f))
		}
		return lowest
	case ToFloat:
		return rounded(out, in.Signed(x))
	case ToFloatU:
		return rounded(out, x)
	case FConvert:
		return rounded(out, float(in, x))
	case F16ToF32:
		return bits32(intrinsic.F16ToF32(uint16(x)))
	case F32ToF16:
		return uint64(intrinsic.F32ToF16(f32(x)))
	case F64ToF16:
		return uint64(intrinsic.F64ToF16(float(F64, x)))
	case F32ToBF16:
		return uint64(intrinsic.F32ToBF16(f32(x)))
	case E4M3ToF32:
		return bits32(intrinsic.E4M3FNToF32(uint8(x)))
	case F32ToE4M3:
		return uint64(intrinsic.F32ToE4M3FNSat(f32(x)))
	case F32ToE5M2:
		return uint64(intrinsic.F32ToE5M2Sat(f32(x)))
	}
	return x // Narrow, ExtendU and Bitcast
}
