package isel

import (
	"github.com/gander-gpu/gander/internal/target/x86/asm"
	"github.com/gander-gpu/gander/internal/target/x86/regalloc"
)

func (g *gen) emit(in asm.Inst) {
	in.From = g.from
	g.block.Insts = append(g.block.Insts, in)
}

// into emits an instruction whose result is a new register of the class.
func (g *gen) into(c asm.Class, in asm.Inst) asm.Reg {
	in.Dst = g.NewReg(c)
	g.emit(in)
	return in.Dst
}

// gpr emits an instruction on size bytes that gives a general register.
func (g *gen) gpr(size int, in asm.Inst) asm.Reg {
	in.Size = uint8(size)
	return g.into(asm.General, in)
}

// alu emits x op y, for an instruction that overwrites its first operand.
func (g *gen) alu(op *asm.Op, size int, x, y asm.Reg) asm.Reg {
	return g.gpr(size, asm.Inst{Op: op, Tied: x, B: y})
}

func (g *gen) aluImm(op *asm.Op, size int, x asm.Reg, imm int64) asm.Reg {
	return g.gpr(size, asm.Inst{Op: op, Tied: x, Imm: imm})
}

func (g *gen) integer(size int, n int64) asm.Reg { return g.gpr(size, asm.Inst{Op: asm.MOVI, Imm: n}) }

func (g *gen) lea(size int, m asm.Mem) asm.Reg { return g.gpr(size, asm.Inst{Op: asm.LEA, Mem: m}) }

// without gives the lanes of x that are not in y.
func (g *gen) without(x, y asm.Reg) asm.Reg { return g.gpr(4, asm.Inst{Op: asm.ANDN, A: y, B: x}) }

// test sets the flags to Equal if x and y have no lane in common.
func (g *gen) test(x, y asm.Reg) { g.emit(asm.Inst{Op: asm.TEST, Size: 4, A: x, B: y}) }

// vec emits an instruction on whole vectors that gives a vector.
func (g *gen) vec(in asm.Inst) asm.Reg {
	in.Size = uint8(g.VectorBytes)
	return g.into(asm.Vector, in)
}

// put emits an instruction on whole vectors that gives nothing.
func (g *gen) put(in asm.Inst) {
	in.Size = uint8(g.VectorBytes)
	g.emit(in)
}

func (g *gen) unary(op *asm.Op, x asm.Reg) asm.Reg { return g.vec(asm.Inst{Op: op, B: x}) }

func (g *gen) binary(op *asm.Op, x, y asm.Reg) asm.Reg { return g.vec(asm.Inst{Op: op, A: x, B: y}) }

func (g *gen) move(to, from asm.Reg) { g.emit(asm.Inst{Op: asm.Copy, Dst: to, B: from}) }

// clone copies a register, for an instruction that destroys it or a variable that starts as it.
func (g *gen) clone(x asm.Reg) asm.Reg { return g.into(x.Class(), asm.Inst{Op: asm.Copy, B: x}) }

// start goes on in b, which nothing has been added to yet.
func (g *gen) start(b *regalloc.Block) {
	b.Cold, b.Depth = g.cold, g.depth
	g.block, g.Blocks = b, append(g.Blocks, b)
}

// jump ends the current block.
func (g *gen) jump(to *regalloc.Block) { g.block.Next = to }

// fork ends the current block with a choice.
func (g *gen) fork(cond asm.Cond, taken, next *regalloc.Block) {
	g.block.Cond, g.block.Taken, g.block.Next = cond, taken, next
}

// branch jumps if the flags satisfy cond, and otherwise goes on.
func (g *gen) branch(cond asm.Cond, taken *regalloc.Block) {
	next := new(regalloc.Block)
	g.fork(cond, taken, next)
	g.start(next)
}

// scope runs build, whose code does not run on every path to what follows.
func (g *gen) scope(build func()) {
	outer := len(g.scoped)
	build()
	for _, key := range g.scoped[outer:] {
		delete(g.forms, key)
	}
	g.scoped = g.scoped[:outer]
}

// aside runs build, whose blocks are cold if cold is set.
func (g *gen) aside(cold bool, build func()) {
	was := g.cold
	g.cold = was || cold
	build()
	g.cold = was
}

// either emits two ways to the same value, which may be nil: usual if the flags satisfy cond, else other.
func (g *gen) either(cond asm.Cond, usual, other func() *value, otherIsRare bool) *value {
	var result *value
	otherwise, end := new(regalloc.Block), new(regalloc.Block)
	arm := func(build func() *value) {
		g.scope(func() {
			if x := build(); x != nil {
				if result == nil {
					result = g.variable(x.typ, varying, 0)
				}
				g.assign(result, x)
			}
		})
		g.jump(end)
	}
	g.branch(cond.Not(), otherwise)
	arm(usual)
	g.aside(otherIsRare, func() {
		g.start(otherwise)
		arm(other)
	})
	g.start(end)
	return result
}

// doWhile emits a loop, which goes on while the flags satisfy what body returns.
func (g *gen) doWhile(body func() asm.Cond) {
	head, end := new(regalloc.Block), new(regalloc.Block)
	g.jump(head)
	g.depth++
	g.start(head)
	g.scope(func() { g.fork(body(), head, end) })
	g.depth--
	g.start(end)
}
