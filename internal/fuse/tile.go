package fuse

import (
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/kernel"
)

// An array whose fastest axis is not the destination's passes through shared memory, a tile at a time.
// The axes form three bands. Columns are the destination's fastest axes, rows the array's, and the
// rest are planes. A group reads a tile down its columns, and computes and writes it along its rows.
//
// Both may begin with the same short axes, as the colours of an image do when it is transposed.
// Those are a chunk: the innermost part of the columns, which is read in one piece.
type tiling struct {
	planes, rows, columns []int
	chunk                 int // in elements
}

const (
	minTiled     = 2048 // elements: fewer stay in the cache, however they are read
	lineBytes    = 128  // a chunk of this size is read well without a tile
	fewColumns   = 8    // and so are this many interleaved rows
	enoughSide   = 64   // a band that is shorter takes in a further axis
	exactSide    = 16   // a band that is no longer gets a tile of just its length
	maxCellBytes = 32   // of all staged arrays together
	tileBytes    = 16 << 10
	maxTileCells = 8192
	wordBytes    = 4
	vectorBytes  = 16
)

// The parameters of a tile's functions that follow the three indices.
var memoryParam, cellParam = core.Param(3), core.Param(4)

// tiling picks the bands that suit the first array which needs tiles, and marks the arrays that it suits.
func (p *Plan) tiling() (t tiling, ok bool) {
	if len(p.shape) < 2 || Count(p.shape) < minTiled {
		return t, false
	}
	bytes, fastest := 0, -1
	for _, i := range p.leaves {
		e := &p.entries[i]
		if e.kind != stored || e.elem.size == 0 || bytes+e.elem.size > maxCellBytes || p.inOrder(e) {
			continue
		}
		own, suits := p.tilingFor(e)
		if suits && !ok {
			t, ok, fastest = own, true, own.rows[len(own.rows)-1]
		}
		if suits && own.chunk == t.chunk && own.rows[len(own.rows)-1] == fastest {
			e.staged, bytes = true, bytes+e.elem.size
		}
	}
	return t, ok
}

// inOrder reports whether an array's axes lie in memory in the order of the plan's.
func (p *Plan) inOrder(e *entry) bool {
	inner := 0
	for _, stride := range slices.Backward(e.strides) {
		if stride != 0 && abs(stride) < inner {
			return false
		}
		inner = max(inner, abs(stride))
	}
	return true
}

func (p *Plan) tilingFor(e *entry) (t tiling, ok bool) {
	// Both lists have the fastest axis first, and lose the axes that the bands take.
	rank := len(p.shape)
	room := make([]int, 4*rank)
	written, read := room[:0], room[rank:rank]
	t.rows, t.columns = room[2*rank:2*rank], room[3*rank:3*rank]
	for axis, stride := range slices.Backward(e.strides) {
		if written = append(written, axis); stride != 0 {
			read = append(read, axis)
		}
	}
	slices.SortStableFunc(read, func(a, b int) int { return abs(e.strides[a]) - abs(e.strides[b]) })
	for len(read) > 0 && read[0] == written[0] {
		t.columns, read, written = append(t.columns, read[0]), read[1:], written[1:]
	}
	if t.chunk = p.extent(t.columns); len(read) == 0 || t.chunk*e.elem.size >= lineBytes || e.strides[written[0]] == 0 {
		return t, false
	}
	for {
		rows, columns := p.extent(t.rows), p.extent(t.columns)/t.chunk
		moreRows := rows < enoughSide && len(read) > 0 && !slices.Contains(t.columns, read[0])
		moreColumns := columns < enoughSide && len(written) > 0 && !slices.Contains(t.rows, written[0])
		if moreRows && (rows <= columns || !moreColumns) {
			t.rows, read = append(t.rows, read[0]), read[1:]
		} else if moreColumns {
			t.columns, written = append(t.columns, written[0]), written[1:]
		} else {
			break
		}
	}
	t.planes = slices.DeleteFunc(written, func(axis int) bool { return slices.Contains(t.rows, axis) })
	slices.Reverse(t.planes)
	slices.Reverse(t.rows)
	slices.Reverse(t.columns)
	return t, p.extent(t.columns) > fewColumns
}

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

// runLength gives the number of adjacent elements that an item takes: a vector of them, if they are
// smaller than a word and the band divides into vectors.
func runLength(elemSize, side, length int) int {
	if n := vectorBytes / max(elemSize, 1); elemSize < wordBytes && side%n == 0 && length%n == 0 {
		return n
	}
	return 1
}

