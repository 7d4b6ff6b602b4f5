package array

import (
	"fmt"
	"slices"

	"github.com/gander-gpu/gander/internal/fuse"
)

// layout is where a view's elements lie, from the element of its parent whose coordinates are all 0.
type layout struct {
	shift          int
	shape, strides []int
	room           [2][4]int // for those two, which then mostly take no allocation
}

// viewer makes one node a view of another. It is not generic, as Go compiles each method of an Array anew for each
// element type that a program uses.
type viewer struct{ view, of *fuse.Node }

func viewing(view, of fuse.Source) viewer { return viewer{fuse.Blank(view), fuse.NodeOf(of)} }

// change sets the view to what edit makes of the array's own layout.
func (v viewer) change(edit func(l *layout) error) {
	if v.of.Err != nil {
		v.view.Fail(v.of.Err)
		return
	}
	l := new(layout)
	l.shape, l.strides = append(l.room[0][:0], v.of.Shape...), v.of.AppendStrides(l.room[1][:0])
	if err := edit(l); err != nil {
		v.view.Fail(err)
		return
	}
	v.view.SetView(v.of, l.shift, l.shape, l.strides)
}

// along is change for one axis, which it checks.
func (v viewer) along(axis int, edit func(l *layout, axis int) error) {
	v.change(func(l *layout) error {
		axis, err := fuse.Axis(axis, len(l.shape))
		if err != nil {
			return err
		}
		return edit(l, axis)
	})
}

func (l *layout) remove(axis int) {
	l.shape, l.strides = slices.Delete(l.shape, axis, axis+1), slices.Delete(l.strides, axis, axis+1)
}

func (l *layout) insert(axis, size, stride int) {
	l.shape, l.strides = slices.Insert(l.shape, axis, size), slices.Insert(l.strides, axis, stride)
}

// Slice is the view of the coordinates start, start+step, ... on one axis, up to but without stop.
// As in Go, they must lie within the axis, and a negative one does not count from the end:
// 0 <= start <= stop <= size. A negative step goes down, with size > start >= stop >= -1.
func (a *Array[T]) Slice(axis, start, stop, step int) *Array[T] {
	v := new(Array[T])
	viewing(v, a).slice(axis, start, stop, step)
	return v
}

func (v viewer) slice(axis, start, stop, step int) {
	v.along(axis, func(l *layout, axis int) error {
		size := l.shape[axis]
		up, down := step > 0 && 0 <= start && start <= stop && stop <= size, step < 0 && size > start && start >= stop && stop >= -1
		if !up && !down {
			return fmt.Errorf("gander: the slice from %d to %d by %d does not fit axis %d of the shape %v", start, stop, step, axis, l.shape)
		}
		l.shift, l.shape[axis] = start*l.strides[axis], (stop-start)/step
		if (stop-start)%step != 0 {
			l.shape[axis]++
		}
		if l.shape[axis] > 1 {
			l.strides[axis] *= step
		}
		return nil
	})
}

// Index is the view, with one axis fewer, of the elements whose coordinate on that axis is i.
func (a *Array[T]) Index(axis, i int) *Array[T] {
	v := new(Array[T])
	viewing(v, a).index(axis, i)
	return v
}

func (v viewer) index(axis, i int) {
	v.along(axis, func(l *layout, axis int) error {
		if i < 0 || i >= l.shape[axis] {
			return fmt.Errorf("gander: index %d is out of range on axis %d of the shape %v", i, axis, l.shape)
		}
		l.shift = i * l.strides[axis]
		l.remove(axis)
		return nil
	})
}

// Flip is the view with the order along one axis reversed.
func (a *Array[T]) Flip(axis int) *Array[T] {
	v := new(Array[T])
	viewing(v, a).flip(axis)
	return v
}

func (v viewer) flip(axis int) {
	v.along(axis, func(l *layout, axis int) error {
		l.shift, l.strides[axis] = (l.shape[axis]-1)*l.strides[axis], -l.strides[axis]
		return nil
	})
}

