package cmplx

import (
	"math"

	"github.com/gander-gpu/gander/num"
)

// Conj returns the complex conjugate of x.
func Conj(x complex128) complex128 { return complex(real(x), -imag(x)) }

// Inf returns the number whose parts are both +Inf.
func Inf() complex128 { return complex(math.Inf(1), math.Inf(1)) }

// NaN returns the number whose parts are both NaN.
func NaN() complex128 { return complex(math.NaN(), math.NaN()) }

// IsInf reports whether a part of x is infinite.
func IsInf(x complex128) bool { return infinite(real(x)) || infinite(imag(x)) }

// IsNaN reports whether a part of x is NaN and the other is not infinite.
func IsNaN(x complex128) bool { return !IsInf(x) && (math.IsNaN(real(x)) || math.IsNaN(imag(x))) }

// Abs returns the modulus of x.
func Abs(x complex128) float64 { return num.Hypot(real(x), imag(x)) }

// Phase returns the argument of x, in [-π, π].
func Phase(x complex128) float64 { return num.Atan2(imag(x), real(x)) }

// Polar returns the modulus and the argument of x.
func Polar(x complex128) (r, θ float64) { return Abs(x), Phase(x) }

// Rect returns the number with modulus r and argument θ.
func Rect(r, θ float64) complex128 {
	sin, cos := num.Sincos(θ)
	return complex(r*cos, r*sin)
}

func infinite(x float64) bool { return math.IsInf(x, 0) }

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// swap exchanges the parts of x. Around an odd function, it turns a circular
// one into its hyperbolic twin and back.
func swap(x complex128) complex128 { return complex(imag(x), real(x)) }

// signOf returns ±1. It takes NaN for positive, as the sign of a NaN differs between devices.
func signOf(x float64) float64 {
	if math.IsNaN(x) {
		return 1
	}
	return math.Copysign(1, x)
}

// product returns a·b, except that zero wins over an infinity or NaN.
func product(a, b float64) float64 {
	if a == 0 || b == 0 {
		return 0 * signOf(a) * signOf(b)
	}
	return a * b
}
