package llvm

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// order keeps lanes that run in lockstep from waiting for work that their own wave has put off.
//
// A wave runs one block at a time, for the lanes that have come to it, in any order that the edges
// allow, and it finishes a loop before it goes on. So LLVM is free to put off the last stores of a lane
// that returns until after a barrier, and a lane that has taken a lock would sit behind the loop in
// which its neighbours wait for it. Edges that are never taken rule both out: one from a lane's way out
// to the block that is printed next, and one from the code after a spin back into its loop.
type order struct {
	spinning   map[*ir.Value]bool
	waitsAhead int    // barriers and spins that may yet run
	spins      []spin // whose loops take in what is being printed
	falling    *exit
}

// spin is a loop whose latch is yet to be printed.
type spin struct {
	head, latch *block
	start       int // the index of the head among the blocks
}

// exit is a jump that also gets an edge to the next block.
type exit struct {
	edge
	to *block
}

func newOrder(f *ir.Func) order {
	o := order{spinning: map[*ir.Value]bool{}}
	for v := range f.Body.All() {
		if v.Op == ir.Loop && spins(v) {
			o.spinning[v] = true
		}
		if o.isWait(v) {
			o.waitsAhead++
		}
	}
	return o
}

func (o *order) isWait(v *ir.Value) bool { return v.Op == ir.Barrier || o.spinning[v] }

func isSync(v *ir.Value) bool { return v.Op.IsSync() }

func writes(v *ir.Value) bool { return v.Op.Writes() }

// spins reports whether an atomic operation decides when a loop ends. A compare-and-swap that is
// retried with what it found waits for nobody.
func spins(loop *ir.Value) bool {
	if loop.Body.Last().Op != ir.Continue {
		return false
	}
	polled := map[*ir.Value]bool{}
	isPolled := func(v *ir.Value) bool { return polled[v] }
	for v := range loop.Body.All() {
		if retry := v.Op == ir.AtomicCAS && v.Args[1].Op == ir.Param; v.Op.IsAtomic() && !retry {
			polled[v] = true
		}
	}
	for known := 0; known < len(polled); {
		known = len(polled)
		for v := range loop.Body.All() {
			if !slices.ContainsFunc(v.Args, isPolled) {
				continue
			}
			polled[v] = true
			for step := range (ir.Region{v}).All() { // the jump itself, or those that a condition picks
				var set []*ir.Value
				switch step.Op {
				case ir.Break:
					set = step.Target.Results
					polled[step] = true
				case ir.Exit:
					polled[step] = true
				case ir.Continue:
					set = step.Target.Params
				case ir.Loop:
					set = step.Params
				}
				for i, x := range set {
					if step != v || polled[v.Args[i]] {
						polled[x] = true
					}
				}
			}
		}
	}
	inner := map[*ir.Value]bool{}
	return loop.Body.Contains(func(v *ir.Value) bool {
		inner[v] = true
		return polled[v] && (v.Op == ir.Exit || v.Op == ir.Break && !inner[v.Target])
	})
}

// never gives a condition that is false, which LLVM cannot tell.
func (p *printer) never() operand { return p.compare("icmp ne", p.opaqueZero(), integer("i32", 0)) }

// leave jumps out of a region. What has been written there comes before any wait that is printed later.
func (p *printer) leave(to *block, values []operand, written bool) {
	if !written || p.waitsAhead == 0 {
		p.jump(to, values...)
		return
	}
	p.falling, p.current = &exit{edge{p.current, values}, to}, nil
}

// fallInto finishes the jump that leave began.
func (p *printer) fallInto(next *block) {
	e := p.falling
	if e == nil {
		return
	}
	p.falling, p.current = nil, e.from
	if next == e.to {
		p.jump(e.to, e.values...)
		return
	}
	p.branch(p.never(), next, e.to)
	e.to.edges[len(e.to.edges)-1] = e.edge
}

// spinsOutlive reports whether the spins from the given one on may take in what follows the construct
// owner. That takes a block whose end no lane can reach without passing them all.
func (p *printer) spinsOutlive(owner *ir.Value, first int) bool {
	if owner == nil || owner.Op != ir.Block || len(p.spins) == first {
		return false
	}
	earlier := p.blocks[:p.spins[len(p.spins)-1].start]
	return !slices.ContainsFunc(p.ends[owner].edges, func(e edge) bool { return slices.Contains(earlier, e.from) })
}

// closeSpins ends the loops of the spins from the given one on, the innermost first.
func (p *printer) closeSpins(first int) {
	for _, s := range slices.Backward(p.spins[first:]) {
		p.waitsAhead--
		if p.current == nil {
			if e := p.falling; e != nil && slices.Contains(p.blocks[s.start:], e.from) {
				p.fallInto(s.latch)
			}
			p.repeat(s)
			continue
		}
		past := p.newBlock("past", nil)
		p.branch(p.never(), s.latch, past)
		p.repeat(s)
		p.place(past)
	}
	p.spins = p.spins[:first]
}
