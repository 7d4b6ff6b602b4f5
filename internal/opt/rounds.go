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
	jumps
	state, offer, lane, received *ir.Var
	stop                         *ir.Value // to break from for the meeting
}

// meetStrictly makes a kernel fit for a target with StrictBarriers.
func (s *variant) meetStrictly(f *ir.Func) *ir.Func {
	native := s.abilities.Subgroups && f.GroupSize()%ir.SubgroupSize == 0
	if (native || !f.Uses(ir.Ballot, ir.Shuffle)) && waitsTogether(f) {
		return f
	}
	r := &rounds{jumps: jumps{Rewriter: ir.Rewriting(f), pieces: cutAt(f, func(v *ir.Value) bool { return v.Op.IsSync() }, true)}}
	r.Replace, r.resume = r.replace, r.receive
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
	// If the first round were known, Intel's compiler would peel it off, and then let some threads run their
	// later rounds in that copy, with its own barrier.
	zero := r.Resize(ir.I32, hiddenZero(r.Builder))
	r.next.Value, r.state.Value = zero, zero
	round := ir.NewVar(r.OpInt(ir.Add, zero, 1))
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
			r.stop = stop
			r.runPiece()
		})
	}, nil)
}

// receive gives a shuffle or a vote its result.
func (r *rounds) receive(wait *ir.Value) {
	if wait.Type != ir.Void {
		r.Set(wait, r.received.Value)
		r.save(wait, wait)
	}
}

func (r *rounds) replace(v *ir.Value) bool {
	switch v.Op {
	case ir.Local:
	case ir.Exit, ir.Unreachable:
		r.suspend(hasEnded, 0)
	case ir.Barrier:
		r.suspend(atBarrier, r.after[v])
	case ir.Shuffle:
		r.suspend(atShuffle, r.after[v], v.Args...)
	case ir.Ballot:
		r.suspend(atBallot, r.after[v], v.Args...)
	default:
		r.follow(v)
	}
	return true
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
