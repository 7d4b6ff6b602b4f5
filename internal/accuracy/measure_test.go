package accuracy

import (
	"math"
	"testing"

	"github.com/gander-gpu/gander/internal/bigmath"
)

// The identity function stands in for the truth, and its results are spoilt on purpose.
func TestErrorCountsUlps(t *testing.T) {
	for _, c := range []struct {
		format       Format
		x, got, ulps float64
	}{
		{Float64, 1, 1, 0},
		{Float64, 1, 1 + 0x1p-51, 2},
		{Float64, 1 - 0x1p-53, 1, 1},
		{Float64, 0x1p-1072, 0, 4},
		{Float64, math.MaxFloat64, math.Inf(1), 1},
		{Float64, 1, math.NaN(), math.Inf(1)},
		{Float32, -3, -3 - 0x1p-22, 1},
		{Float32, 0x1p-148, -0x1p-149, 3},
	} {
		f := unary("identity",
			func(float32) float32 { return float32(c.got) }, func(float64) float64 { return c.got },
			func(x float64) float64 { return x }, func(x bigmath.Real) bigmath.Real { return x })
		if got := f.Error(c.format, c.x, 0); got != c.ulps {
			t.Errorf("%s: %g for %g counts as %g ulps, want %g", c.format.Name, c.got, c.x, got, c.ulps)
		}
	}
}
