package lookback

import (
	"math/bits"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/kernel"
)

// Borrow lends n zeros for the []uint64 parameter of one launch, after which the caller returns them.
// Unless they are many, that takes no launch of its own.
func Borrow(dev *gander.Device, n int) *core.Zeros { return (*core.Device)(dev).BorrowZeros(n) }

// Ticket numbers the groups from 0, in the order in which they start. All items call it, once, and
// the counter starts as zero.
//
//gander:unchecked
func Ticket(t kernel.Thread, counter *uint64) int {
	ticket := &kernel.Shared[uint32](t, 1)[0]
	if t.Local() == 0 {
		*ticket = uint32(kernel.AtomicAdd(counter, 1))
	}
	t.Barrier()
	return min(int(*ticket), t.Groups()-1) // the bound lets the compiler narrow what is derived from it
}

// posted marks a word whose lower half holds a message.
const posted = 1 << 32

// Post puts a message in a word that is zero. It orders no other access.
func Post(word *uint64, message uint32) { kernel.AtomicStoreRelaxed(word, posted|uint64(message)) }

// Await waits for the message that an earlier tile posts in a word. The item ends if one has panicked.
func Await(t kernel.Thread, word *uint64) uint32 {
	for {
		if w := kernel.AtomicLoadRelaxed(word); w >= posted {
			return uint32(w)
		}
		t.QuitIfPanicked()
	}
}

// Words gives the number of zeros that [Before] needs for a chain of tiles.
func Words[T any](tiles, width int) int {
	var v T
	return tiles * ((width*int(unsafe.Sizeof(v)) + 3) / 4)
}

// tileBits bounds the number of tiles in a chain.
const tileBits = 30

// Before gives, for each of width columns, init combined with the totals of the tiles before this one,
// in their order. All items of the group call it, once, and the first width of them bring the tile's
// totals. The width is a constant, the links start as zero, and the result is in shared memory.
//
// The totals form a tree. Written in the tree's radix, a tile's number tells how many nodes of each
// level lie before it, and each tile posts the highest node that ends with it. So no tile waits for
// more steps than the tree has levels, and the brackets depend on the tile's number alone, unlike
// those of Merrill and Garland's decoupled look-back, which depend on timing.
//
//gander:unchecked
func Before[T any](t kernel.Thread, links []uint64, tile, width int, init, total T, op func(a, b T) T) []T {
	words := Words[T](1, width)
	digitBits := radixBits(words)
	radix, levels := 1<<digitBits, ceil.Div(tileBits, digitBits)
	digit := func(level int) int { return tile >> (level * digitBits & 31) & (radix - 1) }

	// Each level has a place for each node before the tile's own; the last place of all is the tile's.
	memory := kernel.Shared[uint32](t, levels*radix*words+1)
	node := func(place int) []T { return unsafe.Slice((*T)(unsafe.Pointer(&memory[place*words])), width) }
	own, column := levels*radix-1, t.Local()

	fetch := func(from, to int) {
		for i := from*radix*words + t.Local(); i < to*radix*words; i += t.GroupSize() {
			if level, sibling := i/words>>digitBits, i/words&(radix-1); sibling < digit(level) {
				shift := level * digitBits & 31
				last := (tile>>shift&^(radix-1)+sibling+1)<<shift - 1
				memory[i] = Await(t, &links[last*words+i%words])
			}
		}
		t.Barrier()
		t.QuitIfPanicked()
	}
	// Going backwards adds the small terms of a sum first.
	prepend := func(v T, level, nodes int) T {
		for k := range nodes {
			v = op(node(level*radix + nodes - 1 - k)[column], v)
		}
		return v
	}

	full := bits.TrailingZeros32(^uint32(tile)) / digitBits // the levels of which the tile ends a node
	if full > 0 {
		fetch(0, full)
	}
	if column < width {
		for level := range full {
			total = prepend(total, level, radix-1)
		}
		node(own)[column] = total
	}
	t.Barrier()
	t.QuitIfPanicked()
	for i := t.Local(); i < words; i += t.GroupSize() {
		Post(&links[tile*words+i], memory[own*words+i])
	}

	used := ceil.Div(bits.Len32(uint32(tile)), digitBits)
	fetch(full, used)
	if column < width {
		if tile > 0 {
			lowest := bits.TrailingZeros32(uint32(tile)) / digitBits
			nearest := digit(lowest) - 1
			v := prepend(node(lowest*radix + nearest)[column], lowest, nearest)
			for level := lowest + 1; level < used; level++ {
				v = prepend(v, level, digit(level))
			}
			init = op(init, v)
		}
		node(own)[column] = init
	}
	t.Barrier()
	t.QuitIfPanicked()
	return node(own)
}

// radixBits gives large nodes a narrow tree, in which a tile has few of them to fetch.
func radixBits(words int) int {
	switch {
	case words <= 4:
		return 5
	case words <= 16:
		return 4
	case words <= 64:
		return 3
	}
	return 1
}
