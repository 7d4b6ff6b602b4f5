package regalloc

import (
	"cmp"
	"slices"

	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// Each block lists the registers that are live in it, so thousands of values that each live through
// thousands of blocks would take quadratic time and memory. Hardly any of those could stay in a register.
// Where the lists would pass a budget, the longest-lived values therefore go to memory beforehand.

// listBudget gives the entries that the lists may have, for a function of some instructions.
var listBudget = func(instructions int) int { return 1<<20 + 8*instructions }

// exile rewrites those values so that each block loads what it reads and stores what it writes.
// It gives the bytes that they take at the start of the spill area.
func (f *Func) exile(m Machine) (size int) {
	homes := map[asm.Reg]asm.Mem{}
	for _, v := range f.longestLived() {
		home, constant := f.Homes[v]
		if !constant {
			home, size = m.Spills.Plus(size), size+m.VectorBytes
		}
		homes[v] = home
	}
	if len(homes) == 0 {
		return 0
	}
	for _, b := range f.Blocks {
		var code []asm.Inst
		copies := map[asm.Reg]asm.Reg{}
		for _, in := range b.Insts {
			for _, r := range in.Sources() {
				home, exiled := homes[*r]
				if !exiled {
					continue
				}
				if copies[*r] == 0 {
					copies[*r] = f.NewReg(r.Class())
					code = append(code, m.moveInst(copies[*r], 0, home))
				}
				*r = copies[*r]
			}
			if home, exiled := homes[in.Dst]; exiled {
				written := f.NewReg(in.Dst.Class())
				copies[in.Dst], in.Dst = written, written
				code = append(code, in, m.storeInst(written, home))
			} else {
				code = append(code, in)
			}
		}
		b.Insts = code
	}
	return size
}

// longestLived gives as many registers as must go for the rest to fit the budget.
func (f *Func) longestLived() []asm.Reg {
	lives, instructions := f.lives()
	total := 0
	for _, l := range lives {
		total += l.last - l.first
	}
	budget := listBudget(instructions)
	if total <= budget {
		return nil
	}
	slices.SortStableFunc(lives, func(x, y life) int { return cmp.Compare(y.last-y.first, x.last-x.first) })
	var regs []asm.Reg
	for ; total > budget; lives = lives[1:] {
		regs, total = append(regs, lives[0].reg), total-(lives[0].last-lives[0].first)
	}
	return regs
}

// life is the stretch of blocks outside which a register is dead.
type life struct {
	reg         asm.Reg
	first, last int
}

func (f *Func) lives() (lives []life, instructions int) {
	lives = make([]life, len(f.classes))
	var loops []*Block // the first blocks of those around the current block, the outermost first
	mention := func(r asm.Reg, at int) {
		if !r.Virtual() {
			return
		}
		l := &lives[id(r)]
		if l.reg == 0 {
			if _, constant := f.Homes[r]; !constant {
				l.first = at
			}
		}
		// A value from before a loop lives to the loop's end.
		if i, _ := slices.BinarySearchFunc(loops, l.first+1, func(b *Block, index int) int { return b.index - index }); i < len(loops) {
			at = loops[i].loopEnd - 1
		}
		l.reg, l.last = r, max(l.last, at)
	}
	for i, b := range f.Blocks {
		for len(loops) > 0 && loops[len(loops)-1].loopEnd <= i {
			loops = loops[:len(loops)-1]
		}
		if b.StartsLoop() {
			loops = append(loops, b)
		}
		instructions += len(b.Insts)
		for k := range b.Insts {
			for _, r := range b.Insts[k].Sources() {
				mention(*r, i)
			}
			mention(b.Insts[k].Dst, i)
		}
	}
	return lives, instructions
}
