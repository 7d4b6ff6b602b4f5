package regalloc

import (
	"slices"

	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// Func is machine code. Its blocks are ordered so that only the back edges of loops lead to an
// earlier block, and the blocks of a loop are adjacent.
type Func struct {
	Blocks []*Block
	// Homes holds the registers that no instruction defines, because they are constants in memory.
	Homes map[asm.Reg]asm.Mem

	classes []asm.Class // of the virtual registers
}

// NewReg makes a virtual register.
func (f *Func) NewReg(c asm.Class) asm.Reg {
	f.classes = append(f.classes, c)
	return c.Reg(asm.FirstVirtual + len(f.classes) - 1)
}

// id numbers the virtual registers from zero.
func id(r asm.Reg) int { return r.Number() - asm.FirstVirtual }

// Block is a run of instructions. It goes on to Taken if that is set and the flags satisfy Cond, else
// to Next; a block with neither ends the function.
type Block struct {
	Insts       []asm.Inst
	Next, Taken *Block
	Cond        asm.Cond
	Cold        bool // seldom runs
	Depth       int  // the number of loops around it

	index     int
	preds     []*Block
	loopEnd   int // in a loop's first block, one more than the index of its last
	in, out   []use
	entry     *state
	exit      *state
	pressure  [asm.Classes]int
	hasYield  bool
	firstInst int // its position among all instructions
}

// StartsLoop reports whether a back edge leads to the block.
func (b *Block) StartsLoop() bool { return b.loopEnd > 0 }

func (b *Block) succs() []*Block {
	switch {
	case b.Taken != nil:
		return []*Block{b.Next, b.Taken}
	case b.Next != nil:
		return []*Block{b.Next}
	}
	return nil
}

// Machine describes the registers, and where those that do not fit go.
type Machine struct {
	Free        [asm.Classes]uint32 // a bit for each register that may be allocated
	VectorBytes int
	Spills      asm.Mem // the start of the spill area, aligned for a vector
}

// Allocate rewrites f with physical registers, and returns the size of the spill area.
func Allocate(f *Func, m Machine) int {
	f.link()
	f.removeDeadCode()
	exiled := f.exile(m)
	m.Spills = m.Spills.Plus(exiled)
	f.findUses(0)
	spans := f.coalesce()
	f.findUses(horizon)
	newAllocator(f, m).run()
	return exiled + f.assignSlots(m, spans)
}

// link drops the blocks that cannot be reached, and finds predecessors and loops.
func (f *Func) link() {
	reached := f.Blocks[:0]
	for i, b := range f.Blocks {
		if i > 0 && len(b.preds) == 0 {
			continue
		}
		reached = append(reached, b)
		b.index = len(reached) - 1
		if b.Taken == b.Next {
			b.Taken = nil
		}
		for _, s := range b.succs() {
			s.preds = append(s.preds, b)
		}
	}
	f.Blocks = reached
	for _, b := range f.Blocks {
		for _, p := range b.preds {
			if p.index >= b.index {
				b.loopEnd = p.index + 1
			}
		}
	}
}

// removeDeadCode deletes instructions whose results nothing reads. It lets instruction selection
// compute a value in its plain form even when every user will prefer another.
func (f *Func) removeDeadCode() {
	readers := make([]int32, len(f.classes))
	count := func(in *asm.Inst, n int32) {
		for _, r := range in.Sources() {
			if r.Virtual() {
				readers[id(*r)] += n
			}
		}
	}
	for _, b := range f.Blocks {
		for i := range b.Insts {
			count(&b.Insts[i], 1)
		}
	}
	for _, b := range slices.Backward(f.Blocks) {
		flagsRead, kept := b.Taken != nil, len(b.Insts)
		for j := kept - 1; j >= 0; j-- {
			in := &b.Insts[j]
			switch {
			case in.Op.Is(asm.Compares) && flagsRead:
				flagsRead = false
			case in.Op.Is(asm.Compares), !in.Op.Is(asm.Effect) && in.Dst.Virtual() && readers[id(in.Dst)] == 0:
				count(in, -1)
				continue
			case in.Op.Is(asm.ReadsFlags):
				flagsRead = true
			}
			kept--
			b.Insts[kept] = *in
		}
		b.Insts = b.Insts[kept:]
	}
}
