package arraytest

import (
	"iter"
	"slices"
)

// Model is an array on the host, in row-major order. It knows nothing of strides.
type Model[T any] struct {
	Shape []int
	Data  []T
}

// Coordinates yields those of each element of a shape, in row-major order. It reuses the slice.
func Coordinates(shape []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		at := make([]int, len(shape))
		for more := !slices.Contains(shape, 0); more && yield(at); {
			axis := len(at) - 1
			for ; axis >= 0 && at[axis] == shape[axis]-1; axis-- {
				at[axis] = 0
			}
			if more = axis >= 0; more {
				at[axis]++
			}
		}
	}
}

// Tabulate makes a model of a function of the coordinates.
func Tabulate[T any](shape []int, f func(at []int) T) Model[T] {
	m := Model[T]{Shape: slices.Clone(shape)}
	for at := range Coordinates(shape) {
		m.Data = append(m.Data, f(at))
	}
	return m
}

// Iota is the model whose elements are their own indices.
func Iota(shape ...int) Model[int] {
	i := -1
	return Tabulate(shape, func([]int) int { i++; return i })
}

// Map is f of each element of m.
func Map[A, R any](m Model[A], f func(A) R) Model[R] {
	return Tabulate(m.Shape, func(at []int) R { return f(m.At(at...)) })
}

// At gives an element of m, as broadcast to a shape with these coordinates.
func (m Model[T]) At(at ...int) T {
	i := 0
	for axis, c := range at[len(at)-len(m.Shape):] {
		i = i*m.Shape[axis] + c%m.Shape[axis]
	}
	return m.Data[i]
}

// Pick is the model of the given shape that has m's elements from the coordinates that source gives.
// Source may change its argument.
func (m Model[T]) Pick(shape []int, source func(at []int) []int) Model[T] {
	return Tabulate(shape, func(at []int) T { return m.At(source(slices.Clone(at))...) })
}

// Transpose is the model whose axis k is axis axes[k] of m.
func (m Model[T]) Transpose(axes ...int) Model[T] {
	shape := make([]int, len(axes))
	for k, axis := range axes {
		shape[k] = m.Shape[axis]
	}
	return m.Pick(shape, func(at []int) []int {
		from := make([]int, len(axes))
		for k, axis := range axes {
			from[axis] = at[k]
		}
		return from
	})
}

// Slice is the model with n of the coordinates start, start+step, ... on one axis.
func (m Model[T]) Slice(axis, start, n, step int) Model[T] {
	shape := slices.Clone(m.Shape)
	shape[axis] = n
	return m.Pick(shape, func(at []int) []int {
		at[axis] = start + at[axis]*step
		return at
	})
}
