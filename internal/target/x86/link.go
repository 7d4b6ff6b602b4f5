package x86

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/target/x86/asm"
	"github.com/gander-gpu/gander/internal/target/x86/isel"
	"github.com/gander-gpu/gander/internal/target/x86/regalloc"
)

// loopAlignment is the multiple of bytes at which a loop begins.
const loopAlignment = 32

// linker holds the code of a routine, and its text if that is wanted.
type linker struct {
	code  []byte
	entry int

	listing bool
	lines   []line
}

// line is an instruction of a listing, with its offset. A jump has no Op, and its target as Mem.Disp.
type line struct {
	at   int
	inst asm.Inst
}

// link lays out the constants, the usual blocks and then the cold ones, and encodes them.
func (l *linker) link(out isel.Output) {
	var hot, cold []*regalloc.Block
	for i, b := range out.Blocks {
		switch {
		case i > 0 && destination(b) != b:
		case b.Cold:
			cold = append(cold, b)
		default:
			hot = append(hot, b)
		}
	}
	blocks := append(hot, cold...)

	l.code = asm.Align(out.Pool, 64)
	l.entry = len(l.code)
	starts := make(map[*regalloc.Block]int, len(blocks)) // only the entry's can be zero, and nothing leads there
	type jump struct {
		end, line int
		to        *regalloc.Block
	}
	var jumps []jump
	goTo := func(cond asm.Cond, to *regalloc.Block) {
		l.note(asm.Inst{Cond: cond})
		l.code = asm.AppendJump(l.code, cond)
		jumps = append(jumps, jump{len(l.code), len(l.lines) - 1, to})
	}
	for i, b := range blocks {
		if b.StartsLoop() && !b.Cold {
			l.code = asm.Align(l.code, loopAlignment)
		}
		starts[b] = len(l.code)
		l.block(b)
		if head := destination(b.Next); b.Taken == nil && head != nil && head.StartsLoop() && starts[head] != 0 && isTest(head) {
			// Repeating the test at the bottom of a loop saves each round a jump.
			b = head
			l.block(head)
		}
		var following *regalloc.Block
		if i+1 < len(blocks) {
			following = blocks[i+1]
		}
		next, taken, cond := destination(b.Next), destination(b.Taken), b.Cond
		if backward := starts[next] != 0; taken != nil && (taken == following || backward && next != following) {
			next, taken, cond = taken, next, cond.Not()
		}
		if taken != nil {
			goTo(cond, taken)
		}
		if next == nil {
			l.append(&asm.Inst{Op: asm.VZEROUP})
			l.append(&asm.Inst{Op: asm.RET})
		} else if next != following {
			goTo(asm.Always, next)
		}
	}
	for _, j := range jumps {
		l.aim(j.end, j.line, starts[j.to])
	}
}

func (l *linker) note(in asm.Inst) {
	if l.listing {
		l.lines = append(l.lines, line{at: len(l.code), inst: in})
	}
}

func (l *linker) append(in *asm.Inst) {
	l.note(*in)
	l.code = asm.Append(l.code, in)
}

// aim gives its target to the instruction that ends at the offset end, and has that line in the listing.
func (l *linker) aim(end, line, target int) {
	if asm.SetTarget(l.code, end, target); l.listing {
		l.lines[line].inst.Mem.Disp = int32(target)
	}
}

func (l *linker) block(b *regalloc.Block) {
	for i := range b.Insts {
		if in := &b.Insts[i]; in.Op == asm.Yield {
			l.yield()
		} else {
			l.append(in)
		}
	}
}

func isTest(b *regalloc.Block) bool { return b.Taken != nil && len(b.Insts) <= 3 }

// destination follows empty blocks to where they lead.
func destination(b *regalloc.Block) *regalloc.Block {
	for b != nil && len(b.Insts) == 0 && b.Taken == nil && b.Next != nil && !b.StartsLoop() {
		b = b.Next
	}
	return b
}

// yield notes where the gang will go on, and resumes the next gang.
func (l *linker) yield() {
	resume := asm.Mem{Base: isel.FrameReg, Disp: int32(unsafe.Offsetof(isel.Frame{}.Resume))}
	next := asm.Mem{Base: isel.FrameReg, Disp: int32(unsafe.Offsetof(isel.Frame{}.Next))}
	l.append(&asm.Inst{Op: asm.LEA, Size: 8, Dst: asm.RAX, Mem: asm.Mem{Area: asm.Code}})
	end, line := len(l.code), len(l.lines)-1
	l.append(&asm.Inst{Op: asm.STORE, Size: 8, A: asm.RAX, Mem: resume})
	l.append(&asm.Inst{Op: asm.MOV, Size: 8, Dst: isel.FrameReg, Mem: next})
	l.append(&asm.Inst{Op: asm.JMP, Mem: resume})
	l.aim(end, line, len(l.code))
}
