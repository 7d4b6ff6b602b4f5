package array

import (
	"fmt"
	"math"
	"slices"

	"github.com/gander-gpu/gander/internal/fold"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/num"
)

// BinSum adds up, for each of 0 to bins-1, the weights in whose place x has that number, as NumPy's bincount does with
// weights. Other elements of x are left out. The shape of the weights begins with that of x, and its further axes are
// kept: n labels and n×d points give bins×d sums.
//
// Unlike [ScatterAdd], it gives the same bits on every run and device, each sum as accurate as a [Sum]. For that it sorts x,
// and its scratch memory is about three times the weights and 24 bytes for each element of x.
func BinSum[T num.Number, I num.Integer](x Expr[I], weights Expr[T], bins int) *Array[T] {
	labels, w := fuse.NodeOf(x), fuse.NodeOf(weights)
	dev, err := fuse.DeviceOf(labels, w)
	switch rank := len(labels.Shape); {
	case err != nil:
		return failed[T](err)
	case bins < 0 || bins > math.MaxInt32:
		return failed[T](fmt.Errorf("gander: cannot make %d bins", bins))
	case rank > len(w.Shape) || !slices.Equal(labels.Shape, w.Shape[:rank]):
		return failed[T](fmt.Errorf("gander: the weights have the shape %v, which must begin with that of their bins, %v", w.Shape, labels.Shape))
	}
	kept := w.Shape[len(labels.Shape):]
	shape := append([]int{bins}, kept...)
	if w.Len() == 0 || bins == 0 {
		return Zeros[T](dev, shape...)
	}

	// The third operand gives the keys a device, if x is a scalar.
	unsorted := Map3(x, Scalar(bins), positions(dev, nil, nil), binOrNone[I])
	keys, order := SortByKey(unsorted, positions(dev, labels.Shape, nil), Flat)
	defer keys.Free()
	defer order.Free()
	width := fuse.Count(kept)
	sorted := Gather(weights, Add(Mul(order.Unsqueeze(1), Scalar(width)), Indices(dev, width)), Flat)
	defer sorted.Free()
	if isSmall[T]() {
		return sumRuns(keys, Map(sorted, widen[T]), bins, narrow[T]).Reshape(shape...)
	}
	return sumRuns(keys, sorted, bins, fold.Total[T]).Reshape(shape...)
}

func binOrNone[I num.Integer](x I, bins, _ int) int32 {
	return choose(uint64(x) < uint64(bins), int32(x), -1)
}

// A run is the sum of neighbouring terms of one bin.
type run[A num.Number] struct {
	bin int32
	sum A
}

func runOf[A num.Number](bin int32, term A) run[A] { return run[A]{bin, term} }

// joinRuns is associative, as long as the bins ascend.
func joinRuns[A num.Number](a, b run[A]) run[A] {
	return run[A]{b.bin, choose(a.bin == b.bin, num.Add(a.sum, b.sum), b.sum)}
}

func sumOfRun[A num.Number](r run[A], bin int32) (sum A) { return choose(r.bin == bin, r.sum, sum) }

// sumRuns adds the rows of terms that have the same one of the ascending keys.
func sumRuns[A, T num.Number](keys *Array[int32], terms Expr[A], bins int, finish func(A, int) T) *Array[T] {
	runs := Scan(Map2(keys.Unsqueeze(1), terms, runOf[A]), run[A]{bin: -1}, joinRuns[A], 0)
	defer runs.Free()
	bin := Convert[int32](Indices(keys.Device(), bins, 1))
	ends := SearchSortedRight(keys, Convert[int32](Indices(keys.Device(), bins)))
	defer ends.Free()
	lasts := Gather(runs, Maximum(Sub(ends, Scalar(1)), Scalar(0)), 0)
	defer lasts.Free()
	return Map2(Map2(lasts, bin, sumOfRun[A]), Scalar(0), finish).Eval()
}
