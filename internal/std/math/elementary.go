package math

import "github.com/gander-gpu/gander/internal/elementary"

// These are what package num calls for float64.

// Exp returns e^x.
func Exp(x float64) float64 { return elementary.Exp64(x) }

// Exp2 returns 2^x.
func Exp2(x float64) float64 { return elementary.Exp2_64(x) }

// Expm1 returns e^x - 1.
func Expm1(x float64) float64 { return elementary.Expm1_64(x) }

// Log returns the natural logarithm of x.
func Log(x float64) float64 { return elementary.Log64(x) }

// Log2 returns the binary logarithm of x.
func Log2(x float64) float64 { return elementary.Log2_64(x) }

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 { return elementary.Log10_64(x) }

// Log1p returns log(1+x).
func Log1p(x float64) float64 { return elementary.Log1p64(x) }

// Cbrt returns the cube root of x.
func Cbrt(x float64) float64 { return elementary.Cbrt64(x) }

// Sin returns the sine of x radians.
func Sin(x float64) float64 { return elementary.Sin64(x) }

// Cos returns the cosine of x radians.
func Cos(x float64) float64 { return elementary.Cos64(x) }

// Tan returns the tangent of x radians.
func Tan(x float64) float64 { return elementary.Tan64(x) }

// Asin returns the arcsine of x, in [-π/2, π/2].
func Asin(x float64) float64 { return elementary.Asin64(x) }

// Acos returns the arccosine of x, in [0, π].
func Acos(x float64) float64 { return elementary.Acos64(x) }

// Atan returns the arctangent of x, in [-π/2, π/2].
func Atan(x float64) float64 { return elementary.Atan64(x) }

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 { return elementary.Sinh64(x) }

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 { return elementary.Cosh64(x) }

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 { return elementary.Tanh64(x) }

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x float64) float64 { return elementary.Asinh64(x) }

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh(x float64) float64 { return elementary.Acosh64(x) }

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh(x float64) float64 { return elementary.Atanh64(x) }

// Erf returns the error function of x.
func Erf(x float64) float64 { return elementary.Erf64(x) }

// Erfc returns 1 - Erf(x).
func Erfc(x float64) float64 { return elementary.Erfc64(x) }

// Gamma returns the gamma function of x.
func Gamma(x float64) float64 { return elementary.Gamma64(x) }

// Pow returns x^y.
func Pow(x, y float64) float64 { return elementary.Pow64(x, y) }

// Hypot returns √(x² + y²), with no needless overflow or underflow.
func Hypot(x, y float64) float64 { return elementary.Hypot64(x, y) }

// Atan2 returns the angle of the point (x, y), in [-π, π].
func Atan2(y, x float64) float64 { return elementary.Atan2_64(y, x) }

// Sincos returns Sin(x) and Cos(x).
func Sincos(x float64) (sin, cos float64) { return elementary.Sincos64(x) }

// Lgamma returns log|Γ(x)| and the sign of Γ(x).
func Lgamma(x float64) (lgamma float64, sign int) { return elementary.Lgamma64(x) }

// Erfinv returns the inverse of Erf.
func Erfinv(x float64) float64 { return elementary.Erfinv64(x) }

// Erfcinv returns the inverse of Erfc.
func Erfcinv(x float64) float64 { return elementary.Erfcinv64(x) }
