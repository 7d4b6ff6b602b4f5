package main

import (
	"math"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/accuracy"
)

func TestUlps32(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	for _, c := range []struct{ got, want, ulps float64 }{
		{1, 1 + 0x1p-24, 0.5},
		{-1, -1 + 0x1p-24, 1},
		{0, 0x1p-150, 0.5},
		{inf, 1e300, 0},
		{inf, math.MaxFloat32, 1},
		{nan, nan, 0},
		{nan, 1, inf},
		{0, math.Copysign(0, -1), inf},
	} {
		if got := ulps32(c.got, c.want); float64(got) != c.ulps {
			t.Errorf("ulps32(%g, %g) = %g, want %g", c.got, c.want, got, c.ulps)
		}
	}
}

func TestSweep(t *testing.T) {
	const stride = 1<<18 + 3
	dev, err := gander.Open("go")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range accuracy.Functions {
		if f.Unary32 == nil {
			continue
		}
		r, err := sweepFunction(dev, f, stride)
		if err != nil {
			t.Fatalf("%s: %v", f.Name, err)
		}
		// The high-precision reference must confirm the error that the kernel found.
		want := f.Error(accuracy.Float32, float64(r.at), 0)
		if r.ulps < 0.4 || r.ulps >= 1 || math.Abs(float64(r.ulps)-want) > 1e-6 {
			t.Errorf("%s(%g) is off by %g ulp, or by %g against the reference", f.Name, r.at, r.ulps, want)
		}
	}
	if err := dev.Close(); err != nil {
		t.Error(err)
	}
}
