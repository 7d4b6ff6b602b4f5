package isel

import (
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
	"github.com/gander-gpu/gander/internal/target/x86/regalloc"
)

// combiner is what an atomic operation does to integers and to floats, and the integer that it ignores.
type combiner struct {
	integer, float ir.Op
	identity       func(t ir.Type) uint64
}

func none(ir.Type) uint64      { return 0 }
func lowest(t ir.Type) uint64  { return 1 << (t.Bits() - 1) }
func highest(t ir.Type) uint64 { return lowest(t) - 1 }

var combiners = map[ir.Op]combiner{
	ir.AtomicAdd:  {ir.Add, ir.FAdd, none},
	ir.AtomicMin:  {ir.Min, ir.FMin, highest},
	ir.AtomicMax:  {ir.Max, ir.FMax, lowest},
	ir.AtomicMinU: {integer: ir.MinU, identity: ir.Type.Mask},
	ir.AtomicMaxU: {integer: ir.MaxU, identity: none},
	ir.AtomicAnd:  {integer: ir.And, identity: ir.Type.Mask},
	ir.AtomicOr:   {integer: ir.Or, identity: none},
	ir.AtomicXor:  {integer: ir.Xor, identity: none},
}

// atomic selects an operation that reads and writes 4 or 8 bytes.
func (g *gen) atomic(v *ir.Value) *value {
	a := g.access(v, v.Type)
	operands := make([]*value, len(v.Args))
	for i, arg := range v.Args {
		operands[i] = g.value(arg)
	}
	c, combines := combiners[v.Op]
	switch {
	case g.width == 1:
		return g.atomicLane(v.Op, a, g.address(a.pointer), operands[1:])
	case combines && operands[0].shape == uniform:
		return g.atomicGang(v, c, a, operands[1])
	}
	result := ir.Void
	if g.used[v.ID] {
		result = v.Type
	}
	at := addresses{asm.Mem{Base: g.integer(8, 0)}, operands[0], 1}
	if base, terms, ok := g.split(a.pointer); ok && len(terms) == 1 && isScale(terms[0].scale) {
		at = addresses{g.plain(base), terms[0].index, int(terms[0].scale)}
	}
	operands[0] = at.index
	return g.eachLane(result, func(in []*value) *value {
		return g.atomicLane(v.Op, a, element(at.base, g.index(in[0]), at.scale), in[1:])
	}, operands...)
}

// atomicGang makes one update of those of all active lanes to one address, as if they came in order.
func (g *gen) atomicGang(v *ir.Value, c combiner, a access, x *value) *value {
	m := g.address(a.pointer)
	var before *value
	// fold combines the lanes with start, and notes what came before each.
	fold := func(op ir.Op, start *value) *value {
		total := g.variable(x.typ, uniform, 0)
		g.assign(total, start)
		before = g.eachLane(x.typ, func(in []*value) *value {
			old := g.variable(x.typ, uniform, 0)
			g.assign(old, g.current(total))
			g.assign(total, g.do(op, old, in[0]))
			return old
		}, x)
		return g.current(total)
	}
	if x.typ.IsFloat() { // whose sums depend on how they are bracketed
		result := g.variable(x.typ, varying, 0)
		g.update(a, m, func(old *value) *value {
			total := fold(c.float, old)
			g.assign(result, before)
			return total
		})
		return result
	}
	identity := g.constant(x.typ, c.identity(x.typ))
	if !g.used[v.ID] {
		g.atomicLane(v.Op, a, m, []*value{g.reduce(c.integer, identity, x)})
		return nil
	}
	old := g.atomicLane(v.Op, a, m, []*value{fold(c.integer, identity)})
	return g.do(c.integer, old, before)
}

// atomicLane selects the operation for uniform operands.
func (g *gen) atomicLane(op ir.Op, a access, m asm.Mem, in []*value) *value {
	x, size := in[len(in)-1], a.size
	exchange := func(op *asm.Op) *value {
		return g.typed(a.typ, g.gpr(size, asm.Inst{Op: op, Tied: g.scalar(x), Mem: m}))
	}
	switch {
	case a.own:
	case op == ir.AtomicSwap:
		return exchange(asm.XCHG)
	case op == ir.AtomicAdd && a.typ.IsInt():
		return exchange(asm.XADD)
	case op == ir.AtomicCAS:
		return g.typed(a.typ, g.compareAndSwap(m, size, g.scalar(in[0]), g.scalar(x)))
	}
	return g.update(a, m, func(old *value) *value {
		switch {
		case op == ir.AtomicSwap:
			return x
		case op == ir.AtomicCAS:
			return g.do(ir.Select, g.do(ir.Eq, g.integral(old), g.integral(in[0])), x, old)
		case a.typ.IsFloat():
			return g.do(combiners[op].float, old, x)
		}
		return g.do(combiners[op].integer, old, x)
	})
}

// typed gives the uniform value whose bits are in a general register.
func (g *gen) typed(t ir.Type, bits asm.Reg) *value {
	if t.IsFloat() {
		return g.convert(ir.Bitcast, t, g.uniform(t.Word(), bits))
	}
	return g.uniform(t, bits)
}

// compareAndSwap gives what it found, and sets the flags to Equal if that is what it expected.
func (g *gen) compareAndSwap(m asm.Mem, size int, expected, replacement asm.Reg) asm.Reg {
	g.move(asm.RAX, expected)
	g.emit(asm.Inst{Op: asm.CMPXCHG, Size: uint8(size), A: replacement, Mem: m})
	return g.clone(asm.RAX)
}

// update replaces what is at m by f of it, and gives the old value. It orders no other access.
func (g *gen) update(a access, m asm.Mem, f func(old *value) *value) *value {
	if a.own {
		old := g.loadScalar(a.typ, a.size, m)
		g.storeScalar(m, a.size, f(old))
		return old
	}
	seen := g.clone(g.loadScalar(a.typ.Word(), a.size, m).scalar)
	done := new(regalloc.Block)
	g.doWhile(func() asm.Cond {
		next := g.scalar(f(g.typed(a.typ, seen)))
		// A minimum or maximum seldom changes, and then needs no lock.
		g.emit(asm.Inst{Op: asm.CMP, Size: uint8(a.size), A: next, B: seen})
		g.branch(asm.Equal, done)
		g.move(seen, g.compareAndSwap(m, a.size, seen, next))
		return asm.NotEqual
	})
	g.jump(done)
	g.start(done)
	return g.typed(a.typ, seen)
}
