package elementary_test

import (
	"math"
	"testing"

	"github.com/gander-gpu/gander/internal/accuracy"
	"github.com/gander-gpu/gander/internal/elementary"
)

// forEach runs a subtest for each function in each of its formats.
func forEach(t *testing.T, test func(*testing.T, accuracy.Function, accuracy.Format)) {
	for _, f := range accuracy.Functions {
		for _, format := range f.Formats() {
			t.Run(f.Name+"/"+format.Name, func(t *testing.T) { test(t, f, format) })
		}
	}
}

// same reports whether x and y have the same bits, or are both NaN.
func same(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}

func ordinary(x float64) bool { return x != 0 && math.Abs(x) <= math.MaxFloat64 }

// landmarks returns the special values of a format, and those around which special cases lie.
func landmarks(format accuracy.Format) []float64 {
	var xs []float64
	for _, x := range []float64{
		0, math.Inf(1), math.NaN(), math.Float64frombits(1<<63 - 1), math.Float64frombits(0x7ff<<52 | 1<<29),
		0.5, 1, 1.5, 2, 2.5, 3, 4, 200.5, 201, 1000.25, 1 - 0x1p-24, 1 + 0x1p-23, 1 - 0x1p-53, 1 + 0x1p-52,
		0x1p23 - 0.5, 0x1p24 - 1, 0x1p24, 0x1p52 - 0.5, 0x1p53 - 1, 0x1p53, 0x1p63, 0x1p64,
		math.SmallestNonzeroFloat32, 0x1p-126, math.MaxFloat32, math.SmallestNonzeroFloat64, 0x1p-1022, math.MaxFloat64,
	} {
		xs = append(xs, format.Round(x), -format.Round(x))
	}
	return xs
}

// Wherever an argument or package math's result is special, the results must be the same.
// Elsewhere, the high-precision reference decides.
func TestSpecialCases(t *testing.T) {
	forEach(t, func(t *testing.T, f accuracy.Function, format accuracy.Format) {
		ys := landmarks(format)
		if f.Unary64 != nil {
			ys = []float64{1}
		}
		for _, x := range landmarks(format) {
			for _, y := range ys {
				got, std := f.Call(format, x, y), format.Round(f.Std(x, y))
				if !ordinary(x) || !ordinary(y) {
					if !same(got, std) {
						t.Errorf("(%g, %g) = %g, want %g", x, y, got, std)
					}
				} else if e := f.Error(format, x, y); e >= 1 || got == 0 && std == 0 && !same(got, std) {
					t.Errorf("(%g, %g) = %g, off by %.2f ulp; math gives %g", x, y, got, e, std)
				}
			}
		}
	})
}

func TestLgammaSign(t *testing.T) {
	for _, x := range landmarks(accuracy.Float64) {
		_, want := math.Lgamma(x)
		if _, got := elementary.Lgamma64(x); got != want {
			t.Errorf("Lgamma64(%g) has sign %d, want %d", x, got, want)
		}
	}
}

func TestSincosMatchesSinAndCos(t *testing.T) {
	for _, x := range landmarks(accuracy.Float64) {
		if s, c := elementary.Sincos64(x); !same(s, elementary.Sin64(x)) || !same(c, elementary.Cos64(x)) {
			t.Errorf("Sincos64(%g) = %g, %g", x, s, c)
		}
		x := float32(x)
		s, c := elementary.Sincos32(x)
		if !same(float64(s), float64(elementary.Sin32(x))) || !same(float64(c), float64(elementary.Cos32(x))) {
			t.Errorf("Sincos32(%g) = %g, %g", x, s, c)
		}
	}
}

// A result that the format can hold must come out exactly.
func TestExactResults(t *testing.T) {
	cases := map[string][][3]float64{} // x, y, result
	add := func(name string, x, y, want float64) { cases[name] = append(cases[name], [3]float64{x, y, want}) }
	for n := -1074; n < 1024; n++ {
		add("Exp2", float64(n), 0, math.Ldexp(1, n))
		add("Log2", math.Ldexp(1, n), 0, float64(n))
		add("Pow", 2, float64(n), math.Ldexp(1, n))
	}
	factorial := 1.0
	for n := 1.0; n <= 22; n++ {
		add("Log10", math.Pow10(int(n)), 0, n)
		add("Pow", 10, n, math.Pow10(int(n)))
		add("Gamma", n, 0, factorial)
		factorial *= n
	}
	for n := 2.0; n < 256; n++ {
		add("Cbrt", -n*n*n, 0, -n)
		add("Pow", -n, 3, -n*n*n)
		add("Pow", n*n, 0.5, n)
		add("Hypot", n*n-1, 2*n, n*n+1)
	}
	forEach(t, func(t *testing.T, f accuracy.Function, format accuracy.Format) {
		for _, c := range cases[f.Name] {
			x, y, want := c[0], c[1], c[2]
			if got := f.Call(format, x, y); got != want && format.Round(x) == x && format.Round(want) == want {
				t.Errorf("(%g, %g) = %g, want %g", x, y, got, want)
			}
		}
	})
}
