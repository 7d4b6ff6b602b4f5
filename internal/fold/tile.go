package fold

import (
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/kernel"
)

const (
	groupSize = 256
	maxSpan   = 16
)

// tile is how a group lies on the planes and columns. It is a constant in a kernel.
//
// The group's items are planes by lanes by width, all powers of two. The lanes share span columns, and
// in one step each of them takes rounds runs of consecutive rows of each column.
type tile struct {
	planes, lanes, width int
	rounds, run          int
	joined               int // the rounds that a scan makes one, or 0
	span                 int
	spread               spread
	traits
}

// spread says where an item's further columns are.
type spread int

const (
	adjacent   spread = iota // right after its first, so that they are read as one vector
	overWidth                // a group's width apart
	overPlanes               // a group's planes apart
)

type traits int

const (
	wholeRuns   traits = 1 << iota // a column does not end inside a run
	allColumns                     // an item has every column of its plane
	looseSets                      // the span does not divide the columns, so the last set is moved back to overlap the one before
	inOrder                        // a lane's runs follow each other; otherwise the lanes take turns
	lateRuns                       // a scan goes through each run as it stores it, and before that only finds its total
	chained                        // a column has several tiles
	exclusive                      // a scan leaves each element out of its own total
	wholeRounds                    // the lanes' runs are exactly a column
	oneColumn                      // a plane has no more
	guarded                        // an item skips its loads past an edge, which keeps the others evenly spaced
	summing                        // a group takes several tiles, and adds up terms over their planes
)

func (t traits) has(trait traits) bool { return t&trait != 0 }

func newTile(planes, lanes, width, rounds, run, joined, span, kind, flags int) tile {
	return tile{planes, lanes, width, rounds, run, joined, span, spread(kind), traits(flags)}
}

var newTileFunc = core.FuncOf(newTile)

// constant gives s to a kernel's parameter of type func() tile.
func (s tile) constant(p *fuse.Plan) *core.Composite {
	return p.Consts(newTileFunc, s.planes, s.lanes, s.width, s.rounds, s.run, s.joined, s.span, int(s.spread), int(s.traits))
}

// each is the number of rows that an item takes in one step.
func (s tile) each() int { return s.rounds * s.run }

// peers is the number of a column's lanes that are in one subgroup. They take a stretch of the column.
func (s tile) peers() int { return min(s.lanes, max(kernel.SubgroupSize/s.width, 1)) }

func (s tile) stretches() int { return s.lanes / s.peers() }

// wide reports whether each subgroup lies along a row.
func (s tile) wide() bool { return s.width >= kernel.SubgroupSize }

// cells is the number of columns in a tile, counting those of each plane.
func (s tile) cells() int { return s.planes * s.width * s.span }

// covers gives the numbers of planes, and of columns in each, that a tile has.
func (s tile) covers() (planes, columns int) {
	if s.spread == overPlanes {
		return s.planes * s.span, s.width
	}
	return s.planes, s.width * s.span
}

// extent is the size of the input, and how tiles divide it.
type extent struct {
	planes, rows, columns int
	down, across          int // tiles
}

// item is a work item's place.
type item struct {
	tile
	of extent

	number, bundle int  // of its tile: in its columns, and of those among all
	peer, stretch  int  // its lane
	plane, column  int  // its first
	firstCell      int  // the place of that among the tile's
	inside         bool // its group has no plane past the last, and no column if it is wide
}

// place finds an item in the tile with the given index. Tiles go across, then down, then by planes.
//
//gander:unchecked
func (s tile) place(t kernel.Thread, of extent, index int) item {
	block, number, strip := index/of.across/of.down, index/of.across%of.down, index%of.across
	plane, lane, column := t.Local()/s.width/s.lanes, t.Local()/s.width%s.lanes, t.Local()%s.width
	planes, columns := s.covers()
	it := item{
		tile: s, of: of, number: number, bundle: block*of.across + strip,
		peer: lane % s.peers(), stretch: t.Local() / (s.width * s.peers()) % s.stretches(),
		plane: block*planes + plane, column: strip*columns + column,
		firstCell: plane*s.span*s.width + column,
		inside:    (block+1)*planes <= of.planes && ((strip+1)*columns <= of.columns || !s.wide()),
	}
	if s.has(allColumns) {
		it.column = 0
	} else if s.spread == adjacent {
		it.column = strip*columns + column*s.span
	}
	return it
}

// at gives the plane and the column of the item's column number v.
func (it *item) at(v int) (plane, column int) {
	switch it.spread {
	case overPlanes:
		return it.plane + v*it.planes, it.column
	case overWidth:
		return it.plane, it.column + v*it.width
	}
	return it.plane, it.column + v
}

// exists reports whether the input has the item's column number v.
func (it *item) exists(v int) bool {
	plane, column := it.at(v)
	return plane < it.of.planes && column < it.of.columns
}

// eachSet calls f for the item's columns that exist: once for all n of them if they are adjacent, so
// that they can be stored as a vector.
func (it *item) eachSet(f func(first, n int)) {
	n := 1
	if it.spread == adjacent {
		n = it.span
	}
	for first := 0; first < it.span; first += n {
		if it.exists(first) {
			f(first, n)
		}
	}
}

func (it *item) cell(v int) int { return it.firstCell + v*it.width }

// reader gives row j of the run that begins at a row, in the item's column number v.
type reader[T any] func(v, row, j int) T

// reading calls use with a reader for rows before end, and tells it whether the input has them all.
// Past an edge an item reads the edge again: without a branch, all its loads are in flight at once.
//
//gander:unchecked
func reading[T any](it *item, end int, read func(plane, row, column int) T, use func(get reader[T], whole bool)) {
	with := func(whole bool) {
		use(func(v, row, j int) T {
			plane, column := it.at(v)
			if !whole {
				plane = min(plane, it.of.planes-1)
			}
			switch {
			case whole && it.wide(), it.has(allColumns):
			case it.has(looseSets):
				column = min(it.column, it.of.columns-it.span) + v
			case it.spread == adjacent:
				column = min(it.column/it.span, it.of.columns/it.span-1)*it.span + v
			default:
				column = min(column, it.of.columns-1)
			}
			switch {
			case whole:
				return read(plane, row+j, column)
			case it.has(wholeRuns):
				return read(plane, min(row/it.run, it.of.rows/it.run-1)*it.run+j, column)
			}
			return read(plane, min(row+j, it.of.rows-1), column)
		}, whole)
	}
	if end <= it.of.rows && it.inside {
		with(true)
	} else {
		with(false)
	}
}

// hasRow reports whether the input has row j of the run that begins at a row.
func (it *item) hasRow(row, j int) bool {
	if it.has(wholeRuns) {
		return row < it.of.rows
	}
	return row+j < it.of.rows
}

// registers gives room for n values, where n is a constant of at most 128. Only a small array stays out
// of memory, so large values must not get the room that small ones need.
func registers[A any](n int) []A {
	switch {
	case n <= 1:
		var room [1]A
		return room[:]
	case n <= 4:
		var room [4]A
		return room[:]
	case n <= 16:
		var room [16]A
		return room[:]
	case n <= 32:
		var room [32]A
		return room[:]
	case n <= 64:
		var room [64]A
		return room[:]
	}
	var room [128]A
	return room[:]
}
