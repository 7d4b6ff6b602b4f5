package array

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/internal/order"
	"github.com/gander-gpu/gander/num"
)

// Flat is the axis, for a sort, a gather or a scatter, that runs over all elements in row-major order.
const Flat = KeepAxes + 1

// Sort puts x in ascending order along its last axis, or along the one given, which may be [Flat].
// The order is that of cmp.Compare: NaNs come first, and -0 equals +0. Equal elements keep their order,
// and all keep their bits.
//
// On a GPU, an axis of up to 2048 elements takes one kernel and no scratch memory. A longer one is sorted by
// radix, with scratch memory of the result's size and a few bytes an element, under one if the axis is long.
// The device go sorts by radix from 32 elements on, and cpu from a few hundred; they keep a copy of any NaNs and of
// zeros of both signs. An axis that is not the last takes memory of the result's size, to put it back in its place.
func Sort[T num.Real](x Expr[T], axis ...int) *Array[T] {
	return sortKeys(x, axis, byNumber[T, order.None](order.Up))
}

// SortFunc is [Sort] for any type, by merging. Compare is negative where a belongs before b, and is a strict
// weak order, as for slices.SortStableFunc; if it is not, the result is some elements of x in some order.
func SortFunc[T any](x Expr[T], compare func(a, b T) int, axis ...int) *Array[T] {
	return sortKeys(x, axis, byFunc[T, order.None](compare))
}

// ArgSort gives the coordinates, along the axis, from which [Sort] takes each element; see [GatherAlong].
// Its scratch memory is that of [SortByKey], and the sorted keys.
func ArgSort[T num.Real](x Expr[T], axis ...int) *Array[int] {
	l := linesOf(fuse.NodeOf(x), axis)
	if l.isLong() {
		return sortPlaces(l, byNumber[T, uint32](order.Up))
	}
	keys, places := sortLines(l, l.coordinates(), l.length, byNumber[T, int](order.Up))
	keys.Free()
	return arrange(l, places)
}

// sortPlaces is ArgSort with narrow coordinates, which a radix sort moves sooner.
func sortPlaces[T any](l lines, sort sorter[T, uint32]) *Array[int] {
	keys, places := sortLines(l, Convert[uint32](l.coordinates()), l.length, sort)
	keys.Free()
	defer places.Free()
	return Convert[int](restore(l, places)).Eval()
}

// ArgSortFunc is [ArgSort] in the order of [SortFunc].
func ArgSortFunc[T any](x Expr[T], compare func(a, b T) int, axis ...int) *Array[int] {
	l := linesOf(fuse.NodeOf(x), axis)
	keys, places := sortLines(l, l.coordinates(), l.length, byFunc[T, int](compare))
	keys.Free()
	return arrange(l, places)
}

// SortByKey is [Sort] of keys, with values that go where their keys do. The values are broadcast to the
// shape of the keys. Where Sort takes scratch memory, SortByKey takes that of both results.
func SortByKey[K num.Real, V any](keys Expr[K], values Expr[V], axis ...int) (*Array[K], *Array[V]) {
	return sortPairs(keys, values, axis, byNumber[K, V](order.Up))
}

// SortByKeyFunc is [SortByKey] in the order of [SortFunc].
func SortByKeyFunc[K, V any](keys Expr[K], values Expr[V], compare func(a, b K) int, axis ...int) (*Array[K], *Array[V]) {
	return sortPairs(keys, values, axis, byFunc[K, V](compare))
}

// TopK gives the k greatest elements along an axis, from the greatest down, and their coordinates. The
// axis and the order are those of [Sort], so NaNs come last. Of equal elements the first comes first.
//
// For a k up to 32 it reads x once, with scratch memory for k candidates of every 2048 elements at most.
// For a greater k it takes the memory of [SortByKey] and its results.
func TopK[T num.Real](x Expr[T], k int, axis ...int) (*Array[T], *Array[int]) {
	return firstK(x, k, axis, order.Down)
}

// BottomK is [TopK] for the k least elements, which are the first k of [Sort].
func BottomK[T num.Real](x Expr[T], k int, axis ...int) (*Array[T], *Array[int]) {
	return firstK(x, k, axis, order.Up)
}

func firstK[T num.Real](x Expr[T], k int, axis []int, d order.Direction) (*Array[T], *Array[int]) {
	l := linesOf(fuse.NodeOf(x), axis)
	if l.err == nil && (k < 0 || k > l.length) {
		l.err = fmt.Errorf("gander: cannot take %d elements from an axis of %d", k, l.length)
	}
	if k <= order.MaxFirst {
		keys, places := sortLines(l, l.coordinates(), k, func(p *fuse.Plan, out order.Pairs[T, int]) error { return order.First(p, d, k, out) })
		return arrange(l, keys), arrange(l, places)
	}
	keys, places := sortLines(l, l.coordinates(), l.length, byNumber[T, int](d))
	defer keys.Free()
	defer places.Free()
	return restore(l, keys.Slice(-1, 0, k, 1)).Eval(), restore(l, places.Slice(-1, 0, k, 1)).Eval()
}

