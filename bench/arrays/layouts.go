package main

import (
	"math"
	"slices"
	"unsafe"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/num"
)

func init() {
	addMoves("", aAt)
	addMoves("1-byte ", func(i int) uint8 { return uint8(harness.Scramble(i) >> 56) })
	addMoves("2-byte ", func(i int) num.BFloat16 { return num.Convert[num.BFloat16](aAt(i)) })
	addMoves("16-byte ", func(i int) complex128 { return complex(float64(aAt(i)), float64(bAt(i))) })
	addPermutation("transposed image of 3 bytes a pixel", func(i int) uint8 { return uint8(harness.Scramble(i) >> 56) }, []int{-1, 8000, 3}, 1, 0, 2)
	addPermutation("4-d by (1,0,3,2)", aAt, []int{-1, 10, 10, 512}, 1, 0, 3, 2)
	addPermutation("4-d by (3,1,2,0)", aAt, []int{-1, 61, 67, 71}, 3, 1, 2, 0)
	addPermutation("4-d by (2,3,0,1), short axes", aAt, []int{-1, 5, 1001, 7}, 2, 3, 0, 1)
	addPermutation("middle axis first", aAt, []int{-1, 100, 100}, 1, 0, 2)
}

// addMoves adds the maps and copies that every width of element is timed on.
func addMoves[T interface {
	comparable
	num.Number
}](width string, at func(i int) T) {
	count := func(in *inputs) int { return in.len() * 4 / int(unsafe.Sizeof(at(0))) }
	addPermutation(width+"transpose", at, []int{-1, 8192}, 1, 0)
	addPermutation(width+"transpose, odd sizes", at, []int{-1, 8191}, 1, 0)
	addPermutation(width+"transpose, 3 columns", at, []int{-1, 3}, 1, 0)
	addPermutation(width+"transpose, 3 rows", at, []int{3, -1}, 1, 0)
	addLayout(width+"x+x", 2, func(in *inputs) harness.Trial {
		x := harness.Tabulate(in.Inputs, at, count(in))
		return harness.Timed(array.Add(x, x).Eval, harness.Equals(x.Len(), func(i int) T { return num.Add(at(i), at(i)) }))
	})
	addLayout(width+"x+x, unaligned", 2, func(in *inputs) harness.Trial {
		x := harness.Tabulate(in.Inputs, at, count(in)).Slice(0, 1, count(in), 1)
		return harness.Timed(array.Add(x, x).Eval, harness.Equals(x.Len(), func(i int) T { return num.Add(at(i+1), at(i+1)) }))
	})
	addLayout(width+"reversed, odd size", 2, func(in *inputs) harness.Trial {
		x := harness.Tabulate(in.Inputs, at, count(in)-1)
		return harness.Timed(x.Flip(0).Eval, harness.Equals(x.Len(), func(i int) T { return at(x.Len() - 1 - i) }))
	})
	addLayout(width+"x+row, 3 columns", 2, func(in *inputs) harness.Trial {
		x, row := harness.Tabulate(in.Inputs, at, count(in)/3, 3), harness.Tabulate(in.Inputs, at, 3)
		return harness.Timed(array.Add(x, row).Eval, harness.Equals(x.Len(), func(i int) T { return num.Add(at(i), at(i%3)) }))
	})
	addLayout(width+"x+column, odd sizes", 2, func(in *inputs) harness.Trial {
		x, column := harness.Tabulate(in.Inputs, at, count(in)/1001, 1001), harness.Tabulate(in.Inputs, at, count(in)/1001, 1)
		return harness.Timed(array.Add(x, column).Eval, harness.Equals(x.Len(), func(i int) T { return num.Add(at(i), at(i/1001)) }))
	})
	addLayout(width+"all but the first column", 2, func(in *inputs) harness.Trial {
		x := harness.Tabulate(in.Inputs, at, count(in)/4096, 4096).Slice(1, 1, 4096, 1)
		return harness.Timed(x.Eval, harness.Equals(x.Len(), func(i int) T { return at(i/4095*4096 + i%4095 + 1) }))
	})
}

// addPermutation adds a transposed copy. The size -1 is whatever the bytes of the inputs leave, and is
// odd if the other sizes are.
func addPermutation[T comparable](name string, at func(i int) T, pattern []int, axes ...int) {
	addLayout(name, 2, func(in *inputs) harness.Trial {
		shape, others := slices.Clone(pattern), -1
		for _, size := range shape {
			others *= size
		}
		rest := int(math.Round(float64(in.len()) * 4 / float64(unsafe.Sizeof(at(0))) / float64(others)))
		shape[slices.Index(shape, -1)] = rest | others&1
		x := harness.Tabulate(in.Inputs, at, shape...).Transpose(axes...)
		sizes, strides := x.Shape(), x.Strides()
		return harness.Timed(x.Eval, harness.Equals(x.Len(), func(i int) T {
			from := 0
			for axis, size := range slices.Backward(sizes) {
				from, i = from+i%size*strides[axis], i/size
			}
			return at(from)
		}))
	})
}
