package devicetest

import "testing"

// These tests hold only orders that the Go specification fixes.
func TestOrderOfEvaluation(t *testing.T) {
	xs := span(0, 8)
	agree(t, "calls go left to right", xs, func(x int) (h trace) {
		var a [8]int
		add := func(a, b int) int { return h.note(a + b) }
		a[h.note(x)] = h.note(1) - add(h.note(2), h.note(3))*h.note(4)
		v := vec{z: int32(h.note(5)), x: int32(h.note(6))}
		b := [...]int{1: h.note(7), 0: h.note(8)}
		s := a[h.note(0):h.note(x)]
		h.note(a[x] + int(v.x) + b[0] + len(s) + max(h.note(9), h.note(10)))
		return h
	})
	agree(t, "short circuits", xs, func(x int) (h trace) {
		if h.note(x&1) == 1 && h.note(x&2) == 2 || h.note(x&4) == 4 {
			h.note(9)
		}
		either := h.note(x) > 5 || h.note(-x) < -2
		h.note(bit(either))
		return h
	})
	agree(t, "cases are tried in order, the tag once", xs, func(x int) (h trace) {
		switch h.note(x) {
		case h.note(3), h.note(1):
			h.note(-1)
		default: //nolint:staticcheck // it must be tried last wherever it stands
			h.note(-2)
		case h.note(5):
			h.note(-3)
		}
		return h
	})
	agree(t, "an operator assignment evaluates its target once", xs, func(x int) pair[[8]int, trace] {
		var h trace
		var a [8]int
		at := func(i int) *int { return &a[h.note(i)] }
		a[h.note(x)] += h.note(3)
		*at(7 - x) <<= 2
		*at(x)++
		return pair[[8]int, trace]{a, h}
	})
	agree(t, "operands come before assignments", xs, func(i int) (a [10]int) {
		i, a[i] = i+1, 5
		a[i], i = 6, i/2
		a[9], a[9] = 1, 2
		a[i], a[i+1], a[i+2] = a[i+2], a[i], a[i+1]
		b, c := vecOf(1), vecOf(2)
		p := &b
		p.y++
		p, p.x = &c, 50
		a[8] += int(b.x + p.x)
		return a
	})
	agree(t, "range assigns like a tuple", xs, func(x int) [4]int {
		a := [...]int{x, 5, 7, 0}
		i := 2
		a[i]++
		for i, a[i] = range []int{10, 20} {
			a[3] += i
		}
		return a
	})
	agree(t, "receiver, then arguments", xs, func(x int) (h trace) {
		get := func(n int) vec { return vecOf(h.note(n)) }
		pick := func() func(int) int {
			h.note(-1)
			return h.note
		}
		h.note(int(get(x).dot(get(2))))
		pick()(h.note(3))
		return h
	})
	agree(t, "blanks and loop headers are evaluated", xs, func(x int) (h trace) {
		_, y := h.note(1), h.note(2)
		_ = [...]int{h.note(y)}
		for i := h.note(0); h.note(i) < x; i += h.note(2) {
			h.note(-1)
		}
		for range h.note(x) {
			h++
		}
		for range [2]int{h.note(4)} {
			h++
		}
		return h
	})
	agree(t, "results are assigned together", xs, func(x int) [2]int {
		swapped := func() (a, b int) {
			a, b = x, 10
			return b, a
		}
		a, b := swapped()
		return [...]int{a, b}
	})
}
