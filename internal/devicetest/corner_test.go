//nolint:staticcheck // The code under test is odd on purpose.
package devicetest

import (
	"testing"
	"unsafe"
)

func threeOf(x int) (int, int, int) { return x, x + 1, x + 2 }

func constantsOf[T float32 | float64]() [5]T {
	const third float64 = 1.0 / 3
	return [...]T{T(0x1.000001000000001p0), T(1<<62 + 1<<38 + 1), T(0x1p70), T(third), T('a')}
}

func wholeOf[T uint64 | float32 | complex64]() [2]T { return [...]T{T(1<<63 - 1), T(1e19)} }

func TestUntypedCorners(t *testing.T) {
	xs := span(0, 8)
	type flag bool
	agree(t, "shifted constants", xs, func(x int) [8]int {
		a := [...]int{0: 1, 2.0: 5, 'a' - 93: 7, 200: 0}
		var narrow uint8 = 1 << x << 3
		return [...]int{a[1.0<<x], x << 2.0, x << (1.0 << (x & 3)), int(narrow), bit(1<<x == 2<<2), len(a[1<<x:]), x >> (1 << 63), int('a' << x)}
	})
	agree(t, "untyped booleans", xs, func(x int) [5]bool {
		var f flag = x > 3
		var boxed any = x < 2 || x > 5
		var ok flag
		var found any
		_, ok = boxed.(bool)
		_, found = (boxed.(flag))
		return [...]bool{bool(f), boxed.(bool), bool(ok), found == false, (x > 1) == (f || x == 0) == true}
	})
	agree(t, "in switches, ranges and built-ins", xs, func(x int) (h trace) {
		switch 3 {
		case x:
			h.note(1)
		}
		switch any(float64(x)) {
		case 2, 3.0, 'a', nil, "s", 1i:
			h.note(2)
		}
		var i uint8
		var boxed any
		for i = range 3 {
		}
		for boxed = range 'c' - 'a' {
		}
		h.note(int(i) + int(boxed.(rune)) + min(x, 2.0, 'a') + int(real(complex(float32(x), 1)*2i)))
		return h
	})
	agree(t, "nil", xs, func(x int) [6]bool {
		var f func()
		count := func(s ...int) bool { return s == nil }
		s := ([]int)((nil))
		switch f {
		case nil:
			s = []int{}[:0]
		}
		return [...]bool{nil == s, count(nil...), count(), (nil) != f, (*int)(nil) == nil, any((*int)(nil)) == nil}
	})
	agree(t, "converted to a type parameter", xs, func(int) pair[[5]float32, [5]float64] {
		return pair[[5]float32, [5]float64]{constantsOf[float32](), constantsOf[float64]()}
	})
	agree(t, "too large for an int", xs, func(int) pair[[2]uint64, pair[[2]float32, [2]complex64]] {
		return pair[[2]uint64, pair[[2]float32, [2]complex64]]{wholeOf[uint64](), pair[[2]float32, [2]complex64]{wholeOf[float32](), wholeOf[complex64]()}}
	})
}

