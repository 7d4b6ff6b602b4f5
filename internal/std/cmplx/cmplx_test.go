package cmplx

import (
	"fmt"
	"hash/fnv"
	"math"
	std "math/cmplx"
	"math/rand/v2"
	"testing"
)

var functions = []struct {
	name      string
	own, want func(complex128) complex128
}{
	{"Exp", Exp, std.Exp}, {"Log", Log, std.Log}, {"Log10", Log10, std.Log10}, {"Sqrt", Sqrt, std.Sqrt},
	{"Sin", Sin, std.Sin}, {"Cos", Cos, std.Cos}, {"Tan", Tan, std.Tan}, {"Cot", Cot, std.Cot},
	{"Sinh", Sinh, std.Sinh}, {"Cosh", Cosh, std.Cosh}, {"Tanh", Tanh, std.Tanh},
	{"Asin", Asin, std.Asin}, {"Acos", Acos, std.Acos}, {"Atan", Atan, std.Atan},
	{"Asinh", Asinh, std.Asinh}, {"Acosh", Acosh, std.Acosh}, {"Atanh", Atanh, std.Atanh},
}

// landmarks returns every number whose parts are special, or lie on either side of a branch point.
func landmarks() (zs []complex128) {
	parts := []float64{math.NaN()}
	for _, x := range []float64{0, 0.5, 1, 2, math.Inf(1)} {
		parts = append(parts, x, -x)
	}
	for _, re := range parts {
		for _, im := range parts {
			zs = append(zs, complex(re, im))
		}
	}
	return zs
}

// agree reports whether got is want: exactly if that is zero, infinite or NaN, and else nearly.
func agree(got, want complex128) bool {
	part := func(got, want float64) bool {
		if want == 0 || !finite(want) {
			return math.Float64bits(got) == math.Float64bits(want) || math.IsNaN(got) && math.IsNaN(want)
		}
		return math.Abs(got-want) <= 1e-14*math.Abs(want)
	}
	return part(real(got), real(want)) && part(imag(got), imag(want))
}

func TestSpecialCases(t *testing.T) {
	for _, f := range functions {
		for _, z := range landmarks() {
			got, want := f.own(z), f.want(z)
			if f.name == "Asin" && z == 2i || f.name == "Asinh" && z == -2 {
				want = -f.want(-z) // on these half axes alone, the standard package loses the sign of a zero
			}
			if !agree(got, want) {
				t.Errorf("%s%v = %v, want %v", f.name, z, got, want)
			}
		}
	}
}

func TestParts(t *testing.T) {
	bits := func(z complex128) [2]uint64 { return [2]uint64{math.Float64bits(real(z)), math.Float64bits(imag(z))} }
	if bits(Inf()) != bits(std.Inf()) || bits(NaN()) != bits(std.NaN()) {
		t.Errorf("Inf and NaN have bits %x and %x", bits(Inf()), bits(NaN()))
	}
	for _, z := range landmarks() {
		if bits(Conj(z)) != bits(std.Conj(z)) || IsInf(z) != std.IsInf(z) || IsNaN(z) != std.IsNaN(z) {
			t.Errorf("%v: Conj, IsInf and IsNaN give %v, %v and %v", z, Conj(z), IsInf(z), IsNaN(z))
		}
		if got, want := complex(Polar(z)), complex(std.Polar(z)); !agree(got, want) {
			t.Errorf("Polar%v = %v, want %v", z, got, want)
		}
		if got, want := Rect(real(z), imag(z)), std.Rect(real(z), imag(z)); !agree(got, want) {
			t.Errorf("Rect%v = %v, want %v", z, got, want)
		}
	}
}

func TestPowSpecialCases(t *testing.T) {
	for _, x := range landmarks() {
		for _, y := range landmarks() {
			if x == 0 && math.IsNaN(real(y)) && IsInf(y) {
				continue // the standard package panics
			}
			if got, want := Pow(x, y), std.Pow(x, y); !agree(got, want) && !near(got, want, 1e-14) {
				t.Errorf("Pow(%v, %v) = %v, want %v", x, y, got, want)
			}
		}
	}
}

func near(got, want complex128, tolerance float64) bool {
	return finite(std.Abs(want)) && std.Abs(got-want) <= tolerance*std.Abs(want)
}

// samples returns points of the square of side 8 around the origin.
func samples() []complex128 {
	rng := rand.New(rand.NewPCG(1, 2))
	zs := make([]complex128, 2000)
	for i := range zs {
		zs[i] = complex(float64(rng.Int64()>>10-1<<52)*0x1p-50, float64(rng.Int64()>>10-1<<52)*0x1p-50)
	}
	return zs
}

func TestSamples(t *testing.T) {
	for _, z := range samples() {
		for _, f := range functions {
			if got, want := f.own(z), f.want(z); !near(got, want, 1e-13) {
				t.Fatalf("%s%v = %v, want %v", f.name, z, got, want)
			}
		}
		if got, want := Pow(z, swap(z)), std.Pow(z, swap(z)); !near(got, want, 1e-13) {
			t.Fatalf("Pow(%v, %v) = %v, want %v", z, swap(z), got, want)
		}
	}
}

// The expected values are the leading terms of series.
func TestExtremes(t *testing.T) {
	const log2e300 = math.Ln2 + 300*math.Ln10
	for i, c := range []struct{ got, want complex128 }{
		{Sqrt(complex(0, 0x1p1023)), complex(0x1p511, 0x1p511)},
		{Sqrt(complex(0, 0x1p-1073)), complex(0x1p-537, 0x1p-537)},
		{Log(complex(1, 1e-20)), complex(5e-41, 1e-20)},
		{Asin(complex(1e-200, 1e-200)), complex(1e-200, 1e-200)},
		{Asin(complex(1e300, 1)), complex(math.Pi/2, log2e300)},
		{Acos(complex(1, 2e-100)), complex(math.Sqrt2*1e-50, -math.Sqrt2*1e-50)},
		{Acosh(complex(-1e300, 1)), complex(log2e300, math.Pi)},
		{Atanh(complex(1e300, 1e300)), complex(5e-301, math.Pi/2)},
		{Atanh(complex(1, 1e-300)), complex(log2e300/2, math.Pi/4)},
		{Tanh(complex(1000, 1)), 1},
		{Tanh(complex(30, math.Pi/4)), complex(1, 2*math.Exp(-60))},
		{Cot(complex(1e-200, 1e-200)), complex(5e199, -5e199)},
	} {
		if !agree(c.got, c.want) {
			t.Errorf("case %d: got %v, want %v", i, c.got, c.want)
		}
	}
}

// The digest fails on any processor or at any GOAMD64 level where Go computes other bits.
func TestSameBitsEverywhere(t *testing.T) {
	digest := fnv.New32a()
	for _, z := range samples() {
		for _, f := range functions {
			digest.Write(fmt.Appendf(nil, "%x", f.own(z)))
		}
		digest.Write(fmt.Appendf(nil, "%x", Pow(z, swap(z))))
	}
	if got, want := digest.Sum32(), uint32(0xbbc4ab5b); got != want {
		t.Errorf("digest %#08x, want %#08x", got, want)
	}
}
