package slices

import "cmp"

// IndexFunc returns the index of the first element that satisfies match, or -1.
func IndexFunc[S ~[]E, E any](s S, match func(E) bool) int {
	for i, e := range s {
		if match(e) {
			return i
		}
	}
	return -1
}

// Index returns the index of the first element equal to v, or -1.
func Index[S ~[]E, E comparable](s S, v E) int {
	return IndexFunc(s, func(e E) bool { return e == v })
}

// Contains reports whether an element equals v.
func Contains[S ~[]E, E comparable](s S, v E) bool { return Index(s, v) != -1 }

// ContainsFunc reports whether an element satisfies match.
func ContainsFunc[S ~[]E, E any](s S, match func(E) bool) bool { return IndexFunc(s, match) != -1 }

// EqualFunc reports whether a and b have one length, and same holds at every index.
func EqualFunc[A ~[]EA, B ~[]EB, EA, EB any](a A, b B, same func(EA, EB) bool) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if !same(a[i], b[i]) {
			return false
		}
	}
	return true
}

// Equal reports whether a and b hold equal elements.
func Equal[S ~[]E, E comparable](a, b S) bool {
	return EqualFunc(a, b, func(x, y E) bool { return x == y })
}

// Min returns the least element, or NaN if there is one. It panics if s is empty.
func Min[S ~[]E, E cmp.Ordered](s S) E {
	if len(s) == 0 {
		panic("slices.Min: empty list")
	}
	return fold(s, func(x, y E) E { return min(x, y) })
}

// Max returns the greatest element, or NaN if there is one. It panics if s is empty.
func Max[S ~[]E, E cmp.Ordered](s S) E {
	if len(s) == 0 {
		panic("slices.Max: empty list")
	}
	return fold(s, func(x, y E) E { return max(x, y) })
}

func fold[S ~[]E, E any](s S, combine func(E, E) E) E {
	result := s[0]
	for _, e := range s[1:] {
		result = combine(result, e)
	}
	return result
}

// BinarySearch returns the first index at which target could be inserted into the sorted s, and
// whether it is there already.
func BinarySearch[S ~[]E, E cmp.Ordered](s S, target E) (int, bool) {
	return BinarySearchFunc(s, target, cmp.Compare[E])
}

// BinarySearchFunc is [BinarySearch] in the order that compare gives to an element and the target.
func BinarySearchFunc[S ~[]E, E, T any](s S, target T, compare func(E, T) int) (int, bool) {
	first, count := 0, len(s)
	for count > 0 {
		half := count >> 1
		if compare(s[first+half], target) < 0 {
			first, half = first+half+1, count-half-1
		}
		count = half
	}
	return first, first < len(s) && compare(s[first], target) == 0
}