// A sorter sorts the rows of a plan.
type sorter[K, V any] func(p *fuse.Plan, out order.Pairs[K, V]) error

func byNumber[K num.Real, V any](d order.Direction) sorter[K, V] {
	return func(p *fuse.Plan, out order.Pairs[K, V]) error { return order.Sort(p, d, out) }
}

var errNoComparison = errors.New("gander: the comparison is nil")

func byFunc[K, V any](compare func(a, b K) int) sorter[K, V] {
	return func(p *fuse.Plan, out order.Pairs[K, V]) error {
		if compare == nil {
			return errNoComparison
		}
		return order.SortFunc(p, compare, out)
	}
}

func sortKeys[T any](x Expr[T], axis []int, sort sorter[T, order.None]) *Array[T] {
	l := linesOf(fuse.NodeOf(x), axis)
	keys, none := sortLines(l, Scalar(order.None{}), l.length, sort)
	none.Free()
	return arrange(l, keys)
}

func sortPairs[K, V any](keys Expr[K], values Expr[V], axis []int, sort sorter[K, V]) (*Array[K], *Array[V]) {
	l := linesOf(fuse.NodeOf(keys), axis)
	sortedKeys, sortedValues := sortLines(l, values, l.length, sort)
	return arrange(l, sortedKeys), arrange(l, sortedValues)
}

// lines is an operand seen as lines along an axis.
type lines struct {
	x      *fuse.Node
	axis   int // or Flat
	length int
	err    error
}

// linesOf takes an axis that is optional, and by default the last.
func linesOf(x *fuse.Node, axis []int) lines {
	switch len(axis) {
	case 0:
		return linesAlong(x, -1)
	case 1:
		return linesAlong(x, axis[0])
	}
	return lines{x: x, err: fmt.Errorf("gander: at most one axis may be given, and there are %v", slices.Clone(axis))}
}

func linesAlong(x *fuse.Node, axis int) lines {
	l := lines{x: x, axis: axis, length: x.Len(), err: x.Err}
	if l.err == nil && axis != Flat {
		if l.axis, l.err = fuse.Axis(axis, len(x.Shape)); l.err == nil {
			l.length = x.Shape[l.axis]
		}
	}
	return l
}

// cuts gives the first of the axes that make up a line, and the first after them.
func (l lines) cuts() (first, end int) {
	if l.axis == Flat {
		return 0, len(l.x.Shape)
	}
	return l.axis, l.axis + 1
}

func (l lines) isLong() bool { return l.length > order.MaxTile && uint64(l.length) <= math.MaxUint32 }

// coordinates gives each element's place in its line.
func (l lines) coordinates() Expr[int] {
	switch {
	case l.err != nil:
		return failedExpr[int](l.err)
	case l.axis == Flat:
		return positions(nil, l.x.Shape, nil)
	}
	return Coordinates(nil, l.axis, l.x.Shape...)
}

// sortLines gives keep pairs of each line, in arrays that have the lines' axis last.
func sortLines[K, V any](l lines, values Expr[V], keep int, sort sorter[K, V]) (*Array[K], *Array[V]) {
	if l.err != nil {
		return failed[K](l.err), failed[V](l.err)
	}
	p := fuse.NewPlan(l.x.Shape, l.x, fuse.NodeOf(values))
	defer p.Close()
	if err := p.Err(); err != nil {
		return failed[K](err), failed[V](err)
	}
	var across, along, shape []int
	first, end := l.cuts()
	for axis, size := range l.x.Shape {
		if first <= axis && axis < end {
			along = append(along, axis)
		} else {
			across, shape = append(across, axis), append(shape, size)
		}
	}
	p.Split(across, along)
	shape = append(shape, keep)
	keys, moved := empty[K](p.Device(), shape), empty[V](p.Device(), shape)
	err := cmp.Or(fuse.NodeOf(keys).Err, fuse.NodeOf(moved).Err)
	if err == nil {
		err = sort(p, order.Pairs[K, V]{Keys: &keys.node, Values: &moved.node})
	}
	return keys.failing(err), moved.failing(err)
}

// restore is the view of a result of sortLines that has the axis in its own place.
func restore[T any](l lines, sorted *Array[T]) *Array[T] {
	if l.err != nil || l.axis == Flat || l.axis == len(l.x.Shape)-1 {
		return sorted
	}
	restored := new(Array[T])
	viewing(restored, sorted).change(func(v *layout) error {
		last := len(v.shape) - 1
		size, stride := v.shape[last], v.strides[last]
		v.remove(last)
		v.insert(l.axis, size, stride)
		return nil
	})
	return restored
}

// arrange makes that view contiguous, and takes the result over.
func arrange[T any](l lines, sorted *Array[T]) *Array[T] {
	v := restore(l, sorted)
	if v.Contiguous() {
		return v
	}
	defer sorted.Free()
	return v.Eval()
}
