package fuse

import (
	"fmt"
	"math/bits"
	"slices"
)

// Count gives the number of elements in a shape that a node has.
func Count(shape []int) int {
	n := 1
	for _, size := range shape {
		n *= size
	}
	return n
}

const (
	// maxAxes is NumPy's limit too.
	maxAxes = 64
	// maxElements leaves room to round any product of sizes up to whole tiles, and to count their items.
	maxElements = 1 << 56
)

// checkShape fails if a shape has too many axes, a negative size, or too many elements or bytes. Operations
// multiply any of its sizes, so as in NumPy a size of 0 does not excuse the others.
func checkShape(shape []int, elemSize int) error {
	if len(shape) > maxAxes {
		return fmt.Errorf("gander: a shape of %d axes has too many: an array has at most %d", len(shape), maxAxes)
	}
	count, overflow := uint64(1), uint64(0)
	for _, n := range shape {
		if n < 0 {
			return fmt.Errorf("gander: the shape %v has a negative size", shape)
		}
		high, low := bits.Mul64(count, uint64(max(n, 1)))
		count, overflow = low, overflow|high
	}
	if high, bytes := bits.Mul64(count, uint64(elemSize)); overflow|high|bytes>>63 != 0 || count > maxElements {
		return fmt.Errorf("gander: the shape %v is too large: the product of its sizes other than 0 overflows 2^56 elements, or 2^63 bytes", shape)
	}
	return nil
}

// BroadcastsTo reports whether NumPy's rule stretches the shape from to the shape to.
func BroadcastsTo(from, to []int) bool {
	extra := len(to) - len(from)
	if extra < 0 {
		return false
	}
	for axis, n := range from {
		if n != 1 && n != to[extra+axis] {
			return false
		}
	}
	return true
}

// BroadcastShapes gives the least shape to which both a and b broadcast. It may be one of them.
func BroadcastShapes(a, b []int) ([]int, error) {
	switch {
	case BroadcastsTo(a, b):
		return b, nil
	case BroadcastsTo(b, a):
		return a, nil
	}
	shape := slices.Repeat([]int{1}, max(len(a), len(b)))
	for _, s := range [][]int{a, b} {
		for axis, n := range s {
			if n != 1 {
				shape[len(shape)-len(s)+axis] = n
			}
		}
	}
	if !BroadcastsTo(a, shape) {
		return nil, fmt.Errorf("gander: the shapes %v and %v do not broadcast: from the last axis back, their sizes must be equal or 1", a, b)
	}
	return shape, nil
}

// AppendStretched appends the strides that the array or position n has when it is broadcast to the
// given rank. An axis of size 1 gets the stride 0.
func (n *Node) AppendStretched(dst []int, rank int) []int {
	for range rank - len(n.Shape) {
		dst = append(dst, 0)
	}
	start := len(dst)
	dst = n.AppendStrides(dst)
	for axis, size := range n.Shape {
		if size == 1 {
			dst[start+axis] = 0
		}
	}
	return dst
}

// Axis checks an axis of a shape with the given rank. A negative one counts from the end.
func Axis(axis, rank int) (int, error) {
	if axis < -rank || axis >= rank {
		return 0, fmt.Errorf("gander: there is no axis %d among %d axes", axis, rank)
	}
	return (axis + rank) % rank, nil
}

// Axes is [Axis] for a list, in which none may occur twice. It appends the results to dst.
func Axes(dst, axes []int, rank int) ([]int, error) {
	start := len(dst)
	for _, given := range axes {
		axis, err := Axis(given, rank)
		if err != nil {
			return nil, err
		}
		if slices.Contains(dst[start:], axis) {
			return nil, fmt.Errorf("gander: axis %d is given twice", axis)
		}
		dst = append(dst, axis)
	}
	return dst, nil
}
