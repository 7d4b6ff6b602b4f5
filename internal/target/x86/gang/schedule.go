package gang

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/ir"
)

// scheduler builds the loops around a kernel.
type scheduler struct {
	*ir.Rewriter
	kernel *ir.Func
	plan   Plan
	lanes  int64
	call   *ir.Value
	lane   *ir.Value

	// The current gang's coordinates.
	item, group, local [3]coordinate
	localIndex         coordinate

	items         *ir.Value
	private       map[*ir.Value]private
	leads, copied map[*ir.Value]int // of the kernel's loads, and of their copies
}

// coordinate is a scalar I64, plus an I32 that differs among lanes if there is one.
type coordinate struct{ base, offset *ir.Value }

// Func is a scheduled kernel.
type Func struct {
	*ir.Func
	// Leads has the loads that, if their lanes step through an array, the following gangs are likely to
	// continue, each with the number of bytes ahead at which the array is worth prefetching.
	Leads map[*ir.Value]int
	// StoreLead is that number of bytes for the stores that cannot bypass the caches, or 0.
	StoreLead int
	// InRows says that the gangs go through row after row of the range.
	InRows bool
	// Items is, in a kernel with barriers, the Block that an item leaves when it ends.
	Items *ir.Value
}

// Schedule gives the function that runs a kernel as planned.
func Schedule(kernel *ir.Func, p Plan) Func {
	s := &scheduler{kernel: kernel, plan: p, lanes: int64(p.Lanes), leads: leads(kernel, p), copied: map[*ir.Value]int{}}
	s.Rewriter = ir.NewRewriter(ir.NewBuilder(kernel.Name, [3]int{1, 1, int(p.Lanes)}), kernel)
	s.Hoist = true
	s.call = s.Param(ir.Ptr)
	gang := s.Param(ir.I32)
	s.lane = s.Pure(ir.LocalIndex, ir.I32, 0, 0)
	s.placePrivate()
	s.eachRun(func(z, y, first, end, before *ir.Value) {
		if p.Layout == Rows {
			s.row(z, y, first, end)
			return
		}
		s.repeat(first, end, func(x *ir.Value) {
			switch at := [3]*ir.Value{z, y, x}; {
			case p.Layout == Planes:
				s.planeGang(at)
			case p.Gangs > 1:
				s.inTurns(s.Op(ir.Add, before, x), func() { s.groupGang(at, gang) })
			default:
				s.clearShared()
				s.eachGang(func(gang *ir.Value) { s.groupGang(at, gang) })
			}
		})
	})
	s.Exit()
	return Func{s.Finish(), s.copied, storeLead(kernel, p), p.Layout == Rows && kernel.Group[1] > 1, s.items}
}

func (s *scheduler) field(offset uintptr) *ir.Value { return s.Field(s.call, int64(offset)) }

func (s *scheduler) read(offset uintptr) *ir.Value { return s.Load(ir.I64, 8, 0, s.field(offset)) }

// eachRun loops over the call's runs of units that lie in one row of their grid, from column first up to
// end. The unit in column x has before+x others ahead of it in the call.
func (s *scheduler) eachRun(body func(z, y, first, end, before *ir.Value)) {
	var c Call
	var at [3]*ir.Var
	for axis := range at {
		at[axis] = ir.NewVar(s.read(unsafe.Offsetof(c.First) + 8*uintptr(axis)))
	}
	zero, one := s.Int(ir.I64, 0), s.Int(ir.I64, 1)
	done := ir.NewVar(zero)
	s.Loop([]*ir.Var{at[0], at[1], at[2], done}, nil, func(all *ir.Value) {
		z, y, first := at[0].Value, at[1].Value, at[2].Value
		count, columns := s.read(unsafe.Offsetof(c.Count)), s.read(unsafe.Offsetof(c.Units)+16)
		before := s.Op(ir.Sub, done.Value, first)
		end := s.Op(ir.Min, columns, s.Op(ir.Sub, count, before))
		body(z, y, first, end, before)

		done.Value = s.Op(ir.Add, before, end)
		s.BreakIf(s.Op(ir.Eq, done.Value, s.read(unsafe.Offsetof(c.Count))), all)
		y = s.Op(ir.Add, y, one)
		wraps := s.Op(ir.Eq, y, s.read(unsafe.Offsetof(c.Units)+8))
		at[0].Value = s.Op(ir.Select, wraps, s.Op(ir.Add, z, one), z)
		at[1].Value, at[2].Value = s.Op(ir.Select, wraps, zero, y), zero
	})
}

// repeat loops over a range of integers that is not empty.
func (s *scheduler) repeat(start, end *ir.Value, body func(i *ir.Value)) {
	i := ir.NewVar(start)
	s.Loop([]*ir.Var{i}, nil, func(label *ir.Value) {
		body(i.Value)
		i.Value = s.OpInt(ir.Add, i.Value, 1)
		s.BreakIf(s.Op(ir.Le, end, i.Value), label)
	})
}

