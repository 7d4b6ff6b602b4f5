package lib

import "math"

// Real is the set of number types that are ordered.
type Real interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr |
		~float32 | ~float64
}

// Number is the set of all number types.
type Number interface {
	Real | ~complex64 | ~complex128
}

// NotNaN returns x, or 1 in place of a NaN, whose sign and payload Go leaves open.
func NotNaN[T Number](x T) T {
	if x != x {
		return 1
	}
	return x
}

// Bits returns the bits of x, the same for every NaN.
func Bits(x float64) uint64 {
	if x != x {
		return 0xBAD
	}
	return math.Float64bits(x)
}

// Digest condenses s to a word.
func Digest[T Real](s []T) (h uint64) {
	for _, x := range s {
		if isFloat := T(1)/2 != 0; isFloat {
			h = h*33 + Bits(float64(x))
		} else {
			h = h*33 + uint64(x)
		}
	}
	return h
}

// Pick returns a if first is set, and otherwise b.
func Pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// Swap exchanges two values.
func Swap[T any](p, q *T) { *p, *q = *q, *p }

// PairOf returns the pair of a and b.
func PairOf[T any](a, b T) Pair[T] { return Pair[T]{a, b} }

// Sum adds its arguments from left to right.
func Sum[T Number](terms ...T) (sum T) {
	for _, x := range terms {
		sum += x
	}
	return sum
}

// Power returns x to the power n, by a recursion that a constant n bounds.
func Power[T Number](x T, n int) T {
	if n == 0 {
		return 1
	}
	return x * Power(x, n-1)
}

// Kind tells a few types apart.
func Kind[T any](x T) int {
	switch x := any(x).(type) {
	case float32, float64:
		return -1
	case int:
		return x / 3
	case Hasher:
		return int(x.Hash())
	}
	return 2
}

// Tally returns a function that adds its argument to *sum and counts its own calls.
func Tally[T Number](sum *T) func(T) int {
	calls := 0
	return func(x T) int {
		*sum += x
		calls++
		return calls
	}
}

// Twice returns f(f(x)).
func Twice[T any](f func(T) T, x T) T { return f(f(x)) }

// Fold combines the elements of s from left to right.
func Fold[T, A any](s []T, acc A, f func(A, T) A) A {
	for _, x := range s {
		acc = f(acc, x)
	}
	return acc
}

// HashOf calls a method through an interface.
func HashOf(x Hasher) uint64 { return x.Hash() }

// HashOfType calls a method through a type parameter.
func HashOfType[T Hasher](x T) uint64 { return x.Hash() }

// Require returns x, and panics unless ok is set.
func Require[T any](ok bool, x T) T {
	if !ok {
		panic("a requirement failed")
	}
	return x
}

// Upto yields the integers from 0 up to but not including n.
func Upto(n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}

// Backward yields the indices and elements of s, last first.
func Backward[T any](s []T) func(func(int, T) bool) {
	return func(yield func(int, T) bool) {
		for i := len(s) - 1; i >= 0 && yield(i, s[i]); {
			i--
		}
	}
}

var primes = [8]uint16{2, 3, 5, 251, 257, 4093, 32771, 65521}

// Prime looks n up in a package-level table.
func Prime(n uint32) uint32 { return uint32(primes[n%8]) }

// Scramble is a function for a kernel to take as an argument, as Prime is.
func Scramble(n uint32) uint32 { return (n ^ n>>15) * 0x2C1B3C6D }
