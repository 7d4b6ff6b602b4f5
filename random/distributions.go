package random

import (
	"fmt"
	"math/bits"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/num"
)

// none is the parameters of a distribution that has none.
type none struct{}

// Uniform makes an array of numbers from [0, 1). They are the multiples of 2^-p, all equally likely,
// where p is the precision of T: 53 for float64, 24 for float32, 11 for Float16, and so on.
func Uniform[T num.AnyFloat](g *Generator, dev *gander.Device, shape ...int) *array.Array[T] {
	return fresh(dev, shape, func(a *array.Array[T]) error { return FillUniform(g, a) })
}

// FillUniform is [Uniform] in place. Like the other fills, it takes any view but a broadcast one, and
// gives it the numbers that a new array of its shape would get.
func FillUniform[T num.AnyFloat](g *Generator, dst *array.Array[T]) error {
	return fill(g, dst, sizeOf[T](), uniform[T], none{})
}

func uniform[T num.AnyFloat](b batch, k int, _ none) T {
	return fraction[T](b.bits.piece(k, sizeOf[T]()))
}

// Normal makes an array of normally distributed numbers with mean 0 and variance 1. They are finite.
// Small floats are rounded from float32.
func Normal[T num.AnyFloat](g *Generator, dev *gander.Device, shape ...int) *array.Array[T] {
	return fresh(dev, shape, func(a *array.Array[T]) error { return FillNormal(g, a) })
}

// FillNormal is [Normal] in place.
func FillNormal[T num.AnyFloat](g *Generator, dst *array.Array[T]) error {
	return fill(g, dst, max(sizeOf[T](), 4), normal[T], none{})
}

// normal computes each pair for both its elements, which the compiler does once.
//
//gander:unchecked
func normal[T num.AnyFloat](b batch, k int, _ none) T {
	if sizeOf[T]() == 8 {
		return num.Convert[T](normalPair64(b.bits.double(0), b.bits.double(1))[k])
	}
	return num.Convert[T](normalPair32(b.bits[k&^1], b.bits[k|1])[k&1])
}

// Bits makes an array of integers in which every value of T is equally likely.
func Bits[T num.Integer](g *Generator, dev *gander.Device, shape ...int) *array.Array[T] {
	return fresh(dev, shape, func(a *array.Array[T]) error { return FillBits(g, a) })
}

// FillBits is [Bits] in place.
func FillBits[T num.Integer](g *Generator, dst *array.Array[T]) error {
	return fill(g, dst, sizeOf[T](), anyInteger[T], none{})
}

func anyInteger[T num.Integer](b batch, k int, _ none) T { return T(b.bits.piece(k, sizeOf[T]())) }

// Integers makes an array of integers from low up to but without high, all exactly as likely.
func Integers[T num.Integer](g *Generator, dev *gander.Device, low, high T, shape ...int) *array.Array[T] {
	return fresh(dev, shape, func(a *array.Array[T]) error { return FillIntegers(g, a, low, high) })
}

// FillIntegers is [Integers] in place.
func FillIntegers[T num.Integer](g *Generator, dst *array.Array[T], low, high T) error {
	if low >= high {
		return fmt.Errorf("gander: there is no integer from %d up to but without %d", low, high)
	}
	r := integers[T]{low: low, count: uint64(high) - uint64(low)}
	if r.unfair = -r.count % r.count; sizeOf[T]() < 8 {
		r.unfair = 1 << 32 % r.count
	}
	return fill(g, dst, max(sizeOf[T](), 4), integerAmong[T], r)
}

type integers[T num.Integer] struct {
	low    T
	count  uint64
	unfair uint64 // how many values of an element's bits are left over, if each integer gets equally many
}

// integerAmong is the first round of [Stream.below], which nearly always is the last.
func integerAmong[T num.Integer](b batch, k int, r integers[T]) T {
	var high, low uint64
	if sizeOf[T]() == 8 {
		high, low = bits.Mul64(b.bits.double(k), r.count)
	} else {
		h, l := bits.Mul32(b.bits[k], uint32(r.count))
		high, low = uint64(h), uint64(l)
	}
	if low < r.unfair {
		s := b.more(k)
		high = s.below(r.count)
	}
	return r.low + T(high)
}

// Bernoulli makes an array whose elements are each true with the probability p, rounded down to a multiple of 2^-64.
func Bernoulli(g *Generator, dev *gander.Device, p float64, shape ...int) *array.Array[bool] {
	return fresh(dev, shape, func(a *array.Array[bool]) error { return FillBernoulli(g, a, p) })
}

// FillBernoulli is [Bernoulli] in place.
func FillBernoulli(g *Generator, dst *array.Array[bool], p float64) error {
	if !(p >= 0 && p <= 1) {
		return fmt.Errorf("gander: the probability %v is not between 0 and 1", p)
	}
	c := chance{1<<32 - 1, 1 << 32}
	if p < 1 {
		scaled := uint64(p * 0x1p64)
		c = chance{uint32(scaled >> 32), scaled & (1<<32 - 1)}
	}
	return fill(g, dst, 4, happens, c)
}

// chance is a probability as two digits to the base 2^32.
type chance struct {
	first  uint32
	second uint64
}

func happens(b batch, k int, c chance) bool {
	if b.bits[k] == c.first {
		s := b.more(k)
		return uint64(s.Uint32()) < c.second
	}
	return b.bits[k] < c.first
}
