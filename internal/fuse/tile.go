package fuse

import (
	"math/bits"
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/ceil"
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
	fewTiles     = 16  // along a band, so that the last one matters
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

// wordRun gives the bytes in a word if dst has bytes, in rows that are whole words. Otherwise it gives 1.
func (p *Plan) wordRun(dst *entry) int {
	splits := func(stride int) bool { return abs(stride) > 1 && stride%wordBytes != 0 }
	if dst.elem.size != 1 || dst.Offset%wordBytes != 0 || p.Len(2)%wordBytes != 0 || slices.ContainsFunc(dst.strides, splits) {
		return 1
	}
	return wordBytes
}

// chooseTile sizes a tile for the staged arrays, but leaves its bytes to be counted.
func (p *Plan) chooseTile(chunk int) tile {
	rows, columns, dst, cellBytes := p.Len(1), p.Len(2), &p.entries[p.roots[destination]], 0
	var narrowest *entry
	for _, i := range p.leaves {
		if e := &p.entries[i]; e.staged {
			if cellBytes += e.elem.size; narrowest == nil || e.elem.size < narrowest.elem.size {
				narrowest = e
			}
		}
	}
	cells, size := tileBytes/cellBytes, narrowest.elem.size
	if chunk > 1 || rows*size%sectorBytes == 0 && columns*size%sectorBytes == 0 {
		cells = min(cells, maxTileCells) // more pay only where sectors lie across the edges
	}
	s := tile{chunk: chunk, readRun: 1, writeRun: 1, stack: 1}
	s.height, s.width = tileSides(rows, columns/chunk, min(cells, max(Count(p.shape)/enoughTiles, minTileCells))/chunk)
	if s.width *= chunk; chunk == 1 && !p.onHost() {
		s.readRun, s.writeRun = p.runLength(narrowest, 1, s.height, looseRun), p.runLength(dst, 2, s.width, p.wordRun(dst))
		if s.writeRun*dst.elem.size < vectorBytes {
			s.margin = p.margin(dst, s.width)
		}
		if rest := rows % s.height; s.readRun > 1 && rest > 0 && rest <= s.height/4 && rows < fewTiles*s.height {
			s.thin = s.height / 4
		}
	}
	if stack := vectorBytes / size; chunk == 1 && p.onHost() && stack > 1 && s.height%stack == 0 && s.width >= kernel.SubgroupSize {
		s.stack = stack
	}
	// The gaps spread a subgroup's cells over the banks of shared memory when it goes along the rows.
	word := max(wordBytes/size, 1)
	words := ceil.Div((s.height+ceil.Div(kernel.SubgroupSize, s.width))*chunk, word) | 1
	switch {
	case s.writeRun == 1:
		s.gap = words*word - s.height*chunk
	case s.writeRun*dst.elem.size == wordBytes:
		s.gap = word
	default:
		s.gap = max(vectorBytes/size, 1)
	}
	return s
}

// margin gives the elements in a sector of dst, if tiles of that width would share sectors and it pays
// to avoid that. Otherwise it gives 0.
func (p *Plan) margin(dst *entry, width int) int {
	size := dst.elem.size
	stride, length, rest := p.lastRun(dst.strides, p.bands[2])
	if size == 0 || wordBytes%size != 0 || stride != 1 || len(rest) > 0 || length < 4*width || width*size < 4*sectorBytes {
		return 0
	}
	across := func(stride int) bool { return abs(stride) > 1 && stride*size%sectorBytes != 0 }
	if dst.Offset%sectorBytes == 0 && !slices.ContainsFunc(dst.strides, across) {
		return 0
	}
	return sectorBytes / size
}

func (p *Plan) assignTiles(chunk int) error {
	s, dst, stage := p.chooseTile(chunk), &p.entries[p.roots[destination]], p.newComposite()
	for _, i := range p.leaves {
		if e := &p.entries[i]; e.staged {
			e.cellsAt, s.bytes = s.bytes, s.bytes+(s.cell(0, s.margin+s.width)*e.elem.size+15)&^15
			stage.Call(e.elem.storeCell, memoryParam, core.Const(e.cellsAt), cellParam, p.load(stage, e))
		}
	}
	place := p.newComposite()
	if place.Return(core.Const(0)); s.margin > 0 {
		place.Return(place.Call(sumStep, p.offset(place, dst.strides), p.bindings.Int(int(dst.Offset%sectorBytes)/dst.elem.size)))
	}
	shape := p.newComposite()
	shape.Return(shape.Call(newTileStep, core.Const(s.height), core.Const(s.width), core.Const(s.margin), core.Const(s.gap),
		core.Const(s.chunk), core.Const(s.readRun), core.Const(s.writeRun), core.Const(s.thin), core.Const(s.stack), core.Const(s.bytes)))
	rows, columns, items := p.Len(1), p.Len(2), tileItems(s.height, s.width)
	down, across := ceil.Div(rows, s.height), ceil.Div(columns+s.margin, s.width)
	grid := gander.Range(p.Len(0) * down * across * items).Group(items)
	return p.Launch(grid, evaluateTiles, shape, rows, columns, down, across, place, stage, p.assigner())
}

// tile is the constants of evaluateTiles. Its sizes are in elements.
type tile struct {
	height, width int
	// Memory is slow to take a sector in two parts. With a margin, which is a sector, that many more
	// columns are read on the left, and each row that is written moves into them until it begins with one.
	margin            int
	gap, chunk        int
	readRun, writeRun int
	thin              int // if not 0, the last tiles have at most this many rows, and spare the many reads of the others
	stack             int // the rows that an item writes, whose cells a processor loads as one
	bytes             int
}

func newTile(height, width, margin, gap, chunk, readRun, writeRun, thin, stack, bytes int) tile {
	return tile{height, width, margin, gap, chunk, readRun, writeRun, thin, stack, bytes}
}

var newTileStep = core.FuncOf(newTile)

// cell finds the place of an element. The cells are in the order of reading, since a processor gathers
// faster than it scatters, with a gap after each run of columns.
func (s tile) cell(y, x int) int {
	return (x/s.chunk*s.height+y)*s.chunk + x%s.chunk + x/s.chunk/s.writeRun*s.gap
}

// cellFunc handles one element, whose staged values are in a cell of memory.
type cellFunc = func(plane, row, column int, memory []byte, cell int)

// evaluateTiles has a group for each tile. A plane has down by across of them. Place counts the
// destination's elements from the beginning of a sector.
//
//gander:unchecked
func evaluateTiles(t kernel.Thread, shape func() tile, rows, columns, down, across int, place func(plane, row, column int) int, stage, assign cellFunc) {
	s, items := shape(), t.GroupSize()
	memory := kernel.Shared[byte](t, s.bytes)
	plane, top, left := t.Group()/across/down, t.Group()/across%down*s.height, t.Group()%across*s.width-s.margin

	// Past the edge, an item reads the edge again: without a branch, all its loads are in flight at once.
	read := func(height, run int, whole bool) {
		tall, wide := height/run, s.margin+s.width
		for round := range ceil.Div(tall*wide, items) {
			if i := round*items + t.Local(); i < tall*wide {
				y, x := i/s.chunk%tall*run, i/s.chunk/tall*s.chunk+i%s.chunk
				row, column := top+y, left+x
				if !whole {
					row, column = min(row, rows-1), min(max(column, 0), columns-1)
				}
				for k := range run {
					stage(plane, row+k, column, memory, s.cell(y, x)+k)
				}
			}
		}
	}
	// With a margin, a subgroup takes a whole row, and so finds only once where that begins.
	write := func(stack int, whole bool) {
		pieces := 1
		if s.margin > 0 {
			pieces = s.width / s.writeRun / kernel.SubgroupSize
		}
		tall, wide := s.height/stack, s.width/pieces/s.writeRun
		for round := range ceil.Div(tall*wide, items) {
			i := round*items + t.Local()
			y, x := i/wide*stack, i%wide*s.writeRun
			if s.margin > 0 {
				x = x - place(plane, top+y, 0)&(s.margin-s.writeRun) + s.margin
			}
			for piece := range pieces {
				if x := x + piece*wide*s.writeRun; i < tall*wide && (whole || top+y < rows && left+x >= 0 && left+x < columns) {
					for j := range stack {
						for k := range s.writeRun {
							assign(plane, top+y+j, left+x+k, memory, s.cell(y, x)+k*s.height+j)
						}
					}
				}
			}
		}
	}
	whole := top+s.height <= rows && left >= 0 && left+s.margin+s.width <= columns
	switch {
	case whole:
		read(s.height, s.readRun, true)
	case s.thin > 0 && rows-top <= s.thin:
		read(s.thin, 1, false)
	default:
		read(s.height, 1, false)
	}
	t.Barrier()
	if whole {
		write(s.stack, true)
	} else {
		write(1, false)
	}
}
