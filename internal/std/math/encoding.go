package math

import "github.com/gander-gpu/gander/internal/intrinsic"

// The layout of a float64.
const (
	signBit      = 1 << 63
	fractionBits = 52
	exponentMask = 0x7ff << fractionBits
	exponentBias = 1023
)

// Float32bits returns the encoding of x.
func Float32bits(x float32) uint32 { return intrinsic.Float32bits(x) }

// Float32frombits returns the number that b encodes.
func Float32frombits(b uint32) float32 { return intrinsic.Float32frombits(b) }

// Float64bits returns the encoding of x.
func Float64bits(x float64) uint64 { return intrinsic.Float64bits(x) }

// Float64frombits returns the number that b encodes.
func Float64frombits(b uint64) float64 { return intrinsic.Float64frombits(b) }

// NaN returns the same NaN as Go does.
func NaN() float64 { return Float64frombits(0x7ff8000000000001) }

// Inf returns -Inf if sign is negative, and +Inf otherwise.
func Inf(sign int) float64 { return Float64frombits(uint64(sign)&signBit | exponentMask) }

// IsNaN reports whether x is a NaN.
func IsNaN(x float64) bool { return x != x }

// IsInf reports whether x is an infinity with the given sign; 0 stands for either.
func IsInf(x float64, sign int) bool {
	if sign == 0 {
		x = Abs(x)
	}
	return x == Inf(sign)
}

// Signbit reports whether the sign of x is set, as it is for -0.
func Signbit(x float64) bool { return int64(Float64bits(x)) < 0 }

// Abs clears the sign of x.
func Abs(x float64) float64 { return intrinsic.Abs64(x) }

// Copysign returns x with the sign of sign.
func Copysign(x, sign float64) float64 {
	return Float64frombits(Float64bits(x)&^signBit | Float64bits(sign)&signBit)
}

// Nextafter returns the neighbour of x in the direction of y, or x if they are equal.
func Nextafter(x, y float64) float64 {
	return towards(x, y, SmallestNonzeroFloat64, Float64frombits(Float64bits(x)-1), Float64frombits(Float64bits(x)+1))
}

// Nextafter32 returns the neighbour of x in the direction of y, or x if they are equal.
func Nextafter32(x, y float32) float32 {
	return towards(x, y, SmallestNonzeroFloat32, Float32frombits(Float32bits(x)-1), Float32frombits(Float32bits(x)+1))
}

// towards chooses between the neighbours of x: inner is nearer to zero, and outer is farther.
func towards[F float32 | float64](x, y, smallest, inner, outer F) F {
	above, below := outer, inner
	if x < 0 {
		above, below = inner, outer
	}
	if x == 0 {
		above, below = smallest, -smallest
	}
	switch {
	case y > x:
		return above
	case y < x:
		return below
	case y == x:
		return x
	}
	return x + y
}
