package fold

import (
	"math/bits"
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/kernel"
)

// The bands of a plan.
const (
	planeBand = iota
	rowBand
	columnBand
)

// The operands of a plan.
const (
	input = iota
	output
)

const (
	wordBytes   = 4
	vectorBytes = 16
	// maxLoads bounds the loads that an item has in flight.
	maxLoads = 32
	// sectorBytes is the least that memory moves at a time.
	sectorBytes = 32
	// An item takes all of a row of up to fewColumns, and in a reduction all of a column of up to fewRows.
	fewColumns, fewRows = 4, 8
)

// appetite is what an operation wants of a tile.
type appetite struct {
	elements    int // for each item in a step
	steps       int // that an item would rather take than share its columns
	vector      int // the elements that one access can move
	span        int // the most adjacent columns for an item of a tall tile
	loose       int // the adjacent columns for an item if no word of them divides the row
	cells       int // the most columns for each plane of a tall tile
	shortRow    int // the most vectors in a run of an item that takes all columns
	fewest      int // rounds, where the columns are long enough
	adjacent    int // the elements that neighbouring items should have side by side
	shortColumn int // a column of up to this length is one item's all the same
}

// vectorOf gives the number of elements in a vector.
func vectorOf(elemSize int) int {
	if elemSize == 0 || vectorBytes%elemSize != 0 {
		return 1
	}
	return vectorBytes / elemSize
}

// fitting gives how many elements fit a number of bytes: a power of two from 1 to most.
func fitting(bytes, elemSize, most int) int { return floorPow2(min(bytes/max(elemSize, 1), most)) }

func floorPow2(n int) int { return 1 << (bits.Len(uint(max(n, 1))) - 1) }

func ceilPow2(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }

// dividing gives the greatest power of two, up to most, that divides n.
func dividing(n, most int) int { return min(n&-n, most) }

// split puts the given axes in the band of rows. Of the others, those that isColumn picks become the
// columns, and the rest the planes, both in the order of memory.
func split(p *fuse.Plan, rank int, rows []int, isColumn func(axis int) bool) {
	var room [2][8]int
	planes, columns := room[0][:0], room[1][:0]
	for axis := range rank {
		switch {
		case slices.Contains(rows, axis):
		case isColumn(axis):
			columns = append(columns, axis)
		default:
			planes = append(planes, axis)
		}
	}
	p.SortAxes(planes)
	p.SortAxes(columns)
	p.Split(planes, rows, columns)
}

// shorter compares strides. That of a broadcast axis, 0, is the longest.
func shorter(a, b int) bool { return uint(a-1) < uint(b-1) }

// chooseTile gives neighbouring items the columns, as far as there are any, then the rows, then the planes.
// The pitch is the distance between rows in memory.
func chooseTile(p *fuse.Plan, pitch int, want appetite) tile {
	planes, rows, columns := max(p.Len(planeBand), 1), max(p.Len(rowBand), 1), max(p.Len(columnBand), 1)
	s := tile{run: 1, span: 1}
	// One long column is aligned whatever its length, and only its last tile is ragged.
	run := min(want.vector, want.elements)
	if planes > 1 {
		run = dividing(rows, run)
	}
	shortRow := columns <= min(fewColumns, want.elements, want.cells) && columns/dividing(columns, want.vector) <= want.shortRow
	switch {
	case columns == 1 && p.Contiguous(rowBand):
		s.run = run
	case columns > 1 && shortRow && rows > fewRows && p.Contiguous(columnBand) && pitch == columns:
		// The run is the fewest rows that are whole vectors.
		run = min(run, want.vector/dividing(columns, want.vector), floorPow2(want.elements/columns))
		s.run, s.span, s.traits = run, columns, allColumns
	case columns > 1 && p.Contiguous(columnBand):
		if s.span = dividing(columns, want.span); rows*want.vector <= want.elements && want.vector <= want.cells {
			s.span = dividing(columns, want.vector)
		}
		if s.span*p.ElemSize() < wordBytes && want.loose > s.span && columns >= kernel.SubgroupSize*want.loose {
			s.span, s.traits = want.loose, looseSets
		}
	}
	runs, sets := ceil.Div(rows, s.run), ceil.Div(columns, s.span)
	most := min(max(want.elements/s.run/s.span, want.fewest/s.run, 1), maxLoads) // rounds

	s.width = min(ceilPow2(sets), kernel.SubgroupSize, max(want.cells/s.span, 1))
	s.lanes = ceilPow2(ceil.Div(runs, most*want.steps))
	if rows > want.shortColumn {
		s.lanes = max(s.lanes, min(ceilPow2(want.adjacent/(s.width*s.span*s.run)), ceilPow2(runs)))
	}
	s.lanes = min(s.lanes, groupSize/s.width)
	if s.rounds = most; runs <= s.lanes*most*want.steps {
		s.rounds = ceil.Div(runs, s.lanes*ceil.Div(runs, s.lanes*most))
	}
	if s.peers() == 1 { // nobody else is on the rows, so wider tiles cost nothing
		s.width = min(ceilPow2(sets), groupSize/s.lanes)
	}
	s.planes = groupSize / s.lanes / s.width

	// Short columns leave an item with few loads, unless it takes several.
	if further := min(floorPow2(most/s.rounds), maxSpan, want.cells); s.span == 1 && further > 1 && runs <= s.lanes*s.rounds {
		if sets > s.width {
			s.span, s.spread = min(further, ceilPow2(ceil.Div(sets, s.width))), overWidth
		} else if planes > s.planes {
			s.span, s.spread = min(further, ceilPow2(ceil.Div(planes, s.planes))), overPlanes
		}
	}
	if rows%s.run == 0 {
		s.traits |= wholeRuns
	}
	return s
}

// divide cuts the plan into tiles whose items take the given number of steps. Bundles are the tiles
// that have the same columns.
func (s tile) divide(p *fuse.Plan, steps int) (of extent, bundles int) {
	planes, columns := s.covers()
	of = extent{planes: p.Len(planeBand), rows: p.Len(rowBand), columns: p.Len(columnBand)}
	of.down, of.across = ceil.Div(of.rows, s.lanes*s.each()*steps), ceil.Div(of.columns, columns)
	return of, ceil.Div(of.planes, planes) * of.across
}

func grid(tiles int) gander.Grid { return gander.Range(tiles * groupSize).Group(groupSize) }