func TestOddForms(t *testing.T) {
	xs := span(0, 8)
	agree(t, "shadowed built-ins", xs, func(x int) int {
		len, true, nil := func(int) int { return 7 }, false, 3
		append := func(a, b int) int { return a*10 + b }
		panic, make := append, 2
		type int = int8
		const iota, float32 = 4, 5
		return panic(len(x), bit(true)) + nil + make + bit(int(x*50) < 0) + iota + float32
	})
	agree(t, "parentheses", xs, func(x int) (a [4]int) {
		(a[0]), _ = (x), (2)
		(a)[1]++
		p := &(a)
		(*(p))[2] = (len)((a[:(x & 3)])) + (min)(x, 1)
		(p)[3] += int(((vec).dot)((vecOf)(x), (*(&(vec{x: 1})))))
		for (a[0]) = range 2 {
		}
		return (a)
	})
	agree(t, "blanks", xs, func(x int) [3]int {
		var _ int
		var _, y, _ = threeOf(x)
		var _, _ = x, y
		f := func(_ int, _, z int) (_ int, w int, _ bool) {
			w = z
			return
		}
		u, w, _ := f(threeOf(y))
	_:
		for range [2]int{} {
			w++
		}
		for range 2 {
			u++
		}
		return [...]int{u, w, func(int, bool) int { return y }(1, true)}
	})
	agree(t, "blank fields", xs, func(x int) [3]int {
		type padded struct {
			a, _ int32
			_    [2]float32
			b    int
		}
		p, q := padded{1, int32(x), [2]float32{1}, x}, padded{a: 1, b: 3}
		return [...]int{bit(p == q), bit(any(p) == any(q)), int((*[2]int32)(unsafe.Pointer(&p))[1])}
	})
	agree(t, "several values as arguments", xs, func(x int) [4]int {
		a := [...]int{x, 2, 3}
		two := func() ([]int, []int) { return a[1:], a[:] }
		parts := func() (float32, float32) { return 1, float32(x) }
		sum := func(first any, rest ...any) int { return first.(int) + len(rest) + rest[1].(int) }
		return [...]int{copy(two()), a[2], int(imag(complex(parts()))), sum(threeOf(x))}
	})
	agree(t, "elided literals", xs, func(x int) int {
		type ref *vec
		rows := [...][]*[2]int{{{x, 1}, nil}, 2: {{1: x}}}
		refs := []ref{{y: int32(x)}}
		return rows[0][0][0] + rows[2][0][1] + len(rows[1]) + int(refs[0].y) + *&[]int{4, 5}[x&1] + [...]int{x, 9}[x&1]
	})
	agree(t, "zero sizes", xs, func(x int) (n int) {
		type nothing struct{}
		var many [1 << 20]nothing
		var none [0][100]int
		hold := func(a nothing, b int, c [0]int) (nothing, int, [0]int) { return a, b, c }
		a, b, c := hold(many[x], x, [0]int([]int(nil)))
		for i, v := range many[:x] {
			many[i] = func() nothing { return v }()
			n++
		}
		for range none {
			n--
		}
		var boxed any = a
		return n + b + len(c) + bit(boxed == nothing{}) + bit(none == none) + copy(many[:], many[:3]) + bit((*[0]int)([]int(nil)) == nil)
	})
	agree(t, "strings in min and max", xs, func(x int) [2]int {
		s := "abcabcab"[x:]
		return [...]int{len(min(s, "b", "abd")), len(max("", s, "bcab"))}
	})
	agree(t, "bytes as a string", xs, func(x int) [2]int {
		b := [...]byte{'a', byte('a' + x), 'c'}
		s := unsafe.String(&b[0], 3)
		return [...]int{bit(s == "abc"), int(*unsafe.StringData(s[1:]))}
	})
	agree(t, "named results and closures", xs, func(x int) [3]int {
		var later func() int
		f := func() (n int, big [40]int) {
			later = func() int { n++; big[1]++; return n }
			big[1] = x
			return x + 1, big
		}
		n, big := f()
		return [...]int{later(), n, big[1]}
	})
}

func TestJumpCorners(t *testing.T) {
	xs := span(0, 8)
	agree(t, "a goto declares a variable anew", xs, func(x int) (h trace) {
		n := 0
	again:
		v := n * x
		p := &v
		if n++; n == 2 {
			goto middle
		}
		*p += 100
	middle:
		add := func() { v++ }
		add()
		if h.note(v); v%3 == 1 {
			goto middle
		}
		if n < 4 {
			goto again
		}
		return h
	})
	agree(t, "labels everywhere", xs, func(x int) (h trace) {
		switch {
		case x > 5:
			goto inner
		inner:
			fallthrough
		case x > 2:
		first:
		second:
			if x--; h.note(x) > 3 {
				goto first
			} else if x > 1 {
				goto second
			}
			goto end
		}
		h.note(-1)
	end:
		;
		return h
	})
	agree(t, "a post statement sees the next round's variable", xs, func(x int) (h trace) {
		step := func(p *int) { *p += 2 }
		for i := 0; i < x; func() { i++ }() {
			h.note(i)
		}
		for i := 0; i < x; step(&i) {
			if func() bool { return i == 2 }() {
				continue
			}
			h.note(i)
		}
		return h
	})
	agree(t, "out of ranges over functions", xs, func(x int) (h trace) {
		type yield func(int) bool
		upTo := func(n int) func(yield) {
			return func(y yield) {
				for i := 0; i < n && y(i); i++ {
				}
				h.note(-n)
			}
		}
		tries := 0
	again:
		tries++
	outer:
		for i := range upTo(x) {
			for j := range upTo(3) {
				switch h.note(i*10 + j) {
				case 1:
					break
				case 11:
					continue outer
				case 21:
					if tries < 2 {
						goto again
					}
				case 42:
					break outer
				case 31:
					if x == 7 {
						return h + 1
					}
				}
			}
		}
		return h
	})
	panics(t, "a loop body that is called after its loop", xs, func(x int) (n int) {
		var kept func(int) bool
		for i := range func(yield func(int) bool) { kept = yield } {
			n += i
		}
		if x > 3 {
			kept(x)
		}
		return n
	})
}