func (s *scheduler) eachGang(body func(gang *ir.Value)) {
	if n := tile(s.kernel, int(s.lanes)).gangs; n > 1 {
		s.repeat(s.Int(ir.I32, 0), s.Int(ir.I32, int64(n)), body)
	} else {
		body(s.Int(ir.I32, 0))
	}
}

// inTurns runs one group's gang while the others run theirs, each in its own copy of the function's
// state. The first to begin clears the shared memory. One that has ended passes its turn until all have,
// so a barrier never waits for it, and gangs at different barriers pass them.
func (s *scheduler) inTurns(done *ir.Value, body func()) {
	var c Call
	cleared, ended := unsafe.Offsetof(c.Cleared), unsafe.Offsetof(c.Ended)
	begun := s.OpInt(ir.Add, done, 1)
	if s.kernel.Uses(ir.SharedBase) {
		s.When(s.Op(ir.Ne, s.read(cleared), begun), func() {
			s.Store(8, s.field(cleared), begun)
			s.clearShared()
		})
	}
	body()
	s.Store(8, s.field(ended), s.OpInt(ir.Add, s.read(ended), 1))
	s.Loop(nil, nil, func(label *ir.Value) {
		s.Emit(ir.Barrier, ir.Void, 0)
		s.BreakIf(s.Op(ir.Le, s.OpInt(ir.Mul, begun, int64(s.plan.Gangs)), s.read(ended)), label)
	})
}

func (s *scheduler) clearShared() {
	if !s.kernel.Uses(ir.SharedBase) {
		return
	}
	var c Call
	base, zero := s.Pure(ir.SharedBase, ir.Ptr, 0, 0), s.Int(ir.I64, 0)
	s.Count(zero, s.read(unsafe.Offsetof(c.SharedBytes)), s.Int(ir.I64, 8*s.lanes), nil, func(i, _ *ir.Value) {
		s.Store(8, s.Index(s.Index(base, i, 1), s.lane, 8), zero)
	})
}

// beyond tells the lanes from n on, in the form that the back end turns into a mask at once.
func (s *scheduler) beyond(n *ir.Value) *ir.Value {
	if s.lanes == 1 {
		return s.OpInt(ir.Eq, n, 0)
	}
	return s.Op(ir.LeU, s.Resize(ir.I32, s.OpInt(ir.MinU, n, s.lanes)), s.lane)
}

// first gives the coordinate of a unit's first item.
func (s *scheduler) first(unit *ir.Value, size int64) *ir.Value { return s.OpInt(ir.Mul, unit, size) }

// smallKernel is the size up to which working out a gang's mask is a noticeable part of its time.
const smallKernel = 100

// row runs some gangs of a row. A small kernel is copied twice: with no mask, and for the row's ragged end.
func (s *scheduler) row(z, y, first, end *ir.Value) {
	gang := func(unit *ir.Value, whole bool) {
		x := s.first(unit, s.lanes)
		s.item = [3]coordinate{{base: z}, {base: y}, {x, s.lane}}
		if whole {
			s.run()
		} else {
			s.run(s.beyond(s.Op(ir.Sub, s.Extent(2), x)))
		}
	}
	if s.lanes == 1 || s.kernel.Body.Size() > smallKernel {
		s.repeat(first, end, func(unit *ir.Value) { gang(unit, s.lanes == 1) })
		return
	}
	whole := s.Op(ir.Min, end, s.OpInt(ir.DivU, s.Extent(2), s.lanes))
	s.When(s.Op(ir.Lt, first, whole), func() { s.repeat(first, whole, func(unit *ir.Value) { gang(unit, true) }) })
	s.When(s.Op(ir.Lt, whole, end), func() { gang(whole, false) })
}

// planeGang is for rows that are shorter than a gang.
func (s *scheduler) planeGang(at [3]*ir.Value) {
	columns, position := s.Extent(2), s.first(at[2], s.lanes)
	y := s.Op(ir.DivU, position, columns)
	x := s.Flagged(ir.Add, ir.Small, s.Resize(ir.I32, s.Op(ir.Sub, position, s.Op(ir.Mul, y, columns))), s.lane)
	down, x := s.divide(x, s.Resize(ir.I32, columns))
	s.item = [3]coordinate{{base: at[0]}, {y, down}, {s.Int(ir.I64, 0), x}}
	s.run(s.beyond(s.Op(ir.Sub, s.Op(ir.Mul, s.Extent(1), columns), position)))
}

// divide gives the quotient and remainder of two small I32s, whose product is at most 2^20.
func (s *scheduler) divide(x, y *ir.Value) (quotient, remainder *ir.Value) {
	const shift = 20
	if k, ok := y.Log2(); ok {
		return s.OpInt(ir.ShrU, x, int64(k)), s.OpInt(ir.And, x, y.Int()-1)
	}
	reciprocal := s.Op(ir.DivU, s.OpInt(ir.Add, y, 1<<shift-1), y)
	quotient = s.OpInt(ir.ShrU, s.Op(ir.Mul, x, reciprocal), shift)
	return quotient, s.Op(ir.Sub, x, s.Op(ir.Mul, quotient, y))
}

