package elementary

import (
	"math"
	"testing"
)

func TestDecay32(t *testing.T) {
	inf := float32(math.Inf(1))
	for bits := bits32(128); bits < sign32; bits -= 9973 {
		x := -fromBits32(bits)
		want := math.Ldexp(math.Exp(float64(x)), 64)
		if got := Decay32(x, 0); math.Abs(float64(got)/want-1) > 0x1p-23 {
			t.Fatalf("Decay32(%v, 0) is %v, want %v", x, got, want)
		}
	}
	least := Decay32(-128, 0)
	for _, c := range [][3]float32{{0.5, 0.5, 0x1p64}, {inf, inf, 0x1p64}, {0x1p-149, 0x1p-149, 0x1p64}, {-inf, 0, least}, {-0x1p127, 0x1p127, least}, {1, inf, least}} {
		if got := Decay32(c[0], c[1]); got != c[2] {
			t.Errorf("Decay32(%v, %v) is %v, want %v", c[0], c[1], got, c[2])
		}
	}
}

func TestNormalBelow32(t *testing.T) {
	for bits := bits32(20); bits < sign32; bits -= 9973 {
		for _, x := range []float64{float64(fromBits32(bits)), -float64(fromBits32(bits))} {
			want := math.Erfc(-x/math.Sqrt2) / 2
			allowed := (6+x*x)*0x1p-24*want + 0x1p-149
			if got := NormalBelow32(float32(x)); math.Abs(float64(got)-want) > allowed {
				t.Fatalf("NormalBelow32(%v) is %v, want %v", x, got, want)
			}
			if got := GELU32(float32(x)); math.Abs(float64(got)-x*want) > math.Abs(x)*allowed+0x1p-149 {
				t.Fatalf("GELU32(%v) is %v, want %v", x, got, x*want)
			}
		}
	}
	minusZero := fromBits32(sign32)
	for _, c := range [][2]float32{{0, 0}, {minusZero, minusZero}, {-inf32(), minusZero}, {inf32(), inf32()}} {
		if got := GELU32(c[0]); bits32(got) != bits32(c[1]) {
			t.Errorf("GELU32(%v) is %v, want %v", c[0], got, c[1])
		}
	}
}
