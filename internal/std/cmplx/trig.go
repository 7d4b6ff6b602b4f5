package cmplx

import (
	"math"

	"github.com/gander-gpu/gander/num"
)

// Sin returns the sine of x.
func Sin(x complex128) complex128 { return swap(Sinh(swap(x))) }

// Cos returns the cosine of x.
func Cos(x complex128) complex128 {
	if real(x) == 0 && math.IsNaN(imag(x)) {
		return complex(math.NaN(), 0)
	}
	return Conj(Cosh(swap(x)))
}

// Tan returns the tangent of x.
func Tan(x complex128) complex128 { return swap(Tanh(swap(x))) }

// Sinh returns the hyperbolic sine of x.
func Sinh(x complex128) complex128 {
	re, im := real(x), imag(x)
	if infinite(re) && !finite(im) {
		return complex(re, math.NaN())
	}
	sin, cos := num.Sincos(im)
	return complex(product(num.Sinh(re), cos), product(num.Cosh(re), sin))
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x complex128) complex128 {
	re, im := real(x), imag(x)
	if infinite(re) && !finite(im) {
		return complex(math.Inf(1), math.NaN())
	}
	sin, cos := num.Sincos(im)
	if !finite(im) && re == 0 {
		return complex(cos, re*signOf(im))
	}
	return complex(num.Cosh(re)*cos, product(num.Sinh(re), sin))
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x complex128) complex128 {
	re, im := real(x), imag(x)
	sin, cos := num.Sincos(im)
	switch {
	case infinite(re) && !finite(im):
		return complex(signOf(re), 0*signOf(im))
	case math.IsNaN(re) && im == 0:
		return x
	}
	return doubleAngleRatio(re, sin, cos)
}

// Cot returns the cotangent of x.
func Cot(x complex128) complex128 {
	if x == 0 {
		return Inf()
	}
	sin, cos := num.Sincos(real(x))
	w := swap(doubleAngleRatio(-imag(x), cos, sin))
	if infinite(imag(x)) {
		return complex(real(w), math.NaN())
	}
	return w
}

// doubleAngleRatio returns (sinh a cosh a + i·p·q)/(sinh² a + q²), where p² + q² = 1.
// Unlike the usual denominator, cosh 2a ± cos 2b, this one never cancels.
func doubleAngleRatio(a, p, q float64) complex128 {
	const saturated = 22 // from here on, sinh a and cosh a are both e^|a|/2
	if math.Abs(a) > saturated && finite(p) {
		return complex(signOf(a), 4*p*q*num.Exp(-2*math.Abs(a)))
	}
	sinh := num.Sinh(a)
	norm := num.Hypot(sinh, q)
	return complex(sinh/norm*num.Cosh(a)/norm, q/norm*p/norm)
}
