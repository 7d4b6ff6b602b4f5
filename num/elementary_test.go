package num_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/gander-gpu/gander/internal/accuracy"
	"github.com/gander-gpu/gander/num"
)

// elementaryFunctions gives each function two arguments, of which a unary one ignores the second.
func elementaryFunctions[T num.AnyFloat]() map[string]func(x, y T) T {
	all := map[string]func(x, y T) T{"Pow": num.Pow[T], "Hypot": num.Hypot[T], "Atan2": num.Atan2[T]}
	for name, f := range map[string]func(T) T{
		"Exp": num.Exp[T], "Exp2": num.Exp2[T], "Expm1": num.Expm1[T], "Cbrt": num.Cbrt[T],
		"Log": num.Log[T], "Log2": num.Log2[T], "Log10": num.Log10[T], "Log1p": num.Log1p[T],
		"Sin": num.Sin[T], "Cos": num.Cos[T], "Tan": num.Tan[T],
		"Asin": num.Asin[T], "Acos": num.Acos[T], "Atan": num.Atan[T],
		"Sinh": num.Sinh[T], "Cosh": num.Cosh[T], "Tanh": num.Tanh[T],
		"Asinh": num.Asinh[T], "Acosh": num.Acosh[T], "Atanh": num.Atanh[T],
		"Erf": num.Erf[T], "Erfc": num.Erfc[T], "Gamma": num.Gamma[T],
		"Lgamma": func(x T) T { y, _ := num.Lgamma(x); return y },
	} {
		all[name] = func(x, _ T) T { return f(x) }
	}
	return all
}

func identicalFloats[T num.AnyFloat](x, y T) bool {
	a, b := num.Convert[float64](x), num.Convert[float64](y)
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

// Accuracy is tested beside the implementations. This checks that each name and type reaches the right one.
func TestElementaryDispatch(t *testing.T) {
	type metres float32
	type seconds float64
	t.Run("float32", testDispatch[float32](accuracy.Float32))
	t.Run("float64", testDispatch[float64](accuracy.Float64))
	t.Run("named float32", testDispatch[metres](accuracy.Float32))
	t.Run("named float64", testDispatch[seconds](accuracy.Float64))
	t.Run("Float16", testDispatch[num.Float16](accuracy.Float32))
	t.Run("BFloat16", testDispatch[num.BFloat16](accuracy.Float32))
	t.Run("Float8E4M3FN", testDispatch[num.Float8E4M3FN](accuracy.Float32))
}

func testDispatch[T num.AnyFloat](format accuracy.Format) func(*testing.T) {
	return func(t *testing.T) {
		public := elementaryFunctions[T]()
		for _, f := range accuracy.Functions {
			if len(f.Formats()) == 1 {
				continue // only in a kernel's package math
			}
			for a, b := range f.Arguments(format, 50) {
				x, y := num.Convert[T](a), num.Convert[T](b)
				want := num.Convert[T](f.Call(format, num.Convert[float64](x), num.Convert[float64](y)))
				if got := public[f.Name](x, y); !identicalFloats(got, want) {
					t.Fatalf("%s(%v, %v) = %v, want %v", f.Name, x, y, got, want)
				}
			}
		}
		x := num.Convert[T](-2.5)
		if sin, cos := num.Sincos(x); sin != num.Sin(x) || cos != num.Cos(x) {
			t.Errorf("Sincos(%v) = %v, %v", x, sin, cos)
		}
		if _, sign := num.Lgamma(x); sign != -1 {
			t.Errorf("Lgamma(%v) has sign %d", x, sign)
		}
	}
}

func TestExactFunctions(t *testing.T) {
	t.Run("float32", testExactFunctions[float32])
	t.Run("float64", testExactFunctions[float64])
}

func testExactFunctions[T num.Float](t *testing.T) {
	for _, magnitude := range []float64{
		0, 0x1p-149, 0.3, 0.5 - 0x1p-25, 0.5 - 0x1p-54, 0.5, 1.5, 2.5, 2.7,
		0x1p23 - 0.5, 0x1p23 + 1, 0x1p52 - 0.5, 0x1p52 + 1, 1e30, math.Inf(1), math.NaN(),
	} {
		for _, x := range []T{T(magnitude), T(-magnitude)} {
			wide := float64(x)
			for name, c := range map[string]struct {
				got  T
				want float64
			}{
				"Sqrt": {num.Sqrt(x), math.Sqrt(wide)}, "Trunc": {num.Trunc(x), math.Trunc(wide)},
				"Floor": {num.Floor(x), math.Floor(wide)}, "Ceil": {num.Ceil(x), math.Ceil(wide)},
				"Round": {num.Round(x), math.Round(wide)}, "RoundToEven": {num.RoundToEven(x), math.RoundToEven(wide)},
				"Copysign": {num.Copysign(-3, x), math.Copysign(-3, wide)},
				"FMA":      {num.FMA(x, x, -(x * x)), math.FMA(wide, wide, -float64(x*x))},
			} {
				if !identicalFloats(c.got, T(c.want)) {
					t.Errorf("%s of %v is %v, want %v", name, x, c.got, T(c.want))
				}
			}
		}
	}
}

func ExampleSin() {
	fmt.Println(num.Sin(1e22), num.Sin(float32(1)), num.Sin(num.Convert[num.BFloat16](1)))
	// Output: -0.8522008497671888 0.84147096 0.84
}

func ExampleConj() {
	fmt.Println(num.Conj(1+2i), num.Conj(complex64(3)))
	// Output: (1-2i) (3-0i)
}
