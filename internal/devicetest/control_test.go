package devicetest

import "testing"

func TestBranches(t *testing.T) {
	xs := span(-5, 40)
	agree(t, "if", xs, func(x int) (h trace) {
		if x := x * 3; x%2 == 0 {
			h.note(x)
		} else if y := x % 5; y > 1 {
			h.note(y)
			if y == 3 {
				return h + 1
			}
		} else {
			h.note(x - y)
		}
		h.note(x)
		return h
	})
	agree(t, "switch", xs, func(x int) (h trace) {
		switch y := x % 9; y {
		case 0, 4:
			h.note(1)
			fallthrough
		case 1:
			h.note(2)
		default:
			h.note(3)
			fallthrough
		case 2:
			if x > 20 {
				break
			}
			h.note(4)
			fallthrough
		case x / 4:
			h.note(5)
		case 7:
		}
		return h
	})
	agree(t, "switch without a tag", xs, func(x int) int {
		switch half := x / 2; {
		case x < 0:
			return -1
		case half > 10, half == 3:
			return half
		case x%2 == 0:
			x *= 100
		}
		return x
	})
	agree(t, "switch on floats and structs", floats[float32](), func(x float32) (h trace) {
		switch x {
		case 0:
			h.note(1)
		case x:
			h.note(2)
		}
		signs := pair[bool, bool]{x > 0, x < 1}
		switch signs {
		case pair[bool, bool]{true, true}:
			h.note(3)
		case pair[bool, bool]{}:
			h.note(4)
		}
		return h
	})
	agree(t, "a guard protects what follows", xs, func(x int) int {
		a := [...]int{3, 0, 5}
		if x >= 0 && x < len(a) && a[x] != 0 && 30/a[x] > 6 || x > 0 && 1<<x > 100 {
			return 1
		}
		return 0
	})
}

func TestLoops(t *testing.T) {
	xs := span(-2, 36)
	agree(t, "three clauses", xs, func(x int) (h trace) {
		for i, j := 0, x; i < j; i, j = i+1, j-2 {
			if i%3 == 1 {
				continue
			}
			h.note(i * j)
		}
		return h
	})
	agree(t, "a condition", span(1, 60), func(x int) (steps int) {
		for x != 1 {
			if x%2 == 0 {
				x /= 2
			} else {
				x = 3*x + 1
			}
			steps++
		}
		return steps
	})
	agree(t, "values leave by several exits", xs, func(x int) [3]int {
		a, b, previous := 0, 1, 0
		for {
			previous = a
			if a > 10*x {
				break
			}
			a, b = b, a+b
			if b%17 == x {
				return [...]int{-a, b, previous}
			}
			if b%11 == x {
				previous = -1
				break
			}
		}
		return [...]int{a, b, previous}
	})
	agree(t, "a counter that wraps", integers[uint8](), func(x uint8) (h trace) {
		for i := x; i != 3; i += 5 {
			h.note(int(i))
		}
		for i := int8(120); i > 0; i += 3 {
			h.note(int(i) + int(x))
		}
		return h
	})
	agree(t, "an invariant that would panic stays in its loop", xs, func(x int) (sum int) {
		a := [...]int{1, 2, 3}
		for i := 0; i < x && x <= 3; i++ {
			sum += 100/x + a[x-1]
		}
		return sum
	})
	agree(t, "constant trips with exits", xs, func(x int) (h trace) {
		for i := range 8 {
			if i == x%10 {
				continue
			}
			if i*4 > x {
				break
			}
			h.note(i)
		}
		return h
	})
	agree(t, "range over integers", xs, func(x int) (h trace) {
		for i := range x {
			x-- // the bound was read once
			i *= 2
			h.note(i + x)
		}
		last := int8(-1)
		for last = range int8(x + 3) {
			h.note(int(last))
		}
		for range uint8(x) {
			h++
		}
		h.note(int(last))
		return h
	})
	agree(t, "range copies an array but not a slice", xs, func(x int) (h trace) {
		a := [...]int{x, 2, 3, 4}
		for i, v := range a {
			a[(i+1)%4] += v
			h.note(v)
		}
		for i, v := range &a {
			a[(i+1)%4] += v
			h.note(v)
		}
		s := a[x&1:]
		for i, v := range s {
			a[(i+2)%4] += v
			s = s[:1]
			h.note(v + len(s))
		}
		return h
	})
	agree(t, "range does not follow a pointer for the length", xs, func(x int) int {
		var none *[4]int
		for i := range none {
			x += i
		}
		return x
	})
	agree(t, "each iteration has its own variable", xs, func(x int) (h trace) {
		var counters, values [3]*int
		for i := 0; i < 6; i += 2 {
			counters[i/2] = &i
		}
		for i, v := range [...]int{x, 2 * x, 3 * x} {
			values[i] = &v
		}
		for i := range 3 {
			h.note(*counters[i] + *values[i])
		}
		return h
	})
	agree(t, "the next iteration copies the variable", xs, func(x int) (h trace) {
		for i := 0; i < x; i++ {
			skip := func() { i += 2 }
			if i%4 == 1 {
				skip()
			}
			h.note(i)
		}
		return h
	})
}

func TestLabels(t *testing.T) {
	xs := span(0, 70)
	agree(t, "break and continue", xs, func(x int) (h trace) {
	planes:
		for i := range 4 {
		rows:
			for j := range x % 5 {
				for k := 0; ; k++ {
					switch (x + 3*i + 5*j + k*k) % 11 {
					case 0:
						continue planes
					case 1, 5:
						continue rows
					case 2:
						break planes
					case 3, 7:
						break rows
					case 4:
						continue
					case 6:
						return h + 7
					}
					h.note(k)
				}
			}
			h.note(i)
		}
		return h
	})
	agree(t, "break from a switch", xs, func(x int) (h trace) {
	choice:
		switch x % 3 {
		case 0:
			for i := range x {
				if i == 9 {
					break choice
				}
				h.note(i)
			}
			fallthrough
		case 1:
			h.note(-1)
		}
		return h
	})
	agree(t, "goto forward", xs, func(x int) (h trace) {
		if x%2 == 0 {
			goto second
		}
		for i := range x {
			if h.note(i) == 7 {
				goto third
			}
		}
	second:
		h.note(-2)
		if x%3 == 0 {
			goto done
		}
	third:
		h.note(-3)
	done:
		return h
	})
	agree(t, "goto backward", xs, func(x int) (h trace) {
	again:
		y := x % 7
		h.note(y)
	halve:
		x /= 2
		if y == 3 && x > 4 {
			goto halve
		}
		if x > 0 {
			goto again
		}
		return h
	})
	agree(t, "goto into a cycle with two entries", xs, func(x int) (h trace) {
		if x%2 == 1 {
			goto odd
		}
	even:
		h.note(x)
		x -= 3
	odd:
		h.note(-x)
		if x -= 2; x > 0 {
			goto even
		}
		return h
	})
}
