package devicetest

import (
	"testing"
	"unsafe"
)

func fold[S ~[]E, E, A any](s S, total A, f func(A, E) A) A {
	for _, e := range s {
		total = f(total, e)
	}
	return total
}

func plus[T number](a, b T) T { return a + b }

type stack[T any] struct {
	items [6]T
	n     int
}

func (s *stack[T]) push(v T) {
	s.items[s.n] = v
	s.n++
}

func (s *stack[E]) pop() (v E, ok bool) {
	if s.n == 0 {
		return v, false
	}
	s.n--
	return s.items[s.n], true
}

type twin[T any] = pair[T, T]

func totalArea[F figure](figures ...F) (sum int) {
	for _, f := range figures {
		sum += f.area()
	}
	return sum
}

func grown[T any, P interface {
	*T
	grow(by int)
}](v T, by int) T {
	P(&v).grow(by)
	return v
}

func classify[T any](v T) int {
	switch v := any(v).(type) {
	case int8:
		return int(v)
	case float32:
		return int(v * 10)
	case []T, [2]T:
		return -1
	case twin[int]:
		return v.a - v.b
	case figure:
		return v.area()
	}
	return -int(unsafe.Sizeof(v))
}

func halve[T number](v T) T {
	switch p := any(&v).(type) {
	case *int32:
		*p >>= 1
	default:
		v /= 2
	}
	return v
}

func rawBits[T float](v T) uint64 {
	if unsafe.Sizeof(v) == 4 {
		return uint64(*(*uint32)(unsafe.Pointer(&v)))
	}
	return *(*uint64)(unsafe.Pointer(&v))
}

func indexOf[T comparable](s []T, v T) int {
	type entry struct {
		value T
		at    int
	}
	for i := range s {
		if e := (entry{s[i], i}); e.value == v {
			return e.at
		}
	}
	return -1
}

func TestGenerics(t *testing.T) {
	xs := span(-4, 9)
	agree(t, "one function at several types", xs, func(x int) pair[int8, float32] {
		return pair[int8, float32]{
			fold([]int8{100, int8(x), 25}, 0, plus),
			fold([]float32{0.1, float32(x)}, 1, plus[float32]),
		}
	})
	agree(t, "types and their methods", xs, func(x int) (h trace) {
		var s stack[twin[int]]
		push := s.push
		for i := range min(x, 6) {
			push(twin[int]{i, x})
		}
		for v, ok := s.pop(); ok; v, ok = s.pop() {
			h.note(v.a * v.b)
		}
		return h
	})
	agree(t, "methods of a constraint", xs, func(x int) [3]int {
		return [...]int{totalArea(tile(x), 2), totalArea(grown(box{1, 2}, x)), totalArea[figure](tile(x), box{x, 1})}
	})
	agree(t, "type switches", xs, func(x int) [9]int {
		return [...]int{
			classify(int8(x)), classify(float32(x)), classify(celsius(x)), classify(twin[int]{x, 1}), classify(tile(x)),
			classify(vecOf(x)), int(halve(int32(x))), halve(x), int(4 * halve(float64(x))),
		}
	})
	agree(t, "sizes", xs, func(x int) [3]uint64 {
		return [...]uint64{rawBits(float32(x)), rawBits(float64(x)), rawBits(celsius(x))}
	})
	agree(t, "comparable and local types", xs, func(x int) [2]int {
		return [...]int{indexOf([]vec{vecOf(1), vecOf(5)}, vecOf(x)), indexOf([]bool{false, true}, x > 0)}
	})
}
