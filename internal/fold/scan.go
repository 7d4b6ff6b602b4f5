package fold

import (
	"unsafe"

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

	// Where the input and the output disagree, columns suit both: an item has consecutive rows.
	isLast := fuse.Count(x.Shape[axis+1:]) == 1
	split(p, len(x.Shape), []int{axis}, func(other int) bool { return other > axis || isLast && nearer(p, other, axis) })

	size, totalSize := p.ElemSize(), int(unsafe.Sizeof(rule.Init))
	elements := fitting(8*vectorBytes, max(size, totalSize), maxHeld)
	s := chooseTile(p, appetite{
		elements: elements, vector: min(vectorOf(size), elements), span: min(fitting(4, size, 4), elements),
		cells: fitting(1024, totalSize, 128), fewest: 1,
	})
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

// maxHeld is the most elements that an item holds while its tile looks back.
const maxHeld = 64

// scanTiles has a group for each tile. Each subgroup scans its stretch of rows, and then adds what lies
// before that: in the tile, and in the tiles above.
//
//gander:unchecked
func scanTiles[T, A, R any](t kernel.Thread, shape func() tile, of extent, rule Rule[T, A, R],
	read func(plane, row, column int) T, write func(plane, row, column int, v R), zeros []uint64,
) {
	index := t.Group()
	if shape().has(chained) {
		index = lookback.Ticket(t, &zeros[0])
	}
	var held [maxHeld]A
	s := scanner[A]{item: shape().place(t, of, index), t: t, op: rule.Op, held: &held}
	s.start = (s.number*s.stretches() + s.stretch) * s.stretchRows()

	s.load(func(plane, row, column int) A { return rule.Lift(read(plane, row, column)) })
	var sums, before totals[A]
	for v := range s.span {
		sums[v], before[v] = s.scanStretch(v), rule.Init
	}
	if s.stretches() > 1 || s.has(chained) {
		s.lookBack(&before, &sums, zeros[1:])
	}
	s.store(&before, func(plane, row, column int, total A) { write(plane, row, column, rule.Finish(total, of.rows)) })
}

// scanner is an item with its elements.
type scanner[A any] struct {
	item
	t     kernel.Thread
	op    func(a, b A) A
	start int // the first row of its stretch
	held  *[maxHeld]A
}

func (s tile) stretchRows() int { return s.peers() * s.each() }

// row gives the first of the item's run number k.
func (s *scanner[A]) row(k int) int { return s.start + (k*s.peers()+s.peer)*s.run }

// element gives row j of run k of column v.
//
//gander:unchecked
func (s *scanner[A]) element(v, k, j int) *A { return &s.held[(k*s.span+v)*s.run+j] }

//gander:unchecked
func (s *scanner[A]) load(read func(plane, row, column int) A) {
	reading(&s.item, s.start+s.stretchRows(), read, func(get reader[A], _ bool) {
		for k := range s.rounds {
			for v := range s.span {
				for j := range s.run {
					*s.element(v, k, j) = get(v, s.row(k), j)
				}
			}
		}
	})
}

// scanStretch replaces the elements of a column by their running totals within the stretch, and gives the
// last. In an exclusive scan the very first is left without a meaning. Past the last row, all is.
//
//gander:unchecked
func (s *scanner[A]) scanStretch(v int) (carry A) {
	for k := range s.rounds {
		row := s.row(k)
		for j := 1; j < s.run; j++ {
			if s.hasRow(row, j) {
				*s.element(v, k, j) = s.op(*s.element(v, k, j-1), *s.element(v, k, j))
			}
		}
		total, complete := *s.element(v, k, s.run-1), s.hasRow(row, s.run-1)
		for gap := 1; gap < s.peers(); gap *= 2 {
			if earlier := s.fromPeer(total, s.peer-gap); complete && s.peer >= gap {
				total = s.op(earlier, total)
			}
		}
		if k > 0 && complete {
			total = s.op(carry, total)
		}

		before := carry
		if s.peers() > 1 && (s.run > 1 || s.has(exclusive)) {
			if earlier := s.fromPeer(total, s.peer-1); s.peer > 0 {
				before = earlier
			}
		}
		for j := range s.run - 1 {
			if (k > 0 || s.peer > 0) && s.hasRow(row, j) {
				*s.element(v, k, j) = s.op(before, *s.element(v, k, j))
			}
		}
		*s.element(v, k, s.run-1) = total
		if s.has(exclusive) {
			for j := range s.run {
				before, *s.element(v, k, j) = *s.element(v, k, j), before
			}
		}
		if carry = total; s.peers() > 1 {
			carry = s.fromPeer(total, s.peers()-1)
		}
	}
	return carry
}

// fromPeer gives the v of another lane of the stretch, or anything if there is no such lane.
func (s *scanner[A]) fromPeer(v A, peer int) A {
	return kernel.Shuffle(s.t, v, (s.t.Lane()+(peer-s.peer)*s.width)&(kernel.SubgroupSize-1))
}

// lookBack adds to before the sums of the stretches above the item's, in its own tile and in the others.
//
//gander:unchecked
func (s *scanner[A]) lookBack(before, sums *totals[A], links []uint64) {
	t, cells := s.t, s.cells()
	shared := kernel.Shared[A](t, s.stretches()*cells)
	if s.peer == 0 {
		for v := range s.span {
			shared[s.stretch*cells+s.cell(v)] = sums[v]
		}
	}
	t.Barrier()
	t.QuitIfPanicked()

	// One item for each column makes its sums running ones.
	var total A
	top := s.number * s.stretches()
	for cell := t.Local(); cell < cells; cell += groupSize {
		total = shared[cell]
		for k := 1; k < s.stretches(); k++ {
			if next := shared[k*cells+cell]; (top+k+1)*s.stretchRows() <= s.of.rows {
				total = s.op(total, next)
			}
			shared[k*cells+cell] = total
		}
	}
	if s.has(chained) {
		links = links[s.bundle*lookback.Words[A](s.of.down, cells):]
		above := lookback.Before(t, links, s.number, cells, before[0], total, s.op)
		for v := range s.span {
			before[v] = above[s.cell(v)]
		}
	} else {
		t.Barrier()
		t.QuitIfPanicked()
	}
	if s.stretch > 0 && s.start < s.of.rows {
		for v := range s.span {
			before[v] = s.op(before[v], shared[(s.stretch-1)*cells+s.cell(v)])
		}
	}
}

// store keeps the stores that can be one vector under one condition.
//
//gander:unchecked
func (s *scanner[A]) store(before *totals[A], write func(plane, row, column int, total A)) {
	put := func(v, k, j int) {
		total := before[v]
		if !s.has(exclusive) || k > 0 || j > 0 || s.peer > 0 {
			total = s.op(total, *s.element(v, k, j))
		}
		plane, column := s.at(v)
		write(plane, s.row(k)+j, column, total)
	}
	together := 1
	if s.spread == adjacent {
		together = s.span
	}
	for k := range s.rounds {
		for first := 0; first < s.span; first += together {
			if s.exists(first) && s.hasRow(s.row(k), s.run-1) {
				for i := range together * s.run {
					put(first+i/s.run, k, i%s.run)
				}
			} else if !s.has(wholeRuns) && s.exists(first) && s.hasRow(s.row(k), 0) {
				for j := range s.run - 1 {
					if s.hasRow(s.row(k), j) {
						put(first, k, j)
					}
				}
			}
		}
	}
}
