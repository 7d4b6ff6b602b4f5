package fold

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/lookback"
	"github.com/gander-gpu/gander/kernel"
)

// heldBytes is how much of the input an item holds while its tile looks back. Memory stays busy only
// if the tiles that wait leave room for others to load.
const heldBytes = 128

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
	s := scanner[A]{item: shape().place(t, of, index), t: t, op: rule.Op}
	s.start = (s.number*s.stretches() + s.stretch) * s.stretchRows()

	if unsafe.Sizeof(rule.Init) < wordBytes { // a register would take a word for each
		s.shared = kernel.Shared[A](t, groupSize*s.span*s.each())
		s.holdInShared()
		if s.has(lateRuns) {
			s.leading = registers[A](s.rounds * s.span)
		}
	} else {
		s.held, s.pitch = registers[A](s.span*s.each()), 1
	}
	s.load(func(plane, row, column int) A { return rule.Lift(read(plane, row, column)) })

	sums, before := registers[A](s.span), registers[A](s.span)
	if long := s.withLongRuns(); s.start+s.stretchRows() <= of.rows {
		long.scanStretch(sums, true)
	} else {
		long.scanStretch(sums, false)
	}
	for v := range s.span {
		before[v] = rule.Init
	}
	if s.stretches() > 1 || s.has(chained) {
		s.lookBack(before, sums, zeros[1:])
	} else if s.joined > 0 {
		t.Barrier()
		t.QuitIfPanicked()
	}
	s.store(before, func(plane, row, column int, total A) { write(plane, row, column, rule.Finish(total, of.rows)) })
}

// scanner is an item with its elements.
type scanner[A any] struct {
	item
	t     kernel.Thread
	op    func(a, b A) A
	start int // the first row of its stretch

	held  []A // its elements, and then their running totals within the stretch
	pitch int // from one of its rounds to the next, in rounds

	shared  []A // what all items hold, if it is narrow
	leading []A // the total of the stretch before each late run
}

// holdInShared finds the item's part of shared memory. If the lanes are to scan in order, a stretch lies there by rows.
//
//gander:unchecked
func (s *scanner[A]) holdInShared() {
	if s.pitch = groupSize; s.joined > 0 {
		s.pitch = s.peers()
	}
	s.held = s.shared[(s.t.Local()/s.pitch*s.pitch*s.rounds+s.t.Local()%s.pitch)*s.run*s.span:]
}

// withLongRuns gives the item as it scans. Lanes take turns at memory, but each round costs shuffles, so in
// shared memory they can divide the stretch anew.
func (s scanner[A]) withLongRuns() scanner[A] {
	if s.joined == 0 {
		return s
	}
	s.run, s.rounds, s.traits = s.run*s.joined, s.rounds/s.joined, s.traits&^wholeRuns
	s.holdInShared()
	return s
}

func (s tile) stretchRows() int { return s.peers() * s.each() }

// row gives the first of the item's run number k.
func (s *scanner[A]) row(k int) int { return s.start + (k*s.peers()+s.peer)*s.run }

// element gives row j of run k of column v.
//
//gander:unchecked
func (s *scanner[A]) element(v, k, j int) *A { return &s.held[(k*s.pitch*s.run+j)*s.span+v] }

//gander:unchecked
func (s *scanner[A]) load(read func(plane, row, column int) A) {
	reading(&s.item, s.start+s.stretchRows(), read, func(get reader[A], whole bool) {
		round := func(k int) {
			for j := range s.run {
				for v := range s.span {
					*s.element(v, k, j) = get(v, s.row(k), j)
				}
			}
		}
		if !whole && s.pitch > 1 && s.run > 1 && !s.has(wholeRuns) {
			// Here each element takes a load, and a register if the loop is unrolled.
			for k := 0; k < s.rounds && s.row(k) < s.of.rows; k++ {
				round(k)
			}
			return
		}
		for k := range s.rounds {
			round(k)
		}
	})
	if s.pitch > 1 {
		s.t.Barrier() // or else an assembler saves registers by waiting for one load before the next
	}
}

