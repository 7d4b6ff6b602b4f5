package accuracy

import (
	"math"

	"github.com/gander-gpu/gander/internal/bigmath"
)

// A Format describes float32 or float64. Values of both are passed as float64.
type Format struct {
	Name           string
	bits           int // significant bits
	minExp, maxExp int // finite nonzero magnitudes lie in [2^minExp, 2^maxExp)
}

// The formats.
var (
	Float32 = Format{"float32", 24, -149, 128}
	Float64 = Format{"float64", 53, -1074, 1024}
)

// Round returns the value of the format that is nearest to x.
func (f Format) Round(x float64) float64 {
	if f == Float32 {
		return float64(float32(x))
	}
	return x
}

// Error returns how many ulps f is off at arguments that are finite, not zero, and of the format.
//
// Next to the zeros of the float64 Lgamma at negative x, it counts in ulps of 1/32.
func (f Function) Error(format Format, x, y float64) float64 {
	got, std := f.Call(format, x, y), f.Std(x, y)
	switch {
	case math.IsNaN(got) != math.IsNaN(std):
		return math.Inf(1)
	case math.IsNaN(got), math.IsInf(got, 0) && got == std: // outside the reference's domain, perhaps
		return 0
	}
	want := f.exact(bigmath.New(x), bigmath.New(y))
	ulp := format.minExp
	if want.Sign() != 0 {
		ulp = max(ulp, want.Exponent()-format.bits)
	}
	if f.Name == "Lgamma" && format == Float64 && x < 0 {
		ulp = max(ulp, -57)
	}
	if math.IsInf(got, 0) {
		if got == format.Round(want.Float64()) {
			return 0
		}
		// Infinity stands for the first power of two that is out of range.
		return ulpsApart(bigmath.New(math.Copysign(1, got)).Scale(format.maxExp), want, ulp)
	}
	return ulpsApart(bigmath.New(got), want, ulp)
}

func ulpsApart(a, b bigmath.Real, ulp int) float64 { return a.Sub(b).Abs().Scale(-ulp).Float64() }

// Worst is the largest error found, and its arguments.
type Worst struct{ Ulps, X, Y float64 }

// Measure returns the worst error of f over the first n of its [Function.Arguments].
func (f Function) Measure(format Format, n int) (worst Worst) {
	for x, y := range f.Arguments(format, n) {
		if e := f.Error(format, x, y); e > worst.Ulps {
			worst = Worst{e, x, y}
		}
	}
	return worst
}
