package opt

import "github.com/gander-gpu/gander/internal/ir"

// The state of a thread at the end of a round. Each is one bit, above that of the thread's vote.
const (
	goesOn    = 0
	atBarrier = 1 << iota
	atShuffle
	atBallot
	hasEnded
)

// rounds builds a kernel whose threads all meet at one barrier, however its items wait and end.
//
// In each round a thread runs its item until that waits or ends, and then the whole group meets. There
// the lanes of a subgroup swap what they offer. An item at a barrier of its own stays there while any
// other is at a subgroup operation, and the thread of an ended item keeps coming until all have ended.
type rounds struct {
	*ir.Rewriter
	*pieces
	places map[*ir.Value]*ir.Value

	next, state, offer, lane, received *ir.Var
	jump, stop                         *ir.Value // to break from: for the piece next, and for the meeting
}

// meetStrictly makes a kernel fit for a target with StrictBarriers.
func (s *variant) meetStrictly(f *ir.Func) *ir.Func {
	native := s.abilities.Subgroups && f.GroupSize()%ir.SubgroupSize == 0
	if (native || !f.Uses(ir.Ballot, ir.Shuffle)) && waitsTogether(f) {
		return f
	}
	r := &rounds{Rewriter: ir.Rewriting(f), pieces: cutAtWaits(f)}
	r.Replace = r.replace
	// A CPU runtime would copy every register to memory and back at each barrier, and take long to compile that.
	r.places = r.pieces.places(r.Builder, s.abilities.Vectorizes)
	for v := range f.Body.All() {
		if v.Op == ir.Local && r.IsLive(v) {
			r.Copy(v)
		}
	}
	x := newExchange(r.Builder, f)
	word := func() *ir.Var { return &ir.Var{Type: ir.I32} }
	r.next, r.state, r.offer, r.lane, r.received = word(), word(), word(), word(), word()
	round := ir.NewVar(r.Int(ir.I32, 1))
	r.Loop([]*ir.Var{round, r.next, r.state, r.received}, nil, func(done *ir.Value) {
		r.runItem()
		var living *ir.Value
		r.state.Value, r.received.Value, living = x.meet(round.Value, r.state.Value, r.offer.Value, r.lane.Value)
		r.BreakIf(r.Op(ir.Not, living), done)
		round.Value = r.OpInt(ir.Add, round.Value, 1)
	})
	r.Exit()
	g := ir.Rewrite(r.Finish(), nil)
	g.Exchange = x.size()
	return g
}

// runItem runs pieces until the item waits or ends.
func (r *rounds) runItem() {
	outcome := []*ir.Var{r.next, r.state, r.offer, r.lane}
	r.If(r.OpInt(ir.Eq, r.state.Value, goesOn), outcome, func(*ir.Value) {
		r.Loop([]*ir.Var{r.next}, outcome, func(stop *ir.Value) {
			next := r.next.Value
			r.Block([]*ir.Var{r.next}, func(jump *ir.Value) {
				r.jump, r.stop = jump, stop
				r.dispatch(next, 0, len(r.list))
			})
		})
	}, nil)
}

// dispatch runs piece n, which is at least from and below to.
func (r *rounds) dispatch(n *ir.Value, from, to int) {
	if middle := (from + to) / 2; middle > from {
		r.If(r.OpInt(ir.Lt, n, int64(middle)), nil,
			func(*ir.Value) { r.dispatch(n, from, middle) },
			func(*ir.Value) { r.dispatch(n, middle, to) })
		return
	}
	p := r.list[from]
	for _, v := range p.needs {
		r.restore(v)
	}
	if p.wait != nil && p.wait.Type != ir.Void {
		r.Set(p.wait, r.received.Value)
		r.save(p.wait, p.wait)
	}
	r.Region(p.body)
}

func (r *rounds) restore(v *ir.Value) {
	switch {
	case v.Op == ir.Local:
	case recomputed(v):
		r.Copy(v)
	case v.Type == ir.Bool:
		r.Set(v, r.OpInt(ir.Ne, r.Load(ir.I32, 4, 0, r.places[v]), 0))
	default:
		r.Set(v, r.Load(v.Type, v.Type.Size(), 0, r.places[v]))
	}
}

// save puts the copy of x in the place of v, if another piece needs that.
func (r *rounds) save(v, x *ir.Value) {
	place := r.places[v]
	if place == nil {
		return
	}
	x = r.asWord(r.Map(x))
	r.Store(x.Type.Size(), place, x)
}

func (r *rounds) saveAll(values, from []*ir.Value) {
	for i, v := range values {
		r.save(v, from[i])
	}
}

func (r *rounds) asWord(x *ir.Value) *ir.Value {
	if x.Type != ir.Bool {
		return x
	}
	return r.Op(ir.Select, x, r.Int(ir.I32, 1), r.Int(ir.I32, 0))
}

func (r *rounds) replace(v *ir.Value) bool {
	switch {
	case v.Op == ir.Local:
	case v.Op == ir.Exit, v.Op == ir.Unreachable:
		r.suspend(hasEnded, 0)
	case v.Op == ir.Barrier:
		r.suspend(atBarrier, r.after[v])
	case v.Op == ir.Shuffle:
		r.suspend(atShuffle, r.after[v], v.Args...)
	case v.Op == ir.Ballot:
		r.suspend(atBallot, r.after[v], v.Args...)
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
	return true
}

func (r *rounds) goTo(piece int) {
	r.next.Value = r.Int(ir.I32, int64(piece))
	r.Break(r.jump)
}

func (r *rounds) suspend(state int64, piece int, operands ...*ir.Value) {
	r.state.Value, r.next.Value = r.Int(ir.I32, state), r.Int(ir.I32, int64(piece))
	for i, x := range []*ir.Var{r.offer, r.lane} {
		if x.Value = nil; i < len(operands) {
			x.Value = r.asWord(r.Map(operands[i]))
		}
	}
	r.Break(r.stop)
}