//gander:unchecked
func (s *scanner[A]) scanStretch(sums []A, whole bool) {
	round := registers[A](s.run * s.span)
	for k := range s.rounds {
		for i := range s.run * s.span {
			round[i] = *s.element(i%s.span, k, i/s.span)
		}
		for v := range s.span {
			sums[v] = s.scanRound(func(j int) *A { return &round[j*s.span+v] }, k, sums[v], whole)
		}
		if s.has(lateRuns) {
			for v := range s.span {
				s.leading[k*s.span+v] = round[v]
			}
			continue
		}
		for i := range s.run * s.span {
			*s.element(i%s.span, k, i/s.span) = round[i]
		}
	}
}

// scanRound takes the total of a column's rounds before round k, and gives that with round k. In an exclusive
// scan the stretch's very first running total has no meaning, and past the last row none has. Late runs get only
// the total before them.
//
//gander:unchecked
func (s *scanner[A]) scanRound(own func(j int) *A, k int, carry A, whole bool) A {
	exists := func(j int) bool { return whole || s.hasRow(s.row(k), j) }
	for j := 1; j < s.run; j++ {
		if exists(j) {
			*own(j) = s.op(*own(j - 1), *own(j))
		}
	}
	total := *own(s.run - 1)
	for gap := 1; gap < s.peers(); gap *= 2 {
		if earlier := s.fromPeer(total, s.peer-gap); s.peer >= gap && exists(s.run-1) {
			total = s.op(earlier, total)
		}
	}
	if k > 0 && exists(s.run-1) {
		total = s.op(carry, total)
	}

	before := carry
	if s.peers() > 1 && (s.run > 1 || s.has(exclusive)) {
		if earlier := s.fromPeer(total, s.peer-1); s.peer > 0 {
			before = earlier
		}
	}
	previous := before
	for j := range s.run {
		if s.has(lateRuns) {
			*own(j) = before
			continue
		}
		running := *own(j)
		if j == s.run-1 {
			running = total
		} else if (k > 0 || s.peer > 0) && exists(j) {
			running = s.op(before, running)
		}
		if s.has(exclusive) {
			running, previous = previous, running
		}
		*own(j) = running
	}
	if s.peers() > 1 {
		return s.fromPeer(total, s.peers()-1)
	}
	return total
}

// fromPeer gives the v of another lane of the stretch, or anything if there is no such lane.
func (s *scanner[A]) fromPeer(v A, peer int) A {
	return kernel.Shuffle(s.t, v, (s.t.Lane()+(peer-s.peer)*s.width)&(kernel.SubgroupSize-1))
}

// lookBack adds to before the sums of the stretches above the item's, in its own tile and in the others.
//
//gander:unchecked
func (s *scanner[A]) lookBack(before, sums []A, links []uint64) {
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
func (s *scanner[A]) store(before []A, write func(plane, row, column int, total A)) {
	running := registers[A](s.span) // within a late run
	put := func(first, n, k, j int) {
		for v := first; v < first+n; v++ {
			total := before[v]
			if s.has(lateRuns) {
				if j > 0 {
					total = running[v]
				} else if k > 0 || s.peer > 0 {
					total = s.op(total, s.leading[k*s.span+v])
				}
				if running[v] = s.op(total, *s.element(v, k, j)); !s.has(exclusive) {
					total = running[v]
				}
			} else if !s.has(exclusive) || k > 0 || j > 0 || s.peer > 0 {
				total = s.op(total, *s.element(v, k, j))
			}
			plane, column := s.at(v)
			write(plane, s.row(k)+j, column, total)
		}
	}
	if s.spread == overWidth && s.pitch > 1 && s.wide() && s.inside && s.start+s.stretchRows() <= s.of.rows {
		// A row's stores share its address.
		for k := range s.rounds {
			for j := range s.run {
				put(0, s.span, k, j)
			}
		}
		return
	}
	s.eachSet(func(first, n int) {
		if s.pitch > 1 && s.start+s.stretchRows() <= s.of.rows { // narrow elements cannot afford a test each
			for k := range s.rounds {
				for j := range s.run {
					put(first, n, k, j)
				}
			}
			return
		}
		for k := range s.rounds {
			if s.hasRow(s.row(k), s.run-1) {
				for j := range s.run {
					put(first, n, k, j)
				}
			} else if !s.has(wholeRuns) && s.hasRow(s.row(k), 0) {
				for j := range s.run - 1 {
					if s.hasRow(s.row(k), j) {
						put(first, n, k, j)
					}
				}
			}
		}
	})
}
