package devicetest

import (
	"math"
	"math/cmplx"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/numtest"
	"github.com/gander-gpu/gander/num"
)

// approximates checks that each result of f is within tolerance of the host's: absolutely below 1,
// and relatively above.
func approximates[In any, Out ~[16]float64 | ~[32]float64](t *testing.T, name string, tolerance float64, inputs []In, f func(In) Out) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		each(t, func(t *testing.T, dev *gander.Device) {
			dst := zeros[Out](t, dev, len(inputs))
			launch(t, dev, gander.Range(len(inputs)), apply[In, Out], f, upload(t, dev, inputs), dst)
			for i, got := range read(t, dst) {
				want := f(inputs[i])
				for k := range len(got) {
					if !(math.Abs(got[k]-want[k]) <= tolerance*max(math.Abs(want[k]), 1)) {
						t.Fatalf("result %d of f(%+v) is %v, want about %v", k, inputs[i], got[k], want[k])
					}
				}
			}
		})
	})
}

// tame returns pairs from 0.3 to 3, where no operation overflows or cancels badly.
func tame[T num.Real]() []pair[T, T] {
	return square(tabulate(12, func(i int) T { return num.Convert[T](0.3 + 0.2377*float64(i)) }))
}

func TestFastMath(t *testing.T) {
	approximates(t, "float32", 1e-5, tame[float32](), fastFloat[float32])
	approximates(t, "float64", 1e-12, tame[float64](), fastFloat[float64])
	approximates(t, "named float", 1e-5, tame[celsius](), fastFloat[celsius])
	approximates(t, "Float16", 0x1p-8, tame[num.Float16](), fastSmall[num.Float16])
	approximates(t, "BFloat16", 0x1p-5, tame[num.BFloat16](), fastSmall[num.BFloat16])
	approximates(t, "E4M3", 0x1p-3, tame[num.Float8E4M3](), fastSmall[num.Float8E4M3])
	approximates(t, "E4M3FN", 0x1p-3, tame[num.Float8E4M3FN](), fastSmall[num.Float8E4M3FN])
	approximates(t, "E5M2", 0x1p-2, tame[num.Float8E5M2](), fastSmall[num.Float8E5M2])
	approximates(t, "complex64", 1e-5, square(complexes[complex64](tame[float32]()[20:40])), fastComplex[complex64])
	approximates(t, "complex128", 1e-12, square(complexes[complex128](tame[float64]()[20:40])), fastComplex[complex128])
	approximates(t, "exact functions", 1e-12, tame[float64](), fastExact)
	agree(t, "integers stay exact", integerPairs[int32](), fastInteger[int32])
	gives(t, "max of float64", []pair[float64, float64]{{0.5, -inf}, {-1, 2}}, []float64{0.5, 2}, fastMax)
}

//gander:fastmath
func fastFloat[T float](p pair[T, T]) (r [16]float64) {
	a, b := p.a, p.b
	for i, x := range [...]T{
		a + b, a - b, a * b, a / b, -a, 1 / a, a / 3, min(a, b), max(a, b), a*b + a, b - a*a, a + 1 + b + 2,
		T(math.Sqrt(float64(a))), 1 / T(math.Sqrt(float64(b))), T(int32(a)) + T(uint64(b)) + T(float32(a)), T(orderMask(a, b)),
	} {
		r[i] = float64(x)
	}
	return r
}

//gander:fastmath
func fastSmall[T numtest.Small[T]](p pair[T, T]) (r [16]float64) {
	a, b := p.a, p.b
	for i, x := range [...]T{
		a.Add(b), a.Sub(b), a.Mul(b), a.Div(b), a.Min(b), a.Max(b), a.Neg(), a.Abs(), a.Sqrt(), a.Mul(b).Add(a),
		num.Add(a, b), num.Convert[T](a.Float64() / 3), num.Saturate[T](a.Float32() * 1e10),
	} {
		r[i] = x.Float64()
	}
	r[13], r[14], r[15] = float64(bit(a.Less(b))), float64(bit(a.Equal(b))), float64(a.Compare(b))
	return r
}

//gander:fastmath
func fastComplex[C complex64 | complex128](p pair[C, C]) (r [16]float64) {
	a, b := p.a, p.b
	for i, z := range [...]C{a + b, a - b, a * b, a / b, -a, a*b + a, 1 / a, C(cmplx.Conj(complex128(a)))} {
		r[2*i], r[2*i+1] = real(complex128(z)), imag(complex128(z))
	}
	return r
}

//gander:fastmath
func fastExact(p pair[float64, float64]) [16]float64 {
	a, b := p.a, p.b
	fraction, exponent := math.Frexp(a)
	return [...]float64{
		math.Abs(a - b), math.Floor(a), math.Ceil(a), math.Trunc(a), math.Round(a), math.RoundToEven(a), math.FMA(a, b, a), math.Dim(a, b),
		math.Max(a, b), math.Min(a, b), math.Copysign(a, -b), math.Mod(a, b), math.Remainder(a, b), math.Nextafter(a, b),
		math.Ldexp(fraction, exponent), math.Logb(a),
	}
}

//gander:fastmath
func fastInteger[T integer](p pair[T, T]) [5]T {
	a, b := p.a, p.b|1
	return [...]T{a*b + a, a / b, a % b, a / 7, max(a, b) >> uint8(b)}
}

//gander:fastmath
func fastMax(p pair[float64, float64]) float64 { return max(p.a, p.b) }

//gander:fastmath
func fastParts(a, b float32) [3]float32 { return [...]float32{a * a, a / b, min(a, b)} }

// The callers below repeat their callees' expressions, which an optimiser would like to share.

func TestFastMathStaysInItsFunction(t *testing.T) {
	needReferenceGo(t)
	inputs := append(floatPairs[float32](), pair[float32, float32]{1 + 0x1p-12, 1 + 0x1p-11})
	agree(t, "in a caller", inputs, func(p pair[float32, float32]) [5]float32 {
		a, b := p.a, p.b
		var before float32
		if parts := fastParts(a, b); a == 1 && b == 1 { // keeps the call alive where it is exact
			before = parts[0] + parts[1] + parts[2]
		}
		return [...]float32{before, a*a - b, a / b, min(a, b), a + 1e10 - 1e10}
	})
}

//gander:unchecked
func uncheckedParts(s []int, i int) int { return s[i] + 100/(i+2) + 1<<i }

func TestUncheckedStaysInItsFunction(t *testing.T) {
	panics(t, "index after the call", []int{0, 2, 3}, func(i int) int {
		cells := [4]int{1, 2, 3, 4}
		sum := uncheckedParts(cells[:], i)
		return sum + cells[:3][i]
	})
	panics(t, "index in an argument", []int{0, 3, 4, -1}, func(i int) int {
		cells := [4]int{1, 2, 3, 0}
		return uncheckedParts(cells[:], cells[i])
	})
	panics(t, "division and shift", []int{1, 0, 3}, func(i int) int {
		cells := [4]int{1, 2, 3, 4}
		return uncheckedParts(cells[:], i) / i << (2 - i)
	})
}
