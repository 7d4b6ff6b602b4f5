package fold

import (
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/kernel"
)

// Narrow elements leave few instructions for each, too few for shuffles. Where their planes are small and
// follow each other in memory, a group copies a block of whole planes to shared memory, as vectors whatever
// the length of a row, and there each column is one item's.
const (
	blockBytes = 16 << 10
	// A block has at least minBlockColumns, or else too few of its items would work.
	minBlockColumns = 64
	// bankBytes is the distance at which places in shared memory share a bank.
	bankBytes = 128
)

// block is the constants of scanBlocks. Rows and columns are 0 unless they are few.
type block struct {
	rows, columns int
	room, vector  int // in elements
	traits
}

func newBlock(rows, columns, room, vector, flags int) block {
	return block{rows, columns, room, vector, traits(flags)}
}

// chooseBlock gives a block and the number of vectors that its planes fill, which is 0 if blocks do not suit the sizes.
func chooseBlock(rows, columns, size, totalSize int) (b block, vectors int) {
	plane := rows * columns
	if plane == 0 || totalSize == 0 || max(size, totalSize) >= wordBytes {
		return b, 0
	}
	b.room, b.vector = fitting(blockBytes, totalSize, blockBytes), vectorOf(size)
	planes := b.room / plane &^ (b.vector/dividing(plane, b.vector) - 1)
	if planes*columns < minBlockColumns || dividing(plane*totalSize, bankBytes) > 2*wordBytes*columns {
		return b, 0
	}
	if rows <= fewRows {
		b.rows = rows
	}
	if columns <= fewColumns {
		b.columns = columns
	}
	return b, planes * plane / b.vector
}

func (b block) constant(p *fuse.Plan) *core.Composite {
	return p.Consts(newBlockFunc, b.rows, b.columns, b.room, b.vector, int(b.traits))
}

var newBlockFunc = core.FuncOf(newBlock)

// scanBlocks has a group for each block of the n elements.
//
//gander:unchecked
func scanBlocks[T, A, R any](t kernel.Thread, shape func() block, n, vectors, rows, columns int, rule Rule[T, A, R],
	read func(i int) T, write func(i int, v R),
) {
	b := shape()
	if b.rows > 0 {
		rows = b.rows
	}
	if b.columns > 0 {
		columns = b.columns
	}
	held := kernel.Shared[A](t, b.room)
	first := t.Group() * vectors * b.vector
	count := min(vectors*b.vector, n-first)
	whole, rounds := count/b.vector, b.room/b.vector/groupSize
	rest := whole*b.vector + t.Local() // only the last block has elements after its vectors

	// Past the end an item reads the last vector again: without a branch, all its loads are in flight at once.
	if whole > 0 {
		for k := range rounds {
			i := k*groupSize + t.Local()
			for j := range b.vector {
				held[i*b.vector+j] = rule.Lift(read(first + min(i, whole-1)*b.vector + j))
			}
		}
	}
	if whole*b.vector < count {
		t.Barrier()
		if rest < count {
			held[rest] = rule.Lift(read(first + rest))
		}
	}
	t.Barrier()
	t.QuitIfPanicked()

	for column := t.Local(); column < count/rows; column += groupSize {
		top, total := column/columns*rows*columns+column%columns, rule.Init
		for row := range rows {
			cell, before := &held[top+row*columns], total
			if total = rule.Op(total, *cell); b.has(exclusive) {
				*cell = before
			} else {
				*cell = total
			}
		}
	}
	t.Barrier()
	t.QuitIfPanicked()

	for k := range rounds {
		if i := k*groupSize + t.Local(); i < whole {
			for j := range b.vector {
				write(first+i*b.vector+j, rule.Finish(held[i*b.vector+j], rows))
			}
		}
	}
	if rest < count {
		write(first+rest, rule.Finish(held[rest], rows))
	}
}
