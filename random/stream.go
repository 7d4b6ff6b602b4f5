package random

import (
	"math/bits"
)

// A Stream is a sequence of random numbers for one item of a kernel. It works on the host too, with the
// same numbers, and is a Source for math/rand/v2 there.
type Stream struct {
	key       Key
	id, place uint64
	words     block // the next is first
	left      int32
}

// Stream gives one of the key's independent streams, from its beginning.
func (k Key) Stream(id int) Stream { return Stream{key: k, id: uint64(id)} }

// Uint32 draws 32 bits.
func (s *Stream) Uint32() uint32 {
	if s.left == 0 {
		s.words, s.left = s.key.block(s.id, s.place), 4
		s.place++
	}
	w := s.words
	s.words, s.left = block{w[1], w[2], w[3]}, s.left-1
	return w[0]
}

// Uint64 draws 64 bits.
func (s *Stream) Uint64() uint64 {
	low := s.Uint32()
	return uint64(s.Uint32())<<32 | uint64(low)
}

// IntN draws one of 0 to n-1, without bias. It panics unless n is positive.
func (s *Stream) IntN(n int) int {
	if n <= 0 {
		panic("random: the argument of IntN is not positive")
	}
	return int(s.below(uint64(n)))
}

// below is Lemire's method ("Fast random integer generation in an interval", 2019): the high half of a
// product is uniform once the products with the lowest 2^64 mod n low halves are drawn again.
//
//gander:unchecked
func (s *Stream) below(n uint64) uint64 {
	for {
		if high, low := bits.Mul64(s.Uint64(), n); low >= n || low >= -n%n {
			return high
		}
	}
}

// Float32 draws a number as [Uniform] does, from [0, 1).
func (s *Stream) Float32() float32 { return fraction[float32](uint64(s.Uint32())) }

// Float64 draws a number as [Uniform] does, from [0, 1).
func (s *Stream) Float64() float64 { return fraction[float64](s.Uint64()) }

// Normal32 draws a number as [Normal] does.
func (s *Stream) Normal32() float32 { return normalPair32(s.Uint32(), s.Uint32())[0] }

// Normal64 draws a number as [Normal] does.
func (s *Stream) Normal64() float64 { return normalPair64(s.Uint64(), s.Uint64())[0] }
