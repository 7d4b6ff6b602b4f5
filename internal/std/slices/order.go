package slices

import "cmp"

// Reverse puts the elements of s in the opposite order.
func Reverse[S ~[]E, E any](s S) {
	for i := range len(s) >> 1 {
		mirror := len(s) - 1 - i
		s[i], s[mirror] = s[mirror], s[i]
	}
}

// IsSorted reports whether s ascends in the order of cmp.Compare.
func IsSorted[S ~[]E, E cmp.Ordered](s S) bool { return IsSortedFunc(s, cmp.Compare[E]) }

// IsSortedFunc reports whether s ascends in the order of compare.
func IsSortedFunc[S ~[]E, E any](s S, compare func(a, b E) int) bool {
	for i := len(s); i > 1; i-- {
		if compare(s[i-1], s[i-2]) < 0 {
			return false
		}
	}
	return true
}

// integerOrString holds the ordered types whose equal values cannot be told apart.
type integerOrString interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr | ~string
}

// Sort puts s in ascending order, by heapsort. It refuses floats, because where Go leaves -0 and
// +0 depends on its algorithm; [SortStableFunc] takes them.
func Sort[S ~[]E, E integerOrString](s S) {
	for root := len(s)>>1 - 1; root >= 0; root-- {
		sink(s, root, s[root])
	}
	for last := len(s) - 1; last > 0; last-- {
		displaced := s[last]
		s[last] = s[0]
		sink(s[:last], 0, displaced)
	}
}

// sink puts e into the max-heap whose root, at hole, is vacant.
func sink[S ~[]E, E integerOrString](heap S, hole int, e E) {
	for child := 2*hole + 1; child < len(heap); child = 2*hole + 1 {
		if child+1 < len(heap) && heap[child+1] > heap[child] {
			child++
		}
		if heap[child] <= e {
			break
		}
		heap[hole], hole = heap[child], child
	}
	heap[hole] = e
}

// SortStableFunc puts s in the order of compare, and keeps that of equal elements. It sorts by
// insertion, which suits the short slices that one work item handles.
func SortStableFunc[S ~[]E, E any](s S, compare func(a, b E) int) {
	for hole, e := range s {
		for ; hole > 0 && compare(e, s[hole-1]) < 0; hole-- {
			s[hole] = s[hole-1]
		}
		s[hole] = e
	}
}
