package math

import "github.com/gander-gpu/gander/internal/intrinsic"

// Sqrt returns the correctly rounded square root of x.
func Sqrt(x float64) float64 { return intrinsic.Sqrt64(x) }

// FMA returns x*y + z, rounded once.
func FMA(x, y, z float64) float64 { return intrinsic.FMA64(x, y, z) }

// Floor rounds x to an integer, towards -Inf.
func Floor(x float64) float64 { return intrinsic.Floor64(x) }

// Ceil rounds x to an integer, towards +Inf.
func Ceil(x float64) float64 { return intrinsic.Ceil64(x) }

// Trunc rounds x to an integer, towards zero.
func Trunc(x float64) float64 { return intrinsic.Trunc64(x) }

// RoundToEven rounds x to the nearest integer, and ties to the even one.
func RoundToEven(x float64) float64 { return intrinsic.RoundEven64(x) }

// Round rounds x to the nearest integer, and ties away from zero.
func Round(x float64) float64 {
	// A whole half would carry the number just below ½ up to 1.
	const almostHalf = 0.5 - 0x1p-54
	return Trunc(x + Copysign(almostHalf, x))
}

// Modf splits x into an integer and a fraction, both with its sign. The fraction of Inf is NaN.
func Modf(x float64) (integer, fraction float64) {
	return Trunc(x), Copysign(x-Trunc(x), x)
}

// Max is the built-in max, except that +Inf wins over NaN.
func Max(x, y float64) float64 {
	if IsInf(x, +1) || IsInf(y, +1) {
		return Inf(+1)
	}
	return max(x, y)
}

// Min is the built-in min, except that -Inf wins over NaN.
func Min(x, y float64) float64 {
	if IsInf(x, -1) || IsInf(y, -1) {
		return Inf(-1)
	}
	return min(x, y)
}

// Dim returns x - y, or 0 if that is negative.
func Dim(x, y float64) float64 { return max(x-y, 0) }

// Mod returns x - n*y exactly, for the integer n that truncates x/y. The result has the sign of x.
func Mod(x, y float64) float64 {
	if IsInf(x, 0) || IsNaN(x) || y == 0 || IsNaN(y) {
		return NaN()
	}
	if Abs(x) < Abs(y) {
		return x
	}
	// Long division of the significands, up to 50 bits a step. A rounded quotient is too large by at
	// most 1, and what it leaves is a multiple of 2^-52 below 2, which FMA gives exactly.
	rest, exp := split(Abs(x))
	divisor, lowest := split(Abs(y))
	for {
		step := min(exp-lowest, 50)
		rest *= powerOfTwo(step)
		rest = FMA(-Floor(rest/divisor), divisor, rest)
		if rest < 0 {
			rest += divisor
		}
		if exp -= step; exp == lowest {
			return Copysign(Ldexp(rest, lowest), x)
		}
	}
}

// Remainder returns x - n*y exactly, for the integer n nearest to x/y, the even one on a tie.
func Remainder(x, y float64) float64 {
	y = Abs(y)
	rest := Mod(Abs(x), y+y) // twice y keeps the parity of n; if it overflows, it exceeds x anyway
	odd := rest >= y
	if odd {
		rest -= y
	}
	if gap := y - rest; rest > gap || rest == gap && odd {
		rest = -gap
	}
	if Signbit(x) {
		return -rest
	}
	return rest
}
