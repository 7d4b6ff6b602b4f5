package intrinsic

import (
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"
)

// The conversions of narrow.go are tested through package num, against its exact reference.

var specialFloats = []float64{
	0, math.Copysign(0, -1), 1, -1, 0.1, -3, 0x1p-149, -0x1p-1074, 0x1p100, math.MaxFloat32, -math.MaxFloat64,
	math.Inf(1), math.Inf(-1), math.NaN(),
}

func sameFloat[F float32 | float64](x, y F) bool {
	return math.Float64bits(float64(x)) == math.Float64bits(float64(y)) || x != x && y != y
}

func TestBitOperations(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var words []uint64
	for shift := range 65 {
		words = append(words, 1<<shift, 1<<shift-1, -(1 << shift), random.Uint64()>>shift, random.Uint64()<<shift)
	}
	for _, x := range words {
		a := uint32(x)
		if got, want := [...]uint64{LeadingZeros64(x), TrailingZeros64(x), OnesCount64(x), Reverse64(x)},
			[...]uint64{uint64(bits.LeadingZeros64(x)), uint64(bits.TrailingZeros64(x)), uint64(bits.OnesCount64(x)), bits.Reverse64(x)}; got != want {
			t.Fatalf("%#x: got %v, want %v", x, got, want)
		}
		if got, want := [...]uint32{LeadingZeros32(a), TrailingZeros32(a), OnesCount32(a), Reverse32(a)},
			[...]uint32{uint32(bits.LeadingZeros32(a)), uint32(bits.TrailingZeros32(a)), uint32(bits.OnesCount32(a)), bits.Reverse32(a)}; got != want {
			t.Fatalf("%#x: got %v, want %v", a, got, want)
		}
		for _, y := range words {
			b := uint32(y)
			hi64, _ := bits.Mul64(x, y)
			hi32, _ := bits.Mul32(a, b)
			if MulHi64(x, y) != hi64 || MulHi32(a, b) != hi32 ||
				MulHiSigned64(int64(x), int64(y)) != signedHigh(int64(x), int64(y), 64) ||
				MulHiSigned32(int32(a), int32(b)) != signedHigh(int32(a), int32(b), 32) {
				t.Fatalf("a high product of %#x and %#x is wrong", x, y)
			}
		}
	}
}

func signedHigh[I int32 | int64](x, y I, width uint) I {
	product := big.NewInt(int64(x))
	return I(product.Mul(product, big.NewInt(int64(y))).Rsh(product, width).Int64())
}

func TestMinMax(t *testing.T) {
	for _, x := range specialFloats {
		for _, y := range specialFloats {
			a, b := float32(x), float32(y)
			if !sameFloat(Min64(x, y), min(x, y)) || !sameFloat(Max64(x, y), max(x, y)) ||
				!sameFloat(Min32(a, b), min(a, b)) || !sameFloat(Max32(a, b), max(a, b)) {
				t.Errorf("min or max of %v and %v is wrong", x, y)
			}
		}
	}
}

func TestFMA32(t *testing.T) {
	check := func(x, y, z float32) {
		want := float32(math.FMA(float64(x), float64(y), float64(z)))
		if want == want && want != 0 {
			exact := big.NewFloat(float64(x) * float64(y)).SetPrec(1000)
			want, _ = exact.Add(exact, big.NewFloat(float64(z))).Float32()
		}
		if got := FMA32(x, y, z); !sameFloat(got, want) {
			t.Fatalf("FMA32(%x, %x, %x) = %x, want %x", x, y, z, got, want)
		}
	}
	for _, x := range specialFloats {
		for _, y := range specialFloats {
			for _, z := range specialFloats {
				check(float32(x), float32(y), float32(z))
			}
		}
	}
	random := rand.New(rand.NewPCG(2, 2))
	for range 50000 {
		// Half the products of two odd 13-bit numbers are ties, which a tiny addend must break.
		x, y := float32(random.IntN(1<<13)-1<<12|1), float32(random.IntN(1<<13)|1<<13|1)
		z := float32(math.Ldexp(random.NormFloat64(), 20-random.IntN(120)))
		check(x, y, z)
		check(x*0x1p-80, y*0x1p-80, z*0x1p-140)
	}
}

//go:noinline
func hostFuses(x, y float64) bool { return x*x+y != 0x1p-29 }

func TestComplexDiv(t *testing.T) {
	if runtime.GOARCH != "amd64" || hostFuses(1+0x1p-30, -1) {
		t.Skip("the reference is the operator at GOAMD64=v1")
	}
	var zs []complex128
	random := rand.New(rand.NewPCG(3, 3))
	for _, re := range specialFloats {
		for _, im := range specialFloats {
			zs = append(zs, complex(re, im), complex(random.NormFloat64(), random.NormFloat64()))
		}
	}
	for _, n := range zs {
		for _, d := range zs {
			if got, want := ComplexDiv(n, d), n/d; !sameFloat(real(got), real(want)) || !sameFloat(imag(got), imag(want)) {
				t.Fatalf("%v / %v = %v, want %v", n, d, got, want)
			}
		}
	}
}

func TestCompareStrings(t *testing.T) {
	texts := []string{"", "\x00", "a", "aa", "ab", "abcd", "b", "\xff"}
	for _, a := range texts {
		for _, b := range texts {
			if got, want := CompareStrings(a, b), strings.Compare(a, b); got != want {
				t.Errorf("CompareStrings(%q, %q) = %d, want %d", a, b, got, want)
			}
		}
	}
}

func TestDecodeRune(t *testing.T) {
	for head := range 1 << 16 {
		for _, tail := range []string{"", "\x80", "\xbf", "a\x80", "\x80\x80", "\xbf\xbfz", "\xbd\xc0"} {
			s := "x" + string([]byte{byte(head >> 8), byte(head)}) + tail
			for i := 1; i <= 2; i++ {
				want, size := utf8.DecodeRuneInString(s[i:])
				if got, next := DecodeRune(s, i); got != want || next != i+size {
					t.Fatalf("DecodeRune(%q, %d) = %q, %d; want %q, %d", s, i, got, next, want, i+size)
				}
			}
		}
	}
}

func TestClassOf(t *testing.T) {
	type named int8
	got := [...]Class{ClassOf[named](), ClassOf[uintptr](), ClassOf[float32](), ClassOf[complex128](), ClassOf[bool]()}
	if want := [...]Class{Signed, Unsigned, Floating, Complex, NotNumeric}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
