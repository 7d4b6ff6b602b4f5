package opt

import "github.com/gander-gpu/gander/internal/ir"

// jumps builds the pieces of a function as the cases of one switch, which a loop around it repeats.
type jumps struct {
	*ir.Rewriter
	*pieces
	places map[*ir.Value]*ir.Value // of the kept values; one that has none is in scope everywhere
	resume func(cut *ir.Value)     // adds what must come first in the piece after a cut

	next *ir.Var   // the piece to run
	jump *ir.Value // to break from for that
}

// runPiece runs the piece next, which sets its successor.
func (r *jumps) runPiece() {
	next := r.next.Value
	r.Block([]*ir.Var{r.next}, func(jump *ir.Value) {
		r.jump = jump
		r.dispatch(next, 0, len(r.list))
	})
}

// dispatch runs piece n, which is at least from and below to.
func (r *jumps) dispatch(n *ir.Value, from, to int) {
	if middle := (from + to) / 2; middle > from {
		r.If(r.OpInt(ir.Lt, n, int64(middle)), nil,
			func(*ir.Value) { r.dispatch(n, from, middle) },
			func(*ir.Value) { r.dispatch(n, middle, to) })
		return
	}
	p := r.list[from]
	if p.cut != nil {
		r.resume(p.cut)
	}
	for _, v := range p.needs {
		switch {
		case r.places[v] != nil:
			r.Set(v, r.get(v.Type, r.places[v]))
		case v.Op.IsPure():
			r.Copy(v)
		}
	}
	r.Region(p.body)
}

// get reads what put wrote.
func (r *jumps) get(t ir.Type, place *ir.Value) *ir.Value {
	if t == ir.Bool {
		return r.OpInt(ir.Ne, r.Load(ir.I32, 4, 0, place), 0)
	}
	return r.Load(t, t.Size(), 0, place)
}

func (r *jumps) put(place, x *ir.Value) {
	x = r.asWord(x)
	r.Store(x.Type.Size(), place, x)
}

func (r *jumps) asWord(x *ir.Value) *ir.Value {
	if x.Type != ir.Bool {
		return x
	}
	return r.Op(ir.Select, x, r.Int(ir.I32, 1), r.Int(ir.I32, 0))
}

// save puts the copy of x in the place of v, if another piece needs that.
func (r *jumps) save(v, x *ir.Value) {
	if place := r.places[v]; place != nil {
		r.put(place, r.Map(x))
	}
}

func (r *jumps) saveAll(values, from []*ir.Value) {
	for i, v := range values {
		r.save(v, from[i])
	}
}

// follow copies any instruction but a cut.
func (r *jumps) follow(v *ir.Value) {
	switch {
	case v.Op == ir.Break && r.holds[v.Target.ID]:
		r.saveAll(v.Target.Results, v.Args)
		r.goTo(r.after[v.Target])
	case v.Op == ir.Continue:
		r.saveAll(v.Target.Params, v.Args)
		r.goTo(r.top[v.Target])
	case !r.holds[v.ID]:
		r.Copy(v)
		r.save(v, v)
		r.saveAll(v.Results, v.Results)
	case v.Op == ir.Loop:
		r.saveAll(v.Params, v.Args)
		r.goTo(r.top[v])
	case v.Op == ir.If:
		r.If(r.Map(v.Args[0]), nil, func(*ir.Value) { r.Region(v.Body) }, func(*ir.Value) { r.Region(v.Else) })
	default:
		r.Region(v.Body)
	}
}

func (r *jumps) goTo(piece int) {
	r.next.Value = r.Int(ir.I32, int64(piece))
	r.Break(r.jump)
}
