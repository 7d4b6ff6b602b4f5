package fold

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/kernel"
)

const (
	// Groups grow with their columns. Small ones leave a GPU others to run while one waits at a barrier.
	smallGroup, largeGroup = 128, 512
	// An item of a large group can hold soleBytes of elements in registers. It may have maxDoubles of float64
	// all the same, of which it then holds parkingBytes and parks the others. Vector cores are quicker
	// at reading other long columns twice.
	soleBytes, maxDoubles, parkingBytes = 416, 64, 192
	// An item that holds up to pairedBytes leaves a GPU's multiprocessor the registers for a second large group.
	pairedBytes = 128
	// summingBytes is the most that an item's elements and its sums of their terms may take.
	summingBytes = 256
	// An item would like to load usualBytes, and takes twice that before its group grows past groupSize.
	usualBytes = 4 * vectorBytes
	lineBytes  = 4 * sectorBytes
	// Under fewRounds rounds, it matters that the last is ragged.
	fewRounds = 8
	// minStaged is the number of elements under which a launch's latency hides how they are accessed.
	minStaged = 1 << 12
)

// layout is a tile that holds whole columns. Only its lanes, rounds and run decide the order of their sums.
type layout struct {
	tile
	shelving
}

var newShelvingFunc = core.FuncOf(newShelving)

// shelves gives the shelving to a kernel's parameter of type func() shelving.
func (l layout) shelves(p *fuse.Plan) *core.Composite {
	ahead := 0
	if l.ahead {
		ahead = 1
	}
	return p.Consts(newShelvingFunc, l.sweeps, l.held, ahead)
}

// groups gives the number of groups for so many tiles. It decides the order of the sums of terms, so it
// cannot depend on the device.
func (l layout) groups(tiles int) int {
	// The most items occupy a large GPU twice. A part is the sum of enough columns to be worth its bytes,
	// unless that leaves too few items, and of no more than a serial sum's error allows.
	const fewestItems, mostItems, fewestColumns, mostColumns = 1 << 15, 1 << 17, 8, 128
	fewest, most := fewestItems/l.items(), mostItems/l.items()
	switch columns := tiles * l.span; {
	case l.has(summing):
		return min(max(min(columns/fewestColumns, most), ceil.Div(columns, mostColumns), fewest), tiles)
	case l.ahead:
		return min(most|1, tiles) // with an even number, some would get all the worst aligned columns
	}
	return tiles
}

func (s tile) items() int { return s.planes * s.lanes * s.width }

// footprint is the bytes that an element takes in one array, and in registers.
type footprint struct{ memory, registers int }

// chooseLayout splits the plan, and reports whether its columns fit a group.
func chooseLayout(p *fuse.Plan, job Normalization, needs Needs, f footprint, sums bool) (l layout, fits bool) {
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
	switch {
	case p.Len(columnBand) > 1:
		l.tile, fits = tileAcross(rows, run, p.Len(columnBand), p.Contiguous(columnBand), f)
	case sums && job.A.Len() == rows && !slices.Contains(job.broadcastAxes(), axis) && 2*rows*f.registers <= largeGroup*summingBytes:
		f.registers *= 2
		l.tile, fits = tileAlong(rows, run, staged, f)
		l.traits |= summing
	default:
		l.tile, fits = tileAlong(rows, run, staged, f)
	}
	if !fits {
		return l, false
	}
	l.fill(p, f)
	l.held = l.rounds
	if dev := (*core.Device)(p.Device()); dev.OnHost() {
		l.traits |= guarded
	} else {
		sweeps := 0
		if staged {
			sweeps = l.sweepsFor(rows, f.memory)
		}
		l.shelve(sweeps, job.A.Len() == 1 && job.B.Len() == 1 || needs.Reduces, f, needs, dev.Info().MaxShared)
	}
	return l, true
}

// scatters reports whether neighbours in X, of the given size, lie so far apart in the output that a GPU
// does better to store the results in X's order, and then transpose them. Each store would take a sector.
func scatters(p *fuse.Plan, job Normalization, size int) bool {
	shape := job.X.Shape
	if job.X.Len() < minTwoPasses || (*core.Device)(p.Device()).OnHost() {
		return false
	}
	fastest := job.Axis
	for axis, n := range shape {
		if n > fewColumns && shorter(p.Stride(axis), p.Stride(fastest)) {
			fastest = axis
		}
	}
	storesVectors := fuse.Count(shape[job.Axis+1:]) == 1 && shape[job.Axis]*size%vectorBytes == 0
	pitch := fuse.Count(shape[fastest+1:])
	return fastest != job.Axis && pitch > p.Stride(fastest) && pitch*size > vectorBytes && !storesVectors
}

// shelve takes the best shelving that fits so many bytes of shared memory. A large group that fills the
// registers is alone, and nothing runs while it loads. So it parks enough to admit a second one, or else
// reads ahead. That would delay its reads of A and B, unless it makes next to none.
func (l *layout) shelve(sweeps int, readsLittle bool, f footprint, needs Needs, shared int64) {
	try := func(v shelving) bool {
		copies := 1
		if needs.Gradient {
			copies++
		}
		if v.ahead && v.sweeps > 0 && !needs.Reduces {
			copies++
		}
		totals := (needs.Sums + 1) * l.stretches() * l.cells() * max(f.memory, wordBytes)
		fits := int64(copies*v.room(l.tile, f.memory)*f.memory+totals+4*vectorBytes) <= shared
		if fits {
			l.shelving = v
		}
		return fits
	}
	round := l.span * l.run * f.registers
	bytes, held := l.rounds*round, l.rounds
	crowded := l.has(oneColumn) && l.items() == largeGroup && bytes > pairedBytes
	switch {
	case l.has(summing):
		try(shelving{sweeps, held, true})
		return
	case bytes > soleBytes:
		held = parkingBytes / round
	case crowded && sweeps > 0 && readsLittle && try(shelving{sweeps, held, true}):
		return
	case crowded && bytes <= 2*pairedBytes:
		if held = pairedBytes / round; sweeps > 0 || needs.Gradient { // they need more registers besides
			held = held * 3 / 4
		}
	}
	if !try(shelving{sweeps: sweeps, held: held}) {
		try(shelving{held: held})
	}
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
	return s, s.each()*f.registers <= soleBytes || f == footprint{8, 8} && s.each() <= maxDoubles
}

// tileAcross lays the items across columns. Wide tiles read best, and narrow ones hold longer columns.
func tileAcross(rows, run, columns int, contiguous bool, f footprint) (s tile, fits bool) {
	most := 2 * usualBytes / f.registers // fewer than along a column, as each has an address of its own
	// Twice as many leave a group alone on a multiprocessor, which costs less than short rows that split sectors.
	narrowest, row := floorPow2(largeGroup*most/rows)*f.memory, columns*f.memory
	if sectorBytes <= narrowest && narrowest < min(lineBytes, row) && row%sectorBytes != 0 {
		most *= 2
	}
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

// sweepsFor gives the sweeps that fill a stage.
func (s tile) sweepsFor(rows, size int) int {
	vector := vectorOf(size)
	covered, _ := s.covers()
	elements := covered * rows
	elements += vector - dividing(elements, vector) // it may begin within a vector
	return ceil.Div(elements, vector*s.items())
}
