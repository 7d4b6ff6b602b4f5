package main

import (
	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
)

// inputs makes the arrays of one case, and frees them after it. Their elements are functions of the
// row-major index, so that a check needs no copy of them on the host.
type inputs struct {
	dev           *gander.Device
	rows, columns int
	made          []interface{ Free() }
}

func (in *inputs) len() int { return in.rows * in.columns }

// a and b have elements that are uniform in [0, 1), and mask is true for half of its own.
func (in *inputs) a() *array.Array[float32] { return tabulate(in, aAt, in.rows, in.columns) }
func (in *inputs) b() *array.Array[float32] { return tabulate(in, bAt, in.rows, in.columns) }
func (in *inputs) mask() *array.Array[bool] { return tabulate(in, maskAt, in.rows, in.columns) }

func aAt(i int) float32 { return float32(scramble(i)>>40) / (1 << 24) }
func bAt(i int) float32 { return aAt(^i) }
func maskAt(i int) bool { return bAt(i) < 0.5 }

func scramble(i int) uint64 {
	x := uint64(i+1) * 0x9E3779B97F4A7C15
	x = (x ^ x>>32) * 0xD6E8FEB86659FD93
	return (x ^ x>>32) * 0xD6E8FEB86659FD93
}

// tabulate makes an input of any type and shape.
func tabulate[T any](in *inputs, at func(i int) T, shape ...int) *array.Array[T] {
	x := array.Map(array.Indices(in.dev, shape...), at).Eval()
	in.made = append(in.made, x)
	return x
}

func (in *inputs) free() {
	for _, x := range in.made {
		x.Free()
	}
	in.made = nil
}
