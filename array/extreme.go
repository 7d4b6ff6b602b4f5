package array

import (
	"math"
	"slices"

	"github.com/gander-gpu/gander/internal/fold"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/num"
)

// Located is an element with its position.
type Located[T any] struct {
	Value T
	Index int
}

// ArgMin gives the position of the first NaN, or else of the first least element, over axes, which are
// those of [Reduce]. Here -0 equals +0. With several axes the position is the row-major index among
// them. The position in no elements is an error.
func ArgMin[T num.Real](x Expr[T], axes ...int) *Array[int] { return argExtreme(x, axes, false) }

// ArgMax is [ArgMin] for the greatest element.
func ArgMax[T num.Real](x Expr[T], axes ...int) *Array[int] { return argExtreme(x, axes, true) }

// MinAt is [ArgMin] with the element that it finds.
func MinAt[T num.Real](x Expr[T], axes ...int) *Array[Located[T]] { return extremeAt(x, axes, false) }

// MaxAt is [ArgMax] with the element that it finds.
func MaxAt[T num.Real](x Expr[T], axes ...int) *Array[Located[T]] { return extremeAt(x, axes, true) }

// candidate is a Located whose position has 32 bits where that is enough, as a GPU takes two steps for 64.
type candidate[T num.Real, I int32 | int] struct {
	value T
	index I
}

func argExtreme[T num.Real](x Expr[T], axes []int, greatest bool) *Array[int] {
	if fuse.NodeOf(x).Len() <= math.MaxInt32 {
		return locate(x, axes, greatest, indexOf[T, int32])
	}
	return locate(x, axes, greatest, indexOf[T, int])
}

func extremeAt[T num.Real](x Expr[T], axes []int, greatest bool) *Array[Located[T]] {
	if fuse.NodeOf(x).Len() <= math.MaxInt32 {
		return locate(x, axes, greatest, locatedOf[T, int32])
	}
	return locate(x, axes, greatest, locatedOf[T, int])
}

func locate[T num.Real, I int32 | int, R any](x Expr[T], axes []int, greatest bool, finish func(candidate[T, I], int) R) *Array[R] {
	var room [8]int
	n := fuse.NodeOf(x)
	reduced, err := extremeAxes(n, axes, room[:0])
	if err != nil {
		return failed[R](err)
	}
	strides, stride := make([]int, len(n.Shape)), 1
	for _, axis := range slices.Backward(reduced) {
		strides[axis], stride = stride, stride*n.Shape[axis]
	}
	rule := fold.Rule[candidate[T, I], candidate[T, I], R]{Lift: fold.Same[candidate[T, I]], Op: firstLeast[T, I], Finish: finish}
	if greatest {
		rule.Op = firstGreatest[T, I]
	}
	indices := positions(nil, n.Shape, strides)
	return reduce(Map2(x, indices, newCandidate[T, I]), axes, rule)
}

func newCandidate[T num.Real, I int32 | int](value T, index int) candidate[T, I] {
	return candidate[T, I]{value, I(index)}
}

func firstLeast[T num.Real, I int32 | int](a, b candidate[T, I]) candidate[T, I] {
	return choose(num.LessEqual(a.value, b.value) || num.IsNaN(a.value), a, b)
}

func firstGreatest[T num.Real, I int32 | int](a, b candidate[T, I]) candidate[T, I] {
	return choose(num.LessEqual(b.value, a.value) || num.IsNaN(a.value), a, b)
}

func indexOf[T num.Real, I int32 | int](c candidate[T, I], _ int) int { return int(c.index) }

func locatedOf[T num.Real, I int32 | int](c candidate[T, I], _ int) Located[T] {
	return Located[T]{c.value, int(c.index)}
}
