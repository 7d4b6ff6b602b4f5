package gang

import "github.com/gander-gpu/gander/internal/ir"

// aligned writes x as the lane's number plus a multiple of the number of lanes, and gives that
// multiple; or nil if x does not have this form.
func (s *scheduler) aligned(x *ir.Value) *ir.Value {
	switch {
	case x == s.lane:
		return s.Int(ir.I32, 0)
	case x.Op == ir.Extend:
		if base := s.aligned(x.Args[0]); base != nil {
			return s.Resize(ir.I64, base)
		}
	case x.Op == ir.Add:
		for i, term := range x.Args {
			if term.Alignment() < s.lanes {
				continue
			}
			if base := s.aligned(x.Args[1-i]); base != nil {
				return s.Flagged(ir.Add, x.Flags, base, term)
			}
		}
	}
	return nil
}

// bitwise splits an operation on such a number and a constant into one on the lane, which is known
// when compiling, and one on the multiple, which is mostly a scalar. So an item's subgroup is uniform,
// and i%64 steps by one.
func (s *scheduler) bitwise(v *ir.Value) *ir.Value {
	if !v.Type.IsInt() || v.Args[1].Op != ir.Const || s.lanes == 1 {
		return nil
	}
	base, c := s.aligned(s.Map(v.Args[0])), v.Args[1].Int()
	// A neighbouring lane's number, such as (i-1)%32, is known too.
	if x := v.Args[0]; v.Op == ir.And && 0 <= c && c < s.lanes && x.Op == ir.Add && x.Args[1].Op == ir.Const && s.aligned(s.Map(x.Args[0])) != nil {
		return s.Resize(v.Type, s.OpInt(ir.And, s.OpInt(ir.Add, s.lane, x.Args[1].Int()&(s.lanes-1)), c))
	}
	switch {
	case base == nil:
		return nil
	case v.Op == ir.Shr || v.Op == ir.ShrU:
		if s.lanes>>uint64(c) > 1 {
			return nil
		}
		return s.OpInt(v.Op, base, c)
	}
	high, low := s.OpInt(v.Op, base, c&-s.lanes), s.Resize(v.Type, s.OpInt(v.Op, s.lane, c&(s.lanes-1)))
	var flags ir.Flags
	if v.Type == ir.I32 && -ir.SmallLimit/2 < c && c < ir.SmallLimit/2 && v.NonNegative() && v.Zero&ir.SmallLimit != 0 {
		flags = ir.Small
	}
	return s.Flagged(ir.Add, flags, high, low)
}
