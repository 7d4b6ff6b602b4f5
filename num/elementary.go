package num

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/elementary"
)

// Float holds Go's floats.
type Float interface{ ~float32 | ~float64 }

// AnyFloat holds Go's floats and the small floats.
//
// The elementary functions on these types give the same bits on the host and on every device, and
// have the special cases of their namesakes in package math. Their error is below 1 ulp for every
// argument, however large or small; only [Lgamma] has an exception. For a small float they round
// the float32 result.
type AnyFloat interface {
	Float | Float16 | BFloat16 | Float8E4M3 | Float8E4M3FN | Float8E5M2
}

// Exp returns e^x.
func Exp[T AnyFloat](x T) T { return unary(x, elementary.Exp32, elementary.Exp64) }

// Exp2 returns 2^x.
func Exp2[T AnyFloat](x T) T { return unary(x, elementary.Exp2_32, elementary.Exp2_64) }

// Expm1 returns e^x - 1, accurately even where x is near 0.
func Expm1[T AnyFloat](x T) T { return unary(x, elementary.Expm1_32, elementary.Expm1_64) }

// Log returns the natural logarithm of x.
func Log[T AnyFloat](x T) T { return unary(x, elementary.Log32, elementary.Log64) }

// Log2 returns the binary logarithm of x.
func Log2[T AnyFloat](x T) T { return unary(x, elementary.Log2_32, elementary.Log2_64) }

// Log10 returns the decimal logarithm of x.
func Log10[T AnyFloat](x T) T { return unary(x, elementary.Log10_32, elementary.Log10_64) }

// Log1p returns log(1+x), accurately even where x is near 0.
func Log1p[T AnyFloat](x T) T { return unary(x, elementary.Log1p32, elementary.Log1p64) }

// Cbrt returns the cube root of x.
func Cbrt[T AnyFloat](x T) T { return unary(x, elementary.Cbrt32, elementary.Cbrt64) }

// Sin returns the sine of x radians.
func Sin[T AnyFloat](x T) T { return unary(x, elementary.Sin32, elementary.Sin64) }

// Cos returns the cosine of x radians.
func Cos[T AnyFloat](x T) T { return unary(x, elementary.Cos32, elementary.Cos64) }

// Tan returns the tangent of x radians.
func Tan[T AnyFloat](x T) T { return unary(x, elementary.Tan32, elementary.Tan64) }

// Asin returns the arcsine of x, in [-π/2, π/2].
func Asin[T AnyFloat](x T) T { return unary(x, elementary.Asin32, elementary.Asin64) }

// Acos returns the arccosine of x, in [0, π].
func Acos[T AnyFloat](x T) T { return unary(x, elementary.Acos32, elementary.Acos64) }

// Atan returns the arctangent of x, in [-π/2, π/2].
func Atan[T AnyFloat](x T) T { return unary(x, elementary.Atan32, elementary.Atan64) }

// Sinh returns the hyperbolic sine of x.
func Sinh[T AnyFloat](x T) T { return unary(x, elementary.Sinh32, elementary.Sinh64) }

// Cosh returns the hyperbolic cosine of x.
func Cosh[T AnyFloat](x T) T { return unary(x, elementary.Cosh32, elementary.Cosh64) }

// Tanh returns the hyperbolic tangent of x.
func Tanh[T AnyFloat](x T) T { return unary(x, elementary.Tanh32, elementary.Tanh64) }

// Asinh returns the inverse hyperbolic sine of x.
func Asinh[T AnyFloat](x T) T { return unary(x, elementary.Asinh32, elementary.Asinh64) }

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh[T AnyFloat](x T) T { return unary(x, elementary.Acosh32, elementary.Acosh64) }

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh[T AnyFloat](x T) T { return unary(x, elementary.Atanh32, elementary.Atanh64) }

// Erf returns the error function of x.
func Erf[T AnyFloat](x T) T { return unary(x, elementary.Erf32, elementary.Erf64) }

// Erfc returns 1 - Erf(x), accurately even where x is large.
func Erfc[T AnyFloat](x T) T { return unary(x, elementary.Erfc32, elementary.Erfc64) }

// Gamma returns the gamma function of x.
func Gamma[T AnyFloat](x T) T { return unary(x, elementary.Gamma32, elementary.Gamma64) }

// Pow returns x^y.
func Pow[T AnyFloat](x, y T) T { return binary(x, y, elementary.Pow32, elementary.Pow64) }

// Hypot returns √(x² + y²), with no needless overflow or underflow.
func Hypot[T AnyFloat](x, y T) T { return binary(x, y, elementary.Hypot32, elementary.Hypot64) }

// Atan2 returns the angle of the point (x, y), in [-π, π].
func Atan2[T AnyFloat](y, x T) T { return binary(y, x, elementary.Atan2_32, elementary.Atan2_64) }

// Sincos returns Sin(x) and Cos(x), for little more than the cost of one.
func Sincos[T AnyFloat](x T) (sin, cos T) {
	if isFloat64(x) {
		s, c := elementary.Sincos64(asFloat64(x))
		return fromFloat64[T](s), fromFloat64[T](c)
	}
	s, c := elementary.Sincos32(asFloat32(x))
	return fromFloat32[T](s), fromFloat32[T](c)
}

// Lgamma returns log|Γ(x)|, and the sign of Γ(x) as -1 or 1.
//
// The error is below 1 ulp, except in float64 next to the zeros at negative x: where the
// result is under 1/32 in magnitude, its absolute error is below 2^-57.
func Lgamma[T AnyFloat](x T) (lgamma T, sign int) {
	if isFloat64(x) {
		y, sign := elementary.Lgamma64(asFloat64(x))
		return fromFloat64[T](y), sign
	}
	y, sign := elementary.Lgamma32(asFloat32(x))
	return fromFloat32[T](y), sign
}

func unary[T AnyFloat](x T, f32 func(float32) float32, f64 func(float64) float64) T {
	if isFloat64(x) {
		return fromFloat64[T](f64(asFloat64(x)))
	}
	return fromFloat32[T](f32(asFloat32(x)))
}

func binary[T AnyFloat](x, y T, f32 func(x, y float32) float32, f64 func(x, y float64) float64) T {
	if isFloat64(x) {
		return fromFloat64[T](f64(asFloat64(x), asFloat64(y)))
	}
	return fromFloat32[T](f32(asFloat32(x), asFloat32(y)))
}

func isFloat64[T AnyFloat](x T) bool { return unsafe.Sizeof(x) == 8 }

// The conversions below that seem idle stop Go from fusing a caller's product
// with a function's sum, or the other way round.

func asFloat64[T AnyFloat](x T) float64 { return float64(reinterpret[float64](x)) }

func fromFloat64[T AnyFloat](x float64) T { return reinterpret[T](float64(x)) }

func asFloat32[T AnyFloat](x T) float32 {
	if unsafe.Sizeof(x) == 4 {
		return float32(reinterpret[float32](x))
	}
	return widenSmall(x)
}

func fromFloat32[T AnyFloat](x float32) (y T) {
	if unsafe.Sizeof(y) == 4 {
		return reinterpret[T](float32(x))
	}
	return roundSmall[T](x)
}
