package intrinsic

import "math"

// Every target has the operations from here to FMA64, so only the host runs their bodies.

// Float32bits returns the encoding of x.
func Float32bits(x float32) uint32 { return math.Float32bits(x) }

// Float32frombits returns the number that b encodes.
func Float32frombits(b uint32) float32 { return math.Float32frombits(b) }

// Float64bits returns the encoding of x.
func Float64bits(x float64) uint64 { return math.Float64bits(x) }

// Float64frombits returns the number that b encodes.
func Float64frombits(b uint64) float64 { return math.Float64frombits(b) }

// Sqrt32 returns the correctly rounded square root of x.
func Sqrt32(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Sqrt64 returns the correctly rounded square root of x.
func Sqrt64(x float64) float64 { return math.Sqrt(x) }

// Floor32 rounds x to an integer, towards -Inf.
func Floor32(x float32) float32 { return float32(math.Floor(float64(x))) }

// Floor64 rounds x to an integer, towards -Inf.
func Floor64(x float64) float64 { return math.Floor(x) }

// Ceil32 rounds x to an integer, towards +Inf.
func Ceil32(x float32) float32 { return float32(math.Ceil(float64(x))) }

// Ceil64 rounds x to an integer, towards +Inf.
func Ceil64(x float64) float64 { return math.Ceil(x) }

// Trunc32 rounds x to an integer, towards zero.
func Trunc32(x float32) float32 { return float32(math.Trunc(float64(x))) }

// Trunc64 rounds x to an integer, towards zero.
func Trunc64(x float64) float64 { return math.Trunc(x) }

// RoundEven32 rounds x to the nearest integer, and ties to the even one.
func RoundEven32(x float32) float32 { return float32(math.RoundToEven(float64(x))) }

// RoundEven64 rounds x to the nearest integer, and ties to the even one.
func RoundEven64(x float64) float64 { return math.RoundToEven(x) }

// Abs32 clears the sign of x.
func Abs32(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// Abs64 clears the sign of x.
func Abs64(x float64) float64 { return math.Abs(x) }

// FMA32 returns x*y + z, rounded once.
func FMA32(x, y, z float32) float32 {
	product, addend := float64(float64(x)*float64(y)), float64(z) // both exact
	sum := product + addend
	if math.Float64bits(sum)<<36 != 0 { // not a tie for float32, so rounding again does no harm
		return float32(sum)
	}
	return float32(roundSumToOdd(product, addend))
}

// roundSumToOdd returns a + b or, if that is inexact, its odd neighbour, which rounds to float32 as
// the exact sum does.
func roundSumToOdd(a, b float64) float64 {
	sum := a + b
	absorbed := sum - a
	lost := (a - (sum - absorbed)) + (b - absorbed) // NaN if sum is not finite
	bits := math.Float64bits(sum)
	if lost < 0 || lost > 0 {
		bits = (bits - (bits^math.Float64bits(lost))>>63) | 1
	}
	return math.Float64frombits(bits)
}

// FMA64 returns x*y + z, rounded once.
func FMA64(x, y, z float64) float64 { return math.FMA(x, y, z) }

// A target that lacks one of the operations below compiles its body.

// Min32 is the built-in min: NaN if either operand is NaN, and -0 below +0.
func Min32(x, y float32) float32 { return least32(x, y) }

// Min64 is the built-in min: NaN if either operand is NaN, and -0 below +0.
func Min64(x, y float64) float64 { return least64(x, y) }

// Max32 is the built-in max: NaN if either operand is NaN, and +0 above -0.
func Max32(x, y float32) float32 { return -least32(-x, -y) }

// Max64 is the built-in max: NaN if either operand is NaN, and +0 above -0.
func Max64(x, y float64) float64 { return -least64(-x, -y) }

// Unless x and y are equal or unordered, both results of lesser are the smaller one. Otherwise
// they are x and y, and the union of their bits keeps a zero's minus sign and any NaN.
func lesser[F float32 | float64](x, y F) (F, F) {
	a, b := y, x
	if x < y {
		a = x
	}
	if y < x {
		b = y
	}
	return a, b
}

func least32(x, y float32) float32 {
	a, b := lesser(x, y)
	return Float32frombits(Float32bits(a) | Float32bits(b))
}

func least64(x, y float64) float64 {
	a, b := lesser(x, y)
	return Float64frombits(Float64bits(a) | Float64bits(b))
}
