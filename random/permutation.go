package random

import (
	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
)

// Permutation makes the numbers 0 to n-1 in a random order; array.Gather shuffles an array by them.
//
// It is the order that sorts n random 64-bit keys, so all orders are equally likely but for ties, which
// a pair has once in 2^64. Its scratch memory is those keys, and that of array.ArgSort.
func Permutation(g *Generator, dev *gander.Device, n int) *array.Array[int] {
	keys := Bits[uint64](g, dev, n)
	defer keys.Free()
	return array.ArgSort(keys)
}
