package array

import (
	"fmt"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/internal/order"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// SearchSorted gives, for each of values, the number of elements of sorted that come before it: the first
// place at which it could be inserted. Sorted has one axis, and is in the order of [Sort].
// It takes no scratch memory.
func SearchSorted[T num.Real](sorted, values Expr[T]) *Array[int] {
	return SearchSortedFunc(sorted, values, order.Ascending[T])
}

// SearchSortedRight is [SearchSorted] for the last such place, which is after the elements that equal the value.
func SearchSortedRight[T num.Real](sorted, values Expr[T]) *Array[int] {
	return SearchSortedFunc(sorted, values, beforeUnlessAfter[T])
}

func beforeUnlessAfter[T num.Real](element, value T) int { return -1 - order.Ascending(value, element) }

// SearchSortedFunc is [SearchSorted] for any types. Compare is negative for the elements that come before a
// value, as for slices.BinarySearchFunc.
func SearchSortedFunc[T, V any](sorted Expr[T], values Expr[V], compare func(element T, value V) int) *Array[int] {
	list, sought := fuse.NodeOf(sorted), fuse.NodeOf(values)
	plans, err := planEach(list, sought)
	defer plans.close()
	switch {
	case err != nil:
		return failed[int](err)
	case compare == nil:
		return failed[int](errNoComparison)
	case len(list.Shape) != 1:
		return failed[int](fmt.Errorf("gander: a sorted search needs one axis to search, and the shape is %v", list.Shape))
	}
	plans[0].SplitAt()
	plans[1].SplitAt()
	out := empty[int](plans[0].Device(), sought.Shape)
	return out.filledBy(plans[0], gander.Range(out.Len()), bisect[T, V], plans[0].Reader(0), list.Len(), plans[1].Reader(0), compare, out)
}

// bisect takes the same number of steps in all items, so that they stay together.
func bisect[T, V any](t kernel.Thread, element func(i int) T, n int, value func(i int) V, compare func(T, V) int, out []int) {
	v, before := value(t.Index()), 0
	for left := n; left > 0; left /= 2 {
		if compare(element(before+(left-1)/2), v) < 0 {
			before += (left + 1) / 2
		}
	}
	out[t.Index()] = before
}
