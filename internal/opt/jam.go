package opt

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// maxJammedSize bounds the instructions of the rounds that run together, and maxJammedRounds their number.
const (
	maxJammedSize   = 200
	maxJammedRounds = 8
)

// jammed is an innermost loop, sorted into what depends only on its counters and the rest.
type jammed struct {
	loop     *ir.Value
	rounds   int
	counters []int     // the parameters that move by pure arithmetic on such parameters
	steps    ir.Region // that arithmetic
	early    ir.Region // what all rounds can do before any of them has an effect
	late     ir.Region
	monotone bool // the loop's own test cannot fail between two rounds in which it holds
}

// jamLoops runs several rounds of a small loop at once, so that their loads overlap. The rounds first
// do side by side all that follows from the counters, tests and checks included. If one of those fails,
// nothing has happened yet, and the original loop takes over. Invariants must have been hoisted.
func jamLoops(f *ir.Func) *ir.Func {
	live := f.Live()
	return ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) bool {
		if v.Op != ir.Loop {
			return false
		}
		j := sortLoop(v, live)
		if j == nil {
			return false
		}
		r.Construct(v, func(carried []*ir.Var) {
			params := r.Vars(v.Params)
			r.SetLive(params, v.Params, v.Args)
			r.Loop(params, params, func(rest *ir.Value) { j.together(r, params, rest) })
			r.Loop(params, carried, func(label *ir.Value) {
				r.Set(v, label)
				r.Bind(params, v.Params)
				if r.Region(v.Body[:len(v.Body)-1]); !r.Dead() {
					r.SetLive(params, v.Params, v.Body.Last().Args)
				}
			})
		})
		return true
	})
}

// sortLoop gives nil for a loop that is not worth it.
func sortLoop(loop *ir.Value, live []bool) *jammed {
	j, end := &jammed{loop: loop, rounds: maxJammedRounds}, loop.Body.Last()
	for j.rounds*loop.Body.Size() > maxJammedSize {
		j.rounds /= 2
	}
	unfit := func(v *ir.Value) bool { return v.Op == ir.Loop || v.Op == ir.Print || v.Op.IsSync() }
	if end.Op != ir.Continue || j.rounds < 2 || loop.Body.Contains(unfit) {
		return nil
	}
	carried := carriedValues(loop)
	for i, p := range loop.Params {
		if live[p.ID] && !carried[p] {
			j.counters = append(j.counters, i)
		}
	}
	stores, blocked, loads := loop.Body.Contains(mayShowWrites), false, false
	ahead := 0 // how many of early come before any load
	waiting := map[*ir.Value]bool{}
	for _, v := range loop.Body[:len(loop.Body)-1] {
		waits := slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return waiting[a] || a.Op == ir.Param && carried[a] })
		switch {
		case !live[v.ID]:
		case leaves(v) && (!v.IsGuard() || waits || blocked || loads):
			// A load may be in range only because no earlier round left the loop.
			return nil
		case v.IsGuard() && loads && boundsCounter(v, loop):
			// Or because none panicked: this test must go before the loads.
			if carried[v.Args[0]] {
				return nil
			}
			j.early = slices.Insert(j.early, ahead, v)
		case v.Op.IsPure() && !carried[v]:
			j.steps = append(j.steps, v)
		case v.Op.IsPure() && !waits, !waits && !blocked && (v.Op == ir.Check || v.IsGuard() || v.Op == ir.Load && (!stores || v.Flags&ir.ReadOnly != 0)):
			j.early, loads = append(j.early, v), loads || v.Op == ir.Load
		default:
			blocked = blocked || mayExit(v) // what follows a check that has to wait may not be safe to do
			j.late, loads = append(j.late, v), loads || v.Op == ir.Load
			for _, x := range append([]*ir.Value{v}, v.Results...) {
				waiting[x] = true
			}
		}
		if !loads {
			ahead = len(j.early)
		}
	}
	if !loads {
		return nil
	}
	tests := slices.DeleteFunc(slices.Clone(j.early), func(v *ir.Value) bool { return v.Op != ir.If && v.Op != ir.Check })
	j.monotone = len(tests) == 1 && !blocked && tests[0].Op == ir.If && isMonotone(tests[0].Args[0], loop)
	return j
}

