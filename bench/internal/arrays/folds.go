package arrays

import (
	"math"
	"unsafe"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/num"
)

func squaredGap[T num.Number](a, b T) T { return num.Mul(num.Sub(a, b), num.Sub(a, b)) }

func plusOne[T num.Real](v T) T { return num.Add(v, num.Convert[T](int32(1))) }

func folds[T element]() map[string]operation[T] {
	sumOf := func(in *inputs[T], x func() array.Expr[T], term func(i int) T) harness.Trial {
		n, stride := in.line()
		axes := in.axes()
		return harness.Timed(func() *array.Array[T] { return array.Sum(x(), axes...) }, sums(in.len(), n, stride, term))
	}
	return map[string]operation[T]{
		"sum": {1, 0, func(in *inputs[T]) harness.Trial {
			a := in.a()
			return sumOf(in, func() array.Expr[T] { return a }, in.aAt)
		}},
		"sum of x+1": {1, 0, func(in *inputs[T]) harness.Trial {
			a := in.a()
			return sumOf(in, func() array.Expr[T] { return array.Map(a, plusOne[T]) }, func(i int) T { return plusOne(in.aAt(i)) })
		}},
		"sum of (a-b)^2": {2, 0, func(in *inputs[T]) harness.Trial {
			a, b := in.a(), in.b()
			return sumOf(in, func() array.Expr[T] { return array.Map2(a, b, squaredGap[T]) }, func(i int) T { return squaredGap(in.aAt(i), in.bAt(i)) })
		}},
		"running sum": {2, 0, func(in *inputs[T]) harness.Trial {
			a, axis := in.a(), in.axis
			n, stride := in.line()
			return harness.Timed(func() *array.Array[T] {
				if axis == array.Flat {
					return array.CumSum(a.Reshape(-1), 0)
				}
				return array.CumSum(a, axis)
			}, runningSums(in.len(), n, stride, in.aAt))
		}},
		"argmin": {1, 0, func(in *inputs[T]) harness.Trial {
			a, axes := in.a(), in.axes()
			n, _ := in.line()
			return harness.Timed(func() *array.Array[int] { return array.ArgMin(a, axes...) },
				harness.Agrees(in.len()/n, 1, func(i int) int { return in.least(i).Index }, equal))
		}},
		"minimum with position": {1, 0, func(in *inputs[T]) harness.Trial {
			a, axes := in.a(), in.axes()
			n, _ := in.line()
			return harness.Timed(func() *array.Array[array.Located[T]] { return array.MinAt(a, axes...) }, harness.Agrees(in.len()/n, 1, in.least, equal))
		}},
	}
}

func equal[T comparable](a, b T) bool { return a == b }

// least gives the first minimum of a line. No element is below zero.
func (in *inputs[T]) least(line int) array.Located[T] {
	n, stride := in.line()
	start := line/stride*n*stride + line%stride
	best := array.Located[T]{Value: in.aAt(start)}
	for k := 1; k < n && num.Less(*new(T), best.Value); k++ {
		if v := in.aAt(start + k*stride); num.Less(v, best.Value) {
			best = array.Located[T]{Value: v, Index: k}
		}
	}
	return best
}

// sums and runningSums give the checks for lines of n of the elements, stride apart.
func sums[T num.Number](elements, n, stride int, term func(i int) T) func(*array.Array[T]) error {
	return harness.Agrees(elements/n, 1, func(i int) T { return modelSum(term, i/stride*n*stride+i%stride, n, stride) }, closeTo)
}

func runningSums[T num.Number](elements, n, stride int, term func(i int) T) func(*array.Array[T]) error {
	return harness.Agrees(elements, 1, func(i int) T { return modelSum(term, i-i/stride%n*stride, i/stride%n+1, stride) }, closeTo)
}

// modelSum adds n elements, stride apart, pairwise.
func modelSum[T num.Number](at func(i int) T, first, n, stride int) (sum T) {
	if n > 1<<20 {
		half := make(chan T)
		go func() { half <- modelSum(at, first, n/2, stride) }()
		return num.Add(modelSum(at, first+n/2*stride, n-n/2, stride), <-half)
	}
	if n > 256 || n > 2 && unsafe.Sizeof(sum) == 2 {
		return num.Add(modelSum(at, first, n/2, stride), modelSum(at, first+n/2*stride, n-n/2, stride))
	}
	for k := range n {
		sum = num.Add(sum, at(first+k*stride))
	}
	return sum
}

func closeTo[T num.Number](got, want T) bool {
	near := func(got, want, tolerance float64) bool {
		return got == want || math.Abs(got-want) <= tolerance*want+1e-7
	}
	switch got := any(got).(type) {
	case num.Float16:
		// The model rounds at each step, so near the largest number only one of the two may have overflowed.
		const largest = 65504
		return near(min(got.Float64(), largest), min(any(want).(num.Float16).Float64(), largest), 1e-2)
	case float32:
		return near(float64(got), float64(any(want).(float32)), 1e-3)
	case float64:
		return near(got, any(want).(float64), 1e-9)
	case complex128:
		return near(real(got), real(any(want).(complex128)), 1e-9)
	}
	return num.Equal(got, want)
}
