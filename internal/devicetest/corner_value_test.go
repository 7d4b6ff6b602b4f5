package devicetest

import (
	"iter"
	"testing"
	"unsafe"
)

type chainNode[T any] struct {
	v    T
	next *chainNode[T]
}

func (n *chainNode[T]) all() iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for i := 0; n != nil && yield(i, n.v); n, i = n.next, i+1 {
		}
	}
}
func zeroOf[T any]() (z T)              { return }
func isNilOf[T any](v T) bool           { return any(v) == nil }
func asOf[T any](v any) (T, bool)       { t, ok := v.(T); return t, ok }
func equalOf[T comparable](a, b T) bool { return a == b }
func switchOf[T any](v any) int {
	switch v := v.(type) {
	case T:
		_ = v
		return 1
	case []T, *T:
		return 2
	case int:
		return v
	}
	return 0
}
func shiftOf[T ~int8 | ~uint64, U ~uint8 | ~int](a T, n U) T { a <<= n; a++; return a>>n + 1<<n }
func callOf[F ~func(int) int](f F, x int) int                { return f(x) }
func derefOf[P ~*T, T any](p P) T                            { return *p }
func countOf[N ~uint8](n N) (s N) {
	for i := range n {
		s += i
	}
	return
}
func lenOf[A ~[2]int | ~[]int | ~string](a A) int          { return len(a) }
func atOf[A ~[2]int | ~[]int | ~*[2]int](a A, i int) int   { a[i]++; return a[i] }
func conversionOf[A, B ~int16 | ~float32 | ~uint64](a A) B { return B(a) }
func literalOf[T ~struct{ a, b int }](x int) *T            { return &T{a: x} }
func methodOf[T interface{ area() int }](v T) func() int   { return v.area }
func negationOf[T ~complex64 | ~float64 | ~int8](v T) T    { return -v*2 + 1 }
func nestedOf[T any](v T) func() func() any {
	type w struct{ v T }
	return func() func() any { return func() any { return w{v} } }
}
func minOf[T ~string | ~float32](a, b T) T { return min(a, b) }

type report struct {
	A [2]int
	b bool
	C struct{ F float32 }
}
type spoken int

func (s spoken) String() string { return "str" }

type knot struct{ f func(knot, int) int }
type state func(int) state

func evenState(x int) state {
	if x > 3 {
		return nil
	}
	return oddState
}
func oddState(x int) state { return evenState }

func TestGenericCorners(t *testing.T) {
	xs := span(0, 8)
	agree(t, "interfaces as type arguments", xs, func(x int) [10]int {
		f, ok := asOf[figure](pickFigure(x))
		_, ok2 := asOf[any](nil)
		return [...]int{bit(isNilOf(zeroOf[figure]())), bit(isNilOf(pickFigure(x))), bit(ok), bit(f == nil), bit(ok2), bit(equalOf[any](x, 3)), switchOf[figure](pickFigure(x)), switchOf[int](&x), switchOf[bool](x), methodOf[figure](tile(x))()}
	})
	agree(t, "operators", xs, func(x int) [12]int {
		a := [2]int{x, 1}
		return [...]int{int(shiftOf(int8(x), uint8(x))), int(shiftOf(uint64(x), x*10)), callOf(double, x), derefOf(&x), int(countOf(uint8(x * 36))), lenOf(a) + lenOf("abc") + lenOf(a[1:]), atOf(a, x&1) + atOf(&a, 0) + atOf(a[:], 0), int(conversionOf[float32, int16](float32(x) * 1.5)), literalOf[struct{ a, b int }](x).a, int(real(negationOf(complex64(2i)))) + int(negationOf(int8(x*30))), bit(nestedOf(x)()() == nestedOf(3)()()), len(minOf("b", "aa"))}
	})
	agree(t, "an iterator assigns to places", xs, func(x int) (h trace) {
		n := &chainNode[vec]{vecOf(x), &chainNode[vec]{v: vecOf(2)}}
		var a [3]int32
		var v vec
		i := 0
		for i, v = range n.all() {
			a[i] = v.x
		}
		for a[2] = range func(y func(int32) bool) { _ = y(4) && y(5) } {
		}
		h.note(int(a[0] + a[1] + a[2]))
		return
	})
}

