package num

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/intrinsic"
)

// Convert returns from as a To.
//
// A float result is rounded once, to nearest even; overflow gives Inf, or NaN in a format that has
// none. An integer result is what Go's conversion gives on amd64, on every host and device: a float
// is truncated, and an integer wraps around.
func Convert[To, From Real](from From) To {
	if same, ok := any(from).(To); ok {
		return same
	}
	return convertReal[To](from, false)
}

// Saturate is [Convert], except that a value beyond the finite range of To, Inf included, gives the
// nearer end of that range. NaN stays NaN in a float, and gives 0 in an integer.
func Saturate[To, From Real](from From) To { return convertReal[To](from, true) }

func convertReal[To, From Real](from From, saturate bool) To {
	switch kindOf[From]() {
	case kindSmall:
		return convertFloat[To](widenSmall(from), saturate)
	case kindFloat32:
		return convertFloat[To](reinterpret[float32](from), saturate)
	case kindFloat64:
		return convertFloat[To](reinterpret[float64](from), saturate)
	case kindInt8:
		return convertInteger[To](int32(reinterpret[int8](from)), saturate)
	case kindInt16:
		return convertInteger[To](int32(reinterpret[int16](from)), saturate)
	case kindInt32:
		return convertInteger[To](reinterpret[int32](from), saturate)
	case kindInt64:
		return convertInteger[To](reinterpret[int64](from), saturate)
	case kindUint8:
		return convertInteger[To](int32(reinterpret[uint8](from)), saturate)
	case kindUint16:
		return convertInteger[To](int32(reinterpret[uint16](from)), saturate)
	case kindUint32:
		return convertInteger[To](int64(reinterpret[uint32](from)), saturate)
	}
	return convertInteger[To](reinterpret[uint64](from), saturate)
}

func convertFloat[To Real, F float32 | float64](x F, saturate bool) To {
	const largest32, largest64 = 0x1p128 - 0x1p104, 0x1p1024 - 0x1p971
	switch kindOf[To]() {
	case kindSmall:
		return floatToSmall[To](x, saturate)
	case kindFloat32:
		if saturate {
			return reinterpret[To](clampMagnitude(float32(x), largest32))
		}
		return reinterpret[To](float32(x))
	case kindFloat64:
		if saturate {
			return reinterpret[To](clampMagnitude(float64(x), largest64))
		}
		return reinterpret[To](float64(x))
	}
	if saturate {
		return saturateToInteger[To](x)
	}
	return truncateToInteger[To](x)
}

func clampMagnitude[F float32 | float64](x, limit F) F { return min(max(x, -limit), limit) }

func floatToSmall[To Real, F float32 | float64](x F, saturate bool) To {
	single := float32(x)
	if unsafe.Sizeof(x) == 8 {
		var zero To
		if _, half := any(zero).(Float16); half && !saturate {
			return reinterpret[To](intrinsic.F64ToF16(float64(x)))
		}
		single = oddFloat32(float64(x))
	}
	if saturate {
		return saturateSmall[To](single)
	}
	return roundSmall[To](single)
}

// oddFloat32 rounds x to odd: an inexact result is the neighbour whose last bit is set. That is no
// tie in a format with at least two bits fewer, so rounding it again is like rounding x.
func oddFloat32(x float64) float32 {
	nearest := float32(x)
	bits := intrinsic.Float32bits(nearest)
	if intrinsic.Abs64(float64(nearest)) > intrinsic.Abs64(x) {
		bits--
	}
	if float64(nearest) != x {
		bits |= 1
	}
	return intrinsic.Float32frombits(bits)
}

// truncateToInteger spells out what amd64 does, where other processors saturate: the least int32 or
// int64 stands for every value that does not fit, and narrower integers keep the low bits.
func truncateToInteger[To Real, F float32 | float64](x F) To {
	switch kindOf[To]() {
	case kindUint64:
		if x >= 1<<63 {
			return convertInteger[To](truncateOr[int64](x-1<<63, -1<<63)|-1<<63, false)
		}
		fallthrough
	case kindInt64, kindUint32:
		return convertInteger[To](truncateOr[int64](x, -1<<63), false)
	}
	return convertInteger[To](truncateOr[int32](x, -1<<31), false)
}

func truncateOr[I int32 | int64, F float32 | float64](x F, least I) I {
	if Abs(x) < -F(least) {
		return I(x)
	}
	return least
}

func saturateToInteger[To Real, F float32 | float64](x F) To {
	least, greatest := integerRange[To]()
	switch {
	case x != x:
		return convertInteger[To](int32(0), false)
	case x <= F(least):
		return convertInteger[To](least, false)
	case x >= F(greatest): // where greatest rounds, it rounds up, to the first float beyond it
		return convertInteger[To](greatest, false)
	}
	return truncateToInteger[To](x)
}

// integerRange returns the ends of the range of the integer type T.
func integerRange[T Real]() (least int64, greatest uint64) {
	var zero T
	greatest = ^uint64(0) >> (64 - 8*unsafe.Sizeof(zero))
	if kindOf[T]() < unsignedKinds {
		greatest >>= 1
		least = ^int64(greatest)
	}
	return least, greatest
}

func convertInteger[To Real, I int32 | int64 | uint64](x I, saturate bool) To {
	switch kindOf[To]() {
	case kindSmall:
		var zero To
		if _, wide := any(zero).(BFloat16); wide {
			return floatToSmall[To](oddFloat64(x), saturate)
		}
		return floatToSmall[To](float32(x), saturate) // the others overflow before float32 rounds
	case kindFloat32:
		return reinterpret[To](float32(x))
	case kindFloat64:
		return reinterpret[To](float64(x))
	}
	if saturate {
		least, greatest := integerRange[To]()
		if x < 0 && int64(x) < least {
			x = I(least)
		}
		if x > 0 && uint64(x) > greatest {
			x = I(greatest)
		}
	}
	var zero To
	switch unsafe.Sizeof(zero) {
	case 1:
		return reinterpret[To](uint8(x))
	case 2:
		return reinterpret[To](uint16(x))
	case 4:
		return reinterpret[To](uint32(x))
	}
	return reinterpret[To](uint64(x))
}

// oddFloat64 returns x exactly if it can, and else rounded to odd at 2^11, which leaves 53 bits.
func oddFloat64[I int32 | int64 | uint64](x I) float64 {
	const dropped = 1<<11 - 1
	if unsafe.Sizeof(x) == 8 && intrinsic.Abs64(float64(x)) >= 1<<53 {
		x = (x | (x&dropped + dropped)) &^ dropped
	}
	return float64(x)
}
