package devicetest

import (
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/gander-gpu/gander/num"
)

func TestConformFloats(t *testing.T) {
	conformFloat[float32](t)
	conformFloat[float64](t)
}

func conformFloat[T float](t *testing.T) {
	t.Run(nameOf[T](), func(t *testing.T) {
		agree(t, "operators", floatPairs[T](), floatOperators[T])
		agree(t, "choices", floatPairs[T](), floatChoices[T])
		agree(t, "one constant", manyFloats[T](1, 200), floatWithConstants[T])
		agree(t, "all constant", []T{0}, foldFloats[T])
		t.Run("as on amd64", func(t *testing.T) {
			needReferenceGo(t)
			agree(t, "conversions", slices.Concat(manyFloats[T](2, 2000), conversionEdges[T]()), convertAll[T])
			agree(t, "constant conversions", []T{0}, foldFloatConversions[T])
			agree(t, "products are not fused", floatPairs[T](), sumsOfProducts[T])
		})
	})
}

// floatChoices has the forms that some targets have one instruction for. They differ from min and max at
// NaN and at zeros.
func floatChoices[T float](p pair[T, T]) [5]T {
	ifLess := func(a, b, yes, no T) T {
		if a < b {
			return yes
		}
		return no
	}
	saturate := func(x T) T {
		raised := ifLess(0, x, x, 0)
		return ifLess(raised, 1, raised, 1)
	}
	return [...]T{ifLess(p.a, p.b, p.a, p.b), ifLess(p.a, p.b, p.b, p.a), saturate(p.a), saturate(p.a + p.b), saturate(p.a * p.b)}
}

// moderate returns random floats of either sign, with magnitudes spread from 2^-octaves to 2^octaves.
func moderate[T float](seed byte, n, octaves int) []T {
	return mapped(noise[uint64](seed, n), func(b uint64) T {
		significand := math.Float64frombits(b&^(0x7ff<<52) | 0x3ff<<52)
		return T(math.Ldexp(significand, int(b>>52&0x7ff)%(2*octaves)-octaves))
	})
}

// manyFloats returns the special values, and n each of random bits, subnormals and moderate values.
func manyFloats[T float](seed byte, n int) []T {
	smallest := 0x1p-149
	if unsafe.Sizeof(T(0)) == 8 {
		smallest = 0x1p-1074
	}
	tiny := mapped(noise[int16](seed, n), func(k int16) T { return T(float64(k) * smallest) })
	return slices.Concat(floats[T](), noise[T](seed, n), tiny, moderate[T](seed, n, 8))
}

func floatPairs[T float]() []pair[T, T] {
	as, bs := manyFloats[T](3, 1000), manyFloats[T](4, 1000)
	return slices.Concat(square(floats[T]()), zipped(as, bs), zipped(as, moderate[T](5, len(as), 4)))
}

// conversionEdges returns the values around the ends of each integer type and of float32.
func conversionEdges[T float]() (values []T) {
	for _, exp := range slices.Concat(span(-151, -147), span(-127, -124), span(-1, 66), span(127, 129)) {
		p := math.Ldexp(1, exp)
		for _, x := range []float64{p - 1, p - 0.5, p + 0.5, p + 1} {
			values = append(values, T(x), T(-x))
		}
		for _, scale := range []float64{1 - 0x1p-24, 1 - 0x1p-25, 1 - 0x1p-53, 1, 1 + 0x1p-52, 1 + 0x1p-24, 1 + 0x1p-23, 1.5} {
			values = append(values, T(p*scale), T(-p*scale))
		}
	}
	return values
}

func floatConstants[T float](visit func(T)) {
	visit4(visit, 0, T(math.Copysign(0, -1)), 1, -1)
	visit4(visit, 2, 0.1, 0x1p127, 0x1p-140)
	visit4(visit, T(math.Inf(1)), T(math.Inf(-1)), T(math.NaN()), -3)
}

