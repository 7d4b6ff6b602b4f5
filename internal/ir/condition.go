package ir

import "iter"

// Implied visits the conditions, cond among them, whose values follow from cond having the given value.
func Implied(cond *Value, truth bool) iter.Seq2[*Value, bool] {
	return func(yield func(*Value, bool) bool) {
		budget := 32 // conditions share operands, so an unbounded walk could be exponential
		var visit func(c *Value, truth bool) bool
		visit = func(c *Value, truth bool) bool {
			if budget--; budget < 0 || !yield(c, truth) {
				return false
			}
			switch {
			case c.Op == Not:
				return visit(c.Args[0], !truth)
			case c.Op == And && truth, c.Op == Or && !truth:
				return visit(c.Args[0], truth) && visit(c.Args[1], truth)
			case c.Op == Result && c.Target.Op == If && len(c.Target.Breaks) == 2:
				// This is how && and || look when their right side cannot be run early.
				owner := c.Target
				for i, arm := range []Region{owner.Body, owner.Else} {
					if end := arm.Last(); end.Op == Break && end.Target == owner && end.Args[c.Imm].Op == Const && end.Args[c.Imm].Is(1) != truth && len(arm) == 1 {
						return visit(owner.Args[0], i == 1)
					}
				}
			}
			return true
		}
		visit(cond, truth)
	}
}

// Negated gives the comparison that holds exactly when v does not, or Invalid.
func (v *Value) Negated() (op Op, x, y *Value) {
	switch v.Op {
	case Eq:
		return Ne, v.Args[0], v.Args[1]
	case Ne:
		return Eq, v.Args[0], v.Args[1]
	case FEq:
		return FNe, v.Args[0], v.Args[1]
	case FNe:
		return FEq, v.Args[0], v.Args[1]
	case Lt:
		return Le, v.Args[1], v.Args[0]
	case Le:
		return Lt, v.Args[1], v.Args[0]
	case LtU:
		return LeU, v.Args[1], v.Args[0]
	case LeU:
		return LtU, v.Args[1], v.Args[0]
	}
	return Invalid, nil, nil
}

// Ceiling gives c if v has the form min(x, c) <= y, and so holds for every y from c on. That is the
// test that ends a copy to or from an array.
func (v *Value) Ceiling() (c int64, ok bool) {
	if v.Op != Le || v.Args[0].Op != Min || v.Args[0].Args[1].Op != Const {
		return 0, false
	}
	return v.Args[0].Args[1].Int(), true
}
