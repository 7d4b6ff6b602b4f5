package opt

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gander-gpu/gander/internal/interval"
	"github.com/gander-gpu/gander/internal/ir"
)

// ranges walks a kernel and writes down the interval of each integer and boolean, as a node of a
// program. An I32 is read as signed.
type ranges struct {
	interval.Builder
	f       *ir.Func
	live    []bool
	parents []*ir.Value
	visit   func(v *ir.Value) // sees each instruction, under the conditions that hold there

	defined []interval.Ref // by ID, plus one: the interval where the value is defined
	exact   []bool         // by ID: the value follows from the launch's arguments alone
	leaving map[*ir.Value]interval.Ref

	// conditions lists what the path to the current place says about values, and below for x < y.
	conditions []condition
	narrowed   map[*ir.Value]interval.Ref
	below      map[[2]*ir.Value]bool
	current    map[*ir.Value]interval.Ref // intervals under those conditions, as far as they have been needed
}

type condition struct {
	v, above *ir.Value
	previous interval.Ref
	had      bool
}

// lookBack is how deep into an expression the conditions that were met after its definition reach.
const lookBack = 8

func newRanges(f *ir.Func) *ranges {
	return &ranges{
		f: f, live: f.Live(), parents: f.Parents(), defined: make([]interval.Ref, f.Values), exact: make([]bool, f.Values),
		leaving: map[*ir.Value]interval.Ref{}, narrowed: map[*ir.Value]interval.Ref{},
		below: map[[2]*ir.Value]bool{}, current: map[*ir.Value]interval.Ref{},
	}
}

func tracked(v *ir.Value) bool { return v.Type.IsInt() || v.Type == ir.Bool }

func (a *ranges) isExact(v *ir.Value) bool { return v.Op == ir.Const || a.exact[v.ID] }

// of gives the interval of a value at the current place.
func (a *ranges) of(v *ir.Value) interval.Ref { return a.under(v, lookBack) }

func (a *ranges) under(v *ir.Value, depth int) interval.Ref {
	if v.Op == ir.Const {
		return a.Int(v.Int())
	}
	if r, ok := a.narrowed[v]; ok {
		return r
	}
	if a.defined[v.ID] != 0 && (depth == 0 || len(a.conditions) == 0 || a.exact[v.ID] || !v.Op.IsArithmetic()) {
		return a.defined[v.ID] - 1
	}
	r, ok := a.current[v]
	if !ok {
		r = a.compute(v, max(depth-1, 0))
		a.current[v] = r
	}
	return r
}

func (a *ranges) define(v *ir.Value, r interval.Ref) { a.defined[v.ID] = a.aligned(v, r) + 1 }

// aligned draws in the ends of an interval of v to the multiples that v can be.
func (a *ranges) aligned(v *ir.Value, r interval.Ref) interval.Ref {
	if align := v.Alignment(); align > 1 && v.Type != ir.Bool && !a.exact[v.ID] {
		return a.Op(interval.Multiple, r, a.Int(align))
	}
	return r
}

// unknown is all that the known bits of a value allow.
func (a *ranges) unknown(v *ir.Value) interval.Ref {
	switch {
	case v.Type == ir.Bool:
		return a.Const(interval.Either)
	case v.NonNegative():
		return a.Const(interval.Interval{Hi: int64(^v.Zero & v.Type.Mask())})
	case v.Type == ir.I32:
		return a.Const(interval.Any32)
	}
	return a.Const(interval.Any64)
}

func (a *ranges) extent(axis uint64) interval.Ref {
	return a.Arg(interval.Arg64, ir.ExtentArg+8*int64(axis))
}

func (a *ranges) plus(x interval.Ref, n int64) interval.Ref { return a.Op(interval.Add, x, a.Int(n)) }

func (a *ranges) atLeast(x interval.Ref, n int64) interval.Ref {
	return a.Op(interval.Lt, a.Int(n-1), x)
}

func (a *ranges) unsigned(t ir.Type, x interval.Ref) interval.Ref {
	if t == ir.I32 {
		return a.Op(interval.And, x, a.Int(math.MaxUint32))
	}
	return x
}

var intervalOps = map[ir.Op]interval.Op{
	ir.Add: interval.Add, ir.Sub: interval.Sub, ir.Mul: interval.Mul, ir.Div: interval.Div, ir.Rem: interval.Rem,
	ir.Min: interval.Min, ir.Max: interval.Max, ir.And: interval.And, ir.Or: interval.Or, ir.Xor: interval.Or,
	ir.Shl: interval.Shl, ir.Shr: interval.Shr,
	ir.DivU: interval.Div, ir.RemU: interval.Rem, ir.MinU: interval.Min, ir.MaxU: interval.Max, ir.ShrU: interval.Shr,
}

