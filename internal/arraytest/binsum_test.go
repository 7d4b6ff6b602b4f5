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

func TestBinSum(t *testing.T) {
	var first []float32 // of the first device
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := rand.New(rand.NewPCG(1, 2))
		const bins = 9
		for _, c := range []struct{ labels, kept []int }{{[]int{300}, []int{3}}, {[]int{2, 3}, []int{3, 1}}, {nil, []int{3}}, {[]int{0}, []int{3}}} {
			labels := Random(r, c.labels, func(r *rand.Rand) int { return []int{-1, 0, 2, 3, 7, bins, 1<<32 + 1}[r.IntN(7)] })
			weights := Random(r, slices.Concat(c.labels, c.kept), func(r *rand.Rand) float32 { return float32(r.IntN(99)) })
			want := Map(Iota(slices.Concat([]int{bins}, c.kept)...), func(int) float32 { return 0 })
			for i, w := range weights.Data {
				if bin := labels.Data[i/3]; 0 <= bin && bin < bins {
					want.Data[bin*3+i%3] += w
				}
			}
			Check(t, array.BinSum(Upload(dev, labels), Upload(dev, weights), bins), want)
		}

		const n = 1000
		x := array.FromFunc(dev, func(i int) int { return i * i % 3 }, n)
		got, err := array.BinSum(x, array.FromFunc(dev, func(i int) float32 { return 1 / float32(i+1) }, n), 2).Read()
		if first == nil {
			first = got
		}
		if err != nil || !slices.Equal(got, first) || math.Abs(float64(got[0]+got[1])-7.485470861) > 2e-6 {
			t.Errorf("the harmonic series gives %v, %v, and %v on the first device", got, err, first)
		}
		// In its own type, a sum of ones would stop at 16.
		eight := num.Convert[num.Float8E4M3, float64]
		Check(t, array.BinSum(array.Zeros[int](dev, 64), array.Full(dev, eight(1), 64), 1), sequence(eight(64)))

		for want, err := range map[string]error{
			"must begin with":     array.BinSum(x, array.Zeros[float32](dev, 2, n), 2).Err(),
			"cannot make -1 bins": array.BinSum(x, array.Zeros[float32](dev, n), -1).Err(),
		} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got the error %v, want one with %q", err, want)
			}
		}
	})
}
