package slices

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func list(values ...any) string { return fmt.Sprint(values...) }

func try(f func([]float64) float64, s []float64) (result any) {
	defer func() { result = cmp.Or(recover(), result) }()
	return f(s)
}

func after[E any](change func([]E), s []E) []E {
	s = slices.Clone(s)
	change(s)
	return s
}

// untilNegative stops early, to check that an iterator does.
func untilNegative(pairs iter.Seq2[int, float64]) (seen []any) {
	for i, x := range pairs {
		if seen = append(seen, i, x); x < 0 {
			break
		}
	}
	return seen
}

func TestAgainstGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pool := []float64{math.NaN(), -1, math.Copysign(0, -1), 0, 1, 2, 3}
	for range 2000 {
		var s []float64
		var ints []int
		for range random.IntN(1 << random.IntN(6)) {
			s, ints = append(s, pool[random.IntN(len(pool))]), append(ints, random.IntN(20))
		}
		v := pool[random.IntN(len(pool))]
		above := func(x float64) bool { return x > v }
		sorted := after(func(s []float64) { slices.SortStableFunc(s, cmp.Compare) }, s)
		for name, c := range map[string][2]any{
			"Index":          {list(Index(s, v), IndexFunc(s, above)), list(slices.Index(s, v), slices.IndexFunc(s, above))},
			"Contains":       {list(Contains(s, v), ContainsFunc(s, above)), list(slices.Contains(s, v), slices.ContainsFunc(s, above))},
			"Equal":          {list(Equal(s, sorted), Equal(s, nil)), list(slices.Equal(s, sorted), slices.Equal(s, nil))},
			"Min":            {try(Min, s), try(slices.Min, s)},
			"Max":            {try(Max, s), try(slices.Max, s)},
			"BinarySearch":   {list(BinarySearch(sorted, v)), list(slices.BinarySearch(sorted, v))},
			"unsorted":       {list(BinarySearch(s, v)), list(slices.BinarySearch(s, v))},
			"IsSorted":       {list(IsSorted(s), IsSorted(sorted)), list(slices.IsSorted(s), true)},
			"Reverse":        {after(Reverse, s), after(slices.Reverse, s)},
			"Sort":           {after(Sort, ints), after(slices.Sort, ints)},
			"SortStableFunc": {after(func(s []float64) { SortStableFunc(s, cmp.Compare) }, s), sorted},
			"All":            {untilNegative(All(s)), untilNegative(slices.All(s))},
			"Backward":       {untilNegative(Backward(s)), untilNegative(slices.Backward(s))},
			"Values":         {slices.Collect(Values(s)), s},
		} {
			if list(c[0]) != list(c[1]) {
				t.Fatalf("%s of %v, %v and %v: got %v, want %v", name, s, ints, v, c[0], c[1])
			}
		}
	}
}
