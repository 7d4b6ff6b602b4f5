package array

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gander-gpu/gander/internal/fuse"
)

// Reshape gives the same elements, in the same row-major order, another shape. One size may be -1, for
// whatever the others leave.
//
// The result is a view if strides can describe it, as they always can for a contiguous array.
// Otherwise, as for a flattened transpose, it is a copy, as in NumPy: writing to it does not change a.
func (a *Array[T]) Reshape(shape ...int) *Array[T] {
	v := new(Array[T])
	viewing(v, a).reshape(shape)
	return v
}

func (v viewer) reshape(shape []int) {
	v.change(func(l *layout) error {
		full, err := completeShape(l.shape, slices.Clone(shape))
		if err != nil {
			return err
		}
		return l.reshape(full)
	})
	if errors.Is(v.view.Err, errNoView) {
		copied := new(fuse.Node)
		copied.Eval(v.of)
		*v.view = fuse.Node{}
		viewer{v.view, copied}.reshape(shape)
	}
}

var errNoView = errors.New("no strides describe the shape")

// completeShape replaces a -1 in shape, and checks that it has as many elements as old.
func completeShape(old, shape []int) ([]int, error) {
	// Dividing cannot overflow, as multiplying could.
	rest, open, zero, fits := fuse.Count(old), -1, false, true
	for axis, n := range shape {
		switch {
		case n == -1 && open < 0:
			open = axis
		case n > 0:
			rest, fits = rest/n, fits && rest%n == 0
		default:
			zero, fits = true, fits && n == 0
		}
	}
	switch {
	case fits && open >= 0 && !zero:
		shape[open] = rest
	case fits && open < 0 && (zero && rest == 0 || !zero && rest == 1):
	default:
		return nil, fmt.Errorf("gander: cannot reshape %v to %v", old, shape)
	}
	return shape, nil
}

// reshape deals the old axes out to the new ones, from the last. A new axis may span old ones only
// where they continue each other in memory.
func (l *layout) reshape(shape []int) error {
	strides := make([]int, len(shape))
	old, left, stride := len(l.shape), 1, 1 // left elements, stride apart, have been taken and not dealt out
	empty := slices.Contains(shape, 0)
	for axis := len(shape) - 1; axis >= 0 && !empty; axis-- {
		for left%shape[axis] != 0 {
			old--
			switch {
			case left == 1:
				stride = l.strides[old]
			case l.shape[old] > 1 && l.strides[old] != stride*left:
				return errNoView
			}
			left *= l.shape[old]
		}
		strides[axis], stride, left = stride, stride*shape[axis], left/shape[axis]
	}
	l.shape, l.strides = shape, strides
	return nil
}
