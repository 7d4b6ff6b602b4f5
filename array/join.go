package array

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/fuse"
)

// Concatenate joins its operands along an axis; their other sizes must be equal. Each is computed
// straight into its part of the result, by one launch and with no scratch memory.
func Concatenate[T any](axis int, xs ...Expr[T]) *Array[T] {
	first, dev, err := joined(xs)
	if err == nil {
		axis, err = fuse.Axis(axis, len(first))
	}
	if err != nil {
		return failed[T](err)
	}
	shape := slices.Clone(first)
	for _, x := range xs[1:] {
		own := fuse.NodeOf(x).Shape
		if len(own) != len(first) || !slices.Equal(own[:axis], first[:axis]) || !slices.Equal(own[axis+1:], first[axis+1:]) {
			return failed[T](fmt.Errorf("gander: cannot concatenate the shapes %v and %v along axis %d: their other sizes differ", first, own, axis))
		}
		if shape[axis] += own[axis]; shape[axis] < 0 {
			return failed[T](errJoinedSize)
		}
	}
	out, start := empty[T](dev, shape), 0
	for _, x := range xs {
		stop := start + fuse.NodeOf(x).Shape[axis]
		if err := Assign(out.Slice(axis, start, stop, 1), x); err != nil {
			return out.failing(err)
		}
		start = stop
	}
	return out
}

var errJoinedSize = errors.New("gander: the result is too large: the size of an axis overflows")

// Stack joins operands of one shape along a new axis, which has the given place among the result's.
// It works as [Concatenate] does.
func Stack[T any](axis int, xs ...Expr[T]) *Array[T] {
	first, dev, err := joined(xs)
	if err == nil {
		axis, err = fuse.Axis(axis, len(first)+1)
	}
	if err != nil {
		return failed[T](err)
	}
	out := empty[T](dev, slices.Insert(slices.Clone(first), axis, len(xs)))
	for i, x := range xs {
		if own := fuse.NodeOf(x).Shape; !slices.Equal(own, first) {
			return out.failing(fmt.Errorf("gander: cannot stack the shapes %v and %v: they differ", first, own))
		}
		if err := Assign(out.Index(axis, i), x); err != nil {
			return out.failing(err)
		}
	}
	return out
}

// joined gives the shape of the first operand and the device of all.
func joined[T any](xs []Expr[T]) ([]int, *gander.Device, error) {
	if len(xs) == 0 {
		return nil, nil, errors.New("gander: there are no arrays to join")
	}
	nodes := make([]*fuse.Node, len(xs))
	for i, x := range xs {
		nodes[i] = fuse.NodeOf(x)
	}
	dev, err := fuse.DeviceOf(nodes...)
	return nodes[0].Shape, dev, err
}

// Pad surrounds x with copies of value. Each width says how many go before and after it along an axis;
// there is one for each axis, or one for all. Pad takes no scratch memory.
func Pad[T any](x Expr[T], value T, widths ...[2]int) *Array[T] {
	inner, dev, err := joined([]Expr[T]{x})
	if err != nil {
		return failed[T](err)
	}
	if len(widths) == 1 {
		widths = slices.Repeat(widths, len(inner))
	}
	if len(widths) != len(inner) || slices.ContainsFunc(widths, func(w [2]int) bool { return min(w[0], w[1]) < 0 }) {
		return failed[T](fmt.Errorf("gander: cannot pad the shape %v by %v: it needs one width, or one for each axis, and none negative", inner, widths))
	}
	shape := slices.Clone(inner)
	for axis, w := range widths {
		if shape[axis] += w[0] + w[1]; w[0]+w[1] < 0 || shape[axis] < 0 {
			return failed[T](errJoinedSize)
		}
	}
	out := empty[T](dev, shape)
	rest := out
	for axis, w := range widths {
		start, stop := w[0], w[0]+inner[axis]
		for _, margin := range [][2]int{{0, start}, {stop, shape[axis]}} {
			if err := rest.Slice(axis, margin[0], margin[1], 1).Fill(value); err != nil {
				return out.failing(err)
			}
		}
		rest = rest.Slice(axis, start, stop, 1)
	}
	return out.failing(Assign(rest, x))
}
