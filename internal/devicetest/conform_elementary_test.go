package devicetest

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/gander-gpu/gander/num"
)

func TestConformElementary(t *testing.T) {
	conformElementary[float32](t)
	conformElementary[float64](t)
	conformSmallElementary[num.Float16](t)
	conformSmallElementary[num.BFloat16](t)
	conformSmallElementary[num.Float8E4M3](t)
	conformSmallElementary[num.Float8E4M3FN](t)
	conformSmallElementary[num.Float8E5M2](t)
}

// arguments adds the places where the functions have zeros and poles, overflow or change method.
func arguments[T float]() []T {
	return slices.Concat(
		manyFloats[T](1, 500), moderate[T](2, 500, 40), moderate[T](3, 500, 2),
		tabulate(1600, func(i int) T { return T(i-800) * 0.25 }),
		tabulate(100, func(i int) T { return T(float64(i*i*i) * (math.Pi / 2)) }),
		[]T{709.7, 709.8, 710.4, 710.5, -708.5, -745.1, -745.2, 1023.9, 1024, -1074, -1075, 1 - 0x1p-24, 1 + 0x1p-23},
	)
}

func conformElementary[T float](t *testing.T) {
	t.Run(nameOf[T](), func(t *testing.T) {
		agree(t, "one argument", arguments[T](), elementaryOfOne[T])
		agree(t, "two arguments", floatPairs[T](), elementaryOfTwo[T])
		agree(t, "exact", slices.Concat(arguments[T](), conversionEdges[T]()), roundings[T])
		agree(t, "FMA and Copysign", floatPairs[T](), fusedAndSigned[T])
		agree(t, "constants", manyFloats[T](4, 50), elementaryWithConstants[T])
	})
}

func conformSmallElementary[T num.SmallFloat](t *testing.T) {
	t.Run(nameOf[T](), func(t *testing.T) {
		agree(t, "one argument", allSmall[T](), smallElementaryOfOne[T])
		agree(t, "two arguments", smallPairs[T](), smallElementaryOfTwo[T])
	})
}

func elementaryOfOne[T num.AnyFloat](x T) [27]T {
	sin, cos := num.Sincos(x)
	lgamma, sign := num.Lgamma(x)
	return [...]T{
		num.Exp(x), num.Exp2(x), num.Expm1(x), num.Log(x), num.Log2(x), num.Log10(x), num.Log1p(x), num.Cbrt(x),
		num.Sin(x), num.Cos(x), num.Tan(x), num.Asin(x), num.Acos(x), num.Atan(x), num.Sinh(x), num.Cosh(x),
		num.Tanh(x), num.Asinh(x), num.Acosh(x), num.Atanh(x), num.Erf(x), num.Erfc(x), num.Gamma(x),
		sin, cos, lgamma, num.Convert[T](sign),
	}
}

func elementaryOfTwo[T num.AnyFloat](p pair[T, T]) [3]T {
	return [...]T{num.Pow(p.a, p.b), num.Hypot(p.a, p.b), num.Atan2(p.a, p.b)}
}

func roundings[T num.AnyFloat](x T) [6]T {
	return [...]T{num.Sqrt(x), num.Floor(x), num.Ceil(x), num.Trunc(x), num.Round(x), num.RoundToEven(x)}
}

func fusedAndSigned[T float](p pair[T, T]) [4]T {
	a, b := p.a, p.b
	return [...]T{num.FMA(a, b, a), num.FMA(a, b, -num.Mul(a, b)), num.FMA(a, 1+0x1p-23, b), num.Copysign(a, b)}
}

func elementaryWithConstants[T float](x T) (r pair[[27]T, [4][3]T]) {
	r.a = elementaryOfOne[T](0.7)
	r.b = [...][3]T{
		elementaryOfTwo(pair[T, T]{x, 2}), elementaryOfTwo(pair[T, T]{x, -0.5}),
		elementaryOfTwo(pair[T, T]{10, x}), elementaryOfTwo(pair[T, T]{-1.5, 3}),
	}
	return r
}

func smallElementaryOfOne[T num.SmallFloat](x T) (r [33]uint16) {
	for i, y := range elementaryOfOne(x) {
		r[i] = smallCode(y)
	}
	for i, y := range roundings(x) {
		r[27+i] = smallCode(y)
	}
	return r
}

func smallElementaryOfTwo[T num.SmallFloat](p pair[T, T]) [3]uint16 {
	r := elementaryOfTwo(p)
	return [...]uint16{smallCode(r[0]), smallCode(r[1]), smallCode(r[2])}
}

