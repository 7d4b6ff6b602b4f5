package opt

import "github.com/gander-gpu/gander/internal/ir"

// MaxExchange is the most shared memory that the passes take for themselves, on a target with StrictBarriers.
const MaxExchange = 2 * (exchangeHeader + (1+4)*1024)

// The layout of one side of an exchange. After its header come a byte for each thread's state and vote,
// and a word for each thread's offer.
const (
	livingMark     = 0 // the last round at whose end an item was live
	swappingMark   = 4 // and the last in which one came to a subgroup operation
	exchangeHeader = 8
)

// exchange is the shared memory in which the threads of a group meet. Even and odd rounds use different
// sides of it, so that no thread overwrites what a slower one has yet to read.
type exchange struct {
	*ir.Builder
	base, thread      *ir.Value
	threads           int64
	ballots, shuffles bool
	offers, side      int64 // where the offers begin, and where a side ends
}

func newExchange(b *ir.Builder, f *ir.Func) *exchange {
	x := &exchange{
		Builder: b, base: b.Pure(ir.SharedBase, ir.Ptr, 0, ir.ExchangeMemory), thread: b.Pure(ir.LocalIndex, ir.I32, 0, 0),
		threads: int64(f.GroupSize()), ballots: f.Uses(ir.Ballot), shuffles: f.Uses(ir.Shuffle),
	}
	lanes := (x.threads + ir.SubgroupSize - 1) &^ (ir.SubgroupSize - 1)
	x.offers = exchangeHeader + lanes
	if x.side = x.offers; x.shuffles {
		x.side += 4 * lanes
	}
	b.When(b.OpInt(ir.Eq, x.thread, 0), func() {
		for side := range int64(2) {
			b.Store(8, b.Field(x.base, side*x.side), b.Int(ir.I64, 0))
		}
	})
	x.barrier()
	return x
}

func (x *exchange) size() int64 { return 2 * x.side }

func (x *exchange) barrier() { x.Emit(ir.Barrier, ir.Void, 0).Flags = ir.Converged }

// meet ends a round. It gives the thread's state for the next one and the result of its subgroup operation,
// and tells whether the group has a live item.
func (x *exchange) meet(round, state, offer, lane *ir.Value) (next, received, living *ir.Value) {
	side := x.Index(x.base, x.OpInt(ir.And, round, 1), x.side)
	among := func(states int64) *ir.Value { return x.OpInt(ir.Ne, x.OpInt(ir.And, state, states), 0) }
	mark := func(offset, states int64) {
		x.When(among(states), func() { x.Emit(ir.AtomicStore, ir.Void, 4, x.Field(side, offset), round).Flags = ir.Relaxed })
	}
	marked := func(offset int64) *ir.Value { return x.Op(ir.Eq, x.Load(ir.I32, 4, 0, x.Field(side, offset)), round) }
	zero, votes, offers := x.Int(ir.I32, 0), x.Field(side, exchangeHeader), x.Field(side, x.offers)
	own := x.Index(votes, x.thread, 1)

	mark(livingMark, atBarrier|atShuffle|atBallot)
	if x.ballots || x.shuffles {
		mark(swappingMark, atShuffle|atBallot)
	}
	x.Store(1, own, x.Op(ir.Or, state, x.Op(ir.Select, among(atBallot), offer, zero)))
	if x.shuffles {
		x.Store(4, x.Index(offers, x.thread, 4), offer)
	}
	x.barrier()

	// Reading the state back hides from a compiler how the paths before and after the barrier belong
	// together. Intel's would give each its own copy of the barrier.
	state = x.Load(ir.I32, 1, 0, own)
	first, result, lasting := x.OpInt(ir.And, x.thread, -ir.SubgroupSize), ir.NewVar(zero), x.Int(ir.I32, hasEnded)
	if x.shuffles {
		result.Value = x.Load(ir.I32, 4, 0, x.Index(offers, x.Op(ir.Or, first, x.OpInt(ir.And, lane, ir.SubgroupSize-1)), 4))
	}
	if x.ballots {
		x.If(among(atBallot), []*ir.Var{result}, func(*ir.Value) { result.Value = x.count(votes, first) }, nil)
	}
	if x.ballots || x.shuffles {
		lasting = x.Op(ir.Select, marked(swappingMark), x.Int(ir.I32, hasEnded|atBarrier), lasting)
	}
	return x.Op(ir.And, state, lasting), result.Value, marked(livingMark)
}

// count makes a mask of the votes of the subgroup that begins at a thread.
func (x *exchange) count(votes, first *ir.Value) *ir.Value {
	const lowBits, gather = 0x0101010101010101, 0x0102040810204080 // the product has bit 8i at 56+i
	mask := x.Int(ir.I32, 0)
	for lane := int64(0); lane < min(x.threads, ir.SubgroupSize); lane += 8 {
		eight := x.OpInt(ir.And, x.Load(ir.I64, 8, 0, x.Field(x.Index(votes, first, 1), lane)), lowBits)
		bits := x.Resize(ir.I32, x.OpInt(ir.ShrU, x.OpInt(ir.Mul, eight, gather), 56))
		mask = x.Op(ir.Or, mask, x.OpInt(ir.Shl, bits, lane))
	}
	if rest := x.threads % ir.SubgroupSize; rest != 0 { // no thread writes the votes past the group's end
		mask = x.Op(ir.Select, x.OpInt(ir.Eq, first, x.threads-rest), x.OpInt(ir.And, mask, 1<<rest-1), mask)
	}
	return mask
}
