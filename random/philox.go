package random

import (
	"errors"
	"math/bits"
	"sync/atomic"
)

// A Generator hands out one key after another. It is safe for concurrent use, but its numbers repeat
// from run to run only if its calls come in the same order.
type Generator struct {
	next atomic.Uint64
}

// New makes a generator. The seed is scrambled, so those of nearby seeds have nothing in common.
func New(seed uint64) *Generator {
	g, scrambled := new(Generator), keyOf(seed).block(0, 0)
	g.next.Store(scrambled.double(0))
	return g
}

var errNoGenerator = errors.New("gander: the generator is nil; make one with random.New")

// A Key stands for the numbers of one call. Pass it to a kernel, or to a map as an array.Scalar, and
// give each item its own [Key.Stream].
type Key struct {
	rounds [10][2]uint32 // made once on the host, and not by every item
}

// Key takes the generator's next key. A nil generator gives the key of a zero one, each time.
func (g *Generator) Key() Key {
	if g == nil {
		return keyOf(0)
	}
	return keyOf(g.next.Add(1) - 1)
}

func keyOf(n uint64) (k Key) {
	for i := range k.rounds {
		k.rounds[i] = [2]uint32{uint32(n) + uint32(i)*0x9E3779B9, uint32(n>>32) + uint32(i)*0xBB67AE85}
	}
	return k
}

// block is 128 random bits.
type block [4]uint32

// block is Philox4x32-10 of the counter whose low half is stream and whose high half is place.
func (k Key) block(stream, place uint64) block {
	b := block{uint32(stream), uint32(stream >> 32), uint32(place), uint32(place >> 32)}
	for _, key := range k.rounds {
		high0, low0 := bits.Mul32(b[0], 0xD2511F53)
		high2, low2 := bits.Mul32(b[2], 0xCD9E8D57)
		b = block{high2 ^ b[1] ^ key[0], low2, high0 ^ b[3] ^ key[1], low0}
	}
	return b
}

// double gives one half of the block.
func (b block) double(i int) uint64 { return uint64(b[2*i+1])<<32 | uint64(b[2*i]) }

// piece gives one of the pieces of 1, 2, 4 or 8 bytes that make up the block.
func (b block) piece(i, size int) uint64 {
	if size == 8 {
		return b.double(i)
	}
	return uint64(b[i*size/4] >> (8 * (i * size % 4)) << (32 - 8*size) >> (32 - 8*size))
}
