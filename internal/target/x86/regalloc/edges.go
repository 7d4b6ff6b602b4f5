package regalloc

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

func (b *Block) needs(v asm.Reg) bool {
	_, live := slices.BinarySearchFunc(b.in, v, byReg)
	return live
}

// find gives the number of the register that holds v, or -1.
func (f *file) find(v asm.Reg) int { return slices.Index(f.holds[:], v) }

// enter decides where values are when b begins: mostly, where its likeliest predecessor left them.
func (a *allocator) enter(b *Block) {
	for c := range a.now {
		for a.now[c].busy != 0 {
			a.release(a.now[c].holds[lowest(a.now[c].busy)])
		}
	}
	var main *Block
	for _, p := range b.preds {
		if p.exit != nil && (main == nil || main.Cold || !p.Cold) {
			main = p
		}
	}
	if main != nil {
		for c := range asm.Classes {
			for set := main.exit[c].busy; set != 0; set &= set - 1 {
				if v := main.exit[c].holds[lowest(set)]; b.needs(v) {
					a.assign(v, c.Reg(lowest(set)), b.arrivesDirty(v))
				}
			}
		}
	}
	if b.StartsLoop() {
		a.enterLoop(b)
	}
	entry := a.now
	b.entry = &entry
}

// arrivesDirty reports whether a predecessor that is worth sparing a store has v only in a register.
func (b *Block) arrivesDirty(v asm.Reg) bool {
	return slices.ContainsFunc(b.preds, func(p *Block) bool {
		if p.exit == nil {
			return false
		}
		f := &p.exit[v.Class()]
		n := f.find(v)
		return n >= 0 && f.dirty>>n&1 != 0
	})
}

// enterLoop gives registers to the variables that each round changes, then to as many of the other
// values as can stay throughout, nearest use first. The rest go to memory before the loop.
func (a *allocator) enterLoop(head *Block) {
	written := map[asm.Reg]bool{}
	var usual, worst [asm.Classes]int
	for _, b := range a.Blocks[head.index:head.loopEnd] {
		for i := range b.Insts {
			if dst := b.Insts[i].Dst; head.needs(dst) {
				written[dst] = true
			}
		}
		for c, n := range b.pressure {
			if b.hasYield {
				n = far
			}
			if worst[c] = max(worst[c], n); !b.Cold || head.Cold {
				usual[c] = max(usual[c], n)
			}
		}
	}
	live := slices.Clone(head.in)
	slices.SortStableFunc(live, func(x, y use) int { return cmp.Compare(x.distance, y.distance) })
	for c := asm.General; c < asm.Classes; c++ {
		total := bits.OnesCount32(a.Free[c])
		var variables, invariants []use
		for _, u := range live {
			if u.reg.Class() == c && written[u.reg] && u.distance < far {
				variables = append(variables, u)
			} else if u.reg.Class() == c {
				invariants = append(invariants, u)
			}
		}
		room := total - (usual[c] - len(invariants))
		kept := a.pick(nil, variables, total)
		kept = a.pick(kept, invariants, min(room, total-len(kept)))
		for _, u := range live {
			if u.reg.Class() == c && !slices.Contains(kept, u.reg) {
				a.release(u.reg)
			}
		}
		for _, v := range kept {
			r := a.where[id(v)]
			if r == 0 {
				r = a.choose(v, 0)
			}
			// A store before the loop is cheaper than one in each round that evicts the value.
			dirty := written[v] || worst[c] <= total && head.arrivesDirty(v)
			a.release(v)
			a.assign(v, r, dirty)
		}
	}
}

// pick adds up to n candidates to kept: those that are used soon, or are in a register anyway.
func (a *allocator) pick(kept []asm.Reg, candidates []use, n int) []asm.Reg {
	for _, u := range candidates {
		if n > 0 && (u.distance < far || a.where[id(u.reg)] != 0) {
			kept, n = append(kept, u.reg), n-1
		}
	}
	return kept
}

// reconcile adds to each edge the code that takes values from where one block leaves them to where
// the next expects them.
func (a *allocator) reconcile() {
	var blocks []*Block
	for i, b := range a.Blocks {
		blocks = append(blocks, b)
		for _, edge := range []**Block{&b.Taken, &b.Next} {
			to := *edge
			if to == nil {
				continue
			}
			a.code = nil
			for c := asm.General; c < asm.Classes; c++ {
				a.shuffle(c, b.exit[c], &to.entry[c], to)
			}
			switch {
			case len(a.code) == 0:
			case b.Taken == nil:
				b.Insts = append(b.Insts, a.code...)
			default:
				inLine := !b.Cold && !to.Cold && to.index > i && !slices.ContainsFunc(a.Blocks[i+1:to.index], isHot)
				*edge = &Block{Insts: a.code, Next: to, Cold: !inLine}
				blocks = append(blocks, *edge)
			}
		}
	}
	a.Blocks = blocks
}

func isHot(b *Block) bool { return !b.Cold }

// shuffle stores, then moves, then loads. It breaks a cycle of moves by way of memory.
func (a *allocator) shuffle(c asm.Class, have file, want *file, to *Block) {
	if have == *want {
		return
	}
	var pending uint32 // the registers whose values have yet to move
	for set := have.busy; set != 0; set &= set - 1 {
		n := lowest(set)
		v := have.holds[n]
		goal := want.find(v)
		if have.dirty>>n&1 != 0 && (goal < 0 && to.needs(v) || goal >= 0 && want.dirty>>goal&1 == 0) {
			a.store(v, c.Reg(n))
			have.dirty &^= 1 << n
		}
		if goal >= 0 && goal != n {
			pending |= 1 << n
		}
	}
	for pending != 0 {
		before := pending
		for set := pending; set != 0; set &= set - 1 {
			n := lowest(set)
			if goal := want.find(have.holds[n]); pending>>goal&1 == 0 {
				a.move(c.Reg(goal), c.Reg(n), asm.Mem{})
				have.holds[goal], have.holds[n] = have.holds[n], 0
				pending &^= 1 << n
			}
		}
		if n := lowest(pending); pending == before {
			if have.dirty>>n&1 != 0 {
				a.store(have.holds[n], c.Reg(n))
			}
			have.holds[n] = 0
			pending &^= 1 << n
		}
	}
	for set := want.busy; set != 0; set &= set - 1 {
		if n := lowest(set); have.holds[n] != want.holds[n] {
			a.move(c.Reg(n), 0, a.home(want.holds[n]))
		}
	}
}