// compute gives the interval of an instruction from those of its operands.
func (a *ranges) compute(v *ir.Value, depth int) interval.Ref {
	switch v.Op {
	case ir.Arg:
		if v.Type == ir.I32 {
			return a.Arg(interval.Arg32, int64(v.Imm))
		}
		return a.Arg(interval.Arg64, int64(v.Imm))
	case ir.Item:
		return a.Op(interval.Union, a.Int(0), a.plus(a.extent(v.Imm), -1))
	case ir.GroupID:
		return a.Op(interval.Union, a.Int(0), a.Op(interval.Div, a.plus(a.extent(v.Imm), -1), a.Int(int64(a.f.Group[v.Imm]))))
	case ir.LocalID:
		return a.Const(interval.Interval{Hi: int64(a.f.Group[v.Imm] - 1)})
	case ir.LocalIndex:
		return a.Const(interval.Interval{Hi: int64(a.f.GroupSize() - 1)})
	}
	if !v.Op.IsArithmetic() || !tracked(v.Args[0]) || scrambles(v) {
		return a.unknown(v)
	}
	x, y := a.under(v.Args[0], depth), a.under(v.Args[len(v.Args)-1], depth)
	switch {
	case v.Op.IsCompare():
		return a.compare(v, x, y)
	case v.Op == ir.Select:
		return a.Op(interval.Union, a.Op(interval.Unless, a.under(v.Args[1], depth), a.Not(x)), a.Op(interval.Unless, y, x))
	case v.Type == ir.Bool:
		return a.logic(v.Op, x, y)
	}
	r := a.wrapped(v.Type, a.arithmetic(v, x, y))
	if tighter, ok := a.lessPart(v, depth); ok {
		r = a.both(r, a.wrapped(v.Type, tighter))
	}
	if known, fixed := a.Fixed(r); v.NonNegative() && (!fixed || known.Lo < 0) && v.Op != ir.Extend {
		r = a.Op(interval.NonNegative, r, a.unknown(v))
	}
	return r
}

func (a *ranges) wrapped(t ir.Type, x interval.Ref) interval.Ref {
	if t == ir.I32 {
		return a.Op(interval.Wrap32, x, x)
	}
	return x
}

// both gives what two intervals of one value have in common.
func (a *ranges) both(x, y interval.Ref) interval.Ref {
	return a.Op(interval.AtMost, a.Op(interval.AtLeast, x, y), y)
}

func (a *ranges) sum(s ir.Sum, depth int) interval.Ref {
	total := a.Int(s.Const)
	for _, t := range s.Terms {
		total = a.Op(interval.Add, total, a.Op(interval.Mul, a.under(t.Value, depth), a.Int(t.Factor)))
	}
	return total
}

// lessPart gives an interval of v if it takes x&y or x%y from a sum that holds x, as the index of a
// butterfly does. The intervals of the two sides would not show that they rise together.
func (a *ranges) lessPart(v *ir.Value, depth int) (r interval.Ref, ok bool) {
	if v.Op != ir.Sub || v.Args[1].Op != ir.And && v.Args[1].Op != ir.Rem {
		return r, false
	}
	part := v.Args[1]
	for side, whole := range part.Args {
		rest := ir.Difference(v.Args[0], whole)
		if whole.Op == ir.Const || slices.ContainsFunc(rest.Terms, func(t ir.Term) bool { return t.Factor < 0 }) {
			continue
		}
		x, y := a.under(whole, depth), a.under(part.Args[1-side], depth)
		if part.Op == ir.And {
			return a.Op(interval.Add, a.sum(rest, depth), a.Op(interval.And, x, a.complement(y))), true
		} else if side == 0 {
			return a.Op(interval.Add, a.sum(rest, depth), a.Op(interval.Mul, a.Op(interval.Div, x, y), y)), true
		}
	}
	return r, false
}

func (a *ranges) complement(x interval.Ref) interval.Ref { return a.Op(interval.Sub, a.Int(-1), x) }

// scrambles reports whether v is a product such as hashes have. Nothing follows from its operand, which
// may be a seed; and a plan that reads an argument runs again whenever that changes.
func scrambles(v *ir.Value) bool {
	return v.Op == ir.Mul && v.Args[1].Op == ir.Const && v.Args[1].Int()&1 != 0 && max(v.Args[1].Int(), -v.Args[1].Int()) > 1<<28
}

