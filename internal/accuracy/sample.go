package accuracy

import (
	"iter"
	"math"
	"math/rand/v2"

	"github.com/gander-gpu/gander/internal/elementary"
)

// Arguments yields n finite arguments of the format, always the same ones, on any processor.
// None is zero, except the y of a unary function.
func (f Function) Arguments(format Format, n int) iter.Seq2[float64, float64] {
	usable := func(x float64) bool { return x != 0 && math.Abs(x) <= math.MaxFloat64 }
	return func(yield func(x, y float64) bool) {
		s := sampler{rand.New(rand.NewPCG(1, 2)), format}
		for left := n; left > 0; {
			x, y := f.draw(s)
			x, y = format.Round(x), format.Round(y)
			if !usable(x) || f.Unary64 == nil && !usable(y) {
				continue
			}
			if left--; !yield(x, y) {
				return
			}
		}
	}
}

type span struct{ lo, hi float64 }

type sampler struct {
	rng    *rand.Rand
	format Format
}

// number draws from the whole format, from moderate magnitudes, from next to small integers, or from a span.
func (s sampler) number(spans ...span) float64 {
	switch s.rng.IntN(8) {
	case 0:
		return s.magnitude(s.format.minExp, s.format.maxExp)
	case 1:
		return s.magnitude(-s.format.bits-8, s.format.bits+8)
	case 2:
		return float64(s.rng.IntN(5)-2) + s.magnitude(-s.format.bits, 0)
	}
	return s.uniform(spans[s.rng.IntN(len(spans))])
}

// magnitude draws a number of either sign whose exponent is uniform in [lo, hi).
func (s sampler) magnitude(lo, hi int) float64 {
	sign := float64(2*s.rng.IntN(2) - 1)
	return math.Ldexp(sign*s.uniform(span{1, 2}), lo+s.rng.IntN(hi-lo))
}

func (s sampler) uniform(in span) float64 {
	// The second draw fills the low bits of results near zero.
	x := math.FMA(float64(s.rng.Uint64()>>11)*0x1p-53, in.hi-in.lo, in.lo)
	return math.FMA(float64(s.rng.Uint64()>>11)*0x1p-106, in.hi-in.lo, x)
}

// point mostly draws coordinates of similar size, as others make easy cases.
func (s sampler) point() (x, y float64) {
	x = s.number(span{-4, 4})
	if s.rng.IntN(4) == 0 {
		return x, s.number(span{-4, 4})
	}
	return x, x * s.magnitude(-3, 3)
}

// power mostly draws a y for which x^y lies anywhere in the format's range.
func (s sampler) power() (x, y float64) {
	x = s.format.Round(s.number(span{-4, 4}, span{0.7, 1.42}))
	y = s.uniform(span{float64(s.format.minExp - 2), float64(s.format.maxExp + 1)}) / elementary.Log2_64(math.Abs(x))
	if s.rng.IntN(4) == 0 {
		y = s.number(span{-4, 4})
	}
	if x < 0 {
		y = math.Round(y)
	}
	return x, y
}
