package opt

import (
	"math"
	"slices"

	"github.com/gander-gpu/gander/internal/interval"
	"github.com/gander-gpu/gander/internal/ir"
)

// induction gives the interval of a loop's parameter. It is known if the parameter shrinks toward
// zero, or moves steadily toward a bound that the loop tests in every round.
func (a *ranges) induction(p *ir.Value) interval.Ref {
	loop := p.Target
	first := a.of(loop.Args[p.Imm])
	if loop.Body.Last().Op != ir.Continue {
		return first
	}
	outside := func(v *ir.Value) bool { return v.Op == ir.Const || !slices.Contains(ancestors(a.parents, v), loop) }
	next := loop.Body.Last().Args[p.Imm]
	switch {
	case outside(next):
		return a.Op(interval.Union, first, a.of(next))
	case p.Type == ir.Bool:
		return a.unknown(p)
	case (next.Op == ir.Shr || next.Op == ir.Div) && next.Args[0] == p && next.Args[1].Op == ir.Const && next.Args[1].Int() > 0:
		return a.Op(interval.Union, first, a.Int(0))
	}

	// advance gives the next value from the present one; rising and falling say which way that goes.
	var advance func(interval.Ref) interval.Ref
	var rising, falling interval.Ref
	if sum, ok := p.Step(); ok && !slices.ContainsFunc(sum.Terms, func(t ir.Term) bool { return !outside(t.Value) }) {
		step := a.sum(sum, lookBack)
		advance = func(x interval.Ref) interval.Ref { return a.Op(interval.Add, x, step) }
		rising, falling = a.atLeast(step, 0), a.Op(interval.Lt, step, a.Int(1))
	} else if next.Op == ir.Mul && next.Args[0] == p && next.Args[1].Op == ir.Const && next.Args[1].Int() > 0 {
		advance = func(x interval.Ref) interval.Ref { return a.Op(interval.Mul, x, a.of(next.Args[1])) }
		rising, falling = a.atLeast(first, 0), a.Const(interval.False)
	} else {
		return a.unknown(p)
	}

	result := a.unknown(p)
	// toward takes it that p is on the near side of bound whenever the loop goes round again.
	toward := func(bound, steadily interval.Ref, side interval.Op) {
		passed := a.Op(side, a.Op(interval.Union, first, bound), bound)
		passed = a.Op(interval.Multiple, passed, a.Int(p.Alignment()))
		if side == interval.AtMost {
			passed = a.Op(interval.AtLeast, passed, first)
		} else {
			passed = a.Op(interval.AtMost, passed, first)
		}
		all := a.Op(interval.Union, first, advance(passed))
		holds := a.All(steadily, a.fits(all, 1<<(p.Type.Bits()-1)-1))
		if p.Type == ir.I64 {
			// Arithmetic on single numbers wraps without a sign of it; on wider intervals it gives up.
			holds = a.All(holds, a.fits(advance(a.Op(interval.Union, passed, a.Int(0))), math.MaxInt64))
		}
		if !a.Is(holds, interval.Either) {
			result = a.both(result, a.Op(interval.When, all, holds))
		}
	}
	for _, guard := range loop.Body {
		if !guard.IsGuard() {
			continue
		}
		comparisons(guard.Args[0], false, func(op ir.Op, x, y *ir.Value) {
			switch {
			case op == ir.Eq || op == ir.Ne:
			case x == p && outside(y):
				most, _ := a.limits(op, first, a.of(y))
				toward(most, rising, interval.AtMost)
			case y == p && outside(x) && (op == ir.Lt || op == ir.Le):
				_, least := a.limits(op, a.of(x), first)
				toward(least, falling, interval.AtLeast)
			}
		})
	}
	return result
}
