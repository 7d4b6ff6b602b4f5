package order

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/intrinsic"
	"github.com/gander-gpu/gander/num"
)

// Ascending is negative where [num.Compare] is, which is all that a sort or a search asks.
func Ascending[K num.Real](a, b K) int {
	if num.Less(a, b) || num.IsNaN(a) && !num.IsNaN(b) {
		return -1
	}
	return 0
}

func descending[K num.Real](a, b K) int { return Ascending(b, a) }

// Direction says whether numbers are sorted up or down. Equal ones keep their order either way.
type Direction uint32

// Each direction is what it takes to be xor-ed with a digit.
const (
	Up   Direction = 0
	Down Direction = radix - 1
)

func comparison[K num.Real](d Direction) func(a, b K) int {
	if d == Down {
		return descending[K]
	}
	return Ascending[K]
}

const (
	digitBits = 8
	radix     = 1 << digitBits
)

type unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

// digit gives a byte of the ordinal of key, the lowest at place 0.
func digit[K num.Real](key K, place uint32, d Direction) uint32 {
	var shifted uint32
	switch unsafe.Sizeof(key) {
	case 1:
		shifted = uint32(ordinal[uint8](key))
	case 2:
		shifted = uint32(ordinal[uint16](key)) >> (place & 1 * digitBits)
	case 4:
		shifted = ordinal[uint32](key) >> (place & 3 * digitBits)
	default:
		shifted = uint32(ordinal[uint64](key) >> (place & 7 * digitBits))
	}
	return (shifted ^ uint32(d)) % radix
}

// wideOrdinal gives the ordinal of key in a word that is at least as large.
func wideOrdinal[W word, K num.Real](key K) W {
	switch unsafe.Sizeof(key) {
	case 1:
		return W(ordinal[uint8](key))
	case 2:
		return W(ordinal[uint16](key))
	}
	return ordinal[W](key)
}

// ordinal maps keys to integers of their size that are in the same order, and equal where they are:
// all NaNs become 0, and both zeros the middle of the range. So the keys themselves are what is moved.
func ordinal[U unsigned, K num.Real](key K) U {
	bits, middle := *(*U)(unsafe.Pointer(&key)), ^(^U(0) >> 1)
	switch class := intrinsic.ClassOf[K](); {
	case class == intrinsic.Unsigned:
		return bits
	case class == intrinsic.Signed:
		return bits ^ middle
	case num.IsNaN(key):
		return 0
	case bits >= middle:
		return -bits
	}
	return bits + middle
}