func (s *scheduler) groupGang(at [3]*ir.Value, gang *ir.Value) {
	shape, t := s.kernel.Group, tile(s.kernel, int(s.lanes))
	constant := func(n int) *ir.Value { return s.Int(ir.I32, int64(n)) }
	wide := func(x *ir.Value) *ir.Value { return s.Resize(ir.I64, x) }
	split := func(i *ir.Value, inner, outer int) (*ir.Value, *ir.Value) {
		if outer == 1 {
			return constant(0), i
		}
		return s.divide(i, constant(inner))
	}
	var origin [3]*ir.Value
	for axis := range at {
		s.group[axis] = coordinate{base: at[axis]}
		origin[axis] = s.first(at[axis], int64(shape[axis]))
	}
	var outside []*ir.Value
	ragged := !s.kernel.WholeGroups
	// room is the size of the group's part that lies in the range.
	room := func(axis int) *ir.Value {
		if !ragged {
			return s.Int(ir.I64, int64(shape[axis]))
		}
		return s.OpInt(ir.Min, s.Op(ir.Sub, s.Extent(axis), origin[axis]), int64(shape[axis]))
	}
	if t.perRow > 0 {
		row, column := split(gang, t.perRow, shape[0]*shape[1])
		z, y := split(row, shape[1], shape[0])
		x := s.first(wide(column), s.lanes)
		s.local = [3]coordinate{{base: wide(z)}, {base: wide(y)}, {x, s.lane}}
		s.localIndex = coordinate{s.Op(ir.Add, s.first(wide(row), int64(shape[2])), x), s.lane}
		for axis, l := range s.local {
			s.item[axis] = coordinate{s.Op(ir.Add, origin[axis], l.base), l.offset}
			if axis < 2 && shape[axis] > 1 && ragged {
				outside = append(outside, s.Op(ir.Le, s.Extent(axis), s.item[axis].base))
			}
		}
		if ragged || int64(shape[2])%s.lanes != 0 {
			outside = append(outside, s.beyond(s.OpInt(ir.Max, s.Op(ir.Sub, room(2), x), 0)))
		}
	} else {
		s.localIndex = coordinate{s.first(wide(gang), s.lanes), s.lane}
		row, x := split(s.value(s.localIndex, ir.I32), shape[2], shape[0]*shape[1])
		z, y := split(row, shape[1], shape[0])
		out := s.Bool(false)
		if size := int64(s.kernel.GroupSize()); size%s.lanes != 0 {
			out = s.beyond(s.Op(ir.Sub, s.Int(ir.I64, size), s.localIndex.base))
		}
		for axis, l := range [3]*ir.Value{z, y, x} {
			s.local[axis], s.item[axis] = coordinate{s.Int(ir.I64, 0), l}, coordinate{origin[axis], l}
			if shape[axis] > 1 && ragged {
				out = s.Op(ir.Or, out, s.Op(ir.Le, s.Resize(ir.I32, room(axis)), l))
			}
		}
		outside = append(outside, out)
	}
	s.run(outside...)
}

// value gives a coordinate in the type that the kernel asks for, which it is known to fit.
func (s *scheduler) value(c coordinate, t ir.Type) *ir.Value {
	base := s.Resize(t, c.base)
	if c.offset == nil {
		return base
	}
	var flags ir.Flags
	if t == ir.I32 {
		flags = ir.Small
	}
	return s.Flagged(ir.Add, flags, base, s.Resize(t, c.offset))
}

// run copies the kernel, for the lanes in which none of the conditions holds.
func (s *scheduler) run(outside ...*ir.Value) {
	s.Block(nil, func(end *ir.Value) {
		s.items = end
		for _, cond := range outside {
			s.BreakIf(cond, end)
		}
		s.Replace = func(v *ir.Value) bool {
			if v.Op == ir.Exit {
				s.Break(end)
				return true
			}
			x := s.replacement(v)
			if x != nil {
				s.Set(v, x)
			}
			return x != nil || v.Op == ir.Barrier && s.plan.Gangs == 1
		}
		s.Region(s.kernel.Body)
	})
}

func (s *scheduler) replacement(v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.Item:
		return s.value(s.item[v.Imm], v.Type)
	case ir.GroupID:
		return s.value(s.group[v.Imm], v.Type)
	case ir.LocalID:
		return s.value(s.local[v.Imm], v.Type)
	case ir.LocalIndex:
		return s.value(s.localIndex, v.Type)
	case ir.Load:
		s.Copy(v)
		s.copied[s.Map(v)] = s.leads[v]
		return s.Map(v)
	case ir.Local, ir.Field, ir.Index:
		return s.privateAddress(v)
	case ir.And, ir.Or, ir.Xor, ir.Shr, ir.ShrU:
		return s.bitwise(v)
	}
	return nil
}
