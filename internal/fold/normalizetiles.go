package fold

import (
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// normalizeTiles has a group for each tile, which holds whole columns. With sweeps, x, g and write take
// the row-major index as their row.
//
//gander:unchecked
func normalizeTiles[T num.AnyFloat, F num.Float, N Normalizer[F]](t kernel.Thread, shape func() tile, sweeps func() int, of extent,
	rule N, constants Constants[F], x, g, a, b func(plane, row, column int) T,
	write func(plane, row, column int, v T), keep func(plane, row, column int, s Summary[F]),
) {
	h, needs := hold(t, shape(), of), rule.Needs()
	st := newStage[T](&h, sweeps())
	var xCells, gCells []T
	if st.sweeps > 0 {
		if xCells = st.fill(x); needs.Gradient {
			gCells = st.fill(g)
		}
		t.Barrier()
	}
	load := func(read func(plane, row, column int) T, cells []T) []T {
		values := registers[T](h.span * h.each())
		for v := range h.span {
			if h.has(guarded) && !h.exists(v) {
				continue
			}
			for k := range h.rounds {
				if h.has(guarded) && !h.hasRound(k) {
					continue
				}
				for j := range h.run {
					i := v*h.each() + k*h.run + j
					if plane, row, column := h.locate(i); st.sweeps > 0 {
						values[i] = cells[st.cell(plane, row)]
					} else {
						values[i] = read(plane, row, column)
					}
				}
			}
		}
		return values
	}
	xs := load(x, xCells)
	gs := xs
	if needs.Gradient {
		gs = load(g, gCells)
	}
	element := func(i int) Element[F] {
		var small [2]T
		if !h.has(guarded) || h.exists(i/h.each()) && h.hasRound(i/h.run%h.rounds) {
			small = [2]T{a(h.locate(i)), b(h.locate(i))}
		}
		return elementOf[T, F](xs[i], gs[i], small[0], small[1])
	}

	summaries := summarize(&h, rule, constants, element)

	h.eachSet(func(first, n int) {
		for v := first; v < first+n; v++ {
			if plane, column := h.at(v); h.lane == 0 {
				keep(plane, 0, column, summaries[v])
				if needs.Reduces {
					write(plane, 0, column, num.Convert[T](rule.Result(element(v*h.each()), summaries[v])))
				}
			}
		}
		if needs.Reduces {
			return
		}
		results := registers[T](h.span * h.each())
		for k := range h.rounds {
			if !h.hasRound(k) {
				continue
			}
			// A round's stores follow each other, so that they become one.
			for m := range n * h.run {
				v := first + m/h.run
				i := v*h.each() + k*h.run + m%h.run
				results[i] = num.Convert[T](rule.Result(element(i), summaries[v]))
			}
			for m := range n * h.run {
				i := (first+m/h.run)*h.each() + k*h.run + m%h.run
				if plane, row, column := h.locate(i); st.sweeps > 0 {
					xCells[st.cell(plane, row)] = results[i]
				} else {
					write(plane, row, column, results[i])
				}
			}
		}
	})
	if st.sweeps > 0 && !needs.Reduces {
		t.Barrier()
		st.drain(xCells, write)
	}
}

// holder is an item that holds its part of some columns. It numbers those elements by column, then by
// round, and then within the run.
type holder struct {
	item
	t    kernel.Thread
	lane int
}

// hold turns into constants the sizes that the tile implies.
func hold(t kernel.Thread, s tile, of extent) holder {
	if of.down = 1; s.has(oneColumn) {
		of.columns, of.across = 1, 1
	}
	if s.has(wholeRounds) {
		of.rows = s.lanes * s.each()
	}
	return holder{s.place(t, of, t.Group()), t, t.Local() / s.width % s.lanes}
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
func summarize[F num.Float, N Normalizer[F]](h *holder, rule N, constants Constants[F], element func(i int) Element[F]) []Summary[F] {
	needs, summaries := rule.Needs(), registers[Summary[F]](h.span)
	if needs.Centre != Zero {
		op := func(a, b F) F {
			if needs.Centre == Greatest {
				return max(a, b)
			}
			return a + b
		}
		centres := totalColumns(h, 1, op, identity[F](needs.Centre), func(i, _ int) F { return element(i).X })
		for v := range h.span {
			if summaries[v].Centre = centres[v]; needs.Centre == Mean {
				summaries[v].Centre = num.Mul(centres[v], constants.Share)
			}
		}
	}
	sums := totalColumns(h, needs.Sums, num.Add[F], 0, func(i, k int) F {
		return rule.Terms(element(i), summaries[i/h.each()].Centre)[k]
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
func totalColumns[F num.Float](h *holder, n int, op func(a, b F) F, nothing F, term func(i, k int) F) []F {
	totals := registers[F](h.span * n)
	for m := range h.span * n {
		totals[m] = pairwise(h.rounds, op, func(k int) (F, bool) {
			total := pairwise(h.run, op, func(j int) (F, bool) { return term(m/n*h.each()+k*h.run+j, m%n), true })
			if !h.hasRound(k) {
				total = nothing
			}
			return total, true
		})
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

	shared := kernel.Shared[F](h.t, n*h.stretches()*h.cells())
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
