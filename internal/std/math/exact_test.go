package math

import (
	"math"
	"math/rand/v2"
	"testing"
)

func exactSamples(count int) []float64 {
	xs := []float64{math.NaN()}
	for _, x := range []float64{
		0, 0x1p-1074, 0x3p-1074, 0x1p-1023, 0x1p-1022, 0x1p-149, 0.1, 0.5 - 0x1p-54, 0.5, 1, 1.5, 2, 2.5, 3, 7, 10,
		0x1p52 - 0.5, 0x1p52 + 1, 0x1p53 - 1, math.MaxFloat32, 0x1p1023, 0x1.8p1023, math.MaxFloat64, math.Inf(1),
	} {
		xs = append(xs, x, -x)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range count {
		xs = append(xs, math.Float64frombits(random.Uint64()), math.Ldexp(random.NormFloat64(), random.IntN(60)),
			math.Float64frombits(random.Uint64()>>random.IntN(64)))
	}
	return xs
}

func sameExact(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || x != x && y != y
}

func both[A, B int | float64](f func(float64) (A, B)) func(float64) [2]float64 {
	return func(x float64) [2]float64 {
		a, b := f(x)
		return [2]float64{float64(a), float64(b)}
	}
}

func only[A int | float64](f func(float64) A) func(float64) [2]float64 {
	return func(x float64) [2]float64 { return [2]float64{float64(f(x))} }
}

func TestExactUnary(t *testing.T) {
	xs := exactSamples(5000)
	for name, f := range map[string][2]func(float64) [2]float64{
		"Abs": {only(Abs), only(math.Abs)}, "Sqrt": {only(Sqrt), only(math.Sqrt)},
		"Ceil": {only(Ceil), only(math.Ceil)}, "Floor": {only(Floor), only(math.Floor)},
		"Trunc": {only(Trunc), only(math.Trunc)}, "Round": {only(Round), only(math.Round)},
		"Logb": {only(Logb), only(math.Logb)}, "Ilogb": {only(Ilogb), only(math.Ilogb)},
		"Frexp": {both(Frexp), both(math.Frexp)}, "Modf": {both(Modf), both(math.Modf)},
		"RoundToEven": {only(RoundToEven), only(math.RoundToEven)},
	} {
		for _, x := range xs {
			if got, want := f[0](x), f[1](x); !sameExact(got[0], want[0]) || !sameExact(got[1], want[1]) {
				t.Fatalf("%s(%x) = %x, want %x", name, x, got, want)
			}
		}
	}
}

func TestExactBinary(t *testing.T) {
	xs := exactSamples(50)
	narrow := func(f func(x, y float32) float32) func(x, y float64) float64 {
		return func(x, y float64) float64 { return float64(f(float32(x), float32(y))) }
	}
	for name, f := range map[string][2]func(x, y float64) float64{
		"Copysign": {Copysign, math.Copysign}, "Dim": {Dim, math.Dim}, "Max": {Max, math.Max}, "Min": {Min, math.Min},
		"Mod": {Mod, math.Mod}, "Remainder": {Remainder, math.Remainder}, "Nextafter": {Nextafter, math.Nextafter},
		"Nextafter32": {narrow(Nextafter32), narrow(math.Nextafter32)},
		"FMA":         {func(x, y float64) float64 { return FMA(x, y, -x) }, func(x, y float64) float64 { return math.FMA(x, y, -x) }},
	} {
		for _, x := range xs {
			for _, y := range xs {
				if got, want := f[0](x, y), f[1](x, y); !sameExact(got, want) {
					t.Fatalf("%s(%x, %x) = %x, want %x", name, x, y, got, want)
				}
			}
		}
	}
}

func TestExactWithInteger(t *testing.T) {
	xs := exactSamples(30)
	ns := []int{math.MinInt, math.MinInt + 1, math.MaxInt, math.MaxInt32 + 1}
	for n := -2200; n <= 2200; n++ {
		ns = append(ns, n)
	}
	for _, n := range ns {
		if !sameExact(Pow10(n), math.Pow10(n)) || Inf(n) != math.Inf(n) {
			t.Fatalf("Pow10(%d) = %v, and Inf(%[1]d) = %[3]v", n, Pow10(n), Inf(n))
		}
		for _, x := range xs {
			if got, want := Ldexp(x, n), math.Ldexp(x, n); !sameExact(got, want) {
				t.Fatalf("Ldexp(%x, %d) = %x, want %x", x, n, got, want)
			}
			if IsInf(x, n) != math.IsInf(x, n) || IsNaN(x) != math.IsNaN(x) || Signbit(x) != math.Signbit(x) {
				t.Fatalf("IsInf(%v, %d), IsNaN or Signbit is wrong", x, n)
			}
		}
	}
	if got, want := Float64bits(NaN()), math.Float64bits(math.NaN()); got != want {
		t.Errorf("NaN() is %#x, want %#x", got, want)
	}
}