func TestValueCorners(t *testing.T) {
	xs := span(0, 8)
	agree(t, "a machine of functions", xs, func(x int) (n int) {
		for s := state(evenState); s != nil; n++ {
			s = s(x + n)
		}
		return
	})
	agree(t, "a closure calls itself", xs, func(x int) int {
		var pow func(int) int
		pow = func(n int) int {
			if n == 0 {
				return 1
			}
			return x * pow(n-1)
		}
		return pow(5) + knot{func(s knot, n int) int {
			if n == 0 {
				return x
			}
			return s.f(s, n-1) + 1
		}}.f(knot{func(knot, int) int { return 2 }}, 3)
	})
	agree(t, "a constant is boxed in a loop", xs, func(x int) int {
		var best figure = tile(0)
		for i := range x {
			if i%3 == 1 {
				best = tile(7)
			}
		}
		return best.area()
	})
	agree(t, "slices are made in a loop", xs, func(x int) (n int) {
		for i := range x {
			n += cell[int]{}.sum(i, n, 2)
			s := []int{i, 2}
			for _, v := range s[i&1:] {
				n += v
			}
		}
		return
	})
	agree(t, "large values", xs, func(x int) [4]int {
		type big struct {
			a [50]int
			s string //nolint:unused // it is compared
			f any
		}
		id := func(b big) big { b.a[1]++; return b }
		var p, q big
		p.a[x] = 1
		p.f = x
		p, q = id(p), p
		r := p
		p.a[1] = 100
		var boxed any = q
		q.a[0] = 55
		u, ok := boxed.(big)
		prev, cur := p.a, q.a
		for range x {
			prev, cur = cur, func(a [50]int) [50]int { a[0] += prev[0]; return a }(cur)
		}
		switch id(u) {
		case p:
			x = -1
		case r:
			x = -2
		}
		return [...]int{r.a[1]*10 + u.a[0], bit(ok && boxed == u), cur[0], x}
	})
	agree(t, "large values are copies", xs, func(x int) [3]int {
		var a [40]int
		a[0] = x
		f := func(b [40]int) int { a[0] = 99; return b[0] }
		r := f(a)
		g := func() (res [40]int) {
			res[0] = 1
			for i := range func(y func(int) bool) { y(2); res[0]++ } {
				res[1] = i
				return res
			}
			return
		}
		a = [40]int{a[1], a[0]}
		for i, v := range a {
			a[(i+1)%40] = v + 1
		}
		return [...]int{r, g()[0], a[2]}
	})
	agree(t, "constants", xs, func(x int) [8]float64 {
		const big = 1 << 100
		const c complex128 = 3
		type e uint8
		const (
			A e = iota * 100
			B
			C
		)
		var z float64
		return [...]float64{big >> 98, real(c), float64(C + e(x)*20), float64(float32(0.1)), 1 / -z, float64(uint32(float64(x) * 1e9)), float64(len("héllo"[1:]) + len([3]int{})), float64(^e(x) &^ 3)}
	})
	agree(t, "scopes of switches", xs, func(x int) (h trace) {
		switch x := x + 1; {
		case x > 4:
			x := x * 2
			p := &x
			*p++
			h.note(x)
			fallthrough
		default:
			x++
			h.note(x)
			if x > 6 {
				break
			}
			fallthrough
		case x == 1:
			h.note(-x)
		}
		switch y := any(x); y := y.(type) {
		case int:
			y++
			p := &y
			*p *= 2
			h.note(y)
		case nil:
		}
		switch {
		}
		switch x++; x {
		}
		if x := x; x > 2 {
		} else if y := x; y > 1 {
			h.note(y)
		}
		switch func() {}(); any(x).(type) {
		default:
			break
		}
		return
	})
	agree(t, "closures keep loop variables", xs, func(x int) (h trace) {
		var fs [3]func() int
		for i, j := 0, x; i < 3; i++ {
			fs[i] = func() int { j++; return i + j }
			j += 2
		}
		for _, f := range fs {
			h.note(f() + f())
		}
		for i := range 3 {
			i += x
			fs[0] = func() int { return i }
		}
		h.note(fs[0]())
		return
	})
	agree(t, "unsafe", xs, func(x int) [3]int {
		v := struct {
			a int8
			b int64
			c [2]uint16
		}{1, int64(x), [2]uint16{3, 4}}
		return [...]int{int(*(*int64)(unsafe.Add(unsafe.Pointer(&v), unsafe.Offsetof(v.b)))), int(*(*uint16)(unsafe.Add(unsafe.Pointer(&v.c[1]), -2))), int(unsafe.Slice(&v.c[0], uint8(2))[x&1])}
	})
	agree(t, "nil maps and channels", xs, func(x int) int { type M map[int]int; var m M; var c chan int; return bit(m == nil) + bit(c == nil) })
}

func TestPanicCorners(t *testing.T) {
	xs := span(0, 8)
	panics(t, "values", xs, func(x int) int {
		switch x {
		case 1:
			panic(report{[2]int{1, x}, true, struct{ F float32 }{1.5}})
		case 2:
			panic(spoken(1))
		case 3:
			panic(struct {
				S spoken
				s spoken
				E failure
			}{1, 2, 3})
		case 4:
			panic(complex(1, float32(x)))
		case 5:
			panic(error(failure(2)))
		case 6:
			panic('a')
		}
		return 0
	})
	panics(t, "an expression of several lines", xs, func(x int) int {
		s := []int{1, 2, 3}
		p := [...]*box{{}, nil}[bit(x == 1)]
		return p.
			area() +
			s[x&3]/
				(x-
					4)<<(6-
				x)
	})
	panics(t, "an embedded nil interface", xs, func(x int) int { return framed{figure: pickFigure(x)}.area() })
	panics(t, "a method value of a nil pointer", xs, func(x int) int { f := [...]*box{{}, nil}[x&1].area; _ = f; return 0 })
	panics(t, "a range over a nil pointer", xs, func(x int) (n int) {
		for _, v := range [...]*[2]int{{}, nil}[x&1] {
			n += v
		}
		return
	})
	panics(t, "an unused empty struct", xs, func(x int) (n int) { _ = *[...]*struct{}{{}, nil}[x&1]; return })
	panics(t, "a nil iterator", xs, func(x int) (n int) {
		for range [...]func(func() bool){func(func() bool) {}, nil}[x&1] {
		}
		return
	})
	panics(t, "an uncomparable blank field", xs, func(x int) bool { type u struct{ _ []int }; return [...]any{1, u{}}[x&1] == any(u{}) })
	panics(t, "a switch on an uncomparable value", xs, func(x int) bool {
		v := [...]any{1, []int{}}[x&1]
		switch v {
		case v:
			return true
		}
		return false
	})
}
