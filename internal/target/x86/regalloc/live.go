package regalloc

import (
	"cmp"
	"math"
	"slices"

	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// use says that a register is live, and how many instructions away its next use is.
// Lists of them are sorted by register.
type use struct {
	reg      asm.Reg
	distance int32
}

const (
	// far is added to a distance that leaves a loop, enters cold code or crosses a Yield.
	far     = 1 << 16
	horizon = 1 << 29
	never   = math.MaxInt32
)

func byReg(u use, r asm.Reg) int { return cmp.Compare(u.reg, r) }

// nearest joins two lists, after adding to the distances of the second.
func nearest(joined, x, y []use, more, limit int32) []use {
	joined = slices.Grow(joined, max(len(x), len(y)))
	for _, u := range y {
		for len(x) > 0 && x[0].reg < u.reg {
			joined, x = append(joined, x[0]), x[1:]
		}
		u.distance = min(u.distance+more, limit)
		if len(x) > 0 && x[0].reg == u.reg {
			u.distance, x = min(u.distance, x[0].distance), x[1:]
		}
		joined = append(joined, u)
	}
	return append(joined, x...)
}

// summary is what a block does to liveness.
type summary struct {
	reads  []use     // before any write in the block
	writes []asm.Reg // sorted
	length int32
}

// summarize uses seen, which it may share with other blocks, to find each register's first mention.
func (b *Block) summarize(seen []*Block, limit int32) summary {
	var s summary
	for i := range b.Insts {
		in := &b.Insts[i]
		for _, r := range in.Sources() {
			if r.Virtual() && seen[id(*r)] != b {
				seen[id(*r)] = b
				s.reads = append(s.reads, use{*r, s.length})
			}
		}
		if in.Dst.Virtual() && seen[id(in.Dst)] != b {
			seen[id(in.Dst)] = b
			s.writes = append(s.writes, in.Dst)
		}
		s.length = min(s.length+length(in), limit)
	}
	slices.SortFunc(s.reads, func(x, y use) int { return byReg(x, y.reg) })
	slices.Sort(s.writes)
	return s
}

func length(in *asm.Inst) int32 {
	if in.Op == asm.Yield {
		return far
	}
	return 1
}

// findUses works out the lists in and out of every block. With a limit of zero on distances it only
// finds what is live, which takes fewer rounds.
func (f *Func) findUses(limit int32) {
	summaries, seen := make([]summary, len(f.Blocks)), make([]*Block, len(f.classes))
	stale := make([]bool, len(f.Blocks))
	for i, b := range f.Blocks {
		summaries[i], stale[i], b.in = b.summarize(seen, limit), true, b.in[:0]
	}
	var through, in []use
	for again := true; again; {
		again = false
		for i, b := range slices.Backward(f.Blocks) {
			if !stale[i] {
				continue
			}
			stale[i] = false
			for k, s := range b.succs() {
				through = append(through[:0], b.out[:k*len(b.out)]...)
				b.out = nearest(b.out[:0], through, s.in, b.toll(s), limit)
			}
			through = summaries[i].unwritten(through[:0], b.out)
			if in = nearest(in[:0], summaries[i].reads, through, summaries[i].length, limit); slices.Equal(in, b.in) {
				continue
			}
			b.in = append(b.in[:0], in...)
			for _, p := range b.preds {
				stale[p.index], again = true, again || p.index >= i
			}
		}
	}
}

func (b *Block) toll(to *Block) int32 {
	if to.Depth < b.Depth || to.Cold && !b.Cold {
		return far
	}
	return 0
}

func (s *summary) unwritten(kept, live []use) []use {
	writes := s.writes
	for _, u := range live {
		for len(writes) > 0 && writes[0] < u.reg {
			writes = writes[1:]
		}
		if len(writes) == 0 || writes[0] != u.reg {
			kept = append(kept, u)
		}
	}
	return kept
}

// measure finds the most registers of each class that are live at once in the block. The flags in
// live are all false before and after.
func (b *Block) measure(live []bool) {
	var now [asm.Classes]int
	set := func(r asm.Reg, to bool) {
		switch {
		case !r.Virtual() || live[id(r)] == to:
			return
		case to:
			now[r.Class()]++
			b.pressure[r.Class()] = max(b.pressure[r.Class()], now[r.Class()])
		default:
			now[r.Class()]--
		}
		live[id(r)] = to
	}
	for _, u := range b.out {
		set(u.reg, true)
	}
	for i := range slices.Backward(b.Insts) {
		in := &b.Insts[i]
		b.hasYield = b.hasYield || in.Op == asm.Yield
		set(in.Dst, false)
		for _, r := range in.Sources() {
			set(*r, true)
		}
	}
	for _, u := range b.in {
		set(u.reg, false)
	}
}
