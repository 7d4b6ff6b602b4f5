package main

import (
	"errors"
	"fmt"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
)

func init() {
	addOperation("positions of true", func(in *inputs) harness.Trial {
		mask := in.mask()
		return harness.Timed(func() *array.Array[int] { return array.FindAll(mask) }, keeps(in.len(), maskAt, func(i int) int { return i }))
	})
	addOperation("select by mask", func(in *inputs) harness.Trial {
		a, mask := in.a(), in.mask()
		return harness.Timed(func() *array.Array[float32] { return array.Select(a, mask) }, keeps(in.len(), maskAt, aAt))
	})
	addOperation("select by predicate", func(in *inputs) harness.Trial {
		a := in.a()
		return harness.Timed(func() *array.Array[float32] { return array.Filter(a, belowHalf) },
			keeps(in.len(), func(i int) bool { return belowHalf(aAt(i)) }, aAt))
	})
	addOperation("sort, flat", func(in *inputs) harness.Trial {
		a := in.a()
		return harness.Timed(func() *array.Array[float32] { return array.Sort(a, array.Flat) }, func(sorted *array.Array[float32]) error {
			return checkSorted(a, sorted)
		})
	})
	addOperation("histogram, 256 bins", func(in *inputs) harness.Trial {
		a := in.a()
		return harness.Timed(func() *array.Array[int] { return array.Histogram(a, 256, 0, 1) }, func(got *array.Array[int]) error {
			var want [256]int
			for i := range in.len() {
				want[int(aAt(i)*256)]++
			}
			return harness.Equals(len(want), func(bin int) int { return want[bin] })(got)
		})
	})
}

func belowHalf(x float32) bool { return x < 0.5 }

// keeps gives a check that a result is the values of those of n indices that are chosen. It looks at both ends.
func keeps[T comparable](n int, chosen func(i int) bool, value func(i int) T) func(*array.Array[T]) error {
	first := func(result *array.Array[T], i, step int) error {
		var want []T
		for ; len(want) < 1024; i += step {
			if chosen(i) {
				want = append(want, value(i))
			}
		}
		return harness.Equals(len(want), func(k int) T { return want[k] })(result.Slice(0, 0, len(want), 1))
	}
	return func(result *array.Array[T]) error {
		count := 0
		for i := range n {
			if chosen(i) {
				count++
			}
		}
		if result.Len() != count {
			return fmt.Errorf("the result has %d elements, not %d", result.Len(), count)
		}
		return errors.Join(first(result, 0, +1), first(result.Flip(0), n-1, -1))
	}
}

// checkSorted counts descents, and compares sums of hashes, which do not depend on the order.
func checkSorted(a, sorted *array.Array[float32]) error {
	n := a.Len()
	descents, err := array.Count(array.Less(sorted.Slice(0, 1, n, 1), sorted.Slice(0, 0, n-1, 1))).Item()
	gap, otherErr := array.Sum(array.Map2(a.Reshape(n), sorted, hashGap)).Item()
	if descents != 0 || gap != 0 {
		return fmt.Errorf("the result has %d descents, and its hash is off by %d", descents, gap)
	}
	return errors.Join(err, otherErr)
}

func hashGap(a, b float32) uint64 {
	return harness.Scramble(int(a*(1<<24))) - harness.Scramble(int(b*(1<<24)))
}
