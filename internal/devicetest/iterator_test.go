package devicetest

import (
	"iter"
	"testing"
)

func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}

func where[T any](seq iter.Seq[T], keep func(T) bool) iter.Seq[T] {
	return func(yield func(T) bool) {
		for v := range seq {
			if keep(v) && !yield(v) {
				return
			}
		}
	}
}

func backward[T any](s []T) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for i := len(s) - 1; i >= 0 && yield(i, s[i]); {
			i--
		}
	}
}

// components yields from three places.
func (v vec) components(yield func(int32) bool) { _ = yield(v.x) && yield(v.y) && yield(v.z) }

// traced shows that an iterator runs to its end however the loop is left.
func traced(h *trace, n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		h.note(-1)
		upTo(n)(yield)
		h.note(-2)
	}
}

func TestRangeOverFunctions(t *testing.T) {
	xs := span(0, 40)
	agree(t, "break and continue", xs, func(x int) (h trace) {
		for i := range traced(&h, x) {
			if i%3 == 0 {
				continue
			}
			if i*x > 200 {
				break
			}
			h.note(i)
		}
		return h
	})
	agree(t, "return sets results before the iterator ends", xs, func(x int) (h trace) {
		for i := range traced(&h, x) {
			if i == 20 {
				return 5
			}
		}
		return h + 1
	})
	agree(t, "labels", xs, func(x int) (h trace) {
	outer:
		for i := range traced(&h, x%6) {
			for range 2 {
				for j := range traced(&h, 4) {
					switch (x + i*j) % 9 {
					case 0:
						continue outer
					case 1:
						break outer
					case 2:
						return h * 3
					case 3:
						goto done
					}
					h.note(j)
				}
			}
		}
		h.note(100)
	done:
		return h
	})
	agree(t, "composed", xs, func(x int) (h trace) {
		for i := range where(upTo(30), func(i int) bool { return (i+x)%4 == 0 }) {
			if h.note(i) > x {
				break
			}
		}
		return h
	})
	agree(t, "two values, assigned", xs, func(x int) [2]int {
		var i, v int
		for i, v = range backward([]int{40, 30, 20, 10}) {
			if v > x {
				break
			}
		}
		return [...]int{i, v}
	})
	agree(t, "no values", xs, func(x int) int {
		twice := func(yield func() bool) {
			if yield() {
				yield()
			}
		}
		for range twice {
			x *= 3
		}
		return x
	})
	agree(t, "a method", xs, func(x int) (h trace) {
		for c := range vecOf(x).components {
			if c > 100 {
				break
			}
			h.note(int(c))
		}
		return h
	})
}
