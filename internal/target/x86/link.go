package x86

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/target/x86/asm"
	"github.com/gander-gpu/gander/internal/target/x86/isel"
	"github.com/gander-gpu/gander/internal/target/x86/regalloc"
)

// loopAlignment is the multiple of bytes at which a loop begins.
const loopAlignment = 32

// link lays out the constants, the usual blocks and then the cold ones, and encodes them.
func link(out isel.Output) (code []byte, entry int) {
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

	code = asm.Align(out.Pool, 64)
	entry = len(code)
	starts := make(map[*regalloc.Block]int, len(blocks)) // only the entry's can be zero, and nothing leads there
	type jump struct {
		end int
		to  *regalloc.Block
	}
	var jumps []jump
	goTo := func(cond asm.Cond, to *regalloc.Block) {
		code = asm.AppendJump(code, cond)
		jumps = append(jumps, jump{len(code), to})
	}
	for i, b := range blocks {
		if b.StartsLoop() && !b.Cold {
			code = asm.Align(code, loopAlignment)
		}
		starts[b] = len(code)
		code = appendBlock(code, b)
		if head := destination(b.Next); b.Taken == nil && head != nil && head.StartsLoop() && starts[head] != 0 && isTest(head) {
			// Repeating the test at the bottom of a loop saves each round a jump.
			b, code = head, appendBlock(code, head)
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
			code = asm.Append(asm.Append(code, &asm.Inst{Op: asm.VZEROUP}), &asm.Inst{Op: asm.RET})
		} else if next != following {
			goTo(asm.Always, next)
		}
	}
	for _, j := range jumps {
		asm.SetTarget(code, j.end, starts[j.to])
	}
	return code, entry
}

func appendBlock(code []byte, b *regalloc.Block) []byte {
	for i := range b.Insts {
		if in := &b.Insts[i]; in.Op == asm.Yield {
			code = appendYield(code)
		} else {
			code = asm.Append(code, in)
		}
	}
	return code
}

func isTest(b *regalloc.Block) bool { return b.Taken != nil && len(b.Insts) <= 3 }

// destination follows empty blocks to where they lead.
func destination(b *regalloc.Block) *regalloc.Block {
	for b != nil && len(b.Insts) == 0 && b.Taken == nil && b.Next != nil && !b.StartsLoop() {
		b = b.Next
	}
	return b
}

// appendYield notes where the gang will go on, and resumes the next gang.
func appendYield(code []byte) []byte {
	resume := asm.Mem{Base: isel.FrameReg, Disp: int32(unsafe.Offsetof(isel.Frame{}.Resume))}
	next := asm.Mem{Base: isel.FrameReg, Disp: int32(unsafe.Offsetof(isel.Frame{}.Next))}
	code = asm.Append(code, &asm.Inst{Op: asm.LEA, Size: 8, Dst: asm.RAX, Mem: asm.Mem{Area: asm.Code}})
	lea := len(code)
	code = asm.Append(code, &asm.Inst{Op: asm.STORE, Size: 8, A: asm.RAX, Mem: resume})
	code = asm.Append(code, &asm.Inst{Op: asm.MOV, Size: 8, Dst: isel.FrameReg, Mem: next})
	code = asm.Append(code, &asm.Inst{Op: asm.JMP, Mem: resume})
	asm.SetTarget(code, lea, len(code))
	return code
}
