package main

import (
	"math"
	"strconv"
)

// E3M4 is a float of 8 bits: a sign, 3 bits of exponent with a bias of 3, and 4 bits of fraction. It has more
// precision than the 8-bit floats of package num, and less range: its largest value is 15.5.
//
// Gander knows nothing of it. It is a struct so that + and < do not compile, as they would act on its bits.
type E3M4 struct{ bits uint8 }

const (
	sign     = 0x80
	infinity = 0x70
)

// values holds what each pattern of bits means. Kernels may read it, as nothing ever changes it.
var values = func() (table [256]float32) {
	for bits := range sign {
		exponent, fraction := bits>>4, float64(bits&15)/16
		v := math.Ldexp(1+fraction, exponent-3)
		switch {
		case exponent == 0:
			v = math.Ldexp(fraction, -2)
		case bits == infinity:
			v = math.Inf(1)
		case bits > infinity:
			v = math.NaN()
		}
		table[bits], table[bits|sign] = float32(v), float32(-v)
	}
	return table
}()

// Round gives the nearest E3M4, and of two the even one.
func Round(v float32) E3M4 {
	bits := math.Float32bits(v)
	s, size := uint8(bits>>24)&sign, bits&^(1<<31)
	switch magnitude := math.Float32frombits(size); {
	case magnitude < 0.25: // subnormals are the multiples of 1/64
		return E3M4{s | uint8(math.RoundToEven(float64(magnitude*64)))}
	case math.IsNaN(float64(magnitude)):
		return E3M4{infinity | 8}
	}
	const dropped = 23 - 4 // bits of float32's fraction
	size += 1<<(dropped-1) - 1 + size>>dropped&1
	return E3M4{s | uint8(min(size>>dropped-(127-3)<<4, infinity))}
}

// Float32 gives the value, exactly.
func (x E3M4) Float32() float32 { return values[x.bits] }

// Add gives the rounded sum.
func (x E3M4) Add(y E3M4) E3M4 { return Round(x.Float32() + y.Float32()) }

// String is also how an array prints its elements.
func (x E3M4) String() string { return strconv.FormatFloat(float64(x.Float32()), 'g', -1, 32) }
