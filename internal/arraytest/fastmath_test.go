package arraytest

import (
	"math"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
)

// The reductions have no initial value, or one that is never the result.
func TestFastMaxAlongAnAxis(t *testing.T) {
	m := Model[float64]{Shape: []int{2, 3}, Data: []float64{-1, -7, -3, 0.5, -5, math.Inf(-1)}}
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		x := Upload(dev, m)
		for axis, maxima := range [][]float64{{0.5, -5, -3}, {-1, 0.5}} {
			want := Model[float64]{Shape: []int{len(maxima)}, Data: maxima}
			Check(t, array.Max(array.Map2(x, x.Flip(axis), fastMax), axis), want)
			Check(t, array.Reduce(x, math.Inf(-1), fastMax, axis), want)
		}
	})
}
