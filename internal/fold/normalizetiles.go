package fold

import (
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// normalizeTiles has a group for each tile, which holds whole columns. With sweeps, x, g and write take
// the row-major index as their row.
//
// Groups that are summing, or read ahead, take turns at the tiles. When the first kind ends, each of its
// planes writes a part: the sums of its terms in each row.
//
//gander:unchecked
func normalizeTiles[T num.AnyFloat, F num.Float, N Normalizer[F]](t kernel.Thread, shape func() tile, shelves func() shelving, of extent,
	rule N, constants Constants[F], x, g, a, b func(plane, row, column int) T, write func(plane, row, column int, v T),
	keep func(plane, row, column int, s Summary[F]), term Term[T, F], writePart func(part, row int, sums [2]F),
) {
	h, needs := hold(t, shape(), shelves(), of, t.Group()), rule.Needs()
	room := h.room(h.tile, sizeOf[T]())
	n := normalizing[T, F, N]{holder: h, rule: rule, a: a, b: b, write: write, keep: keep, term: term}
	n.x = shelf[T]{x, kernel.Shared[T](t, room), registers[T](h.span * h.each())}
	if n.out = n.x; h.ahead && h.sweeps > 0 && !needs.Reduces {
		n.out.cells = kernel.Shared[T](t, room)
	}
	if needs.Gradient {
		n.g = shelf[T]{g, kernel.Shared[T](t, room), registers[T](h.span * h.each())}
	}
	if h.stretches() > 1 {
		n.totals = kernel.Shared[F](t, (needs.Sums+1)*h.stretches()*h.cells())
	}
	if n.request(&h); !h.ahead && !h.has(summing) {
		n.load()
		n.finish(n.summarize(constants))
		return
	}

	n.part = registers[[2]F](h.each())
	planes, _ := h.covers()
	for index := t.Group(); index*planes < of.planes; index += t.Groups() {
		n.holder = hold(t, shape(), shelves(), of, index)
		n.load()
		if next := hold(t, shape(), shelves(), of, index+t.Groups()); next.index*planes < of.planes {
			n.request(&next)
		}
		n.finish(n.summarize(constants))
		if h.stretches() > 1 && needs.Centre == Zero { // a centre's barrier would keep the totals of two tiles apart
			t.Barrier()
		}
	}
	for k := range h.rounds {
		if h.has(summing) && h.hasRound(k) {
			for j := range h.run {
				writePart(t.Index()/h.lanes, (k*h.lanes+h.lane)*h.run+j, n.part[k*h.run+j])
			}
		}
	}
}

// normalizing is an item of normalizeTiles.
type normalizing[T num.AnyFloat, F num.Float, N Normalizer[F]] struct {
	holder
	rule      N
	x, g, out shelf[T] // the last is only for a stage
	a, b      func(plane, row, column int) T
	write     func(plane, row, column int, v T)
	keep      func(plane, row, column int, s Summary[F])
	term      Term[T, F]
	totals    []F // of the stretches
	part      [][2]F
}

func (n *normalizing[T, F, N]) request(h *holder) {
	if n.x.request(h); n.rule.Needs().Gradient {
		n.g.request(h)
	}
}

// load fills the registers, and waits for what was requested.
func (n *normalizing[T, F, N]) load() {
	if n.direct() == 0 {
		if n.t.AwaitStores(0); n.sweeps > 0 {
			n.t.Barrier()
		}
	}
	if n.x.load(&n.holder); n.rule.Needs().Gradient {
		n.g.load(&n.holder)
	}
	if 0 < n.direct() && n.direct() < n.rounds {
		n.t.AwaitStores(0)
	}
	// Items past an edge have read the cells of others, which results or the next tile will replace.
	if n.sweeps > 0 && (n.ahead || n.stretches() == 1) {
		n.t.Barrier()
	}
}

func (n *normalizing[T, F, N]) element(i int) Element[F] {
	var g, a, b T
	if n.rule.Needs().Gradient {
		g = n.g.at(&n.holder, i)
	}
	if !n.has(guarded) || n.exists(i/n.each()) && n.hasRound(i/n.run%n.rounds) {
		a, b = n.a(n.locate(i)), n.b(n.locate(i))
	}
	return elementOf[T, F](n.x.at(&n.holder, i), g, a, b)
}

// keepsDigest reports whether the cell of element i gets its digest, which spares computing that again.
// A stage is read twice past an edge, and a narrow cell is too small.
func (n *normalizing[T, F, N]) keepsDigest(i int) bool {
	return n.parked(i) && n.sweeps == 0 && sizeOf[T]() == sizeOf[F]() && !n.rule.Needs().Reduces
}

func (n *normalizing[T, F, N]) result(i int, s Summary[F]) T {
	e := n.element(i)
	if !n.keepsDigest(i) {
		e.X = n.rule.Digest(e.X, s.Centre)
	}
	return num.Convert[T](n.rule.Result(e, s))
}

// finish stores the results.
//
//gander:unchecked
func (n *normalizing[T, F, N]) finish(summaries []Summary[F]) {
	h, reduces := &n.holder, n.rule.Needs().Reduces
	h.eachSet(func(first, count int) {
		for v := first; v < first+count; v++ {
			if plane, column := h.at(v); h.lane == 0 {
				n.keep(plane, 0, column, summaries[v])
				if reduces {
					n.write(plane, 0, column, n.result(v*h.each(), summaries[v]))
				}
			}
		}
		if reduces {
			return
		}
		results := registers[T](count * h.run)
		for k := range h.rounds {
			if !h.hasRound(k) {
				continue
			}
			// A round's stores follow each other, so that they become one.
			for m := range count * h.run {
				v, j := first+m/h.run, k*h.run+m%h.run
				if results[m] = n.result(v*h.each()+j, summaries[v]); h.has(summing) {
					n.part[j] = addPairs(n.part[j], n.term(n.x.values[v*h.each()+j], n.g.values[v*h.each()+j], summaries[v]))
				}
			}
			for m := range count * h.run {
				if i := (first+m/h.run)*h.each() + k*h.run + m%h.run; h.sweeps > 0 {
					*n.out.shelved(h, i) = results[m]
				} else {
					plane, row, column := h.locate(i)
					n.write(plane, row, column, results[m])
				}
			}
		}
	})
	if h.sweeps > 0 && !reduces {
		h.t.Barrier()
		newStage[T](h).drain(n.out.cells, n.write)
	}
}

// holder is an item that holds its part of some columns. It numbers those elements by column, then by
// round, and then within the run.
type holder struct {
	item
	shelving
	t           kernel.Thread
	index, lane int // the first is its tile's
}

// hold turns into constants the sizes that the tile implies.
func hold(t kernel.Thread, s tile, v shelving, of extent, index int) holder {
	if of.down = 1; s.has(oneColumn) {
		of.columns, of.across = 1, 1
	}
	if s.has(wholeRounds) {
		of.rows = s.lanes * s.each()
	}
	return holder{s.place(t, of, index), v, t, index, t.Local() / s.width % s.lanes}
}

// hasRound reports whether the item's run of round k is in the column.
func (h *holder) hasRound(k int) bool {
	return k < h.rounds-1 || h.has(wholeRounds) || (k*h.lanes+h.lane)*h.run < h.of.rows
}

// locate finds element i. Past an edge, unless that is guarded, it gives the edge again, so that loads need no branch.
//
//gander:unchecked
func (h *holder) locate(i int) (plane, row, column int) {
	v, k := i/h.each(), i/h.run%h.rounds
	run := k*h.lanes + h.lane
	if plane, column = h.at(v); h.has(guarded) {
		return plane, run*h.run + i%h.run, column
	}
	if k == h.rounds-1 && !h.has(wholeRounds) {
		run = min(run, h.of.rows/h.run-1)
	}
	switch {
	case h.has(oneColumn):
		column = 0
	case h.spread == adjacent:
		column = min(h.column/h.span, h.of.columns/h.span-1)*h.span + v
	default:
		column = min(column, h.of.columns-1)
	}
	return min(plane, h.of.planes-1), run*h.run + i%h.run, column
}

// summarize gives the finished summary of each of the item's columns.
//
//gander:unchecked
func (n *normalizing[T, F, N]) summarize(constants Constants[F]) []Summary[F] {
	h, rule := &n.holder, n.rule
	needs, summaries := rule.Needs(), registers[Summary[F]](h.span)
	if needs.Centre != Zero {
		op := func(a, b F) F {
			if needs.Centre == Greatest {
				return max(a, b)
			}
			return a + b
		}
		centres := totalColumns(h, n.totals[len(n.totals)/(needs.Sums+1)*needs.Sums:], 1, op, identity[F](needs.Centre), func(i int) Sums[F] { return Sums[F]{n.element(i).X} })
		for v := range h.span {
			if summaries[v].Centre = centres[v]; needs.Centre == Mean {
				summaries[v].Centre = num.Mul(centres[v], constants.Share)
			}
		}
	}
	sums := totalColumns(h, n.totals, needs.Sums, num.Add[F], 0, func(i int) Sums[F] {
		e, centre := n.element(i), summaries[i/h.each()].Centre
		if digest := rule.Digest(e.X, centre); n.keepsDigest(i) {
			*n.x.shelved(h, i) = num.Convert[T](digest)
		}
		return rule.Terms(e, centre)
	})
	for v := range h.span {
		for k := range needs.Sums {
			summaries[v].Sums[k] = sums[v*needs.Sums+k]
		}
		summaries[v].Sums = rule.Finish(summaries[v], constants)
	}
	return summaries
}

// totalColumns gives every lane n totals for each of its columns. As op commutes, all lanes get the same bits.
//
//gander:unchecked
func totalColumns[F num.Float](h *holder, shared []F, n int, op func(a, b F) F, nothing F, terms func(i int) Sums[F]) []F {
	// An element goes into all its totals at once, or else a parked one would need a register meanwhile.
	join := func(a, b Sums[F]) Sums[F] {
		return Sums[F]{op(a[0], b[0]), op(a[1], b[1]), op(a[2], b[2]), op(a[3], b[3])}
	}
	totals := registers[F](h.span * n)
	for v := range h.span {
		rounds := [...][]F{registers[F](h.rounds), registers[F](h.rounds), registers[F](h.rounds), registers[F](h.rounds)}
		for k := range h.rounds {
			total := pairwise(h.run, join, func(j int) (Sums[F], bool) { return terms(v*h.each() + k*h.run + j), true })
			for m := range n {
				if rounds[m][k] = total[m]; !h.hasRound(k) {
					rounds[m][k] = nothing
				}
			}
		}
		for m := range n {
			totals[v*n+m] = pairwise(h.rounds, op, func(k int) (F, bool) { return rounds[m][k], true })
		}
	}
	exchange := func(lanes int) {
		for gap := 1; gap < lanes; gap *= 2 {
			for m := range h.span * n {
				totals[m] = op(totals[m], kernel.ShuffleXor(h.t, totals[m], gap*h.width))
			}
		}
	}
	if exchange(h.peers()); h.stretches() == 1 {
		return totals
	}

	cell := func(m, stretch int) *F { return &shared[(m%n*h.stretches()+stretch)*h.cells()+h.cell(m/n)] }
	if h.peer == 0 {
		for m := range h.span * n {
			*cell(m, h.stretch) = totals[m]
		}
	}
	h.t.Barrier()
	readers := min(h.peers(), max(h.stretches()/4, 1))
	share := h.stretches() / readers
	for m := range h.span * n {
		totals[m] = pairwise(share, op, func(k int) (F, bool) { return *cell(m, h.peer%readers*share+k), true })
	}
	exchange(readers)
	return totals
}