func mathOfOne(x float64) [27]float64 {
	sin, cos := math.Sincos(x)
	lgamma, sign := math.Lgamma(x)
	return [...]float64{
		math.Exp(x), math.Exp2(x), math.Expm1(x), math.Log(x), math.Log2(x), math.Log10(x), math.Log1p(x), math.Cbrt(x),
		math.Sin(x), math.Cos(x), math.Tan(x), math.Asin(x), math.Acos(x), math.Atan(x), math.Sinh(x), math.Cosh(x),
		math.Tanh(x), math.Asinh(x), math.Acosh(x), math.Atanh(x), math.Erf(x), math.Erfc(x), math.Gamma(x),
		sin, cos, lgamma, float64(sign),
	}
}

func mathOfTwo(p pair[float64, float64]) [3]float64 {
	return [...]float64{math.Pow(p.a, p.b), math.Hypot(p.a, p.b), math.Atan2(p.a, p.b)}
}

func TestMathMeansNum(t *testing.T) {
	eachBackend(t, func(t *testing.T, b *backend) {
		if b.Name == "go" {
			t.Skip("this device calls the function itself, and so Go's own package math")
		}
		xs, pairs := arguments[float64](), floatPairs[float64]()
		checkApply(t, b.Dev, mathOfOne, xs, mapped(xs, elementaryOfOne))
		checkApply(t, b.Dev, mathOfTwo, pairs, mapped(pairs, elementaryOfTwo))
	})
}

func TestFastElementary(t *testing.T) {
	approximates(t, "float32", 1e-4, tame[float32](), fastElementary[float32])
	approximates(t, "float64", 1e-10, tame[float64](), fastElementary[float64])
	approximates(t, "Float16", 0x1p-8, tame[num.Float16](), fastElementary[num.Float16])
}

//gander:fastmath
func fastElementary[T num.AnyFloat](p pair[T, T]) (r [32]float64) {
	x, unit, above1 := p.a, num.Div(p.a, num.Convert[T](4)), num.Add(p.a, num.Convert[T](1))
	sin, cos := num.Sincos(x)
	lgamma, _ := num.Lgamma(x)
	for i, y := range [...]T{
		num.Exp(x), num.Exp2(x), num.Expm1(x), num.Log(x), num.Log2(x), num.Log10(x), num.Log1p(x), num.Cbrt(x), num.Sin(x),
		num.Cos(x), num.Atan(x), num.Sinh(x), num.Cosh(x), num.Tanh(x), num.Asinh(x), num.Erf(x), num.Erfc(x), num.Gamma(x),
		num.Tan(unit), num.Asin(unit), num.Acos(unit), num.Atanh(unit), num.Acosh(above1), sin, cos, lgamma,
		num.Pow(x, p.b), num.Hypot(x, p.b), num.Atan2(x, p.b), num.Sqrt(x),
	} {
		r[i] = num.Convert[float64](y)
	}
	return r
}

func TestConformCmplx(t *testing.T) {
	gives(t, "Sin at infinity", []complex128{complex(0, inf), complex(inf, 0)}, []complex128{complex(0, inf), complex(nan, 0)},
		func(z complex128) complex128 { return cmplx.Sin(z) })
	agree(t, "conjugates", complexes[complex64](floatPairs[float32]()), func(z complex64) pair[[2]complex64, [2]complex128] {
		wide := complex128(z)
		return pair[[2]complex64, [2]complex128]{
			[...]complex64{num.Conj(z), complex(real(z), -imag(z))}, [...]complex128{num.Conj(wide), cmplx.Conj(wide)},
		}
	})
	agree(t, "classes", complexes[complex128](square(floats[float64]())), func(z complex128) [2]bool {
		return [...]bool{cmplx.IsInf(z), cmplx.IsNaN(z)}
	})
	// Go's results depend on the processor, so they can only be approached.
	grid := complexes[complex128](square([]float64{-2.5, -0.7, 0.2, 0.9, 3}))
	approximates(t, "functions", 1e-12, grid, func(z complex128) (r [32]float64) {
		for i, w := range [...]complex128{
			cmplx.Exp(z), cmplx.Log(z), cmplx.Sqrt(z), cmplx.Pow(z, 1.5-1i), cmplx.Sin(z), cmplx.Cos(z), cmplx.Tan(z), cmplx.Sinh(z),
			cmplx.Cosh(z), cmplx.Tanh(z), cmplx.Asin(z), cmplx.Acos(z), cmplx.Atan(z), cmplx.Asinh(z) + cmplx.Acosh(z) + cmplx.Atanh(z),
			// Go's Cot loses most of its digits near zero.
			cmplx.Rect(cmplx.Polar(z)) + cmplx.Cot(z+20i) + cmplx.Log10(z), complex(cmplx.Abs(z), cmplx.Phase(z)),
		} {
			r[2*i], r[2*i+1] = real(w), imag(w)
		}
		return r
	})
}
