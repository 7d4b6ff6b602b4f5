package array

import (
	"fmt"
	"math"

	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/internal/order"
	"github.com/gander-gpu/gander/num"
)

// Histogram counts the elements of x in bins of equal width from low to high. As in NumPy, a bin holds its
// lower edge, the last holds high too, and NaNs and elements outside are not counted. It works in float64.
// For other edges, pass [SearchSortedRight] to [BinCount]. It takes no scratch memory.
func Histogram[T num.Real](x Expr[T], bins int, low, high float64) *Array[int] {
	width := high - low
	scale := float64(bins) / width
	if bins < 1 || bins > math.MaxInt32 || !(scale > 0) || math.IsInf(scale, 0) {
		return failed[int](fmt.Errorf("gander: cannot divide the range from %v to %v into %d bins", low, high, bins))
	}
	if math.FMA(scale, width, -float64(bins)) < 0 { // or else an element on an edge might fall short of it
		scale = math.Nextafter(scale, math.Inf(1))
	}
	return countBins(Map2(x, Scalar(evenBins{low, high, scale, int32(bins - 1)}), binOf[T]), bins)
}

type evenBins struct {
	low, high, scale float64
	last             int32
}

func binOf[T num.Real](x T, b evenBins) int32 {
	v := num.Convert[float64](x)
	bin := min(int32((v-b.low)*b.scale), b.last)
	return choose(v >= b.low && v <= b.high, bin, -1)
}

// BinCount counts how often each of 0 to bins-1 occurs in x. Other elements are not counted.
// It takes no scratch memory.
func BinCount[T num.Integer](x Expr[T], bins int) *Array[int] { return countBins(x, bins) }

func countBins[I num.Integer](x Expr[I], bins int) *Array[int] {
	n := fuse.NodeOf(x)
	p := fuse.NewPlan(n.Shape, n)
	defer p.Close()
	if p.Err() != nil {
		return failed[int](p.Err())
	}
	p.SplitAsStored()
	totals := Zeros[int](p.Device(), bins)
	if fuse.NodeOf(totals).Err != nil {
		return totals
	}
	return totals.failing(order.Count[I](p, &totals.node))
}