func (a *ranges) logic(op ir.Op, x, y interval.Ref) interval.Ref {
	switch op {
	case ir.Not:
		return a.Not(x)
	case ir.And:
		return a.Op(interval.Min, x, y)
	case ir.Or:
		return a.Op(interval.Max, x, y)
	}
	return a.Not(a.Op(interval.Eq, x, y))
}

func (a *ranges) arithmetic(v *ir.Value, x, y interval.Ref) interval.Ref {
	switch v.Op {
	case ir.Narrow, ir.Extend:
		return x
	case ir.ExtendU:
		return a.Op(interval.NonNegative, x, a.unsigned(ir.I32, x))
	case ir.Xor:
		if v.Args[1].Is(-1) {
			return a.complement(x)
		}
	case ir.SignExt:
		return a.Const(interval.Interval{Lo: -1 << (v.Imm - 1), Hi: 1<<(v.Imm-1) - 1})
	case ir.Clz:
		length := a.Op(interval.Min, a.Op(interval.Len, x, x), a.Int(int64(v.Type.Bits())))
		return a.Op(interval.Sub, a.Int(int64(v.Type.Bits())), length)
	case ir.Shl, ir.Shr, ir.ShrU:
		// A count past the width gives any value, which the program then ignores.
		y = a.Op(interval.When, y, a.Op(interval.LtU, y, a.Int(int64(v.Type.Bits()))))
	}
	op, ok := intervalOps[v.Op]
	if !ok {
		return a.unknown(v)
	}
	switch r := a.Op(op, x, y); v.Op {
	case ir.RemU:
		return a.Op(interval.Rem, a.Op(interval.NonNegative, x, a.Const(interval.Interval{Hi: math.MaxInt64})), y)
	case ir.DivU, ir.MinU, ir.MaxU, ir.ShrU:
		return a.Op(interval.When, r, a.All(a.atLeast(x, 0), a.atLeast(y, 0)))
	default:
		return r
	}
}

func (a *ranges) compare(v *ir.Value, x, y interval.Ref) interval.Ref {
	switch v.Op {
	case ir.Eq:
		return a.Op(interval.Eq, x, y)
	case ir.Ne:
		return a.Not(a.Op(interval.Eq, x, y))
	case ir.Lt:
		return a.Op(interval.Lt, x, y)
	case ir.Le:
		return a.Not(a.Op(interval.Lt, y, x))
	case ir.LeU:
		return a.Not(a.Op(interval.LtU, y, x))
	}
	if a.below[[2]*ir.Value{v.Args[0], v.Args[1]}] {
		return a.Op(interval.Max, a.atLeast(x, 0), a.Op(interval.Min, a.Op(interval.LtU, x, y), a.Const(interval.Either)))
	}
	return a.Op(interval.LtU, x, y)
}

// narrow records a smaller interval for a value, until the end of the region.
func (a *ranges) narrow(v *ir.Value, op interval.Op, bound interval.Ref) {
	if a.isExact(v) {
		return
	}
	r := a.aligned(v, a.Op(op, a.of(v), bound))
	previous, had := a.narrowed[v]
	a.conditions = append(a.conditions, condition{v: v, previous: previous, had: had})
	a.narrowed[v] = r
	clear(a.current)
	// What holds of x+c or of an extended x tells about x, unless the sum may wrap.
	switch {
	case v.Op == ir.Extend:
		a.narrow(v.Args[0], op, bound)
	case v.Op == ir.Add && v.Args[1].Op == ir.Const && op != interval.Except:
		x, c := v.Args[0], v.Args[1].Int()
		limit := int64(1) << (v.Type.Bits() - 2)
		if -limit < c && c < limit {
			a.narrow(x, op, a.Op(interval.When, a.plus(r, -c), a.fits(a.of(x), limit)))
		}
	}
}

// fits gives the node that says whether an interval lies strictly between -limit and limit.
func (a *ranges) fits(x interval.Ref, limit int64) interval.Ref {
	return a.All(a.Op(interval.Lt, a.Int(-limit), x), a.Op(interval.Lt, x, a.Int(limit)))
}

// comparisons visits the comparisons of integers that hold if cond has the given value.
func comparisons(cond *ir.Value, truth bool, visit func(op ir.Op, x, y *ir.Value)) {
	for c, truth := range ir.Implied(cond, truth) {
		if c.Op < ir.Eq || c.Op > ir.LeU || !c.Args[0].Type.IsInt() {
			continue
		}
		if truth {
			visit(c.Op, c.Args[0], c.Args[1])
		} else {
			visit(c.Negated())
		}
	}
}

