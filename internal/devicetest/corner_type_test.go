package devicetest

import (
	"testing"
	"unsafe"
)

type (
	pile    []int
	caption string
	ticker  func() int
	lattice [3]int
	failure int

	cell[T any]      struct{ content T }
	twins[T any]     = pair[T, T]
	cellOfInt        = cell[int]
	wrapped[T any]   struct{ *cell[T] }
	getter[T any]    interface{ get() T }
	setter[T, V any] interface {
		*T
		set(V)
	}
)

func (p *pile) pop() (top int) {
	top, *p = (*p)[len(*p)-1], (*p)[:len(*p)-1]
	return top
}
func (c *caption) skip()      { *c = (*c)[1:] }
func (c ticker) twice() int   { return c() + c() }
func (l *lattice) bump(i int) { l[i]++ }
func (failure) Error() string { return "it failed" }
func (c cell[T]) get() T      { return c.content }
func (c *cell[U]) set(v U)    { c.content = v }
func (cell[_]) sum(xs ...int) (n int) {
	for _, x := range xs {
		n += x
	}
	return n
}

func made[T, V any, P setter[T, V]](v V) (t T) {
	set := P(&t).set
	set(v)
	P.set(&t, v)
	return t
}

func got[G getter[T], T any](g G) [2]T { return [...]T{G.get(g), getter[T](g).get()} }

func localGeneric[T any](x T, n int) (T, bool) {
	type entry[K any] struct {
		value T
		key   K
		next  *entry[K]
	}
	e := entry[int]{x, n, &entry[int]{value: x}}
	_, same := any(e).(entry[T])
	return e.next.value, same
}

func boxedLocal[T any]() any {
	type local struct{}
	return local{}
}

func offsetIn[T any]() [3]uintptr {
	type inner struct {
		_ byte
		b T
	}
	var s struct {
		c T
		inner
	}
	return [...]uintptr{unsafe.Offsetof(s.inner), unsafe.Offsetof(s.b), unsafe.Offsetof((&s.inner).b)}
}

func lastOf[S ~string | ~[]byte](s S) byte { return s[1:][len(s)-2] }

func sumOf[A ~[3]int](a A) (n int) {
	for i, v := range a {
		n += i * v
	}
	a[0]++
	return n + a[0] + len(a) + A{1: 4}[1]
}

func TestMethodCorners(t *testing.T) {
	xs := span(0, 8)
	agree(t, "pointer receivers of slices, strings and arrays", xs, func(x int) [4]int {
		p, c := pile{1, x, 3}, caption("abc")
		var l lattice
		holder := struct{ pile }{p}
		c.skip()
		l.bump(x % 3)
		return [...]int{p.pop()*10 + p.pop(), len(c), l[1], holder.pop() + len(holder.pile)}
	})
	agree(t, "a function's method", xs, func(x int) int { return ticker(func() int { x++; return x }).twice() })
	agree(t, "embedded pointers and interfaces", xs, func(x int) [6]int {
		b := box{x, 2}
		both := struct {
			growingFigure
			*cellOfInt
			error
		}{&b, &cell[int]{x}, failure(1)}
		both.grow(1)
		both.set(both.area())
		var g getter[int] = both
		var f figure = &framed{figure: both}
		area := f.area
		b.h++
		w := wrapped[int]{both.cellOfInt}
		return [...]int{g.get(), area(), len(both.Error()), wrapped[int].get(w), (*wrapped[int]).sum(&w, 1, x), figure.area(f)}
	})
	agree(t, "variadic method values", xs, func(x int) int {
		var s interface{ sum(...int) int } = cell[bool]{}
		sums := [...]func(...int) int{s.sum, cell[vec]{}.sum}
		return sums[x&1](x, 2) + s.sum() + s.sum([]int{3, x}...)
	})
	agree(t, "methods of type parameters", xs, func(x int) [2]int { return got(made[cell[int]](x)) })
	agree(t, "aliases", xs, func(x int) [3]bool {
		var v any = twins[byte]{uint8(x), 1}
		_, isPair := v.(pair[uint8, uint8])
		_, isCell := any(cellOfInt{}).(cell[int])
		return [...]bool{isPair, isCell, any(struct{ r rune }{1}) == any(struct{ r int32 }{int32(x)})}
	})
	agree(t, "local types of generic functions", xs, func(x int) [6]int {
		a, same := localGeneric(x, 1)
		b, other := localGeneric(vecOf(x), 1)
		return [...]int{a, int(b.z), bit(same), bit(other), bit(boxedLocal[int]() == boxedLocal[int]()), bit(boxedLocal[int]() == boxedLocal[bool]())}
	})
	agree(t, "offsets in generic code", xs, func(int) [2][3]uintptr { return [...][3]uintptr{offsetIn[int16](), offsetIn[complex128]()} })
	agree(t, "core types", xs, func(x int) [3]int {
		return [...]int{int(lastOf("abc")), int(lastOf([]byte{1, byte(x)})), sumOf(lattice{x, 2, 3})}
	})
	agree(t, "instances as values", xs, func(x int) int {
		var f func(lattice) int = sumOf //nolint:staticcheck // the type decides the instance
		return f(lattice{x}) + (sumOf[[3]int])([3]int{1: x})
	})
}

func oddValue(x int) any {
	type caption int
	return [...]any{
		0, nil, caption(1), []any{}, struct{}{}, &[2]byte{}, cell[vec]{}, cell[[]rune]{}, failure(0), pair[error, any]{},
		struct {
			caption
			A, b int `k:"v"`
		}{},
		func(int, ...string) (bool, error) { return false, nil }, func() func() { return nil },
		(*interface {
			area() int
			Error() string
		})(nil),
		unsafe.Pointer(nil), map[string]chan<- int(nil),
	}[x]
}

func TestPanicTexts(t *testing.T) {
	xs, odd := span(0, 6), span(0, 16)
	panics(t, "the names of types", odd, func(x int) int { return oddValue(x).(int) })
	panics(t, "missing methods", odd, func(x int) int { return len(oddValue(x).(error).Error()) })
	panics(t, "the first missing method", xs, func(x int) bool {
		return x < 3 || any(pickFigure(x)).(interface {
			zeta()
			Omega()
			grow(int)
		}) != nil
	})
	panics(t, "from a named interface", xs, func(x int) int { return pickFigure(x).(box).w })
	panics(t, "types of one name", span(0, 3), func(x int) bool { return x == 0 || oddValue(x).(caption) > "" })
	panics(t, "uncomparable", odd, func(x int) bool { return [1]any{oddValue(x)} == [1]any{oddValue(x)} })
	panics(t, "a method value of a nil interface", xs, func(x int) bool {
		area := pickFigure(x).area
		return area == nil
	})
	panics(t, "a value method by a nil pointer in an interface", xs, func(x int) int {
		return [...]figure{tile(2), (*box)(nil)}[x&1].area()
	})
	panics(t, "nil", xs, func(x int) int {
		if x > 2 {
			panic([...]any{nil, failure(1), caption("c")}[x-3])
		}
		return x
	})
	panics(t, "unsafe.Slice", span(-1, 3), func(x int) int { return len(unsafe.Slice([...]*int{nil, &x}[x&1], x)) })
	panics(t, "unsafe.String", span(-1, 3), func(x int) int { return len(unsafe.String([...]*byte{nil, &[]byte{1}[0]}[x&1], x)) })
}