// floatRow holds every binary operator. The last element has a bit for each comparison.
func floatRow[T float](a, b T) [7]T {
	return [...]T{a + b, a - b, a * b, a / b, min(a, b), max(a, b), T(orderMask(a, b))}
}

func floatWithConstants[T float](x T) (r [13][2][7]T) {
	n := 0
	floatConstants(func(c T) {
		r[n] = [...][7]T{floatRow(x, c), floatRow(c, x)}
		n++
	})
	r[n] = [...][7]T{floatRow(x, x), floatRow(x, -x)}
	return r
}

// noteFloat adds x to a trace, in which all NaNs are alike.
func noteFloat(h *trace, x float64) {
	if x != x {
		x = math.NaN()
	}
	bits := math.Float64bits(x)
	h.note(int(bits ^ bits>>32)) // two wrong signs would cancel in the top bit
}

func foldFloats[T float](T) (r [144]trace) {
	n := 0
	floatConstants(func(a T) {
		floatConstants(func(b T) {
			for _, x := range floatRow(a, b) {
				noteFloat(&r[n], float64(x))
			}
			n++
		})
	})
	return r
}

func foldFloatConversions[T float](T) (r [20]conversions) {
	n := 0
	visit := func(c T) {
		r[n] = convertAll(c)
		n++
	}
	floatConstants(visit)
	visit4(visit, -200.5, 70000.5, 0x1p31, -3e9)
	visit4(visit, 5e9, 0x1p63, 1e19, -1e19)
	return r
}

func sumsOfProducts[T float](p pair[T, T]) [5]T {
	a, b := p.a, p.b
	product := a * b
	return [...]T{a*b + a, a*b - product, b - a*a, a*a - b*b, -(a * b) + 1}
}

func TestConformComplex(t *testing.T) {
	needReferenceGo(t)
	conformComplex[complex64, float32](t)
	conformComplex[complex128, float64](t)
}

func complexes[C complex64 | complex128, T float](parts []pair[T, T]) []C {
	return mapped(parts, func(p pair[T, T]) C { return C(complex(float64(p.a), float64(p.b))) })
}

func conformComplex[C complex64 | complex128, T float](t *testing.T) {
	t.Run(nameOf[C](), func(t *testing.T) {
		values := complexes[C](floatPairs[T]())
		special := complexes[C](square(floats[T]()))
		reversed := slices.Clone(values)
		slices.Reverse(reversed)
		pairs := slices.Concat(zipped(values, reversed), zipped(values[1:], values), cross(special, special[:2]),
			cross(special, []C{C(complex(inf, 1)), C(complex(nan, -inf)), 1 - 2i}))
		agree(t, "operators", pairs, complexOperators[C])
		agree(t, "generic operators", pairs, genericComplexOperators[C])
		agree(t, "one constant", special, complexWithConstants[C])
		agree(t, "all constant", []C{0}, foldComplex[C])
	})
}

func genericComplexOperators[C complex64 | complex128](p pair[C, C]) pair[[5]C, [2]bool] {
	a, b := p.a, p.b
	return pair[[5]C, [2]bool]{
		[...]C{num.Add(a, b), num.Sub(a, b), num.Mul(a, b), num.Div(a, b), num.Neg(a)},
		[...]bool{num.Equal(a, b), num.IsNaN(a)},
	}
}

func complexConstants[C complex64 | complex128](visit func(C)) {
	visit4(visit, 0, 1, -1i, 0.1+3i)
	visit(C(complex(math.Inf(1), 2)))
}

func complexRow[C complex64 | complex128](a, b C) [4]C { return [...]C{a + b, a - b, a * b, a / b} }

func complexWithConstants[C complex64 | complex128](z C) (r [5][2][4]C) {
	n := 0
	complexConstants(func(c C) {
		r[n] = [...][4]C{complexRow(z, c), complexRow(c, z)}
		n++
	})
	return r
}

func foldComplex[C complex64 | complex128](C) (r [25][4]C) {
	n := 0
	complexConstants(func(a C) {
		complexConstants(func(b C) {
			r[n] = complexRow(a, b)
			n++
		})
	})
	return r
}
