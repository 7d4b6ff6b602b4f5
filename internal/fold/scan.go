package fold

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/internal/lookback"
	"github.com/gander-gpu/gander/kernel"
)

// Scan makes out the running totals of x along a valid axis, each with its own element or without.
func Scan[T, A, R any](out, x *fuse.Node, rule Rule[T, A, R], axis int, inclusive bool) {
	p := begin[R](out, x, x.Shape)
	if p == nil {
		return
	}
	defer p.Close()

	size, totalSize := p.ElemSize(), int(unsafe.Sizeof(rule.Init))
	var kind traits
	if !inclusive {
		kind = exclusive
	}
	rows, columns := x.Shape[axis], fuse.Count(x.Shape[axis+1:])
	if b, vectors := chooseBlock(rows, columns, size, totalSize); vectors > 0 {
		if p.SplitAt(); p.Contiguous(0) {
			b.traits = kind
			out.Fail(p.Launch(grid(ceil.Div(x.Len(), vectors*b.vector)), scanBlocks[T, A, R], b.constant(p),
				x.Len(), vectors, rows, columns, rule, p.Reader(input), p.Writer(output)))
			return
		}
	}

	// Where the input and the output disagree, columns suit both: an item has consecutive rows.
	isLast, pitch := columns == 1, p.Stride(axis)
	split(p, len(x.Shape), []int{axis}, func(other int) bool { return other > axis || isLast && shorter(p.Stride(other), pitch) })

	elements := fitting(heldBytes, max(size, totalSize), heldBytes)
	want := appetite{
		elements: elements, steps: 1, vector: min(vectorOf(size), elements), span: min(fitting(4, size, 4), elements),
		cells: fitting(1024, totalSize, 128), fewest: 1, adjacent: fitting(2*sectorBytes, size, 32),
	}
	// Stores with gaps between the lanes' vectors cost more than shuffles, unless the elements are narrow.
	if want.shortRow = 1; size < 4 {
		want.shortRow = fewColumns
	}
	s := chooseTile(p, pitch, want)
	if s.traits |= kind; totalSize < wordBytes {
		if max(size, totalSize) == 1 && p.Contiguous(columnBand) {
			s.pairBytes(p.Len(columnBand))
		}
		s.suitNarrow()
	}
	of, bundles := s.divide(p, 1)
	words := 1
	if of.down > 1 {
		s.traits |= chained
		words += bundles * lookback.Words[A](of.down, s.cells())
	}
	zeros := lookback.Borrow(p.Device(), words)
	defer zeros.Return()
	out.Fail(p.Launch(grid(bundles*of.down), scanTiles[T, A, R], s.constant(p), of, rule, p.Reader(input), p.Writer(output), zeros))
}

// pairBytes reshapes a tall tile whose subgroups each move one byte an item. Those straddle two sectors, and
// the cache behind them is the limit: rows twice as wide share the middle one. Runs of rows are held as vectors.
func (s *tile) pairBytes(columns int) {
	const run = vectorBytes / 2
	if s.span == 1 && s.rounds == maxLoads && s.width == kernel.SubgroupSize && s.planes == 1 && columns > 3*s.width {
		s.span, s.spread, s.run, s.rounds, s.traits = 2, overWidth, run, s.rounds/run, s.traits&^wholeRuns
	}
}

// maxLongRun bounds the elements of a round that is made of several.
const maxLongRun = 32

// suitNarrow spares instructions where totals are smaller than a word, and so are held in shared memory.
func (s *tile) suitNarrow() {
	switch each := s.run * s.span; {
	case each < vectorBytes && s.rounds >= wordBytes && s.peers() == kernel.SubgroupSize:
		s.rounds = ceil.To(s.rounds, wordBytes) // so that a lane's part can be whole words
		for s.joined = min(s.rounds, maxLongRun/each); s.rounds%s.joined != 0; {
			s.joined--
		}
	case s.run >= wordBytes && s.rounds*s.span <= maxSpan:
		s.traits |= lateRuns
	}
}