func (p *Plan) assignTiles(t tiling) error {
	p.Split(t.planes, t.rows, t.columns)
	rows, columns, cellBytes, narrowest := p.Len(1), p.Len(2), 0, maxCellBytes
	for _, i := range p.leaves {
		if e := &p.entries[i]; e.staged {
			cellBytes, narrowest = cellBytes+e.elem.size, min(narrowest, e.elem.size)
		}
	}
	height, width := tileSides(rows, columns/t.chunk, min(tileBytes/cellBytes, maxTileCells)/t.chunk)
	width *= t.chunk
	// The padding spreads a subgroup's cells over the banks of shared memory when it goes down the columns.
	pitch := width + (kernel.SubgroupSize+height*t.chunk-1)/(height*t.chunk)*t.chunk | 1
	readRun := 1
	if t.chunk == 1 {
		readRun = runLength(narrowest, height, rows)
	}
	writeRun := runLength(p.entries[p.roots[destination]].elem.size, width, columns)

	stage, bytes := p.newComposite(), 0
	for _, i := range p.leaves {
		if e := &p.entries[i]; e.staged {
			e.cellsAt, bytes = bytes, bytes+(height*pitch*e.elem.size+15)&^15
			stage.Call(e.elem.storeCell, memoryParam, core.Const(e.cellsAt), cellParam, p.load(stage, e))
		}
	}
	shape := p.newComposite()
	shape.Return(shape.Call(core.FuncOf(newTile), core.Const(height), core.Const(width), core.Const(pitch),
		core.Const(t.chunk), core.Const(readRun), core.Const(writeRun), core.Const(bytes)))
	down, across := (rows+height-1)/height, (columns+width-1)/width
	grid := gander.Range(p.Len(0) * down * across * groupSize).Group(groupSize)
	return p.Launch(grid, evaluateTiles, shape, rows/readRun, columns/writeRun, down, across, stage, p.assigner())
}

// tile is the constants of evaluateTiles.
type tile struct {
	height, width, pitch, chunk int // in elements
	readRun, writeRun           int
	bytes                       int
}

func newTile(height, width, pitch, chunk, readRun, writeRun, bytes int) tile {
	return tile{height, width, pitch, chunk, readRun, writeRun, bytes}
}

// cellFunc handles one element, whose staged values are in a cell of memory.
type cellFunc = func(plane, row, column int, memory []byte, cell int)

// evaluateTiles has a group for each tile. A plane has down by across of them, and its rows and columns
// are counted in runs.
//
//gander:unchecked
func evaluateTiles(t kernel.Thread, shape func() tile, rowRuns, columnRuns, down, across int, stage, assign cellFunc) {
	s := shape()
	memory := kernel.Shared[byte](t, s.bytes)
	plane, tileRow, tileColumn := t.Group()/across/down, t.Group()/across%down, t.Group()%across
	rows, columns := rowRuns*s.readRun, columnRuns*s.writeRun

	// Past the edge, an item reads the edge again: without a branch, all its loads are in flight at once.
	tall := s.height / s.readRun
	for round := range (tall*s.width + groupSize - 1) / groupSize {
		if i := round*groupSize + t.Local(); i < tall*s.width {
			y, x := i/s.chunk%tall, i/s.chunk/tall*s.chunk+i%s.chunk
			row, column := min(tileRow*tall+y, rowRuns-1)*s.readRun, min(tileColumn*s.width+x, columns-1)
			for k := range s.readRun {
				stage(plane, row+k, column, memory, (y*s.readRun+k)*s.pitch+x)
			}
		}
	}
	t.Barrier()

	wide := s.width / s.writeRun
	write := func(whole bool) {
		for round := range (s.height*wide + groupSize - 1) / groupSize {
			i := round*groupSize + t.Local()
			y, x := i/wide, i%wide*s.writeRun
			row, column := tileRow*s.height+y, tileColumn*s.width+x
			if i < s.height*wide && (whole || row < rows && column < columns) {
				for k := range s.writeRun {
					assign(plane, row, column+k, memory, y*s.pitch+x+k)
				}
			}
		}
	}
	if (tileRow+1)*s.height <= rows && (tileColumn+1)*s.width <= columns {
		write(true)
	} else {
		write(false)
	}
}
