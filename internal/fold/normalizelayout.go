package fold

import (
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/kernel"
)

var Tune = struct{ Held, Most, Items, Adjacent, Across, StageBelow, Roomy int }{64, 128, 128, 64, 128, 16, 256}

const (
	maxItems = 1024
	// minStaged is the number of elements under which a launch's latency hides how they are accessed.
	minStaged = 1 << 12
)

// layout is a tile that holds whole columns.
type layout struct {
	tile
	// sweeps is the number of vectors that each item moves between memory and a stage in shared memory.
	// It is 0 if there is no stage. It changes no result, so it may depend on the device.
	sweeps int
}

func (s tile) items() int { return s.planes * s.lanes * s.width }

// chooseLayout splits the plan, and reports whether its columns fit a group. An element has size bytes
// in memory, and wide bytes in a register.
func chooseLayout(p *fuse.Plan, job Normalization, needs Needs, size, wide int) (l layout, fits bool) {
	shape, axis := job.X.Shape, job.Axis
	if job.X.Len() == 0 {
		return l, false
	}
	p.SplitAt()
	dense := p.Contiguous(0)

	// Neighbouring items lie across columns if those are neighbours in the input, or else in the output.
	pitch, last := p.Stride(axis), fuse.Count(shape[axis+1:]) == 1
	split(p, len(shape), []int{axis}, func(other int) bool { return shorter(p.Stride(other), pitch) })
	along := p.Len(columnBand) == 1
	if along && !last && !needs.Reduces {
		split(p, len(shape), []int{axis}, func(other int) bool { return other > axis })
	}
	planes, rows, columns := p.Len(planeBand), p.Len(rowBand), p.Len(columnBand)

	if needs.Gradient {
		wide *= 2
	}
	vector, most := vectorOf(size), Tune.Most/wide
	held := min(Tune.Held/size, most)
	s := tile{run: 1, span: 1, width: 1}
	if along || last {
		s.run = dividing(rows, vector)
	}
	stages := dense && last && columns == 1 && s.run*size < Tune.StageBelow && job.X.Len() >= minStaged
	runs, fewest := rows/s.run, 1
	switch {
	case columns == 1:
		if s.traits |= oneColumn; !stages {
			fewest = min(Tune.Adjacent/(s.run*size), ceilPow2(runs), kernel.SubgroupSize)
		}
	case s.run > 1:
		s.width = min(ceilPow2(columns), sectorBytes/size)
	default:
		// Wide tiles read best, and narrow ones hold longer columns.
		bytes := min(Tune.Across, floorPow2(maxItems*most/rows)*size)
		if bytes < min(sectorBytes, columns*size) {
			return l, false
		}
		if p.Contiguous(columnBand) {
			s.span = dividing(columns, min(vector, bytes/size, max(floorPow2(most/rows), most/8)))
		}
		s.width = min(ceilPow2(columns/s.span), bytes/size/s.span, kernel.SubgroupSize)
	}

	lanesFor := func(elements int) int { return ceilPow2(ceilDiv(runs, max(elements/s.run/s.span, 1))) }
	s.lanes = max(lanesFor(held), fewest)
	if s.lanes*s.width > Tune.Roomy {
		s.lanes = max(lanesFor(most), Tune.Roomy/s.width)
	}
	if s.lanes*s.width > maxItems {
		return l, false
	}
	if s.rounds = ceilDiv(runs, s.lanes); s.rounds*s.lanes == runs {
		s.traits |= wholeRounds
	}
	if s.lanes == 1 {
		s.width = min(ceilPow2(columns/s.span), Tune.Items)
	}
	s.planes = max(Tune.Items/s.lanes/s.width, 1)

	// Short columns leave an item with few loads, unless it takes several.
	if further := min(floorPow2(held/s.each()), maxSpan); s.span == 1 && further > 1 {
		if columns > s.width {
			s.span, s.spread = min(further, ceilPow2(ceilDiv(columns, s.width))), overWidth
		} else if planes > s.planes {
			s.span, s.spread = min(further, ceilPow2(ceilDiv(planes, s.planes))), overPlanes
		}
	}
	l.tile = s
	if stages {
		l.sweeps = s.sweepsOn((*core.Device)(p.Device()), rows, size, needs)
	}
	return l, true
}

// sweepsOn gives the sweeps that fill a stage, or 0 if the device has no use or no room for one.
func (s tile) sweepsOn(dev *core.Device, rows, size int, needs Needs) int {
	vector := vectorOf(size)
	covered, _ := s.covers()
	elements := covered * rows
	elements += vector - dividing(elements, vector) // it may begin within a vector
	sweeps := ceilDiv(elements, vector*s.items())
	bytes := sweeps * s.items() * vectorBytes
	if needs.Gradient {
		bytes *= 2
	}
	const forTotals = 8 << 10
	if dev.OnHost() || int64(bytes+forTotals) > dev.Info().MaxShared {
		return 0
	}
	return sweeps
}
