package array

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/internal/order"
	"github.com/gander-gpu/gander/num"
)

// Filter gives the elements of x for which keep is true, in row-major order, on one axis. See [Select].
func Filter[T any](x Expr[T], keep func(T) bool) *Array[T] { return Select(x, Map(x, keep)) }

// Select gives the elements of x where mask is true, in row-major order, on one axis. The two are broadcast
// to one shape, and x is computed only where mask is true.
//
// Select waits for the device, as the result's shape depends on the data. It writes to room for all of x,
// up to a sixteenth of the device's memory, and runs again if that is too little. A result that fills
// under a quarter of a large room is moved to its own. The other scratch memory is 8 bytes for 4096 elements.
func Select[T any](x Expr[T], mask Expr[bool]) *Array[T] {
	both := fuse.NodeOf(Map2(x, mask, firstOf[T, bool]))
	if both.Err != nil {
		return failed[T](both.Err)
	}
	p := fuse.NewPlan(both.Shape, fuse.NodeOf(x), fuse.NodeOf(mask))
	defer p.Close()
	if p.Err() != nil {
		return failed[T](p.Err())
	}
	p.SplitAt()
	size := max(1, int(unsafe.Sizeof(*new(T))))
	room := min(p.Len(0), int((*core.Device)(p.Device()).Info().Memory/16)/size)
	for {
		out := empty[T](p.Device(), []int{room})
		if fuse.NodeOf(out).Err != nil {
			return out
		}
		n, err := order.Select(p, &out.node)
		switch {
		case err != nil || n == room:
			return out.failing(err)
		case n > room:
			out.Free()
			room = n
		case n < room/4 && room*size > smallRoom:
			defer out.Free()
			return out.Slice(0, 0, n, 1).Eval()
		default:
			return out.Slice(0, 0, n, 1)
		}
	}
}

// smallRoom is the bytes that are not worth a launch to win back.
const smallRoom = 64 << 10

// FindAll gives the row-major indices at which mask is true, in ascending order. See [Select].
func FindAll(mask Expr[bool]) *Array[int] {
	n := fuse.NodeOf(mask)
	if n.Err != nil {
		return failed[int](n.Err)
	}
	return Select(positions(nil, n.Shape, nil), mask)
}

// Unique gives the distinct elements of x in ascending order, on one axis. Elements are told apart as by
// [Sort], so all NaNs are one and both zeros are one; the first in row-major order stands for each kind.
//
// It waits for the device. Its scratch memory is a sorted copy of x, that of Sort, and a byte an element.
func Unique[T num.Real](x Expr[T]) *Array[T] {
	sorted := Sort(x, Flat)
	defer sorted.Free()
	starts := startsOfRuns(sorted)
	defer starts.Free()
	return Select(sorted, starts)
}

// UniqueCounts is [Unique], and tells how often each element occurs. It takes 8 more bytes for each.
func UniqueCounts[T num.Real](x Expr[T]) (*Array[T], *Array[int]) {
	sorted := Sort(x, Flat)
	defer sorted.Free()
	starts := startsOfRuns(sorted)
	defer starts.Free()
	places := FindAll(starts)
	defer places.Free()
	return Gather(sorted, places, 0), fromNeighbours(places, -1, Sub[int], func(last Expr[int]) Expr[int] {
		return Sub(Scalar(sorted.Len()), last)
	})
}

func startsOfRuns[T num.Real](sorted *Array[T]) *Array[bool] {
	differ := func(later, earlier Expr[T]) Expr[bool] { return Map2(earlier, later, ascends[T]) }
	return fromNeighbours(sorted, 0, differ, func(Expr[T]) Expr[bool] { return Scalar(true) })
}

func ascends[T num.Real](a, b T) bool { return order.Ascending(a, b) < 0 }

// fromNeighbours makes an array as long as x from each pair of neighbours in x. The place that this leaves,
// the first if end is 0 and the last if it is -1, comes from x's element there.
func fromNeighbours[T, R any](x *Array[T], end int, pair func(later, earlier Expr[T]) Expr[R], single func(Expr[T]) Expr[R]) *Array[R] {
	if err := fuse.NodeOf(x).Err; err != nil {
		return failed[R](err)
	}
	n := x.Len()
	out := empty[R](x.Device(), []int{n})
	if n == 0 {
		return out
	}
	err := Assign(out.Slice(0, 1+end, n+end, 1), pair(x.Slice(0, 1, n, 1), x.Slice(0, 0, n-1, 1)))
	if left := (n + end) % n; err == nil {
		err = Assign(out.Index(0, left), single(x.Index(0, left)))
	}
	return out.failing(err)
}
