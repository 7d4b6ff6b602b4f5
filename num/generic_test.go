package num_test

import (
	"cmp"
	"math"
	"runtime"
	"testing"

	"github.com/gander-gpu/gander/num"
)

func TestOperatorsOnGoNumbers(t *testing.T) {
	checkOperators[int8](t, integerEdges()[:60])
	checkOperators[uint8](t, integerEdges()[:60])
	checkOperators[offset](t, integerEdges()[:100])
	checkOperators[uint16](t, integerEdges()[:100])
	checkOperators[int32](t, integerEdges()[:200])
	checkOperators[counter](t, integerEdges()[:200])
	checkOperators[int](t, integerEdges())
	checkOperators[uintptr](t, integerEdges())
	checkOperators[kelvin](t, floatEdges()[:60])
	checkOperators[float64](t, floatEdges()[:60])
}

func checkOperators[T num.Integer | ~float32 | ~float64, S uint64 | float64](t *testing.T, samples []S) {
	same := func(x, y T) bool { return identical(float64(x), float64(y)) && cmp.Compare(x, y) == 0 }
	isFloat := T(1)/2 != 0
	for _, a := range samples {
		for _, b := range samples {
			x, y := T(a), T(b)
			magnitude := max(x, -x)
			if x > 0 {
				magnitude = x
			}
			for name, ok := range map[string]bool{
				"Add":     same(num.Add(x, y), x+y),
				"Sub":     same(num.Sub(x, y), x-y),
				"Mul":     same(num.Mul(x, y), x*y),
				"Div":     y == 0 && !isFloat || same(num.Div(x, y), x/y),
				"Min Max": same(num.Min(x, y), min(x, y)) && same(num.Max(x, y), max(x, y)),
				"Neg Abs": same(num.Neg(x), -x) && same(num.Abs(x), magnitude),
				"order":   num.Less(x, y) == (x < y) && num.LessEqual(x, y) == (x <= y) && num.Compare(x, y) == cmp.Compare(x, y),
				"Equal":   num.Equal(x, y) == (x == y) && num.IsNaN(x) == (x != x),
			} {
				if !ok {
					t.Fatalf("%s differs from Go for %T %v and %v", name, x, x, y)
				}
			}
		}
	}
}

func TestOperatorsOnComplex(t *testing.T) {
	checkComplexOperators[phasor](t)
	checkComplexOperators[complex128](t)
}

func checkComplexOperators[C ~complex64 | ~complex128](t *testing.T) {
	parts := []float64{0, 1, -2, 0x1p100, math.Inf(1), math.NaN()}
	if runtime.GOARCH == "amd64" && !goFuses(1+0x1p-30, -1) { // fusing changes only inexact products
		parts = append(parts, 0.1, -math.Pi)
	}
	var zs []C
	for _, re := range parts {
		for _, im := range parts {
			zs = append(zs, C(complex(re, im)))
		}
	}
	for _, x := range zs {
		for _, y := range zs {
			got := [...]C{num.Add(x, y), num.Sub(x, y), num.Mul(x, y), num.Div(x, y), num.Neg(x)}
			for i, want := range [...]C{x + y, x - y, x * y, x / y, -x} {
				if g, w := complex128(got[i]), complex128(want); !identical(real(g), real(w)) || !identical(imag(g), imag(w)) {
					t.Fatalf("operation %d on %T %v and %v gives %v, want %v", i, x, x, y, g, w)
				}
			}
		}
	}
}

//go:noinline
func goFuses(x, y float64) bool { return x*x+y != 0x1p-29 }

func TestMulDoesNotFuse(t *testing.T) {
	a := float32(1 + 0x1p-12)
	if got := num.Sub(num.Mul(a, a), 1+0x1p-11); got != 0 {
		t.Errorf("a*a - (1+2^-11) = %v, want 0", got)
	}
}
