package fuse

import (
	"fmt"
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/kernel"
)

// The operands of the plan of an assignment.
const (
	destination = iota
	expression
)

// Eval makes n a new contiguous array with the elements of x.
func (n *Node) Eval(x *Node) { n.evaluate(x.dev, x) }

func (n *Node) evaluate(dev *gander.Device, x *Node) {
	switch {
	case x.Err != nil:
		n.Fail(x.Err)
	case dev == nil:
		n.Fail(errNoDevice)
	default:
		n.allocate(dev, x.elem, x.Shape)
		n.Fail(Assign(n, x))
	}
}

// Writable fails unless n is an array whose elements each have their own memory.
func (n *Node) Writable() error {
	for axis, stride := range n.Strides {
		if stride == 0 && n.Shape[axis] > 1 {
			return fmt.Errorf("gander: cannot write to a broadcast view: its %d elements along axis %d are one in memory", n.Shape[axis], axis)
		}
	}
	return n.Err
}

// Assign stores x, broadcast, in the array dst, as if all of x were read first.
func Assign(dst, x *Node) error {
	if err := dst.Writable(); err != nil {
		return err
	}
	if x.IsArray() && x.Err == nil && x.Strides == nil && dst.Strides == nil && slices.Equal(x.Shape, dst.Shape) {
		dev, err := commonDevice(dst.dev, x.dev)
		if err != nil {
			return err
		}
		if done, err := (*core.Device)(dev).TryCopy(&dst.Span, &x.Span, int64(x.Reach*x.elem.size)); done {
			return err
		}
	}
	p := NewPlan(dst.Shape, dst, x)
	defer p.Close()
	if p.err != nil {
		return p.err
	}
	if p.Clobbers(destination) {
		var copied Node
		copied.evaluate(p.dev, x)
		defer copied.Free()
		return Assign(dst, &copied)
	}
	p.mergeAxes()
	if t, ok := p.tiling(); ok {
		return p.assignTransposed(t)
	}
	return p.assignDirectly()
}

// mergeAxes gives the plan the fewest axes that its strides allow, in the order of the destination's memory.
func (p *Plan) mergeAxes() {
	p.SplitAt()
	order, strides := p.bands[0], p.entries[p.roots[destination]].strides
	slices.SortStableFunc(order, func(a, b int) int { return abs(strides[b]) - abs(strides[a]) })
	var room [8]int
	permute := func(s []int) []int {
		old := append(room[:0], s...)
		for k, axis := range order {
			s[k] = old[axis]
		}
		return s[:len(order)]
	}
	rank := 0 // of the merged axes, whose innermost parts gather in order[:rank]
	for _, axis := range order {
		if rank > 0 && p.continues(order[rank-1], axis) {
			rank--
			p.shape[axis] *= p.shape[order[rank]]
		}
		order[rank], rank = axis, rank+1
	}
	order = order[:rank]
	p.shape = permute(p.shape)
	for _, i := range p.leaves {
		p.entries[i].strides = permute(p.entries[i].strides)
	}
}

// continues reports whether, in every leaf, a step along outer is a whole pass along inner.
func (p *Plan) continues(outer, inner int) bool {
	for _, i := range p.leaves {
		if s := p.entries[i].strides; s[outer] != s[inner]*p.shape[inner] {
			return false
		}
	}
	return true
}

const (
	groupSize = 256
	// From shortRow elements on, a row may get items of its own, which then need no division to find
	// their column. From longRow on it gets whole groups.
	shortRow, longRow = 128, 2048
	shortRowOnHost    = 16
)

func (p *Plan) onHost() bool { return (*core.Device)(p.dev).OnHost() }

// assignDirectly goes through the elements in the order of the destination's memory.
func (p *Plan) assignDirectly() error {
	last := len(p.shape) - 1
	if last < 1 {
		return p.assignFlat()
	}
	switch row, size := p.shape[last], p.entries[p.roots[destination]].elem.size; {
	case p.onHost() && row <= maxConstStride && size >= wordBytes:
		p.SplitAt(0, last)
		p.bands[1], p.bands[2] = p.bands[2], p.bands[1]
		return p.assignColumns()
	case p.onHost() && row >= shortRowOnHost:
	case row < shortRow || row*size%vectorBytes != 0:
		// A GPU loses more by storing rows that are not whole vectors than by dividing.
		return p.assignFlat()
	}
	p.SplitAt(last)
	width := kernel.SubgroupSize
	if p.Len(1) >= longRow {
		width = groupSize
	}
	return p.Launch(gander.Range(p.Len(0), p.Len(1)).Group(groupSize/width, width), evaluateRows, p.assigner())
}

func (p *Plan) assignFlat() error {
	p.SplitAt()
	return p.Launch(gander.Range(p.Len(0)), evaluate, p.assigner())
}

// assignColumns takes the bands for planes, a few rows, and columns, and gives each column an item.
func (p *Plan) assignColumns() error {
	return p.Launch(gander.Range(p.Len(0), p.Len(2)), evaluateColumns, p.Const(p.Len(1)), p.assigner())
}

// assigner gives the function that computes and stores one element.
func (p *Plan) assigner() *core.Composite {
	c := p.newComposite()
	p.store(c, p.roots[destination], p.compute(c, p.roots[expression]))
	return c
}

func evaluate(t kernel.Thread, assign func(i int)) { assign(t.Index()) }

func evaluateRows(t kernel.Thread, assign func(row, column int)) { assign(t.Index2()) }

func evaluateColumns(t kernel.Thread, rows func() int, assign func(plane, row, column int)) {
	plane, column := t.Index2()
	for row := range rows() {
		assign(plane, row, column)
	}
}
