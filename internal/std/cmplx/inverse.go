package cmplx

import (
	"math"

	"github.com/gander-gpu/gander/num"
)

// Past this modulus, 1 is nothing beside x², and the inverse functions take their asymptotic forms.
const huge = 0x1p30

// Asin returns the inverse sine of x.
func Asin(x complex128) complex128 {
	re, im := real(x), imag(x)
	if re == 0 && math.IsNaN(im) {
		return x
	}
	root, height := arcParts(x)
	return complex(num.Atan2(re, root), height)
}

// Acos returns the inverse cosine of x.
func Acos(x complex128) complex128 {
	re, im := real(x), imag(x)
	if re == 0 && math.IsNaN(im) {
		return complex(math.Pi/2, im)
	}
	root, height := arcParts(x)
	return complex(num.Atan2(root, re), -height)
}

// arcParts returns the root ≥ 0 and the height for which asin x = atan(real(x)/root) + i·height.
func arcParts(x complex128) (root, height float64) {
	a, b := math.Abs(real(x)), math.Abs(imag(x))
	if infinite(a) && math.IsNaN(b) {
		return b, real(x)
	}
	if a > huge || b > huge {
		return b, signOf(imag(x)) * (num.Log(halfAbs(x)) + 2*math.Ln2)
	}
	// In the first quadrant, none of these products cancel.
	u, v := Sqrt(complex(1-a, b)), Sqrt(complex(1+a, b))
	root = math.FMA(real(u), real(v), imag(u)*imag(v))
	return root, signOf(imag(x)) * num.Asinh(math.FMA(real(u), imag(v), imag(u)*real(v)))
}

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x complex128) complex128 { return swap(Asin(swap(x))) }

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh(x complex128) complex128 {
	w := Acos(x)
	switch {
	case x == 0:
		return complex(0, signOf(imag(x))*real(w))
	case imag(w) <= 0:
		return complex(-imag(w), real(w))
	}
	return complex(imag(w), -real(w))
}

// Atan returns the inverse tangent of x.
func Atan(x complex128) complex128 { return swap(atanh(swap(x), -1)) }

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh(x complex128) complex128 { return atanh(x, +1) }

// atanh takes the given side on its cuts, as the standard package does whatever the sign of the zero.
func atanh(x complex128, cutSide float64) complex128 {
	a, b := math.Abs(real(x)), math.Abs(imag(x))
	var re, im float64
	switch {
	case (a == 0 || infinite(a)) && math.IsNaN(b):
		re, im = 0, b
	case IsInf(x):
		re, im = 0, math.Pi/2
	case a > huge || b > huge:
		r := halfAbs(x)
		re, im = a/r/4/r, math.Pi/2-b/r/4/r
	case a == 1 && b == 0:
		re, im = math.Inf(1), 0
	case a == 1 && b < 1.0/huge: // where b² might underflow
		re, im = 0.5*(math.Ln2-num.Log(b)), 0.5*num.Atan2(2, -b)
	default:
		gap := 1 - a
		re = 0.25 * num.Log1p(4*a/math.FMA(gap, gap, b*b))
		im = 0.5 * num.Atan2(2*b, math.FMA(-b, b, gap*(1+a)))
	}
	side := signOf(imag(x))
	if b == 0 && a > 1 && finite(a) {
		side = cutSide
	}
	return complex(signOf(real(x))*re, side*im)
}

// halfAbs returns |x|/2, which cannot overflow.
func halfAbs(x complex128) float64 { return Abs(complex(real(x)/2, imag(x)/2)) }
