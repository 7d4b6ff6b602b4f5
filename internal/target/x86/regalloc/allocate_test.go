package regalloc

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// author writes a random function of nested branches and loops.
type author struct {
	*Func
	*rand.Rand
	block *Block
	depth int
}

func (a *author) start(b *Block, cold bool) {
	b.Depth, b.Cold = a.depth, cold
	a.block, a.Blocks = b, append(a.Blocks, b)
}

func (a *author) emit(in asm.Inst) { a.block.Insts = append(a.block.Insts, in) }

// statements may read the registers in scope, and write all but the first, which is a constant.
func (a *author) statements(scope []asm.Reg, nesting int) {
	some := func() asm.Reg { return scope[a.IntN(len(scope))] }
	for range 2 + a.IntN(12) {
		dst := scope[1+a.IntN(len(scope)-1)]
		fresh := a.IntN(2) == 0
		if fresh {
			dst = a.NewReg(asm.General)
		}
		switch kind := a.IntN(16); {
		case kind < 3:
			a.emit(asm.Inst{Op: asm.Copy, Dst: dst, B: some()})
		case kind < 7:
			a.emit(asm.Inst{Op: []*asm.Op{asm.ADD, asm.SUB}[kind%2], Dst: dst, Tied: some(), B: some()})
		case kind < 10:
			a.emit(asm.Inst{Op: asm.ANDN, Dst: dst, A: some(), B: some()})
		case kind < 12:
			a.emit(asm.Inst{Op: asm.CMPXCHG, A: some(), B: some()})
			continue
		case kind < 13:
			a.emit(asm.Inst{Op: asm.Yield})
			continue
		default:
			if nesting < 3 {
				a.construct(slices.Clip(scope), nesting+1, kind%2 == 0)
			}
			continue
		}
		if fresh {
			scope = append(scope, dst)
		}
	}
}

func (a *author) construct(scope []asm.Reg, nesting int, loop bool) {
	body, end := new(Block), new(Block)
	if a.block.Next = body; loop {
		a.depth++
	} else {
		a.block.Taken = end
	}
	a.start(body, a.IntN(3) == 0)
	a.statements(scope, nesting)
	if a.block.Next = end; loop {
		a.block.Taken = body
		a.depth--
	}
	a.start(end, false)
}

func randomFunc(seed uint64) *Func {
	a := author{Func: &Func{}, Rand: rand.New(rand.NewPCG(seed, 0))}
	a.start(new(Block), false)
	scope := []asm.Reg{a.NewReg(asm.General)}
	a.Homes = map[asm.Reg]asm.Mem{scope[0]: {Area: asm.Code}}
	for i := range 1 + a.IntN(8) {
		scope = append(scope, a.NewReg(asm.General))
		a.emit(asm.Inst{Op: asm.MOVI, Dst: scope[i+1], Imm: a.Int64()})
	}
	a.statements(scope, 0)
	for _, r := range scope {
		a.emit(asm.Inst{Op: asm.CMPXCHG, A: r, B: r})
	}
	return a.Func
}

// trace runs a function, before or after allocation, and lists the operands of its effects. Branches go
// as a fixed sequence says.
func trace(f *Func) (seen []int64) {
	const constant = 12345
	regs, memory := map[asm.Reg]int64{}, map[asm.Mem]int64{{Area: asm.Code}: constant}
	for r := range f.Homes {
		regs[r] = constant
	}
	coins := rand.New(rand.NewPCG(0, 0))
	for b := f.Blocks[0]; b != nil; {
		for _, in := range b.Insts {
			y := regs[in.B]
			if in.B == 0 {
				y = memory[in.Mem]
			}
			switch in.Op {
			case asm.MOVI:
				regs[in.Dst] = in.Imm
			case asm.Copy, asm.MOV:
				regs[in.Dst] = y
			case asm.ADD:
				regs[in.Dst] = regs[in.Tied] + y
			case asm.SUB:
				regs[in.Dst] = regs[in.Tied] - y
			case asm.ANDN:
				regs[in.Dst] = 3*regs[in.A] + 5*y + 1
			case asm.STORE:
				memory[in.Mem] = regs[in.A]
			case asm.CMPXCHG:
				seen = append(seen, regs[in.A], y)
			case asm.Yield:
				for n := range asm.FirstVirtual {
					delete(regs, asm.General.Reg(n))
				}
			}
		}
		if b.Taken != nil && coins.IntN(2) == 0 {
			b = b.Taken
		} else {
			b = b.Next
		}
	}
	return seen
}

func TestAllocationKeepsMeaning(t *testing.T) {
	usual := listBudget
	defer func() { listBudget = usual }()
	for seed := range uint64(2000) {
		if seed >= 1500 { // some values, or all, are exiled
			listBudget = func(int) int { return int(seed % 64) }
		}
		f := randomFunc(seed)
		want := trace(f)
		m := Machine{VectorBytes: 32, Spills: asm.Mem{Base: asm.RBX}}
		m.Free[asm.General] = 1<<(3+seed%10) - 1
		Allocate(f, m)
		for _, b := range f.Blocks {
			for _, in := range b.Insts {
				for _, r := range []asm.Reg{in.Dst, in.A, in.B} {
					if r != 0 && (r.Virtual() || m.Free[asm.General]>>r.Number()&1 == 0) || in.Tied != 0 && in.Tied != in.Dst {
						t.Fatalf("seed %d: %s has registers that it may not have: %+v", seed, in.Op.Name, in)
					}
				}
			}
		}
		if !slices.Equal(trace(f), want) {
			t.Fatalf("seed %d: the function computes something else after allocation", seed)
		}
	}
}

// A loop gets the registers, though more values than there are registers live across it.
func TestLoopIsFreeOfSpills(t *testing.T) {
	a := author{Func: &Func{}}
	a.start(new(Block), false)
	var regs []asm.Reg
	for i := range 10 {
		regs = append(regs, a.NewReg(asm.General))
		a.emit(asm.Inst{Op: asm.MOVI, Dst: regs[i]})
	}
	body, end := new(Block), new(Block)
	a.block.Next, a.depth = body, 1
	a.start(body, false)
	sum := a.NewReg(asm.General)
	a.emit(asm.Inst{Op: asm.ADD, Dst: sum, Tied: regs[0], B: regs[1]})
	a.emit(asm.Inst{Op: asm.Copy, Dst: regs[0], B: sum})
	body.Taken, body.Next, a.depth = body, end, 0
	a.start(end, false)
	for _, r := range regs {
		a.emit(asm.Inst{Op: asm.CMPXCHG, A: r, B: r})
	}
	Allocate(a.Func, Machine{Free: [asm.Classes]uint32{asm.General: 0b1111}})
	if len(body.Insts) != 1 || body.Insts[0].B == 0 || body.Taken != body {
		t.Errorf("the loop is %+v, and should be one addition of registers", body.Insts)
	}
}
