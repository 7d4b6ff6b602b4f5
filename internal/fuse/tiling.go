package fuse

import "slices"

// An array whose fastest axis is not the destination's cannot be read in the order of writing.
// The axes then form three bands. Columns are the destination's fastest axes, rows the array's, and the
// rest are planes.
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
	fewLines     = 8    // and so are this many interleaved rows or columns
	enoughSide   = 64   // a band that is shorter takes in a further axis
	maxCellBytes = 32   // of all staged arrays together
)

// tiling picks the bands that suit the first array which needs tiles, and marks the arrays that it suits.
func (p *Plan) tiling() (t tiling, ok bool) {
	if len(p.shape) < 2 || Count(p.shape) < minTiled {
		return t, false
	}
	bytes, fastest := 0, -1
	p.tilings = p.tilings[:0]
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
	start := len(p.tilings)
	p.tilings = append(p.tilings, make([]int, 4*rank)...)
	room := p.tilings[start:]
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
	return t, p.extent(t.columns) > fewLines
}

func (p *Plan) assignTransposed(t tiling) error {
	p.Split(t.planes, t.rows, t.columns)
	if t.chunk > 1 || p.Len(1) > fewLines {
		return p.assignTiles(t.chunk)
	}
	for _, i := range p.leaves {
		p.entries[i].staged = false
	}
	return p.assignColumns()
}
