package fold

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/internal/lookback"
)

// Scan makes out the running totals of x along a valid axis, each with its own element or without.
func Scan[T, A, R any](out, x *fuse.Node, rule Rule[T, A, R], axis int, inclusive bool) {
	p := begin[R](out, x, x.Shape)
	if p == nil {
		return
	}
	defer p.Close()

	// Where the input and the output disagree, columns suit both: an item has consecutive rows.
	isLast, pitch := fuse.Count(x.Shape[axis+1:]) == 1, p.Stride(axis)
	split(p, len(x.Shape), []int{axis}, func(other int) bool { return other > axis || isLast && shorter(p.Stride(other), pitch) })

	size, totalSize := p.ElemSize(), int(unsafe.Sizeof(rule.Init))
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
	if !inclusive {
		s.traits |= exclusive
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
