package fuse

import (
	"math/bits"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/kernel"
)

// The staged arrays of a tiling pass through shared memory, a tile at a time. A group reads a tile down
// its columns, and computes and writes it along its rows.
const (
	tileBytes    = 16 << 10
	maxTileCells = 8192
	minTileCells = 1024
	enoughTiles  = 512 // to keep a device busy: a smaller array gets smaller tiles
	exactSide    = 16  // a band that is no longer gets a tile of just its length
	wordBytes    = 4
	vectorBytes  = 16
	sectorBytes  = 32 // the least that memory moves
	looseRun     = 8  // elements under a word each that are read as words, however they are aligned
)

// The parameters of a tile's functions that follow the three indices.
var memoryParam, cellParam = core.Param(3), core.Param(4)

// tileSides gives the most nearly square tile that has at most the given cells and is of use to the bands.
func tileSides(rows, columns, cells int) (height, width int) {
	height, width = 1, 1
	for 2*height*width <= cells && (height < rows || width < columns) {
		if height < rows && (height <= width || width >= columns) {
			height *= 2
		} else {
			width *= 2
		}
	}
	if rows <= exactSide {
		height = min(height, rows)
	}
	if columns <= exactSide {
		width = min(width, columns)
	}
	return height, width
}

// tileItems gives a size of group that sides with a small odd factor divide, so that each round moves
// an item by whole rows or columns.
func tileItems(height, width int) int {
	for _, odd := range []int{3, 5, 7} {
		if height%odd == 0 || width%odd == 0 {
			return odd << bits.Len(uint(groupSize/odd)) / 2
		}
	}
	return groupSize
}

// runLength gives the number of adjacent elements of an array that an item takes along a band: several
// if they are smaller than a word. They fill a vector if the band divides into vectors, else they are loose.
func (p *Plan) runLength(e *entry, band, side, loose int) int {
	stride, length, rest := p.lastRun(e.strides, p.bands[band])
	n := vectorBytes / max(e.elem.size, 1)
	if length%n != 0 {
		n = loose
	}
	if e.elem.size >= wordBytes || abs(stride) != 1 || len(rest) > 0 || side%n != 0 {
		return 1
	}
	return n
}

func (p *Plan) assignTiles(chunk int) error {
	rows, columns, cellBytes := p.Len(1), p.Len(2), 0
	var narrowest *entry
	for _, i := range p.leaves {
		if e := &p.entries[i]; e.staged {
			if cellBytes += e.elem.size; narrowest == nil || e.elem.size < narrowest.elem.size {
				narrowest = e
			}
		}
	}
	cells, size := min(tileBytes/cellBytes, maxTileCells), narrowest.elem.size
	if size <= wordBytes && chunk == 1 && (rows*size%sectorBytes != 0 || columns*size%sectorBytes != 0) {
		cells *= 2 // so that fewer sectors lie across the edges
	}
	height, width := tileSides(rows, columns/chunk, min(cells, max(Count(p.shape)/enoughTiles, minTileCells))/chunk)
	width *= chunk
	readRun, writeRun := 1, 1
	if chunk == 1 && !p.onHost() {
		readRun, writeRun = p.runLength(narrowest, 1, height, looseRun), p.runLength(&p.entries[p.roots[destination]], 2, width, 1)
	}
	// The gaps spread a subgroup's cells over the banks of shared memory when it goes along the rows.
	word := max(wordBytes/size, 1)
	gap := ((height+(kernel.SubgroupSize+width-1)/width)*chunk+word-1)/word | 1
	if gap = gap*word - height*chunk; writeRun > 1 {
		gap = max(vectorBytes/size, 1)
	}
	cells = height*width + width/chunk/writeRun*gap

	stage, bytes := p.newComposite(), 0
	for _, i := range p.leaves {
		if e := &p.entries[i]; e.staged {
			e.cellsAt, bytes = bytes, bytes+(cells*e.elem.size+15)&^15
			stage.Call(e.elem.storeCell, memoryParam, core.Const(e.cellsAt), cellParam, p.load(stage, e))
		}
	}
	shape := p.newComposite()
	shape.Return(shape.Call(core.FuncOf(newTile), core.Const(height), core.Const(width), core.Const(gap),
		core.Const(chunk), core.Const(readRun), core.Const(writeRun), core.Const(bytes)))
	down, across, items := (rows+height-1)/height, (columns+width-1)/width, tileItems(height, width)
	grid := gander.Range(p.Len(0) * down * across * items).Group(items)
	return p.Launch(grid, evaluateTiles, shape, rows, columns, down, across, stage, p.assigner())
}

// tile is the constants of evaluateTiles.
type tile struct {
	height, width, gap, chunk int // in elements
	readRun, writeRun         int
	bytes                     int
}

func newTile(height, width, gap, chunk, readRun, writeRun, bytes int) tile {
	return tile{height, width, gap, chunk, readRun, writeRun, bytes}
}

// cell finds the place of an element. The cells are in the order of reading, since a processor gathers
// faster than it scatters, with a gap after each run of columns.
func (s tile) cell(y, x int) int {
	return (x/s.chunk*s.height+y)*s.chunk + x%s.chunk + x/s.chunk/s.writeRun*s.gap
}

// cellFunc handles one element, whose staged values are in a cell of memory.
type cellFunc = func(plane, row, column int, memory []byte, cell int)

// evaluateTiles has a group for each tile. A plane has down by across of them.
//
//gander:unchecked
func evaluateTiles(t kernel.Thread, shape func() tile, rows, columns, down, across int, stage, assign cellFunc) {
	s, items := shape(), t.GroupSize()
	memory := kernel.Shared[byte](t, s.bytes)
	plane, top, left := t.Group()/across/down, t.Group()/across%down*s.height, t.Group()%across*s.width

	// Past the edge, an item reads the edge again: without a branch, all its loads are in flight at once.
	read := func(run int, whole bool) {
		tall := s.height / run
		for round := range (tall*s.width + items - 1) / items {
			if i := round*items + t.Local(); i < tall*s.width {
				y, x := i/s.chunk%tall*run, i/s.chunk/tall*s.chunk+i%s.chunk
				row, column := top+y, left+x
				if !whole {
					row, column = min(row, rows-1), min(column, columns-1)
				}
				for k := range run {
					stage(plane, row+k, column, memory, s.cell(y, x)+k)
				}
			}
		}
	}
	write := func(whole bool) {
		wide := s.width / s.writeRun
		for round := range (s.height*wide + items - 1) / items {
			i := round*items + t.Local()
			y, x := i/wide, i%wide*s.writeRun
			if i < s.height*wide && (whole || top+y < rows && left+x < columns) {
				for k := range s.writeRun {
					assign(plane, top+y, left+x+k, memory, s.cell(y, x)+k*s.height)
				}
			}
		}
	}
	whole := top+s.height <= rows && left+s.width <= columns
	if whole {
		read(s.readRun, true)
	} else {
		read(1, false)
	}
	t.Barrier()
	if whole {
		write(true)
	} else {
		write(false)
	}
}
