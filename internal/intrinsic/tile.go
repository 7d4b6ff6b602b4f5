package intrinsic

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/simt"
)

// A subgroup holds a matrix in quadrants of 8×8 elements. Lane 4·g+p has elements 2·p and 2·p+1 of line g
// of each. A line is a row, except in a right factor, where it is a column; so a factor's lines run along
// the terms of the sums. Two elements of 16 bits make a word, with the first in its low half.
//
// These operations need all 32 lanes. A target that lacks one compiles its body.

// PartialSubgroup is the panic of an operation on tiles that some lanes do not take part in.
const PartialSubgroup = "a tile needs all 32 lanes of its subgroup, and one has returned, panicked, gone another way or lies past the range"

// requireSubgroup exists on the host only. The compiler makes that check itself.
func requireSubgroup(it *Item) {
	if host(it).Ballot(simt.Site(), true) != 1<<32-1 {
		panic(PartialSubgroup)
	}
}

// LoadTile returns the lane's word of each of four quadrants, which begin 0, second, third and second+third
// elements after first. In each, lines are line elements apart, and the elements of a line are step apart.
func LoadTile(it *Item, first *uint16, line, step, second, third int) (q0, q1, q2, q3 uint32) {
	requireSubgroup(it)
	lane := LocalIndex(it) & 31
	word := func(quadrant int) uint32 {
		low := unsafe.Add(unsafe.Pointer(first), 2*(quadrant+lane>>2*line+lane&3*2*step))
		return uint32(*(*uint16)(low)) | uint32(*(*uint16)(unsafe.Add(low, 2*step)))<<16
	}
	return word(0), word(second), word(third), word(second + third)
}

// MultiplyF16 adds the product of a 16×16 and a 16×8 matrix of IEEE halves to the 16×8 matrix c. The
// quadrants of a go down and then across, those of b and c go down, and each of c takes two operands.
// The body adds the terms in order; an instruction may add them in another way.
func MultiplyF16(it *Item, a0, a1, a2, a3, b0, b1 uint32, c0, c1, c2, c3 float32) (d0, d1, d2, d3 float32) {
	return multiply(it, F16ToF32, [2]quadrants{{a0, a1, b0}, {a2, a3, b1}}, c0, c1, c2, c3)
}

// MultiplyBF16 is [MultiplyF16] for bfloat16.
func MultiplyBF16(it *Item, a0, a1, a2, a3, b0, b1 uint32, c0, c1, c2, c3 float32) (d0, d1, d2, d3 float32) {
	return multiply(it, bf16ToF32, [2]quadrants{{a0, a1, b0}, {a2, a3, b1}}, c0, c1, c2, c3)
}

func bf16ToF32(h uint16) float32 { return Float32frombits(uint32(h) << 16) }

// quadrants are a lane's words for eight of the terms: two of the left factor and one of the right.
type quadrants struct{ top, bottom, right uint32 }

func multiply(it *Item, widen func(uint16) float32, terms [2]quadrants, c0, c1, c2, c3 float32) (d0, d1, d2, d3 float32) {
	requireSubgroup(it)
	lane := LocalIndex(it) & 31
	addTwo := func(a, b uint32, c float32) float32 {
		c = FMA32(widen(uint16(a)), widen(uint16(b)), c)
		return FMA32(widen(uint16(a>>16)), widen(uint16(b>>16)), c)
	}
	for pair := range 8 {
		own := terms[0]
		if pair >= 4 {
			own = terms[1]
		}
		rows := Shuffle(it, [2]uint32{own.top, own.bottom}, lane&^3+pair&3)
		even, odd := Shuffle(it, own.right, lane&3*8+pair&3), Shuffle(it, own.right, lane&3*8+4+pair&3)
		c0, c1 = addTwo(rows[0], even, c0), addTwo(rows[0], odd, c1)
		c2, c3 = addTwo(rows[1], even, c2), addTwo(rows[1], odd, c3)
	}
	return c0, c1, c2, c3
}
