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
	// Normal numbers come in pairs. The second waits here, and zero stands for none.
	spare32 float32
	spare64 float64
}

// Stream gives one of the key's independent streams, from its beginning.
func (k Key) Stream(id int) Stream { return Stream{key: k, id: uint64(id)} }

// Uint32 draws 32 bits.
func (s *Stream) Uint32() uint32 {
	w := s.atLeast(1)
	s.words, s.left = block{w[1], w[2], w[3]}, s.left-1
	return w[0]
}

// Uint64 draws 64 bits.
func (s *Stream) Uint64() uint64 {
	w := s.atLeast(2)
	s.words, s.left = block{w[2], w[3]}, s.left-2
	return uint64(w[1])<<32 | uint64(w[0])
}

// atLeast gives the words, after replacing them if fewer than n are left. Each call is a copy of Philox in a kernel.
func (s *Stream) atLeast(n int32) block {
	if s.left < n {
		s.words, s.left = s.key.block(s.id, s.place), 4
		s.place++
	}
	return s.words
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
func (s *Stream) Normal32() (x float32) {
	if x, s.spare32 = s.spare32, 0; x == 0 {
		w := s.Uint64()
		pair := normalPair32(uint32(w), uint32(w>>32))
		x, s.spare32 = pair[0], pair[1]
	}
	return x
}

// Normal64 draws a number as [Normal] does.
func (s *Stream) Normal64() (x float64) {
	if x, s.spare64 = s.spare64, 0; x == 0 {
		w := s.atLeast(4)
		pair := normalPair64(uint64(w[1])<<32|uint64(w[0]), uint64(w[3])<<32|uint64(w[2]))
		x, s.spare64, s.left = pair[0], pair[1], 0
	}
	return x
}
