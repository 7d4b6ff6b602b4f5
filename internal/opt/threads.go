package opt

import (
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/ir"
)

// The hardware's grid of groups, when it is folded.
const (
	foldWidth  = 1 << 20
	foldHeight = 1 << 15
)

// Folding is how a launch's groups are laid on the hardware's, which has few on all axes but the last.
type Folding uint8

const (
	unfolded   Folding = iota
	foldedRows         // the rows of the only plane spread over the hardware's planes and rows
	foldedAll          // the row-major numbers of the groups spread over all three axes
)

// Fold gives the hardware's groups for a launch's, with some to spare.
func (f Folding) Fold(groups [3]int) [3]int {
	rows, columns := groups[1], groups[2]
	switch n := groups[0] * rows * columns; f {
	case unfolded:
		return groups
	case foldedAll:
		rows, columns = ceil.Div(n, foldWidth), min(n, foldWidth)
	}
	planes := ceil.Div(rows, foldHeight)
	return [3]int{planes, min(rows, foldHeight), columns}
}

func (s *variant) coordinateType() ir.Type {
	if s.holds(smallRange, nil) {
		return ir.I32
	}
	return ir.I64
}

func smallIf(t ir.Type) ir.Flags {
	if t == ir.I32 {
		return ir.Small
	}
	return 0
}

// mapToThreads computes an item's coordinates from its thread's, and begins the kernel by zeroing shared
// memory and stopping the threads that lie past the range.
func (s *variant) mapToThreads(f *ir.Func) *ir.Func {
	r := ir.Rewriting(f)
	t := s.coordinateType()
	if s.holds(tallGrid, nil) {
		s.Folding = foldedRows
	} else if !s.holds(smallGrid, nil) {
		s.Folding = foldedAll
	}
	groups := s.groupCoordinates(r.Builder, t)
	var locals, items [3]*ir.Value
	thread := r.Pure(ir.LocalIndex, ir.I32, 0, 0)
	// A compiler that makes vectors of a row's threads must see that they are a row.
	shaped := s.abilities.Vectorizes && !s.Cooperative && f.Group[2] < f.GroupSize()
	rest, outer := thread, f.GroupSize()
	for axis := 2; axis >= 0; axis-- {
		size := int64(f.Group[axis])
		if locals[axis], outer = rest, outer/int(size); outer > 1 {
			locals[axis] = r.OpInt(ir.RemU, rest, size)
		}
		if rest = r.OpInt(ir.DivU, rest, size); outer == 1 {
			rest = r.Int(ir.I32, 0)
		}
		if shaped {
			locals[axis] = r.Pure(ir.LocalID, ir.I32, 0, uint64(axis))
		}
		items[axis] = r.Flagged(ir.Add, smallIf(t), r.Flagged(ir.Mul, smallIf(t), groups[axis], r.Int(t, size)), r.Resize(t, locals[axis]))
	}
	if shaped {
		thread = locals[0]
		for axis := 1; axis < 3; axis++ {
			thread = r.Flagged(ir.Add, ir.Small, r.Flagged(ir.Mul, ir.Small, thread, r.Int(ir.I32, int64(f.Group[axis]))), locals[axis])
		}
	}

	if f.Uses(ir.SharedBase) && s.zeroed != (place{derived: -1}) && (s.ownZeros || s.zeroScratch) {
		s.zeroShared(r.Builder, thread, int64(f.GroupSize()))
	}
	outside := r.Bool(false)
	for axis, item := range items {
		ragged := f.Group[axis] > 1 && !s.holds(wholeGroups, nil) && (axis < 2 || s.ItemsPerThread == 1)
		if ragged || axis == 0 && s.Folding == foldedAll || axis == 1 && s.Folding == foldedRows {
			outside = r.Op(ir.Or, outside, r.Op(ir.Le, r.Arg(t, ir.ExtentArg+8*int64(axis)), item))
		}
	}
	r.When(outside, r.Exit)

	r.Replace = func(v *ir.Value) bool {
		var x *ir.Value
		switch v.Op {
		case ir.Item:
			x = items[v.Imm]
		case ir.GroupID:
			x = groups[v.Imm]
		case ir.LocalID:
			x = locals[v.Imm]
		case ir.LocalIndex:
			x = thread
		default:
			return false
		}
		r.Set(v, r.Resize(v.Type, x))
		return true
	}
	r.Region(f.Body)
	return r.Finish()
}

func (s *variant) groupCoordinates(b *ir.Builder, t ir.Type) (groups [3]*ir.Value) {
	for axis := range groups {
		groups[axis] = b.Resize(t, b.Pure(ir.GroupID, ir.I32, 0, uint64(axis)))
	}
	switch s.Folding {
	case unfolded:
		return groups
	case foldedRows:
		row := b.Flagged(ir.Add, smallIf(t), b.Flagged(ir.Mul, smallIf(t), groups[0], b.Int(t, foldHeight)), groups[1])
		return [3]*ir.Value{b.Int(t, 0), row, groups[2]}
	}
	n := b.Resize(ir.I64, groups[0])
	n = b.Op(ir.Add, b.OpInt(ir.Mul, n, foldHeight), b.Resize(ir.I64, groups[1]))
	n = b.Op(ir.Add, b.OpInt(ir.Mul, n, foldWidth), b.Resize(ir.I64, groups[2]))
	for axis, size := range [...]int{s.f.Group[0], s.f.Group[1], s.f.Group[2] * s.ItemsPerThread} {
		groups[axis] = b.OpInt(ir.DivU, b.OpInt(ir.Add, b.Extent(axis), int64(size-1)), int64(size))
	}
	for axis := 2; axis > 0; axis-- {
		count := groups[axis]
		quotient := b.Op(ir.DivU, n, count)
		groups[axis], n = b.Resize(t, b.Op(ir.Sub, n, b.Op(ir.Mul, quotient, count))), quotient
	}
	groups[0] = b.Resize(t, b.Op(ir.MinU, n, groups[0])) // the spare groups lie just past the range
	return groups
}

// zeroShared has all threads of a group, even those past the range, clear its memory.
func (s *variant) zeroShared(b *ir.Builder, thread *ir.Value, threads int64) {
	zero, size := b.Int(ir.I32, 0), s.bytes(b, s.zeroed)
	clear := func(at *ir.Value) {
		b.Emit(ir.Store, ir.Void, 4, b.Index(b.Pure(ir.SharedBase, ir.Ptr, 0, 0), at, 1), zero, zero, zero, zero)
	}
	first, step := b.Flagged(ir.Mul, ir.Small, thread, b.Int(ir.I32, ir.VectorSize)), threads*ir.VectorSize
	if size.Op == ir.Const && size.Int() <= 16*step {
		for offset := int64(0); offset < size.Int(); offset += step {
			b.When(b.OpInt(ir.Lt, first, size.Int()-offset), func() { clear(b.Flagged(ir.Add, ir.Small, first, b.Int(ir.I32, offset))) })
		}
	} else {
		b.Count(first, size, b.Int(ir.I32, step), nil, func(at, _ *ir.Value) { clear(at) })
	}
	b.Emit(ir.Barrier, ir.Void, 0).Flags = ir.Converged
}
