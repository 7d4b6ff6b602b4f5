package devicetest

import "testing"

type large [2000]int32

func ramp(step int32) (a large) {
	for i := range a {
		a[i] = int32(i) * step
	}
	return a
}

func spoil(a large, i int) int32 {
	a[i] = -1
	return a[i] + a[len(a)-1-i]
}

func TestArrays(t *testing.T) {
	xs := span(0, 12)
	agree(t, "run-time indices", square(span(0, 4)), func(p pair[int, int]) [4]int16 {
		a := [...]int16{10, 20, 30, 40}
		a[p.a] += a[p.b]
		a[uint8(p.b)]++
		return a
	})
	agree(t, "keyed literal", xs, func(x int) [8]int { return [...]int{5: x, 6, 1: -x, 7: 1} })
	agree(t, "nested", xs, func(x int) (m [3][4]uint8) {
		m[x/4][x%4] = 7
		row := m[x%3]
		row[0]++
		m[(x+1)%3] = row
		return m
	})
	agree(t, "of bools", xs, func(x int) (sieve [30]bool) {
		for i := x + 2; i < len(sieve); i += x + 2 {
			sieve[i] = !sieve[i-1]
		}
		return sieve
	})
	agree(t, "indexing a result", xs, func(x int) int {
		powers := func(n int) [4]int { return [...]int{1, n, n * n, n * n * n} }
		return powers(x)[x%4]
	})
	agree(t, "through a pointer", xs, func(x int) [4]int {
		a := [4]int{1, 2, 3, 4}
		p := &a
		p[x%4] = len(p) + cap(p)
		old := *p
		*p = [4]int{old[3], p[0], p[1], p[2]}
		return a
	})
	agree(t, "insertion sort", noise[[9]int16](4, 40), func(a [9]int16) [9]int16 {
		for i := range a {
			for j := i; j > 0 && a[j] < a[j-1]; j-- {
				a[j], a[j-1] = a[j-1], a[j]
			}
		}
		return a
	})

	places := []int{0, 1, 999, 1000, 1999}
	agree(t, "large, by value", places, func(i int) [4]int32 {
		a := ramp(int32(i))
		b := a
		b[i]++
		return [...]int32{spoil(a, i), a[i], b[i], int32(bit(a == b) + 2*bit(a == ramp(int32(i))))}
	})
	agree(t, "large, in memory", noise[large](5, 3), func(a large) large {
		a[uint32(a[0])%2000] = a[1999]
		return a
	})
	agree(t, "large, zeroed in a loop", places, func(i int) (sum int32) {
		for round := range int32(3) {
			var a large
			sum += a[i]
			a[i] = round + 1
			sum += a[999]
		}
		return sum
	})
	agree(t, "large, swapped and chosen", places, func(i int) [3]int32 {
		a, b := ramp(2), ramp(3)
		if i%2 == 1 {
			a, b = b, a
		}
		wrapped := pair[bool, large]{true, a}
		a = large{}
		return [...]int32{a[i], b[i], wrapped.b[i]}
	})
}

func TestSlices(t *testing.T) {
	var bounds [][3]int
	for _, p := range cross(span(0, 7), square(span(0, 7))) {
		if p.a <= p.b.a && p.b.a <= p.b.b {
			bounds = append(bounds, [...]int{p.a, p.b.a, p.b.b})
		}
	}
	agree(t, "reslicing", bounds, func(b [3]int) (h trace) {
		a := [...]int{1, 2, 3, 4, 5, 6}
		describe := func(s []int) {
			h.note(len(s))
			h.note(cap(s))
			h.noteAll(s)
		}
		s := a[b[0]:b[1]:b[2]]
		describe(s)
		describe(s[:cap(s)])
		describe(s[len(s):])
		describe(a[b[0]:])
		describe((&a)[:b[1]][b[0]:b[2]])
		return h
	})
	agree(t, "overlapping copy", bounds, func(b [3]int) pair[[2][6]int16, [2]int] {
		up := [...]int16{1, 2, 3, 4, 5, 6}
		down := up
		counts := [...]int{copy(up[b[1]:], up[b[0]:b[2]]), copy(down[b[0]:b[2]], down[b[1]:])}
		return pair[[2][6]int16, [2]int]{[...][6]int16{up, down}, counts}
	})
	agree(t, "clear", bounds, func(b [3]int) (a [6]vec) {
		for i := range a {
			a[i] = vecOf(i + 1)
		}
		clear(a[b[0]:b[1]])
		return a
	})

	xs := span(0, 6)
	agree(t, "share their array", xs, func(x int) [8]int {
		var a [8]int
		s, u := a[x:], a[2:]
		s[1] = 5
		u[1] += 7
		a[4] += s[0] + u[0]
		return a
	})
	agree(t, "nil and empty", xs, func(x int) [5]int {
		var a [3]int
		var s []int
		switch x {
		case 1:
			s = []int{}
		case 2:
			s = a[3:]
		case 3:
			s = a[:]
		case 4:
			s = s[:0]
		}
		clear(s)
		copied := copy(s, []int{1, 2})
		return [...]int{bit(s == nil), len(s), cap(s), copied, a[1]}
	})
	agree(t, "literals", xs, func(x int) (h trace) {
		rows := [][]int{{x}, {1, 2, x}, nil, {3: 4}}
		rows[1][x%3] = 9
		h.noteAll(rows[x%4])
		return h
	})
	agree(t, "chosen at run time", xs, func(n int) pair[[3]int, [5]int] {
		a, b := [3]int{1, 2, 3}, [5]int{}
		from, to := a[:], b[:]
		for range n {
			to[len(to)-1] += from[len(from)-1] + 1
			from, to = to, from
		}
		return pair[[3]int, [5]int]{a, b}
	})
	agree(t, "consumed in a loop", xs, func(x int) (h trace) {
		a := [...]int{1, 2, 3, 4, 5, 6, 7}
		for s := a[x:]; len(s) >= 2; s = s[2:] {
			h.note(s[0] * s[1])
		}
		return h
	})
	agree(t, "to arrays", xs, func(x int) pair[[8]int, [3]int] {
		a := [...]int{1, 2, 3, 4, 5, 6, 7, 8}
		copied, shared := [3]int(a[x:]), (*[2]int)(a[x:])
		shared[1] = -1
		copied[0] = -2
		return pair[[8]int, [3]int]{a, copied}
	})
}
