package arraytest

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/num"
)

func TestDiffRepeatAndTile(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		for _, c := range []struct {
			shape   []int
			axis, n int
		}{{[]int{5}, 0, 3}, {[]int{3, 4}, 0, 2}, {[]int{3, 4}, -1, 2}, {[]int{1, 2}, 0, 0}, {[]int{0, 2}, 0, 2}} {
			m := Random(r, c.shape, (*rand.Rand).Int)
			x, axis := Upload(dev, m), (c.axis+len(c.shape))%len(c.shape)
			size := c.shape[axis]
			pick := func(length int, source func(i int) int) Model[int] {
				shape := slices.Clone(c.shape)
				shape[axis] = length
				return m.Pick(shape, func(at []int) []int { at[axis] = source(at[axis]); return at })
			}
			Check(t, array.Repeat(x, c.n, c.axis), pick(size*c.n, func(i int) int { return i / c.n }))
			Check(t, array.Tile(x, c.n, c.axis), pick(size*c.n, func(i int) int { return i % size }))
			later := pick(max(size-1, 0), func(i int) int { return i + 1 })
			Check(t, array.Diff(x, c.axis), Tabulate(later.Shape, func(at []int) int { return later.At(at...) - m.At(at...) }))
		}

		x := array.From(dev, []int{1, 4, 9})
		Check(t, array.Diff(array.Neg(x), 0), sequence(-3, -5))
		for want, result := range map[string]*array.Array[int]{
			"negative":  array.Repeat(x, -1, 0),
			"overflows": array.Tile(x, math.MaxInt, 0),
			"axis":      array.Diff(x, 1),
		} {
			if err := result.Err(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want an error with %q", err, want)
			}
		}
	})
}

func TestClampAndClassify(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		inf, nan := math.Inf(1), math.NaN()
		m := sequence(-inf, -1, 1000, math.MaxFloat64, inf, nan)
		x := Upload(dev, m)
		Check(t, array.Clamp(x, array.Scalar(0.0), array.Scalar(2000.0)), sequence(0, 0, 1000, 2000, 2000, nan))
		Check(t, array.IsFinite(x), sequence(false, true, true, true, false, false))
		Check(t, array.IsInf(Upload(dev, Map(m, num.Convert[num.Float16, float64]))), sequence(true, false, false, true, true, false))

		Check(t, array.IsClose(x, Upload(dev, sequence(-inf, -1.7, 1001, inf, 0, nan)), 0.001, 0.5), sequence(true, false, true, false, false, false))
		Check(t, array.IsClose(Upload(dev, sequence(1.0, 2, 0.25)), Upload(dev, sequence(2.0, 1, 0)), 0.5, 0.25), sequence(true, false, true))
	})
}

func TestOperators(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		x, y := array.From(dev, []int{-7, 300, 3, 2}), array.Scalar(3)
		atLeast, even := array.GreaterEqual(x, y), array.Equal(array.Rem(x, array.Scalar(2)), array.Scalar(0))
		Check(t, array.Rem(x, y), sequence(-1, 0, 0, 2))
		Check(t, array.And(atLeast, even), sequence(false, true, false, false))
		Check(t, array.Or(atLeast, even), sequence(false, true, true, true))
		Check(t, array.Saturate[uint8](x), sequence[uint8](0, 255, 3, 2))
	})
}
