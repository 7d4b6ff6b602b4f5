package array

import (
	"fmt"
	"math"
	"slices"

	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/num"
)

// Roll moves the elements shift places up an axis, or down for a negative shift, and those that leave
// at one end come back at the other. It takes scratch memory of the size of x unless that is an array.
func Roll[T any](x Expr[T], shift, axis int) *Array[T] {
	return fromViews(x, axis, func(a *Array[T], axis, size int) *Array[T] {
		cut := -(shift % max(size, 1))
		if cut < 0 {
			cut += size
		}
		return Concatenate[T](axis, a.Slice(axis, cut, size, 1), a.Slice(axis, 0, cut, 1))
	})
}

// Diff gives each element minus the one before it along an axis, which so becomes one shorter unless it
// is empty. Its scratch memory is that of [Roll].
func Diff[T num.Number](x Expr[T], axis int) *Array[T] {
	return fromViews(x, axis, func(a *Array[T], axis, size int) *Array[T] {
		n := max(size-1, 0)
		return Sub(a.Slice(axis, size-n, size, 1), a.Slice(axis, 0, n, 1)).Eval()
	})
}

// Repeat has each element n times in a row along an axis: [1 2] becomes [1 1 2 2].
// Its scratch memory is that of [Roll].
func Repeat[T any](x Expr[T], n, axis int) *Array[T] { return repeated(x, n, axis, 1) }

// Tile joins n copies of x along an axis: [1 2] becomes [1 2 1 2]. Its scratch memory is that of [Roll].
func Tile[T any](x Expr[T], n, axis int) *Array[T] { return repeated(x, n, axis, 0) }

// repeated broadcasts x along a new axis, which is before the given one if side is 0 and after it if side
// is 1, and merges the two.
func repeated[T any](x Expr[T], n, axis, side int) *Array[T] {
	return fromViews(x, axis, func(a *Array[T], axis, size int) *Array[T] {
		switch {
		case n < 0:
			return failed[T](fmt.Errorf("gander: cannot repeat %d times: the count is negative", n))
		case n > math.MaxInt/max(size, 1):
			return failed[T](errJoinedSize)
		}
		merged := a.Shape()
		merged[axis] *= n
		return a.Unsqueeze(axis + side).Broadcast(slices.Insert(a.Shape(), axis+side, n)...).Eval().Reshape(merged...)
	})
}

// fromViews checks an axis, and has build make a new array from views of x, which it stores first if need be.
func fromViews[T any](x Expr[T], axis int, build func(a *Array[T], axis, size int) *Array[T]) *Array[T] {
	a, ok := x.(*Array[T])
	if !ok {
		a = evaluate[T](fuse.NodeOf(x))
		defer a.Free()
	}
	n := fuse.NodeOf(a)
	if n.Err != nil {
		return failed[T](n.Err)
	}
	axis, err := fuse.Axis(axis, len(n.Shape))
	if err != nil {
		return failed[T](err)
	}
	return build(a, axis, n.Shape[axis])
}
