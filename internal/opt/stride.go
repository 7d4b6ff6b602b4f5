package opt

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// stride makes a round's copy of the address v by one step from that of the round before, if the index moves
// by the same unknown amount each time, as it does down a column. That saves a product a round.
func (j *jammed) stride(round, before *ir.Rewriter, v *ir.Value) bool {
	if v.Op != ir.Index || varies(v.Args[0], j.loop) {
		return false
	}
	// A narrow index must not wrap between two rounds, and Small says so only of one that is used.
	used := func(w *ir.Value) bool { return (w.Op == ir.Load || w.Op == ir.Store) && baseOf(w) == v }
	if i := v.Args[1]; i.Type == ir.I32 && (i.Flags&ir.Small == 0 || !slices.ContainsFunc(j.loop.Body, used)) {
		return false
	}
	step := j.step(round, v.Args[1], maxStepDepth)
	if step == nil || step.Op == ir.Const {
		return false
	}
	round.Pos = v.Pos
	round.Set(v, round.Index(before.Map(v), step, v.Int()))
	return true
}

// maxStepDepth bounds how far step looks into an index.
const maxStepDepth = 6

// step adds the code for what each round adds to v, in wrapping arithmetic. It gives nil if rounds may differ in that.
func (j *jammed) step(r *ir.Rewriter, v *ir.Value, depth int) *ir.Value {
	switch {
	case !varies(v, j.loop):
		return r.Const(v.Type, 0)
	case v.Op == ir.Param:
		next := j.loop.Body.Last().Args[v.Imm]
		if side := slices.Index(next.Args, v); next.Op == ir.Add && side >= 0 && !varies(next.Args[1-side], j.loop) {
			return r.Map(next.Args[1-side])
		}
		return nil
	case depth == 0, v.Op != ir.Add && v.Op != ir.Sub && v.Op != ir.Mul:
		return nil
	}
	x, y := j.step(r, v.Args[0], depth-1), j.step(r, v.Args[1], depth-1)
	switch {
	case x == nil || y == nil:
		return nil
	case v.Op != ir.Mul:
		return r.Op(v.Op, x, y)
	case !varies(v.Args[0], j.loop):
		return r.Op(ir.Mul, r.Map(v.Args[0]), y)
	case !varies(v.Args[1], j.loop):
		return r.Op(ir.Mul, x, r.Map(v.Args[1]))
	}
	return nil
}
