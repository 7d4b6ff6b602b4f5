package fuse

import "slices"

// Clobbers reports whether storing an element of an operand, an array, may change what the plan's
// other arrays give at another index. If not, an item that reads only at the index where it stores is safe.
func (p *Plan) Clobbers(operand int) bool {
	return slices.ContainsFunc(p.leaves, func(i int) bool {
		dst, e := &p.entries[p.roots[operand]], &p.entries[i]
		samePlaces := e.elem.size == dst.elem.size && e.Offset == dst.Offset && slices.Equal(e.strides, dst.strides)
		return e.Buffer == dst.Buffer && !samePlaces && !p.disjoint(dst, e)
	})
}

// disjoint tries to prove that two views of one buffer share no element: either one ends before the
// other begins, or that is so within each period of some stride, as it is for two blocks of columns.
func (p *Plan) disjoint(a, b *entry) bool {
	if a.elem.size == 0 || a.Reach == 0 || b.Reach == 0 {
		return true
	}
	if a.elem.size != b.elem.size { // one has the components of the other's elements
		return a.Offset+int64(a.Reach*a.elem.size) <= b.Offset || b.Offset+int64(b.Reach*b.elem.size) <= a.Offset
	}
	gap := int(b.Offset-a.Offset) / a.elem.size
	if gap >= a.Reach || -gap >= b.Reach {
		return true
	}
	apart := func(stride int) bool {
		period := abs(stride)
		if period == 0 {
			return false
		}
		phase := (gap%period + period) % period
		return p.reachWithin(a, period) <= phase && phase+p.reachWithin(b, period) <= period
	}
	return slices.ContainsFunc(a.strides, apart) || slices.ContainsFunc(b.strides, apart)
}

// reachWithin is the reach of an array without the axes that move it by whole periods.
func (p *Plan) reachWithin(e *entry, period int) int {
	reach := 1
	for axis, stride := range e.strides {
		if stride%period != 0 {
			reach += (p.shape[axis] - 1) * abs(stride)
		}
	}
	return reach
}
