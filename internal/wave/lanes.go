package wave

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/native"
)

// lane is a thread of the card, which has a stack of its own. The code in fibers knows the first five fields.
type lane struct {
	stack  uintptr // its own while it pauses, and the scheduler's while it runs
	site   uint64
	x, y   uint64
	answer uint64
	thread uint64
	group  [3]uint64
}

const (
	threadField = unsafe.Offsetof(lane{}.thread) / 8
	groupField  = unsafe.Offsetof(lane{}.group) / 8

	ended = math.MaxUint64 // the site of a lane that has returned
)

// fibers switches stacks. resume(lanes, mask) runs each lane of the mask to its next pause(lane, site, x, y).
// A new lane begins at start, with its kernel and that one's arguments in the registers that swap restores.
var fibers = `module asm "` + strings.ReplaceAll(fmt.Sprintf(`
.text
.globl resume, start
resume:	push %%rbx; push %%rbp; push %%r12
	mov %%rdi, %%rbx; mov %%rsi, %%rbp
1:	bsf %%rbp, %%rax; jz 2f
	btr %%rax, %%rbp
	imul $%d, %%rax, %%rdi; add %%rbx, %%rdi
	call swap
	jmp 1b
2:	pop %%r12; pop %%rbp; pop %%rbx
	ret
start:	mov %%rbx, %%rdi; lea pause(%%rip), %%rsi; mov %%r12, %%rdx; mov %%r13, %%rcx
	call *%%rbp
	mov %%rbx, %%rdi; mov $-1, %%rsi
pause:	mov %%rsi, 8(%%rdi); mov %%rdx, 16(%%rdi); mov %%rcx, 24(%%rdi)
swap:	push %%rbx; push %%rbp; push %%r12; push %%r13; push %%r14; push %%r15
	mov (%%rdi), %%rax; mov %%rsp, (%%rdi); mov %%rax, %%rsp
	pop %%r15; pop %%r14; pop %%r13; pop %%r12; pop %%rbp; pop %%rbx
	mov 32(%%rdi), %%rax
	ret
`, unsafe.Sizeof(lane{})), "\n", `\0A`) + `"`

// wave is the lanes that run in lockstep.
type wave struct {
	lanes   []lane
	waiting uint64 // the lanes at a barrier, which holds up the others too
}

// turn is the steps after which another wave runs, so that one may spin for it.
const turn = 200

// run runs a wave for one turn, and reports whether it could go on.
func (w *wave) run(k *kernel) bool {
	for range turn {
		first, active := uint64(ended), uint64(0)
		for i := range w.lanes {
			if at := w.lanes[i].site; at < first {
				first, active = at, 1<<i
			} else if at == first {
				active |= 1 << i
			}
		}
		if first == ended {
			return false
		}
		if k.sites[first] == barrier {
			w.waiting = active
			return false
		}
		if k.sites[first] != blockStart {
			w.exchange(k.sites[first], active, k.device.arch.WaveSize())
		}
		w.resume(k, active)
	}
	return true
}

func (w *wave) resume(k *kernel, active uint64) {
	k.device.jit.resume.Call(uintptr(unsafe.Pointer(&w.lanes[0])), uintptr(active))
}

// exchange answers the active lanes. As on the card, the others give zeros.
func (w *wave) exchange(kind site, active uint64, size int) {
	var votes uint64
	for i := range w.lanes {
		votes |= w.lanes[i].x & 1 << i & active
	}
	for rest := active; rest != 0; rest &= rest - 1 {
		l := &w.lanes[bits.TrailingZeros64(rest)]
		switch from := int(l.x) / 4 & (size - 1); {
		case kind == ballot:
			l.answer = votes
		case active>>from&1 != 0:
			l.answer = w.lanes[from].y
		default:
			l.answer = 0
		}
	}
}

// kernel is loaded code.
type kernel struct {
	device *card
	entry  native.Func
	sites  []site
	stack  int
}

func (*kernel) Release() {}

// Launch runs the groups one after another.
func (k *kernel) Launch(l *device.Launch) error {
	c := k.device
	c.mu.Lock()
	defer c.mu.Unlock()
	threads := l.Group[0] * l.Group[1] * l.Group[2]
	if l.Groups[2]*threads > math.MaxUint32 {
		return fmt.Errorf("wave: a dispatch cannot count %d groups of %d threads", l.Groups[2], threads)
	}
	stack := k.stack/16*2 | 8 // in words; an odd number of cache lines spreads the lanes over the sets
	if len(c.stacks) < threads*stack {
		c.stacks = make([]uintptr, threads*stack)
	}
	lanes, shared := make([]lane, threads), make([]byte, l.Shared+ir.VectorSize)
	sharedBase := (host.AddressOf(&shared[0]) + ir.VectorSize - 1) &^ (ir.VectorSize - 1)
	for n := range l.Groups[0] * l.Groups[1] * l.Groups[2] {
		group := [3]uint64{uint64(n / l.Groups[2] / l.Groups[1]), uint64(n / l.Groups[2] % l.Groups[1]), uint64(n % l.Groups[2])}
		for i := range shared { // a card's is not zeroed either
			shared[i] = 0x5a
		}
		for i := range lanes {
			frame := c.stacks[(i+1)*stack-7 : (i+1)*stack] // what swap pops
			frame[2], frame[3], frame[4] = uintptr(sharedBase), uintptr(host.AddressOf(&l.Args[0])), uintptr(k.entry)
			frame[5], frame[6] = uintptr(host.AddressOf(&lanes[i])), uintptr(c.jit.start)
			lanes[i] = lane{stack: uintptr(host.AddressOf(&frame[0])), thread: uint64(i), group: group}
		}
		k.runGroup(lanes)
	}
	return nil
}

func (k *kernel) runGroup(lanes []lane) {
	var waves []wave
	for own := range slices.Chunk(lanes, k.device.arch.WaveSize()) {
		waves = append(waves, wave{own, 1<<len(own) - 1})
	}
	for released := true; released; {
		released = false
		for i := range waves {
			if w := &waves[i]; w.waiting != 0 {
				w.resume(k, w.waiting)
				w.waiting, released = 0, true
			}
		}
		for busy := released; busy; {
			busy = false
			for i := range waves {
				busy = waves[i].waiting == 0 && waves[i].run(k) || busy
			}
		}
	}
}
