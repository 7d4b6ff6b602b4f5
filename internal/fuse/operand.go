package fuse

import (
	"slices"

	"github.com/gander-gpu/gander/internal/core"
)

// Dense gives an operand if it is a contiguous array of the plan's shape, whose axes the bands take in
// order. Otherwise it gives nil.
func (p *Plan) Dense(operand int) *Node {
	if p.err != nil {
		return nil
	}
	if n := p.entries[p.roots[operand]].Node; n.IsArray() && n.Strides == nil && slices.Equal(n.Shape, p.shape) && slices.IsSorted(p.axes) {
		return n
	}
	return nil
}

// Reads reports whether the operands read any array that shares its buffer with the array n.
func (p *Plan) Reads(n *Node) bool {
	return slices.ContainsFunc(p.leaves, func(i int) bool { return p.entries[i].Buffer == n.Buffer })
}

// Updater is [Plan.Writer] with a function of its own in place of the store: a func(data []T, i int, v T),
// in which data[i] is the element.
func (p *Plan) Updater(operand int, update core.Func) *core.Composite {
	c := p.newComposite()
	if p.err == nil {
		e := &p.entries[p.roots[operand]]
		c.Call(update, p.bindings.Output(p.bind(e)), p.offset(c, e.strides), core.Param(len(p.bands)))
	}
	return c
}

// Discard gives a function without a result that does nothing, for a [Plan.Writer] that is not wanted.
func (p *Plan) Discard() *core.Composite { return p.newComposite() }

// SplitAs gives p the bands of another plan of the same shape.
func (p *Plan) SplitAs(other *Plan) { p.Split(other.bands...) }
