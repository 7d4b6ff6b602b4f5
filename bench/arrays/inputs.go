package main

import (
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
)

// inputs makes the arrays of a case of some shape.
type inputs struct {
	*harness.Inputs
	rows, columns int
}

func (in *inputs) len() int { return in.rows * in.columns }

// a and b have elements that are uniform in [0, 1), and mask is true for half of its own.
func (in *inputs) a() *array.Array[float32] { return matrix(in, aAt) }
func (in *inputs) b() *array.Array[float32] { return matrix(in, bAt) }
func (in *inputs) mask() *array.Array[bool] { return matrix(in, maskAt) }

func aAt(i int) float32 { return harness.Uniform(i) }
func bAt(i int) float32 { return aAt(^i) }
func maskAt(i int) bool { return bAt(i) < 0.5 }

func matrix[T any](in *inputs, at func(i int) T) *array.Array[T] {
	return harness.Tabulate(in.Inputs, at, in.rows, in.columns)
}
