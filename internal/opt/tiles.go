package opt

import (
	"slices"

	"github.com/gander-gpu/gander/internal/intrinsic"
	"github.com/gander-gpu/gander/internal/ir"
)

var partialSubgroup = &ir.Message{Format: intrinsic.PartialSubgroup}

// tiler gives each operation on tiles the form in which the target runs it.
type tiler struct {
	*variant
	f        *ir.Func
	subgroup *Lanes
	origins  *Origins // of f, once they are needed
}

// replace adds what stands for v. Unless the whole subgroup is known to be there, that begins with a check.
func (t *tiler) replace(r *ir.Rewriter, v *ir.Value, whole bool) {
	if !whole {
		r.Check(r.OpInt(ir.Eq, r.Emit(ir.Ballot, ir.I32, 0, r.Bool(true)), -1), partialSubgroup)
	}
	args := r.MapAll(v.Args)
	var results []*ir.Value
	switch {
	case v.Op == ir.LoadTile:
		results = t.loadMatrices(r.Builder, v, args)
	case slices.Contains(t.abilities.Optional, v.Op):
		r.CopyWith(v, args...)
		return
	}
	if results == nil {
		item := r.Const(ir.Ptr, 0)
		results = t.in.spliceIntrinsic(r.Builder, ir.TileIntrinsics[v.Op], append([]*ir.Value{item}, args...), allLanesLive)
	}
	for i, x := range results {
		r.Set(v.Results[i], x)
	}
}

func allLanesLive(r *ir.Rewriter, v *ir.Value) bool {
	asks := v.Op == ir.Ballot && v.Args[0].Is(1)
	if asks {
		r.Set(v, r.Int(ir.I32, -1))
	}
	return asks
}

// loadMatrices does the LoadTile v as a LoadMatrices, or gives nil if it cannot.
func (t *tiler) loadMatrices(b *ir.Builder, v *ir.Value, args []*ir.Value) []*ir.Value {
	const elemSize = 2
	first, line, step, second, third := args[0], args[1], args[2], args[3], args[4]
	var transposed uint64
	if !step.Is(1) {
		line, step, transposed = step, line, 1
	}
	if t.origins == nil {
		t.origins = FindOrigins(t.f)
	}
	if !slices.Contains(t.abilities.Optional, ir.LoadMatrices) || !step.Is(1) ||
		t.origins.Space(v.Args[0]) != Shared || t.origins.MayBeNil(v.Args[0]) ||
		min(first.Alignment(), elemSize*min(line.Alignment(), second.Alignment(), third.Alignment())) < ir.VectorSize ||
		slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return !t.subgroup.Of(a).Uniform() }) {
		return nil
	}
	lane := b.Pure(ir.LocalIndex, ir.I32, 0, 0)
	times := func(shift, mask int64, stride *ir.Value) *ir.Value {
		return b.Op(ir.Mul, b.OpInt(ir.And, b.OpInt(ir.ShrU, lane, shift), mask), b.Resize(ir.I32, stride))
	}
	offset := b.Op(ir.Add, times(0, 7, line), b.Op(ir.Add, times(3, 1, second), times(4, 1, third)))
	return b.EmitResults(ir.LoadMatrices, []ir.Type{ir.I32, ir.I32, ir.I32, ir.I32}, transposed, b.Index(first, offset, elemSize)).Results
}
