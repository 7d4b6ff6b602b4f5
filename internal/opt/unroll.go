package opt

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// What unrolling may cost, in instructions.
const (
	freeUnrolling = 160
	// laneUnrolling lets the accesses of a short loop become one record, on a target without Threads.
	laneUnrolling = 512
	// usefulUnrolling is for a loop that indexes an array of the item's own, which may then become registers.
	usefulUnrolling = 12_000
	// maxRegisterArray is the size in bytes beyond which an array would not fit in them anyway.
	maxRegisterArray = 1024
	maxRounds        = 256
)

// unroll replaces the loops whose rounds can be counted by copies of their bodies, where that is cheap
// or useful, or where an innermost loop stays within budget. It reports whether there were any.
func unroll(f *ir.Func, budget int) (*ir.Func, bool) {
	u := unroller{rounds: map[*ir.Value]int{}, live: f.Live(), budget: budget, spare: MaxKernelSize - f.Values}
	if u.plan(f.Body); len(u.rounds) == 0 {
		return f, false
	}
	return ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) bool {
		rounds, ok := u.rounds[v]
		if ok {
			unrollLoop(r, v, rounds)
		}
		return ok
	}), true
}

func unrollLoop(r *ir.Rewriter, loop *ir.Value, rounds int) {
	r.Construct(loop, func(carried []*ir.Var) {
		r.Block(carried, func(label *ir.Value) {
			r.Set(loop, label)
			params, next := r.Vars(loop.Params), loop.Args
			for range rounds + 1 { // the last copy ends at the test that leaves the loop
				if r.Dead() {
					return
				}
				r.SetLive(params, loop.Params, next)
				r.Bind(params, loop.Params)
				r.Region(loop.Body[:len(loop.Body)-1])
				next = loop.Body.Last().Args
			}
			r.Emit(ir.Unreachable, ir.Void, 0)
		})
	})
}

type unroller struct {
	rounds        map[*ir.Value]int
	live          []bool
	budget, spare int
}

// plan picks the loops to unroll in a region. It gives the region's size afterwards, and whether loops remain.
func (u *unroller) plan(body ir.Region) (size int, loops bool) {
	for _, v := range body {
		if !u.live[v.ID] {
			continue
		}
		inner, innerLoops := u.plan(v.Body)
		other, otherLoops := u.plan(v.Else)
		size, loops = size+1+inner+other, loops || innerLoops || otherLoops
		if v.Op != ir.Loop || v.Body.Last().Op != ir.Continue {
			continue
		}
		rounds, counters, ok := countRounds(v)
		cost := rounds * inner
		if ok && cost < u.spare && (rounds <= 1 || cost <= freeUnrolling || !innerLoops && cost <= u.budget ||
			cost <= usefulUnrolling && indexesLocal(v, counters)) {
			u.rounds[v] = rounds
			size, u.spare = size+cost-inner, u.spare-cost
		} else {
			loops = true
		}
	}
	return size, loops
}

// countRounds runs those parameters of a loop that depend only on constants, its counters, until a test
// of them leaves it.
func countRounds(loop *ir.Value) (rounds int, counters map[*ir.Value]uint64, ok bool) {
	known := map[*ir.Value]uint64{}
	value := func(v *ir.Value) (uint64, bool) {
		if v.Op == ir.Const {
			return v.Imm, true
		}
		x, ok := known[v]
		return x, ok
	}
	uses := map[*ir.Value]int{}
	for _, v := range loop.Body {
		for _, a := range v.Args {
			if a.Type == ir.Bool {
				uses[a]++
			}
		}
	}
	body, next := loop.Body, loop.Args
	for ; rounds <= maxRounds; rounds++ {
		params := map[*ir.Value]uint64{}
		for i, p := range loop.Params {
			if x, ok := value(next[i]); ok {
				params[p] = x
			}
		}
		known = params
		var useful ir.Region
		tested := false
		for _, v := range body {
			var in [3]uint64
			ready := v.Op.IsArithmetic() || v.IsGuard()
			for i := 0; ready && i < len(v.Args); i++ {
				in[i], ready = value(v.Args[i])
			}
			if limit, ok := v.Ceiling(); ok && !ready && uses[v] == 1 && slices.ContainsFunc(loop.Body, func(g *ir.Value) bool { return g.IsGuard() && g.Args[0] == v }) {
				// Taking the test for false until it must be true gives the most rounds that there can be.
				in[1], ready = value(v.Args[1])
				in[0] = uint64(limit) & v.InType().Mask()
			}
			switch {
			case !ready:
				continue
			case v.Op != ir.If:
				known[v] = ir.Eval(v.Op, v.InType(), v.Type, v.Imm, in[0], in[1], in[2])
			case in[0] != 0:
				return rounds, params, true
			default:
				tested = true
			}
			useful = append(useful, v)
		}
		if !tested {
			break
		}
		body, next = useful, loop.Body.Last().Args
	}
	return 0, nil, false
}

// indexesLocal reports whether a loop uses its counters to index a small array of the item's own.
func indexesLocal(loop *ir.Value, counters map[*ir.Value]uint64) bool {
	derived := map[*ir.Value]bool{}
	for p := range counters {
		derived[p] = true
	}
	return loop.Body.Contains(func(v *ir.Value) bool {
		for _, a := range v.Args {
			derived[v] = derived[v] || derived[a] && v.Op.IsArithmetic()
		}
		for i, p := range v.Params {
			derived[p] = derived[v.Args[i]]
		}
		if v.Op != ir.Index || !derived[v.Args[1]] {
			return false
		}
		object := v.Object()
		return object.Op == ir.Local && object.Imm <= maxRegisterArray
	})
}
