package devicetest

import (
	"math"
	"math/rand/v2"
	"reflect"
	"unsafe"

	"github.com/gander-gpu/gander/num"
)

type (
	integer = num.Integer
	float   interface{ ~float32 | ~float64 }
	number  interface{ integer | float }
)

type pair[A, B any] struct {
	a A
	b B
}

var (
	nan     = math.NaN()
	inf     = math.Inf(1)
	negZero = math.Copysign(0, -1)
)

func nameOf[T any]() string { return reflect.TypeFor[T]().String() }

func tabulate[T any](n int, f func(i int) T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = f(i)
	}
	return s
}

func mapped[In, Out any](s []In, f func(In) Out) []Out {
	return tabulate(len(s), func(i int) Out { return f(s[i]) })
}

// span returns lo, lo+1, ... hi-1.
func span(lo, hi int) []int { return tabulate(hi-lo, func(i int) int { return lo + i }) }

// cross returns every pair of an a and a b.
func cross[A, B any](as []A, bs []B) []pair[A, B] {
	return tabulate(len(as)*len(bs), func(i int) pair[A, B] { return pair[A, B]{as[i/len(bs)], bs[i%len(bs)]} })
}

func square[T any](s []T) []pair[T, T] { return cross(s, s) }

// noise returns n values of random bits, the same for the same seed. T holds no bools.
func noise[T any](seed byte, n int) []T {
	s := make([]T, n)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(memory(s)) // never fails
	return s
}

// integers returns the values of T at which arithmetic tends to go wrong, and a few others.
func integers[T integer]() []T {
	width := 8 * unsafe.Sizeof(T(0))
	top, half := T(1)<<(width-1), T(1)<<(width/2)
	edges := []T{0, 1, 2, 3, 7, 9, 100, ^T(0), ^T(1), ^T(6), top, top + 1, top - 1, half, half - 1, -half, half >> 1}
	return append(edges, noise[T](1, 4)...)
}

// floats is [integers] for floats. Values that T cannot hold round to ones it can.
func floats[T float]() []T {
	values := []float64{
		0, negZero, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 0.1, 3, 1 + 0x1p-12, 0.49999999999999994, 1e10, -123456.789,
		0x1p-149, -0x1p-130, 0x1p-126, math.MaxFloat32, inf, -inf, nan, -nan,
	}
	if unsafe.Sizeof(T(0)) == 8 {
		values = append(values, 0x1p-1074, -0x1p-1022, math.MaxFloat64, 0x1p52+1)
	}
	return mapped(values, func(x float64) T { return T(x) })
}

// A trace is a hash of a sequence of numbers, which tells what ran and in which order.
type trace uint64

// note adds x to the trace and returns it.
func (h *trace) note(x int) int {
	*h = *h*1000003 + trace(x) + 1
	return x
}

func (h *trace) noteAll(s []int) {
	for _, x := range s {
		h.note(x)
	}
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
