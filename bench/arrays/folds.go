package main

import (
	"math"
	"unsafe"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/num"
)

func init() {
	addOperation("sum", func(in *inputs) harness.Trial { return sumOf(in.a().Reshape(-1), 0, aAt) })
	addOperation("sum, last axis", func(in *inputs) harness.Trial { return sumOf(in.a(), 1, aAt) })
	addOperation("sum, first axis", func(in *inputs) harness.Trial { return sumOf(in.a(), 0, aAt) })
	addOperation("sum of (a-b)^2", sumOfSquaredGaps)
	addOperation("argmin", argMin)
	addOperation("running sum, flat", func(in *inputs) harness.Trial { return runningSumOf(in.a().Reshape(-1), 0, aAt) })
	addOperation("running sum, last axis", func(in *inputs) harness.Trial { return runningSumOf(in.a(), 1, aAt) })
	addOperation("running sum, first axis", func(in *inputs) harness.Trial { return runningSumOf(in.a(), 0, aAt) })

	addFolds("", aAt)
	addFolds("1-byte ", func(i int) uint8 { return uint8(harness.Scramble(i) >> 56) })
	addFolds("16-byte ", func(i int) complex128 { return complex(float64(aAt(i)), float64(bAt(i))) })
	addStatistic("variance", array.Variance[float32], func(int) float64 { return 1.0 / 12 })
	addStatistic("norm", array.Norm[float32], func(n int) float64 { return math.Sqrt(float64(n) / 3) })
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
		input := func(in *inputs) *array.Array[T] {
			shape := []int{c.planes, c.rows, c.columns}
			rest := in.len()*4/int(unsafe.Sizeof(at(0)))/max(c.planes, 1)/max(c.rows, 1)/max(c.columns, 1) | 1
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
		addLayout(width+"sum, "+c.name, 1+written, func(in *inputs) harness.Trial { return sumOf(input(in), 1, at) })
		addLayout(width+"running sum, "+c.name, 2, func(in *inputs) harness.Trial { return runningSumOf(input(in), 1, at) })
	}
}

// addStatistic adds a reduction of uniform numbers, whose result is close to its expected value.
func addStatistic(name string, f func(array.Expr[float32], ...int) *array.Array[float32], expected func(n int) float64) {
	addLayout(name, 1, func(in *inputs) harness.Trial {
		x := in.a()
		return harness.Timed(func() *array.Array[float32] { return f(x) }, harness.Agrees(1, 1, func(int) float32 { return float32(expected(x.Len())) }, closeTo))
	})
}

func sumOf[T num.Number](x *array.Array[T], axis int, at func(i int) T) harness.Trial {
	n, stride := along(x, axis)
	return harness.Timed(func() *array.Array[T] { return array.Sum(x, axis) },
		harness.Agrees(x.Len()/n, 1, func(i int) T { return modelSum(at, i/stride*n*stride+i%stride, n, stride) }, closeTo))
}

func runningSumOf[T num.Number](x *array.Array[T], axis int, at func(i int) T) harness.Trial {
	n, stride := along(x, axis)
	return harness.Timed(func() *array.Array[T] { return array.CumSum(x, axis) },
		harness.Agrees(x.Len(), 1, func(i int) T { return modelSum(at, i-i/stride%n*stride, i/stride%n+1, stride) }, closeTo))
}

func sumOfSquaredGaps(in *inputs) harness.Trial {
	a, b := in.a(), in.b()
	term := func(i int) float32 { return squaredGap(aAt(i), bAt(i)) }
	return harness.Timed(func() *array.Array[float32] { return array.Sum(array.Map2(a, b, squaredGap)) },
		harness.Agrees(1, 1, func(int) float32 { return modelSum(term, 0, a.Len(), 1) }, closeTo))
}

func squaredGap(a, b float32) float32 { return (a - b) * (a - b) }

func argMin(in *inputs) harness.Trial {
	a := in.a()
	return harness.Timed(func() *array.Array[int] { return array.ArgMin(a) }, harness.Equals(1, func(int) (best int) {
		for i, least := 1, aAt(0); i < a.Len() && least > 0; i++ {
			if v := aAt(i); v < least {
				best, least = i, v
			}
		}
		return best
	}))
}

// along gives the length of an axis of a contiguous array, and its stride.
func along[T any](x *array.Array[T], axis int) (length, stride int) {
	return x.Shape()[axis], x.Strides()[axis]
}

// modelSum adds n elements, stride apart, pairwise.
func modelSum[T num.Number](at func(i int) T, first, n, stride int) (sum T) {
	if n > 1<<20 {
		half := make(chan T)
		go func() { half <- modelSum(at, first, n/2, stride) }()
		return num.Add(modelSum(at, first+n/2*stride, n-n/2, stride), <-half)
	}
	if n > 256 {
		return num.Add(modelSum(at, first, n/2, stride), modelSum(at, first+n/2*stride, n-n/2, stride))
	}
	for k := range n {
		sum = num.Add(sum, at(first+k*stride))
	}
	return sum
}

func closeTo[T num.Number](got, want T) bool {
	switch got := any(got).(type) {
	case float32:
		return math.Abs(float64(got/any(want).(float32))-1) < 1e-3 || got == 0 && any(want).(float32) == 0
	case complex128:
		return math.Abs(real(got)-real(any(want).(complex128))) <= 1e-9*real(got)
	}
	return num.Equal(got, want)
}
