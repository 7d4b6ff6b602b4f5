package bits

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"testing"
)

func samples() []uint64 {
	random := rand.New(rand.NewPCG(1, 1))
	words := []uint64{0, 2, 3, 1<<63 | 1<<32 - 1, 1<<63 | 1<<32, 1<<64 - 2}
	for _, shift := range []int{0, 7, 15, 31, 32, 33, 63} {
		words = append(words, 1<<shift, 1<<shift-1, -(1 << shift), random.Uint64()>>shift, random.Uint64()<<shift)
	}
	return words
}

type unsigned interface{ word | uint8 | uint16 }

func unary[U unsigned, R comparable](got, want func(U) R) func(*testing.T) {
	return func(t *testing.T) {
		for _, x := range samples() {
			if got(U(x)) != want(U(x)) {
				t.Errorf("of %#x: got %v, want %v", U(x), got(U(x)), want(U(x)))
			}
		}
	}
}

func rotation[U unsigned](got, want func(U, int) U) func(*testing.T) {
	all := func(rotate func(U, int) U) func(U) [141]U {
		return func(x U) (results [141]U) {
			for i := range results {
				results[i] = rotate(x, i-70)
			}
			return results
		}
	}
	return unary(all(got), all(want))
}

type outcome[W word] struct {
	first, second W
	panic         string
}

func try[W word](f func(x, y, z W) (W, W), x, y, z W) (o outcome[W]) {
	defer func() {
		if r := recover(); r != nil {
			o.panic = fmt.Sprint(r)
		}
	}()
	o.first, o.second = f(x, y, z)
	return o
}

func ternary[W word](got, want func(x, y, z W) (W, W), thirds []uint64) func(*testing.T) {
	return func(t *testing.T) {
		words := samples()
		for _, x := range words {
			for _, y := range words {
				for _, z := range thirds {
					if g, w := try(got, W(x), W(y), W(z)), try(want, W(x), W(y), W(z)); g != w {
						t.Fatalf("of %#x, %#x, %#x: got %v, want %v", W(x), W(y), W(z), g, w)
					}
				}
			}
		}
	}
}

func product[W word](f func(x, y W) (W, W)) func(x, y, _ W) (W, W) {
	return func(x, y, _ W) (W, W) { return f(x, y) }
}

func remainder[W word](f func(x, y, z W) W) func(x, y, z W) (W, W) {
	return func(x, y, z W) (W, W) { return f(x, y, z), 0 }
}

func TestAgainstGo(t *testing.T) {
	carries, divisors := []uint64{0, 1}, samples()
	for name, test := range map[string]func(*testing.T){
		"LeadingZeros":    unary(LeadingZeros, bits.LeadingZeros),
		"LeadingZeros8":   unary(LeadingZeros8, bits.LeadingZeros8),
		"LeadingZeros16":  unary(LeadingZeros16, bits.LeadingZeros16),
		"LeadingZeros32":  unary(LeadingZeros32, bits.LeadingZeros32),
		"LeadingZeros64":  unary(LeadingZeros64, bits.LeadingZeros64),
		"Len":             unary(Len, bits.Len),
		"Len8":            unary(Len8, bits.Len8),
		"Len16":           unary(Len16, bits.Len16),
		"Len32":           unary(Len32, bits.Len32),
		"Len64":           unary(Len64, bits.Len64),
		"TrailingZeros":   unary(TrailingZeros, bits.TrailingZeros),
		"TrailingZeros8":  unary(TrailingZeros8, bits.TrailingZeros8),
		"TrailingZeros16": unary(TrailingZeros16, bits.TrailingZeros16),
		"TrailingZeros32": unary(TrailingZeros32, bits.TrailingZeros32),
		"TrailingZeros64": unary(TrailingZeros64, bits.TrailingZeros64),
		"OnesCount":       unary(OnesCount, bits.OnesCount),
		"OnesCount8":      unary(OnesCount8, bits.OnesCount8),
		"OnesCount16":     unary(OnesCount16, bits.OnesCount16),
		"OnesCount32":     unary(OnesCount32, bits.OnesCount32),
		"OnesCount64":     unary(OnesCount64, bits.OnesCount64),
		"Reverse":         unary(Reverse, bits.Reverse),
		"Reverse8":        unary(Reverse8, bits.Reverse8),
		"Reverse16":       unary(Reverse16, bits.Reverse16),
		"Reverse32":       unary(Reverse32, bits.Reverse32),
		"Reverse64":       unary(Reverse64, bits.Reverse64),
		"ReverseBytes":    unary(ReverseBytes, bits.ReverseBytes),
		"ReverseBytes16":  unary(ReverseBytes16, bits.ReverseBytes16),
		"ReverseBytes32":  unary(ReverseBytes32, bits.ReverseBytes32),
		"ReverseBytes64":  unary(ReverseBytes64, bits.ReverseBytes64),
		"RotateLeft":      rotation(RotateLeft, bits.RotateLeft),
		"RotateLeft8":     rotation(RotateLeft8, bits.RotateLeft8),
		"RotateLeft16":    rotation(RotateLeft16, bits.RotateLeft16),
		"RotateLeft32":    rotation(RotateLeft32, bits.RotateLeft32),
		"RotateLeft64":    rotation(RotateLeft64, bits.RotateLeft64),
		"Add":             ternary(Add, bits.Add, carries),
		"Add32":           ternary(Add32, bits.Add32, carries),
		"Add64":           ternary(Add64, bits.Add64, carries),
		"Sub":             ternary(Sub, bits.Sub, carries),
		"Sub32":           ternary(Sub32, bits.Sub32, carries),
		"Sub64":           ternary(Sub64, bits.Sub64, carries),
		"Mul":             ternary(product(Mul), product(bits.Mul), carries),
		"Mul32":           ternary(product(Mul32), product(bits.Mul32), carries),
		"Mul64":           ternary(product(Mul64), product(bits.Mul64), carries),
		"Div":             ternary(Div, bits.Div, divisors),
		"Div32":           ternary(Div32, bits.Div32, divisors),
		"Div64":           ternary(Div64, bits.Div64, divisors),
		"Rem":             ternary(remainder(Rem), remainder(bits.Rem), divisors),
		"Rem32":           ternary(remainder(Rem32), remainder(bits.Rem32), divisors),
		"Rem64":           ternary(remainder(Rem64), remainder(bits.Rem64), divisors),
	} {
		t.Run(name, test)
	}
}

func TestDiv64Random(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 200000 {
		y := random.Uint64()>>random.IntN(64) | 1
		hi, lo := y-1-random.Uint64()>>random.IntN(64)%y, random.Uint64()
		if got, want := try(Div64, hi, lo, y), try(bits.Div64, hi, lo, y); got != want {
			t.Fatalf("Div64(%#x, %#x, %#x) = %v, want %v", hi, lo, y, got, want)
		}
	}
}
