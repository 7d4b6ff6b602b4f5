package arrays

import (
	"math"
	"slices"
	"unsafe"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/num"
)

// room makes the inputs of an awkward layout, in any shape and type, of the same number of bytes.
type room struct {
	*harness.Inputs
	bytes int
}

type layout struct {
	name    string
	traffic float64 // as a multiple of those bytes
	prepare func(in *room) harness.Trial
}

var layouts []layout

func addLayout(name string, traffic float64, prepare func(in *room) harness.Trial) {
	layouts = append(layouts, layout{name, traffic, prepare})
}

func layoutCases(bytes int) (cases []harness.Case) {
	for _, l := range layouts {
		prepare := func(in *harness.Inputs) harness.Trial { return l.prepare(&room{in, bytes}) }
		cases = append(cases, harness.Case{Name: l.name, Prepare: prepare, Bytes: l.traffic * float64(bytes)})
	}
	return cases
}

func init() {
	addMoves("", harness.Uniform)
	addMoves("1-byte ", func(i int) uint8 { return uint8(harness.Scramble(i) >> 56) })
	addMoves("2-byte ", func(i int) num.BFloat16 { return num.Convert[num.BFloat16](harness.Uniform(i)) })
	addMoves("16-byte ", func(i int) complex128 { return complex(float64(harness.Uniform(i)), float64(harness.Uniform(^i))) })
	addPermutation("transposed image of 3 bytes a pixel", func(i int) uint8 { return uint8(harness.Scramble(i) >> 56) }, []int{-1, 8000, 3}, 1, 0, 2)
	addPermutation("4-d by (1,0,3,2)", harness.Uniform, []int{-1, 10, 10, 512}, 1, 0, 3, 2)
	addPermutation("4-d by (3,1,2,0)", harness.Uniform, []int{-1, 61, 67, 71}, 3, 1, 2, 0)
	addPermutation("4-d by (2,3,0,1), short axes", harness.Uniform, []int{-1, 5, 1001, 7}, 2, 3, 0, 1)
	addPermutation("middle axis first", harness.Uniform, []int{-1, 100, 100}, 1, 0, 2)

	addFolds("", harness.Uniform)
	addFolds("1-byte ", func(i int) uint8 { return uint8(harness.Scramble(i) >> 56) })
	addFolds("16-byte ", func(i int) complex128 { return complex(float64(harness.Uniform(i)), float64(harness.Uniform(^i))) })
	addStatistic("variance", array.Variance[float32], func(int) float64 { return 1.0 / 12 })
	addStatistic("norm", array.Norm[float32], func(n int) float64 { return math.Sqrt(float64(n) / 3) })
}

// addMoves adds the maps and copies that every width of element is timed on.
func addMoves[T interface {
	comparable
	num.Number
}](width string, at func(i int) T) {
	count := func(in *room) int { return in.bytes / int(unsafe.Sizeof(at(0))) }
	addPermutation(width+"transpose", at, []int{-1, 8192}, 1, 0)
	addPermutation(width+"transpose, odd sizes", at, []int{-1, 8191}, 1, 0)
	addPermutation(width+"transpose, 3 columns", at, []int{-1, 3}, 1, 0)
	addPermutation(width+"transpose, 3 rows", at, []int{3, -1}, 1, 0)
	addLayout(width+"x+x", 2, func(in *room) harness.Trial {
		x := harness.Tabulate(in.Inputs, at, count(in))
		return harness.Timed(array.Add(x, x).Eval, harness.Equals(x.Len(), func(i int) T { return num.Add(at(i), at(i)) }))
	})
	addLayout(width+"x+x, unaligned", 2, func(in *room) harness.Trial {
		x := harness.Tabulate(in.Inputs, at, count(in)).Slice(0, 1, count(in), 1)
		return harness.Timed(array.Add(x, x).Eval, harness.Equals(x.Len(), func(i int) T { return num.Add(at(i+1), at(i+1)) }))
	})
	addLayout(width+"reversed, odd size", 2, func(in *room) harness.Trial {
		x := harness.Tabulate(in.Inputs, at, count(in)-1)
		return harness.Timed(x.Flip(0).Eval, harness.Equals(x.Len(), func(i int) T { return at(x.Len() - 1 - i) }))
	})
	addLayout(width+"x+row, 3 columns", 2, func(in *room) harness.Trial {
		x, row := harness.Tabulate(in.Inputs, at, count(in)/3, 3), harness.Tabulate(in.Inputs, at, 3)
		return harness.Timed(array.Add(x, row).Eval, harness.Equals(x.Len(), func(i int) T { return num.Add(at(i), at(i%3)) }))
	})
	addLayout(width+"x+column, odd sizes", 2, func(in *room) harness.Trial {
		x, column := harness.Tabulate(in.Inputs, at, count(in)/1001, 1001), harness.Tabulate(in.Inputs, at, count(in)/1001, 1)
		return harness.Timed(array.Add(x, column).Eval, harness.Equals(x.Len(), func(i int) T { return num.Add(at(i), at(i/1001)) }))
	})
	addLayout(width+"all but the first column", 2, func(in *room) harness.Trial {
		x := harness.Tabulate(in.Inputs, at, count(in)/4096, 4096).Slice(1, 1, 4096, 1)
		return harness.Timed(x.Eval, harness.Equals(x.Len(), func(i int) T { return at(i/4095*4096 + i%4095 + 1) }))
	})
}