// Transpose is the view whose axis k is axis axes[k] of a. With no axes, it reverses their order.
func (a *Array[T]) Transpose(axes ...int) *Array[T] {
	v := new(Array[T])
	viewing(v, a).transpose(axes)
	return v
}

func (v viewer) transpose(axes []int) {
	v.change(func(l *layout) error {
		if len(axes) == 0 {
			slices.Reverse(l.shape)
			slices.Reverse(l.strides)
			return nil
		}
		if len(axes) != len(l.shape) {
			return fmt.Errorf("gander: the axes %v are not a permutation of those of the shape %v", slices.Clone(axes), l.shape)
		}
		order, err := fuse.Axes(nil, axes, len(l.shape))
		shape, strides := slices.Clone(l.shape), slices.Clone(l.strides)
		for k, axis := range order {
			l.shape[k], l.strides[k] = shape[axis], strides[axis]
		}
		return err
	})
}

// Broadcast is the view of the given shape that repeats a along new leading axes and along those of
// size 1. If it repeats anything, it cannot be written to.
func (a *Array[T]) Broadcast(shape ...int) *Array[T] {
	v := new(Array[T])
	viewing(v, a).broadcast(shape)
	return v
}

func (v viewer) broadcast(shape []int) {
	v.change(func(l *layout) error {
		if !fuse.BroadcastsTo(l.shape, shape) {
			return fmt.Errorf("gander: the shape %v does not broadcast to %v", l.shape, slices.Clone(shape))
		}
		l.shape, l.strides = slices.Clone(shape), v.of.AppendStretched(nil, len(shape))
		return nil
	})
}

// Diagonal is the view of the elements whose coordinate on axis2 is that on axis1 plus offset.
// Those two axes give way to a new last one, as in NumPy.
func (a *Array[T]) Diagonal(offset, axis1, axis2 int) *Array[T] {
	v := new(Array[T])
	viewing(v, a).diagonal(offset, axis1, axis2)
	return v
}

func (v viewer) diagonal(offset, axis1, axis2 int) {
	v.change(func(l *layout) error {
		axes, err := fuse.Axes(nil, []int{axis1, axis2}, len(l.shape))
		if err != nil {
			return err
		}
		rows, columns := l.shape[axes[0]], l.shape[axes[1]]
		down, across := l.strides[axes[0]], l.strides[axes[1]]
		row, column := -max(min(offset, 0), -rows), min(max(offset, 0), columns)
		l.shift = row*down + column*across
		l.remove(slices.Max(axes))
		l.remove(slices.Min(axes))
		l.insert(len(l.shape), min(rows-row, columns-column), down+across)
		return nil
	})
}

// Squeeze is the view without the given axes, which must have size 1. With none, it drops all such axes.
func (a *Array[T]) Squeeze(axes ...int) *Array[T] {
	v := new(Array[T])
	viewing(v, a).squeeze(axes)
	return v
}

func (v viewer) squeeze(axes []int) {
	v.change(func(l *layout) error {
		named, err := fuse.Axes(nil, axes, len(l.shape))
		for _, axis := range named {
			if l.shape[axis] != 1 {
				return fmt.Errorf("gander: cannot squeeze axis %d of the shape %v: its size is not 1", axis, l.shape)
			}
		}
		for axis, size := range slices.Backward(l.shape) {
			if size == 1 && (len(axes) == 0 || slices.Contains(named, axis)) {
				l.remove(axis)
			}
		}
		return err
	})
}

// Unsqueeze is the view with a new axis of size 1, which has the given place among the view's axes.
func (a *Array[T]) Unsqueeze(axis int) *Array[T] {
	v := new(Array[T])
	viewing(v, a).unsqueeze(axis)
	return v
}

func (v viewer) unsqueeze(axis int) {
	v.change(func(l *layout) error {
		axis, err := fuse.Axis(axis, len(l.shape)+1)
		l.insert(axis, 1, 0)
		return err
	})
}
