package fold

import (
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/kernel"
)

const (
	// Groups grow with their columns. Small ones leave a GPU others to run while one waits at a barrier.
	smallGroup, largeGroup = 128, 512
	// groupRegisters is the bytes of registers that a group may fill with elements.
	groupRegisters = 208 << 10
	// An item would like to load usualBytes, and takes twice that before its group grows past groupSize.
	usualBytes = 4 * vectorBytes
	lineBytes  = 4 * sectorBytes
	// Under fewRounds rounds, it matters that the last is ragged.
	fewRounds = 8
	// minStaged is the number of elements under which a launch's latency hides how they are accessed.
	minStaged = 1 << 12
)

// layout is a tile that holds whole columns. Only its lanes, rounds and run decide the order of sums.
type layout struct {
	tile
	// sweeps is the number of vectors that each item moves between memory and a [stage], or 0 for none.
	sweeps int
}

func (s tile) items() int { return s.planes * s.lanes * s.width }

// footprint is the bytes that an element takes in one array, and in registers.
type footprint struct{ memory, registers int }

// chooseLayout splits the plan, and reports whether its columns fit a group.
func chooseLayout(p *fuse.Plan, job Normalization, needs Needs, f footprint) (l layout, fits bool) {
	shape, axis := job.X.Shape, job.Axis
	if job.X.Len() == 0 {
		return l, false
	}
	p.SplitAt()
	last := fuse.Count(shape[axis+1:]) == 1
	dense := last && p.Contiguous(0) && job.X.Len() >= minStaged

	// Neighbouring items lie across columns if those are neighbours in the input, or else in the output.
	pitch := p.Stride(axis)
	split(p, len(shape), []int{axis}, func(other int) bool { return shorter(p.Stride(other), pitch) })
	along := p.Len(columnBand) == 1
	if along && !needs.Reduces {
		split(p, len(shape), []int{axis}, func(other int) bool { return other > axis })
	}

	rows, run := p.Len(rowBand), 1
	if along || last {
		run = dividing(rows, vectorOf(f.memory))
	}
	// Single words are read well enough once a subgroup has a column to itself.
	staged := dense && p.Len(columnBand) == 1 && run < vectorOf(f.memory) && (f.memory < wordBytes || rows <= kernel.SubgroupSize)
	if p.Len(columnBand) == 1 {
		l.tile, fits = tileAlong(rows, run, staged, f)
	} else {
		l.tile, fits = tileAcross(rows, run, p.Len(columnBand), p.Contiguous(columnBand), f)
	}
	if !fits {
		return l, false
	}
	l.fill(p, f)
	if dev := (*core.Device)(p.Device()); dev.OnHost() {
		l.traits |= guarded
	} else if staged {
		l.sweeps = l.sweepsWithin(dev.Info().MaxShared, rows, f.memory, needs)
	}
	return l, true
}

// tileAlong lays the items along single columns.
func tileAlong(rows, run int, staged bool, f footprint) (s tile, fits bool) {
	s = tile{run: run, span: 1, width: 1, lanes: 1, traits: oneColumn}
	switch {
	case staged:
	case f.memory >= wordBytes && rows >= 2*kernel.SubgroupSize:
		// Vector cores are slow with several columns in a subgroup, and with runs in a part of one.
		if s.lanes = kernel.SubgroupSize; rows < fewRounds*run*s.lanes {
			s.run = max(dividing(rows, run*s.lanes)/s.lanes, 1)
		}
	default:
		s.lanes = min(2*sectorBytes/(run*f.memory), ceilPow2(rows/run))
	}
	s.share(rows, f, min(2*usualBytes/f.memory, 4*usualBytes/f.registers))
	return s, s.lanes*s.each()*f.registers <= groupRegisters
}

// tileAcross lays the items across columns. Wide tiles read best, and narrow ones hold longer columns.
func tileAcross(rows, run, columns int, contiguous bool, f footprint) (s tile, fits bool) {
	most := 2 * usualBytes / f.registers // fewer than along a column, as each has an address of its own
	cells := max(floorPow2(groupSize*most/rows), min(lineBytes/f.memory, floorPow2(largeGroup*most/rows)))
	s = tile{run: run, span: 1, lanes: 1}
	if run > 1 { // one array runs along the columns, and another across
		cells = min(cells, sectorBytes/f.memory)
	} else if contiguous {
		s.span = dividing(columns, min(vectorOf(f.memory), max(cells/kernel.SubgroupSize, wordBytes/f.memory, 1)))
	}
	s.width = min(ceilPow2(columns/s.span), max(cells/s.span, 1), kernel.SubgroupSize)
	s.share(rows, f, most)
	return s, cells >= min(sectorBytes/f.memory, columns) && s.each()*s.span <= most
}

// share adds lanes until an item has its usual part of the rows. It gives an item up to most elements to
// keep the group small, and more once that is large.
func (s *tile) share(rows int, f footprint, most int) {
	runs := rows / s.run
	lanesFor := func(elements int) int { return ceilPow2(ceil.Div(runs, max(elements/s.run/s.span, 1))) }
	s.lanes = max(s.lanes, min(lanesFor(min(usualBytes/f.memory, most)), groupSize/s.width), min(lanesFor(most), largeGroup/s.width))
	if s.rounds = ceil.Div(runs, s.lanes); s.rounds*s.lanes == runs {
		s.traits |= wholeRounds
	}
}

// fill makes up a small group with further columns, and gives several short ones to an item.
func (s *tile) fill(p *fuse.Plan, f footprint) {
	planes, columns := p.Len(planeBand), p.Len(columnBand)
	if s.lanes == 1 {
		s.width = min(ceilPow2(columns/s.span), smallGroup)
	}
	s.planes = max(smallGroup/s.lanes/s.width, 1)
	further := min(floorPow2(min(usualBytes/f.memory, 2*usualBytes/f.registers)/s.each()), maxSpan)
	switch {
	case s.span > 1 || further == 1:
	case columns > s.width:
		s.span, s.spread = min(further, ceilPow2(ceil.Div(columns, s.width))), overWidth
	case planes > s.planes:
		s.span, s.spread = min(further, ceilPow2(ceil.Div(planes, s.planes))), overPlanes
	}
}

// sweepsWithin gives the sweeps that fill a stage, or 0 if it does not fit so many bytes of shared memory.
func (s tile) sweepsWithin(shared int64, rows, size int, needs Needs) int {
	vector := vectorOf(size)
	covered, _ := s.covers()
	elements := covered * rows
	elements += vector - dividing(elements, vector) // it may begin within a vector
	sweeps := ceil.Div(elements, vector*s.items())
	bytes := sweeps * s.items() * vectorBytes
	if needs.Gradient {
		bytes *= 2
	}
	const forTotals = 1 << 10
	if int64(bytes+forTotals) > shared {
		return 0
	}
	return sweeps
}
