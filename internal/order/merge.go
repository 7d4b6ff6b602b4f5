package order

import (
	"math/bits"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/kernel"
)

const (
	// MaxTile is the longest row that one group sorts, with no scratch memory.
	MaxTile   = tileGroup * maxStretch
	tileGroup = 256
	tileBytes = 32 << 10
	// maxStretch is the most neighbouring places of a merge that one item fills.
	maxStretch = 8
)

// tileLen gives the number of pairs that a group sorts, a power of two.
func tileLen[K, V any]() int {
	return min(MaxTile, 1<<bits.Len(uint(tileBytes/pairSize[K, V]()/2)))
}

// SortFunc sorts the pairs in each row of a plan into out, by merging. The plan has the operands keys and
// values, and the bands row and column.
func SortFunc[K, V any](p *fuse.Plan, compare func(a, b K) int, out Pairs[K, V]) error {
	rows, n, tile := p.Len(rowBand), p.Len(columnBand), tileLen[K, V]()
	if n <= tile || rows == 0 {
		return sortInTiles(p, compare, out)
	}
	spare, err := newPairs[K, V](p.Device(), rows, n)
	defer spare.free()
	if err != nil {
		return err
	}
	from, to := out, spare
	if merges := bits.Len(uint((n - 1) / tile)); merges%2 == 1 {
		from, to = to, from
	}
	err = sortInTiles(p, compare, from)
	stretch := min(maxStretch, tile)
	for width := tile; width < n && err == nil; width *= 2 {
		err = p.Launch(gander.Range(rows, ceil.Div(n, stretch)).Group(1, tileGroup), mergeRuns[K, V], from, to, compare, n, width, p.Const(stretch))
		from, to = to, from
	}
	return err
}

// sortInTiles cuts each row into runs of a tile at most, and sorts each.
func sortInTiles[K, V any](p *fuse.Plan, compare func(a, b K) int, out Pairs[K, V]) error {
	rows, n, tile := p.Len(rowBand), p.Len(columnBand), tileLen[K, V]()
	if rows == 0 || n == 0 {
		return p.Err()
	}
	group, spanBits := min(tileGroup, tile), bits.Len(uint(min(n, tile)-1))
	stretch := min(tile/group, max(1<<spanBits, maxStretch/2))
	spanBits = max(spanBits, bits.Len(uint(stretch-1)))
	grid := gander.Range(ceil.Div(rows, group*stretch>>spanBits), ceil.Div(n, tile)*group).Group(1, group)
	return p.Launch(grid, sortTiles[K, V], p.Reader(keyOperand), p.Reader(valueOperand), out, compare, runs{rows, n, spanBits}, p.Const(stretch))
}

// runs says how rows of n pairs lie in tiles. Each run has a span of cells, and a tile holds one span,
// or several with a whole row in each.
type runs struct{ rows, n, spanBits int }

// sortTiles sorts runs in shared memory. Each item sorts a stretch of pairs by itself, and then fills the
// same stretch in merges of twice the width, until they are as wide as a run.
//
//gander:unchecked
func sortTiles[K, V any](t kernel.Thread, key func(row, column int) K, value func(row, column int) V, out pairs[K, V],
	compare func(a, b K) int, r runs, stretch func() int,
) {
	tile, spanBits := t.GroupSize()*stretch(), r.spanBits&15
	memory := kernel.Shared[pair[K, V]](t, padded(tile))
	cell := func(i int32) *pair[K, V] { return &memory[padded(i)] }
	down, run := t.Group2()
	span, firstRow := 1<<spanBits, down*(tile>>spanBits)
	length := min(span, r.n-run*span)
	eachCell := func(visit func(c *pair[K, V], row, column int)) {
		for k := range stretch() {
			i := k*t.GroupSize() + t.Local()
			if row, column := firstRow+i>>spanBits, i&(span-1); row < r.rows && column < length {
				visit(cell(int32(i)), row, run*span+column)
			}
		}
	}

	eachCell(func(c *pair[K, V], row, column int) { *c = pair[K, V]{value(row, column), key(row, column)} })
	t.Barrier()

	first := int32(t.Local() * stretch())
	end := first&^int32(span-1) + int32(length)
	busy := first < end && firstRow+int(first>>spanBits) < r.rows
	var own [maxStretch]pair[K, V]
	publish := func() {
		for k := range stretch() {
			*cell(first + int32(k)) = own[k]
		}
		t.Barrier()
	}
	if busy {
		for k := range stretch() {
			own[k] = *cell(min(first+int32(k), end-1))
		}
		for round := range stretch() { // odd-even transposition, which is stable
			for k := round % 2; k+1 < stretch(); k += 2 {
				if a, b := own[k], own[k+1]; compare(b.key, a.key) < 0 && first+int32(k+1) < end {
					own[k], own[k+1] = b, a
				}
			}
		}
	}
	t.Barrier()
	publish()
	for width := int32(stretch()); width < int32(length); width *= 2 {
		if busy {
			merge(func(i int32) pair[K, V] { return *cell(i) }, compare, first, width, end, stretch(),
				func(k int, p pair[K, V]) { own[k] = p })
		}
		t.Barrier()
		publish()
	}

	eachCell(func(c *pair[K, V], row, column int) { out.set(row*r.n+column, *c) })
}

// padded spreads cells that are a power of two apart over the banks of shared memory.
func padded[I int | int32](i I) I { return i + i>>5 }

// mergeRuns merges the sorted runs of each row in twos.
//
//gander:unchecked
func mergeRuns[K, V any](t kernel.Thread, in, out pairs[K, V], compare func(a, b K) int, n, width int, stretch func() int) {
	row, item := t.Index2()
	first := item * stretch()
	merge(in.from(row*n).at, compare, first, width, n, stretch(), func(k int, p pair[K, V]) {
		if first+k < n {
			out.set(row*n+first+k, p)
		}
	})
}

// maxHeldPair is the size above which three pairs would crowd an item's registers, so that merge holds only what is compared.
const maxHeldPair = 64

// merge yields count pairs of the merger of two runs, from the place first on. Runs have a width that is
// a power of two, and stop at end; what is yielded for the places from there on means nothing. A binary
// search finds how many pairs each run gives to the earlier places (Odeh et al., "Merge Path", 2012).
// It reads only within the two runs, whatever compare says.
func merge[I int | int32, K, V any](at func(I) pair[K, V], compare func(a, b K) int, first, width, end I, count int, yield func(k int, p pair[K, V])) {
	start := first &^ (2*width - 1)
	middle, end := min(start+width, end), min(start+2*width, end)
	i, most := max(start, first-(end-middle)), min(first, middle)
	for i < most {
		if guess := (i + most) >> 1; compare(at(middle+first-guess-1).key, at(guess).key) < 0 {
			most = guess
		} else {
			i = guess + 1
		}
	}
	j := middle + first - i
	a, b := at(min(i, end-1)), at(min(j, end-1))
	for k := range count {
		second := (compare(b.key, a.key) < 0 || i >= middle) && j < end
		if unsafe.Sizeof(a) > maxHeldPair {
			yield(k, at(min(choose(second, j, i), end-1)))
		} else {
			yield(k, choose(second, b, a))
		}
		moved := choose(second, j, i) + 1
		next := at(min(moved, end-1))
		if second {
			j, b = moved, next
		} else {
			i, a = moved, next
		}
	}
}

func choose[T any](cond bool, x, y T) T {
	if cond {
		return x
	}
	return y
}
