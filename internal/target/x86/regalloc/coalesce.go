package regalloc

import (
	"cmp"
	"slices"

	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// span is a stretch of the code, up to but not including to. Instruction i reads at 2i and writes at 2i+1.
type span struct{ from, to int32 }

// liveSpans lists, for each virtual register, where it is live, from the end of the code to its start.
func (f *Func) liveSpans() [][]span {
	position := 0
	for _, b := range f.Blocks {
		b.firstInst = position
		position += len(b.Insts) + 1
	}
	spans := make([][]span, len(f.classes))
	first := make([]span, len(f.classes)) // most have only one
	extend := func(r asm.Reg, from, to int32) {
		switch list := spans[id(r)]; {
		case list == nil:
			spans[id(r)] = append(first[id(r):id(r):id(r)+1], span{from, to})
		case list[len(list)-1].from <= to:
			list[len(list)-1].from = from
		default:
			spans[id(r)] = append(list, span{from, to})
		}
	}
	for _, b := range slices.Backward(f.Blocks) {
		start := int32(2 * b.firstInst)
		for _, u := range b.out {
			extend(u.reg, start, start+int32(2*len(b.Insts)+2))
		}
		for i := range slices.Backward(b.Insts) {
			in, write := &b.Insts[i], start+int32(2*i+1)
			if in.Dst.Virtual() {
				extend(in.Dst, write, write+1)
			}
			for _, r := range in.Sources() {
				if r.Virtual() {
					extend(*r, start, write)
				}
			}
		}
	}
	return spans
}

// union joins two lists of spans, unless they overlap.
func union(x, y []span) ([]span, bool) {
	joined := make([]span, 0, len(x)+len(y))
	for len(x) > 0 && len(y) > 0 {
		if x[0].from < y[0].from {
			x, y = y, x
		}
		if y[0].to > x[0].from {
			return nil, false
		}
		joined, x = append(joined, x[0]), x[1:]
	}
	return append(append(joined, x...), y...), true
}

// coalesce gives one name to the two sides of a copy wherever they are never live together,
// so that a loop's variable has one register and one spill slot. It returns the spans of the names left.
func (f *Func) coalesce() [][]span {
	spans := f.liveSpans()
	merged := make([]asm.Reg, len(f.classes))
	name := func(r asm.Reg) asm.Reg {
		for r.Virtual() && merged[id(r)] != 0 {
			r = merged[id(r)]
		}
		return r
	}
	// The variables of inner loops get the first choice.
	blocks := slices.Clone(f.Blocks)
	slices.SortStableFunc(blocks, func(x, y *Block) int { return cmp.Compare(y.Depth, x.Depth) })
	for _, b := range blocks {
		for i := range b.Insts {
			in := &b.Insts[i]
			if in.Op != asm.Copy {
				continue
			}
			to, from := name(in.Dst), name(in.B)
			if _, constant := f.Homes[from]; constant || to == from || !to.Virtual() || !from.Virtual() {
				continue
			}
			if joined, ok := union(spans[id(to)], spans[id(from)]); ok {
				keep, drop := min(to, from), max(to, from)
				merged[id(drop)], spans[id(keep)] = keep, joined
			}
		}
	}
	for _, b := range f.Blocks {
		kept := b.Insts[:0]
		for i := range b.Insts {
			in := &b.Insts[i]
			in.Dst = name(in.Dst)
			for _, r := range in.Sources() {
				*r = name(*r)
			}
			if in.Op != asm.Copy || in.Dst != in.B {
				kept = append(kept, *in)
			}
		}
		b.Insts = kept
	}
	return spans
}

// assignSlots gives each spilled register a place, which it shares with others that live elsewhere
// in the code, and returns the size of all places.
func (f *Func) assignSlots(m Machine, spans [][]span) int {
	var operands []*asm.Mem
	var spilled []int32
	for _, b := range f.Blocks {
		for i := range b.Insts {
			if mem := &b.Insts[i].Mem; mem.Area == asm.Spill {
				operands, spilled = append(operands, mem), append(spilled, mem.Disp)
			}
		}
	}
	hull := func(v int32) span { return span{spans[v][len(spans[v])-1].from, spans[v][0].to} }
	slices.Sort(spilled)
	spilled = slices.Compact(spilled)
	slices.SortStableFunc(spilled, func(x, y int32) int { return cmp.Compare(hull(x).from, hull(y).from) })

	offsets, size := make([]int, len(f.classes)), 0
	for _, vector := range []bool{true, false} {
		bytes := 8
		if vector {
			bytes = m.VectorBytes
		}
		var busyUntil []int32
		for _, v := range spilled {
			if (f.classes[v] == asm.Vector) != vector {
				continue
			}
			slot := slices.IndexFunc(busyUntil, func(end int32) bool { return end < hull(v).from })
			if slot < 0 {
				slot, busyUntil = len(busyUntil), append(busyUntil, 0)
			}
			busyUntil[slot], offsets[v] = hull(v).to, size+slot*bytes
		}
		size += len(busyUntil) * bytes
	}
	for _, mem := range operands {
		*mem = m.Spills.Plus(offsets[mem.Disp])
	}
	return size
}
