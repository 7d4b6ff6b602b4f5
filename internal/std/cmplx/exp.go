package cmplx

import (
	"math"

	"github.com/gander-gpu/gander/num"
)

// Exp returns e^x.
func Exp(x complex128) complex128 {
	re, im := real(x), imag(x)
	r := num.Exp(re)
	sin, cos := num.Sincos(im)
	switch {
	case im == 0:
		return complex(r, im)
	case math.IsInf(re, -1) && !finite(im):
		return complex(0, 0*signOf(im))
	case math.IsInf(re, +1) && !finite(im):
		return complex(re, math.NaN())
	}
	return complex(r*cos, r*sin)
}

// Log returns the natural logarithm of x.
func Log(x complex128) complex128 {
	r := Abs(x)
	if r > 0.75 && r < 1.25 {
		// Here the rounding of r would swamp its logarithm.
		a, b := math.Abs(real(x)), math.Abs(imag(x))
		far, near := max(a, b), min(a, b)
		return complex(0.5*num.Log1p(math.FMA(near, near, math.FMA(far, far, -1))), Phase(x))
	}
	return complex(num.Log(r), Phase(x))
}

// Log10 returns the decimal logarithm of x.
func Log10(x complex128) complex128 {
	log := Log(x)
	return complex(math.Log10E*real(log), math.Log10E*imag(log))
}

// Pow returns x^y. Pow(0, 0) is 1, and Pow(0, y) is infinite if the real part of y is negative.
func Pow(x, y complex128) complex128 {
	if x == 0 {
		return powerOfZero(y)
	}
	r, θ := Polar(x)
	modulus, argument := num.Pow(r, real(y)), θ*real(y)
	if imag(y) != 0 {
		modulus *= num.Exp(-θ * imag(y))
		argument = math.FMA(num.Log(r), imag(y), argument)
	}
	return Rect(modulus, argument)
}

func powerOfZero(y complex128) complex128 {
	switch re := real(y); {
	case IsNaN(y) || math.IsNaN(re):
		return NaN()
	case re > 0:
		return 0
	case re == 0:
		return 1
	case imag(y) == 0:
		return complex(math.Inf(1), 0)
	}
	return Inf()
}

// Sqrt returns the square root of x that has no negative real part.
func Sqrt(x complex128) complex128 {
	re, im := real(x), imag(x)
	if infinite(im) {
		return complex(math.Inf(1), im)
	}
	if im == 0 && (re == 0 || math.IsNaN(re)) {
		return complex(math.Abs(re), im)
	}

	// The larger part of the root is √((|re| + |x|)/2), taken where it can neither overflow nor underflow.
	scale, undo := 0x1p-2, 2.0
	if max(math.Abs(re), math.Abs(im)) < 1 {
		scale, undo = 0x1p108, 0x1p-54
	}
	a, b := float64(re*scale), float64(im*scale)
	larger := float64(undo * math.Sqrt(0.5*(math.Abs(a)+num.Hypot(a, b))))
	smaller := math.Abs(im) / (2 * larger)
	if re < 0 {
		return complex(smaller, signOf(im)*larger)
	}
	return complex(larger, signOf(im)*smaller)
}