// limits gives what x op y, for an ordering, says of each side: the most that x and the least that y may be.
func (a *ranges) limits(op ir.Op, x, y interval.Ref) (most, least interval.Ref) {
	most, least = y, x
	if op == ir.Lt || op == ir.LtU {
		// The ends that would wrap belong to no pair that passes the test.
		most = a.plus(a.Op(interval.Max, y, a.Int(math.MinInt64+1)), -1)
		least = a.plus(a.Op(interval.Min, x, a.Int(math.MaxInt64-1)), 1)
	}
	if op == ir.LtU || op == ir.LeU {
		signed := a.atLeast(y, 0)
		most, least = a.Op(interval.When, most, signed), a.Op(interval.When, least, signed)
	}
	return most, least
}

func (a *ranges) assume(cond *ir.Value, truth bool) {
	comparisons(cond, truth, func(op ir.Op, x, y *ir.Value) {
		p, q := a.of(x), a.of(y)
		switch op {
		case ir.Ne:
			a.narrow(x, interval.Except, q)
			a.narrow(y, interval.Except, p)
			return
		case ir.Eq:
			a.narrow(x, interval.AtLeast, q)
			a.narrow(y, interval.AtMost, p)
		case ir.LtU, ir.LeU:
			a.narrow(x, interval.AtLeast, a.Op(interval.When, a.Int(0), a.atLeast(q, 0)))
		case ir.Lt:
			if pair := [2]*ir.Value{x, y}; !a.below[pair] {
				a.below[pair] = true
				a.conditions = append(a.conditions, condition{v: x, above: y})
				clear(a.current)
			}
		}
		most, least := a.limits(op, p, q)
		a.narrow(x, interval.AtMost, most)
		a.narrow(y, interval.AtLeast, least)
	})
}

func (a *ranges) forget(mark int) {
	for ; len(a.conditions) > mark; a.conditions = a.conditions[:len(a.conditions)-1] {
		switch c := a.conditions[len(a.conditions)-1]; {
		case c.above != nil:
			delete(a.below, [2]*ir.Value{c.v, c.above})
		case c.had:
			a.narrowed[c.v] = c.previous
		default:
			delete(a.narrowed, c.v)
		}
		clear(a.current)
	}
}

func (a *ranges) region(body ir.Region, cond *ir.Value, truth bool) {
	mark := len(a.conditions)
	if cond != nil {
		a.assume(cond, truth)
	}
	for _, v := range body {
		if a.live[v.ID] {
			a.instruction(v)
		}
	}
	a.forget(mark)
}

func (a *ranges) instruction(v *ir.Value) {
	if tracked(v) {
		_, followed := intervalOps[v.Op]
		followed = followed && !scrambles(v) && v.Op != ir.Or && v.Op != ir.Xor || v.Op.IsCompare() || v.Op == ir.Clz || ir.Select <= v.Op && v.Op <= ir.ExtendU
		exact := v.Op == ir.Arg || followed || v.Type == ir.Bool && v.Op.IsArithmetic()
		for _, arg := range v.Args {
			exact = exact && tracked(arg) && a.isExact(arg)
		}
		a.exact[v.ID] = exact
		a.define(v, a.compute(v, lookBack))
	}
	a.visit(v)
	switch v.Op {
	case ir.Check:
		// An index that was read from memory is known only by its check.
		if c := v.Args[0]; c.Op == ir.LtU {
			if x, fixed := a.Fixed(a.of(c.Args[0])); fixed && bits.Len64(uint64(x.Hi-x.Lo)) > 30 {
				a.assume(c, true)
			}
		}
	case ir.Break:
		for i, r := range v.Target.Results {
			if tracked(r) && a.live[r.ID] {
				x := a.of(v.Args[i])
				if others, ok := a.leaving[r]; ok {
					x = a.Op(interval.Union, others, x)
				}
				a.leaving[r] = x
			}
		}
	case ir.If:
		a.region(v.Body, v.Args[0], true)
		if v.IsGuard() {
			a.assume(v.Args[0], false)
		} else {
			a.region(v.Else, v.Args[0], false)
		}
	case ir.Loop, ir.Block:
		for _, p := range v.Params {
			if tracked(p) && a.live[p.ID] {
				a.define(p, a.induction(p))
				a.visit(p)
			}
		}
		a.region(v.Body, nil, false)
	}
	for _, r := range v.Results {
		if x, ok := a.leaving[r]; ok {
			a.define(r, x)
			a.visit(r)
		}
	}
}
