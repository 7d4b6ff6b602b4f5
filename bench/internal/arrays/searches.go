package arrays

import (
	"errors"
	"fmt"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/num"
)

func belowHalf[T element](v T) bool {
	if isFloat[T]() {
		return num.Less(v, num.Convert[T](float32(0.5)))
	}
	return num.Less(v, num.Convert[T](uint8(128)))
}

func searches[T element]() map[string]operation[T] {
	return map[string]operation[T]{
		"positions of true": {0, 5, func(in *inputs[T]) harness.Trial {
			mask := in.mask()
			return harness.Timed(func() *array.Array[int] { return array.FindAll(mask) }, keeps(in.len(), in.maskAt, func(i int) int { return i }))
		}},
		"first true": {0, 1, func(in *inputs[T]) harness.Trial {
			mask := in.mask()
			return harness.Timed(func() *array.Array[int] { return array.Find(mask) }, firstOf(in.maskAt))
		}},
		"select by mask": {1.5, 1, func(in *inputs[T]) harness.Trial {
			a, mask := in.a(), in.mask()
			return harness.Timed(func() *array.Array[T] { return array.Select(a, mask) }, keeps(in.len(), in.maskAt, in.aAt))
		}},
		"select by predicate": {1.5, 0, func(in *inputs[T]) harness.Trial {
			a := in.a()
			return harness.Timed(func() *array.Array[T] { return array.Filter(a, belowHalf[T]) },
				keeps(in.len(), func(i int) bool { return belowHalf(in.aAt(i)) }, in.aAt))
		}},
		"sort": {2, 0, func(in *inputs[T]) harness.Trial {
			a := in.a()
			return harness.Timed(func() *array.Array[T] { return array.Sort(a, in.axis) }, func(sorted *array.Array[T]) error {
				return checkSorted(a, sorted, in.axis)
			})
		}},
	}
}

func histogram[T element](in *inputs[T]) harness.Trial {
	a := in.a()
	return harness.Timed(func() *array.Array[int] { return array.Histogram(a, 256, 0, 1) }, func(got *array.Array[int]) error {
		var want [256]int
		for i := range in.len() {
			want[min(int(num.Convert[float64](in.aAt(i))*256), 255)]++
		}
		return harness.Equals(len(want), func(bin int) int { return want[bin] })(got)
	})
}

func firstOf(holds func(i int) bool) func(*array.Array[int]) error {
	return harness.Equals(1, func(int) (i int) {
		for !holds(i) {
			i++
		}
		return i
	})
}

// keeps gives a check that a result is the values of those of n indices that are chosen. It looks at both ends.
func keeps[T comparable](n int, chosen func(i int) bool, value func(i int) T) func(*array.Array[T]) error {
	first := func(result *array.Array[T], i, step int) error {
		var want []T
		for ; len(want) < min(1024, result.Len()); i += step {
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
func checkSorted[T element](a, sorted *array.Array[T], axis int) error {
	if axis == array.Flat {
		a, axis = a.Reshape(-1), 0
	}
	n := a.Shape()[axis]
	descents, err := array.Count(array.Less(sorted.Slice(axis, 1, n, 1), sorted.Slice(axis, 0, n-1, 1))).Item()
	gap, otherErr := array.Max(array.Sum(array.Map2(a, sorted, hashGap[T]), axis)).Item()
	if descents != 0 || gap != 0 {
		return fmt.Errorf("the result has %d descents, and a hash is off by %d", descents, gap)
	}
	return errors.Join(err, otherErr)
}

func hashGap[T element](a, b T) uint64 {
	return harness.Scramble(int(num.Convert[float64](a)*(1<<24))) - harness.Scramble(int(num.Convert[float64](b)*(1<<24)))
}