// addPermutation adds a transposed copy. The size -1 is whatever the bytes of the inputs leave, and is
// odd if the other sizes are.
func addPermutation[T comparable](name string, at func(i int) T, pattern []int, axes ...int) {
	addLayout(name, 2, func(in *room) harness.Trial {
		shape, others := slices.Clone(pattern), -1
		for _, size := range shape {
			others *= size
		}
		rest := int(math.Round(float64(in.bytes) / float64(unsafe.Sizeof(at(0))) / float64(others)))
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

// addFolds adds the sums and running sums that every width of element is timed on.
func addFolds[T num.Number](width string, at func(i int) T) {
	for _, c := range []struct {
		name                  string
		planes, rows, columns int // 0 is whatever the others leave
	}{
		{"flat, odd size", 1, 0, 1},
		{"last axis of 3", 0, 3, 1},
		{"last axis of 100", 0, 100, 1},
		{"last axis of 5001", 0, 5001, 1},
		{"first axis, 3 columns", 1, 0, 3},
		{"first axis, 1001 columns", 1, 0, 1001},
		{"first axis, 4096 columns", 1, 0, 4096},
		{"first axis of 3", 1, 3, 0},
		{"middle axis", 0, 100, 40},
	} {
		input := func(in *room) *array.Array[T] {
			shape := []int{c.planes, c.rows, c.columns}
			rest := in.bytes/int(unsafe.Sizeof(at(0)))/max(c.planes, 1)/max(c.rows, 1)/max(c.columns, 1) | 1
			for axis, size := range shape {
				if size == 0 {
					shape[axis] = rest
				}
			}
			return harness.Tabulate(in.Inputs, at, shape...)
		}
		written := 0.0
		if c.rows > 0 {
			written = 1 / float64(c.rows)
		}
		addLayout(width+"sum, "+c.name, 1+written, func(in *room) harness.Trial {
			x := input(in)
			return harness.Timed(func() *array.Array[T] { return array.Sum(x, 1) }, sums(x.Len(), x.Shape()[1], x.Shape()[2], at))
		})
		addLayout(width+"running sum, "+c.name, 2, func(in *room) harness.Trial {
			x := input(in)
			return harness.Timed(func() *array.Array[T] { return array.CumSum(x, 1) }, runningSums(x.Len(), x.Shape()[1], x.Shape()[2], at))
		})
	}
}

// addStatistic adds a reduction of uniform numbers, whose result is close to its expected value.
func addStatistic(name string, f func(array.Expr[float32], ...int) *array.Array[float32], expected func(n int) float64) {
	addLayout(name, 1, func(in *room) harness.Trial {
		x := harness.Tabulate(in.Inputs, harness.Uniform, in.bytes/4)
		return harness.Timed(func() *array.Array[float32] { return f(x) }, harness.Agrees(1, 1, func(int) float32 { return float32(expected(x.Len())) }, closeTo))
	})
}