// mayShowWrites reports whether a load after v may see what one before it would not.
func mayShowWrites(v *ir.Value) bool {
	return v.Op.Writes() || v.Op.IsAtomic() || v.Op == ir.Fence || v.Op == ir.Await
}

// boundsCounter reports whether the interval of one of a loop's parameters may rest on a guard.
func boundsCounter(guard, loop *ir.Value) (bounds bool) {
	comparisons(guard.Args[0], false, func(_ ir.Op, x, y *ir.Value) {
		bounds = bounds || x.Target == loop || y.Target == loop
	})
	return bounds
}

// leaves reports whether an instruction may jump out of the region that holds it, other than by panicking.
func leaves(v *ir.Value) bool {
	inside := map[*ir.Value]bool{}
	return ir.Region{v}.Contains(func(w *ir.Value) bool {
		inside[w] = true
		return w.Op == ir.Exit || w.Op == ir.Break && !inside[w.Target]
	})
}

// carriedValues finds the values of a loop's body, and its parameters, that do not follow from
// counters by pure arithmetic.
func carriedValues(loop *ir.Value) map[*ir.Value]bool {
	carried := map[*ir.Value]bool{}
	for changed := true; changed; {
		changed = false
		for _, v := range loop.Body {
			carried[v] = !v.Op.IsPure() || slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return carried[a] })
			for _, r := range v.Results {
				carried[r] = true
			}
		}
		for i, p := range loop.Params {
			if !carried[p] && carried[loop.Body.Last().Args[i]] {
				carried[p], changed = true, true
			}
		}
	}
	return carried
}

// varies reports whether a value that the top of a loop's body may use is made in the loop.
func varies(v, loop *ir.Value) bool {
	return v.Target == loop || slices.Contains(loop.Body, v) || v.Op == ir.Result && slices.Contains(loop.Body, v.Target)
}

// isMonotone reports whether a test orders an invariant and a counter that moves by a small constant
// and does not wrap.
func isMonotone(test, loop *ir.Value) bool {
	if test.Op != ir.Le && test.Op != ir.Lt {
		return false
	}
	for side, p := range test.Args {
		other := test.Args[1-side]
		if p.Op != ir.Param || p.Target != loop || varies(other, loop) {
			continue
		}
		next := loop.Body.Last().Args[p.Imm]
		return next.Op == ir.Add && next.Flags&ir.Small != 0 && next.Args[0] == p && next.Args[1].Op == ir.Const && max(next.Args[1].Int(), -next.Args[1].Int()) < 1<<20
	}
	return false
}

// together adds the body of the loop that runs several rounds, and leaves for rest where it cannot.
func (j *jammed) together(r *ir.Rewriter, params []*ir.Var, rest *ir.Value) {
	loop, next := j.loop, j.loop.Body.Last().Args
	rounds := make([]*ir.Rewriter, j.rounds)
	for k := range rounds {
		rounds[k] = r.Fork()
		rounds[k].Bind(params, loop.Params)
		for _, i := range j.counters {
			if k > 0 {
				rounds[k].Set(loop.Params[i], rounds[k-1].Map(next[i]))
			}
		}
		for i, v := range j.steps {
			if k == 0 || !j.stride(rounds[k], rounds[k-1], v) {
				rounds[k].Region(j.steps[i : i+1])
			}
		}
	}
	for i, v := range j.early {
		fails := r.Bool(false)
		for k, round := range rounds {
			switch {
			case r.Dead():
				return
			case v.Op == ir.Check:
				fails = r.Op(ir.Or, fails, r.Op(ir.Not, round.Map(v.Args[0])))
			case v.Op != ir.If:
				round.Region(j.early[i : i+1])
			case !j.monotone || k == 0 || k == j.rounds-1:
				fails = r.Op(ir.Or, fails, round.Map(v.Args[0]))
			}
		}
		r.Pos = v.Pos
		r.BreakIf(fails, rest)
	}
	for _, round := range rounds {
		round.Bind(params, loop.Params)
		if round.Region(j.late); r.Dead() {
			return
		}
		round.SetLive(params, loop.Params, next)
	}
}
