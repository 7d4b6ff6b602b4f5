package regalloc

import (
	"math/bits"
	"slices"

	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// file is what the registers of one class hold.
type file struct {
	holds [asm.FirstVirtual]asm.Reg
	busy  uint32
	dirty uint32 // those whose value is not also in memory
}

// state is where values are at one point. A live value that no register holds is in memory.
type state [asm.Classes]file

func lowest(set uint32) int { return bits.TrailingZeros32(set) }

type allocator struct {
	*Func
	Machine
	now    state
	where  []asm.Reg // the physical register of each virtual one, if it has one now
	last   []asm.Reg // the one that it had last, which it likes to have again
	next   []int32   // the position in the block of its next use
	pinned [asm.Classes]uint32
	code   []asm.Inst
	after  [][7]int32 // for each instruction, the next use of each source and of its result
}

func newAllocator(f *Func, m Machine) *allocator {
	n := len(f.classes)
	a := &allocator{Func: f, Machine: m, where: make([]asm.Reg, n), last: make([]asm.Reg, n), next: make([]int32, n)}
	for i := range a.next {
		a.next[i] = never
	}
	return a
}

func (a *allocator) run() {
	live := make([]bool, len(a.classes))
	for _, b := range a.Blocks {
		b.measure(live)
	}
	for _, b := range a.Blocks {
		a.enter(b)
		a.block(b)
	}
	a.reconcile()
}

// block allocates the instructions of b, starting from the current state.
func (a *allocator) block(b *Block) {
	a.findNextUses(b)
	a.code = make([]asm.Inst, 0, len(b.Insts)+len(b.Insts)/4)
	position := int32(0)
	for i := range b.Insts {
		a.instruction(&b.Insts[i], &a.after[i], position)
		position = min(position+length(&b.Insts[i]), horizon)
	}
	for _, u := range b.out {
		a.next[id(u.reg)] = never
	}
	exit := a.now
	b.Insts, b.exit = a.code, &exit
}

func (a *allocator) findNextUses(b *Block) {
	var end int64
	for i := range b.Insts {
		end += int64(length(&b.Insts[i]))
	}
	for _, u := range b.out {
		a.next[id(u.reg)] = int32(min(end, horizon)) + u.distance
	}
	a.after = append(a.after[:0], make([][7]int32, len(b.Insts))...)
	for i := range slices.Backward(b.Insts) {
		in, after := &b.Insts[i], &a.after[i]
		end -= int64(length(in))
		if in.Dst.Virtual() {
			after[result], a.next[id(in.Dst)] = a.next[id(in.Dst)], never
		}
		for k, r := range in.Sources() {
			if r.Virtual() {
				after[k] = a.next[id(*r)]
			}
		}
		for _, r := range in.Sources() {
			if r.Virtual() {
				a.next[id(*r)] = int32(min(end, horizon))
			}
		}
	}
}

// Places in the list of an instruction's next uses, which begins as [asm.Inst.Sources] does.
const (
	tied, sourceA, sourceB = 0, 1, 2
	result                 = 6
)

// soon is the distance within which a second use makes a value worth loading into a free register.
const soon = 24

func (a *allocator) instruction(in *asm.Inst, after *[7]int32, position int32) {
	if in.Op == asm.Yield {
		for c := range a.now {
			for a.now[c].busy != 0 {
				a.evict(a.now[c].holds[lowest(a.now[c].busy)])
			}
		}
		a.code = append(a.code, *in)
		return
	}
	a.commute(in, after)
	var sources [6]asm.Reg
	a.pinned = [asm.Classes]uint32{}
	for k, r := range in.Sources() {
		if sources[k] = *r; r.Virtual() {
			a.pin(a.where[id(*r)])
		}
	}
	for k, r := range in.Sources() {
		if k != tied && k != sourceB && r.Virtual() {
			*r = a.load(*r)
		}
	}
	if b := in.B; b.Virtual() {
		worthLoading := a.vacant(b.Class()) != 0 && after[sourceB]-position < soon
		if a.where[id(b)] != 0 || in.Op.Is(asm.NoMemory) || worthLoading && in.Op != asm.Copy {
			in.B = a.load(b)
		} else {
			in.B, in.Mem = 0, a.home(b)
		}
	}
	dst := in.Dst
	if in.Tied != 0 {
		in.Dst = a.overwritable(in.Tied, dst, after[tied] == never)
		in.Tied = in.Dst
	}
	for k, r := range sources {
		if r.Virtual() {
			if a.next[id(r)] = after[k]; after[k] == never {
				a.release(r)
			}
		}
	}
	if dst.Virtual() {
		if in.Tied == 0 {
			a.pinned = [asm.Classes]uint32{}
			in.Dst = a.choose(dst, in.B)
		}
		if a.next[id(dst)] = after[result]; after[result] != never {
			a.assign(dst, in.Dst, in.Op != asm.Undefined)
		}
	}
	switch in.Op {
	case asm.Copy:
		a.move(in.Dst, in.B, in.Mem)
	case asm.Undefined:
	default:
		a.code = append(a.code, *in)
	}
}

// commute exchanges operands if that saves a copy or lets one stay in memory.
func (a *allocator) commute(in *asm.Inst, after *[7]int32) {
	if in.Op.Swapped == nil || !in.B.Virtual() || a.where[id(in.B)] == 0 {
		return
	}
	switch {
	case in.Tied.Virtual():
		if after[sourceB] == never && (after[tied] != never || a.where[id(in.Tied)] == 0) {
			in.Op, in.Tied, in.B = in.Op.Swapped, in.B, in.Tied
			after[tied], after[sourceB] = after[sourceB], after[tied]
		}
	case in.A.Virtual() && a.where[id(in.A)] == 0:
		in.Op, in.A, in.B = in.Op.Swapped, in.B, in.A
		after[sourceA], after[sourceB] = after[sourceB], after[sourceA]
	}
}

// overwritable gives a register that holds the value v, and that an instruction may turn into dst.
func (a *allocator) overwritable(v, dst asm.Reg, lastUse bool) asm.Reg {
	from := a.where[id(v)]
	if from != 0 && lastUse {
		return from
	}
	r := a.choose(dst, 0)
	if from != 0 {
		a.move(r, from, asm.Mem{})
	} else {
		a.move(r, 0, a.home(v))
	}
	return r
}

func (a *allocator) pin(r asm.Reg) { a.pinned[r.Class()] |= 1 << r.Number() }

func (a *allocator) vacant(c asm.Class) uint32 { return a.Free[c] &^ a.now[c].busy }

// load brings a value into a register, and keeps it there for the current instruction.
func (a *allocator) load(v asm.Reg) asm.Reg {
	if a.where[id(v)] == 0 {
		r := a.choose(v, 0)
		a.move(r, 0, a.home(v))
		a.assign(v, r, false)
	}
	a.pin(a.where[id(v)])
	return a.where[id(v)]
}

// choose finds a vacant register for v, or makes one vacant.
func (a *allocator) choose(v, hint asm.Reg) asm.Reg {
	c := v.Class()
	vacant := a.vacant(c)
	for _, r := range [...]asm.Reg{a.last[id(v)], hint} {
		if r.Class() == c && vacant>>r.Number()&1 != 0 {
			return r
		}
	}
	if vacant != 0 {
		return c.Reg(lowest(vacant))
	}
	var victim asm.Reg
	for set := a.now[c].busy &^ a.pinned[c]; set != 0; set &= set - 1 {
		if u := a.now[c].holds[lowest(set)]; victim == 0 || a.next[id(u)] > a.next[id(victim)] {
			victim = u
		}
	}
	r := a.where[id(victim)]
	a.evict(victim)
	return r
}

func (a *allocator) assign(v, r asm.Reg, dirty bool) {
	f, n := &a.now[r.Class()], r.Number()
	f.holds[n] = v
	f.busy |= 1 << n
	if dirty {
		f.dirty |= 1 << n
	}
	a.where[id(v)], a.last[id(v)] = r, r
}

func (a *allocator) release(v asm.Reg) {
	if r := a.where[id(v)]; r != 0 {
		f, n := &a.now[r.Class()], r.Number()
		f.holds[n], a.where[id(v)] = 0, 0
		f.busy &^= 1 << n
		f.dirty &^= 1 << n
	}
}

func (a *allocator) evict(v asm.Reg) {
	if r := a.where[id(v)]; a.now[r.Class()].dirty>>r.Number()&1 != 0 {
		a.store(v, r)
	}
	a.release(v)
}

// home is the place in memory of a value.
func (a *allocator) home(v asm.Reg) asm.Mem {
	if m, ok := a.Homes[v]; ok {
		return m
	}
	return asm.Mem{Area: asm.Spill, Disp: int32(id(v))}
}

var (
	moves  = [asm.Classes]*asm.Op{asm.General: asm.MOV, asm.Vector: asm.VMOVUPS, asm.Opmask: asm.KMOV}
	stores = [asm.Classes]*asm.Op{asm.General: asm.STORE, asm.Vector: asm.VSTORE, asm.Opmask: asm.KSTORE}
)

func (m Machine) size(r asm.Reg) uint8 {
	if r.Class() == asm.Vector {
		return uint8(m.VectorBytes)
	}
	return 8
}

func (m Machine) moveInst(to, from asm.Reg, mem asm.Mem) asm.Inst {
	return asm.Inst{Op: moves[to.Class()], Size: m.size(to), Dst: to, B: from, Mem: mem}
}

func (m Machine) storeInst(from asm.Reg, mem asm.Mem) asm.Inst {
	return asm.Inst{Op: stores[from.Class()], Size: m.size(from), A: from, Mem: mem}
}

// move fills a physical register from another, or if there is none from memory. It keeps the flags.
func (a *allocator) move(to, from asm.Reg, mem asm.Mem) {
	if to != from {
		a.code = append(a.code, a.moveInst(to, from, mem))
	}
}

func (a *allocator) store(v, from asm.Reg) {
	a.code = append(a.code, a.storeInst(from, a.home(v)))
}
