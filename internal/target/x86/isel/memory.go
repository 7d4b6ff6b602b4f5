package isel

import (
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// access is a load or a store by the active lanes.
type access struct {
	pointer *ir.Value
	typ     ir.Type
	size    int    // in memory; less than the type's for bytes and halves
	stored  *value // nil for a load
	// own says that the memory is the worker's, shared or private, so that inactive lanes may read near
	// active ones, offsets are small, and no other thread writes.
	own    bool
	output bool // see findOutputs
	lead   int  // see gang.Func
}

func (g *gen) access(v *ir.Value, t ir.Type) access {
	object := v.Args[0].Object().Op
	return access{
		pointer: v.Args[0], typ: t, size: int(v.Imm),
		own: object == ir.SharedBase || object == ir.Local, output: g.outputs[v], lead: g.leads[v],
	}
}

// address gives the first lane of a pointer as an operand.
func (g *gen) address(p *ir.Value) asm.Mem {
	var m asm.Mem
	// Room is left for the offsets of further parts.
	if base, offset := p.Address(); fits(2 * offset) {
		p, m.Disp = base, int32(offset)
	}
	if x := g.value(p); p.Op == ir.Index && x.known == nil && x.depth == len(g.loops) {
		if i := g.value(p.Args[1]); i.known != nil && i.known[0] == 0 {
			p = p.Args[0]
		} else if isScale(p.Int()) {
			p, m = p.Args[0], element(m, g.index(i), int(p.Int()))
		}
	}
	m.Base = g.scalar(g.value(p))
	return m
}

func (g *gen) load(v *ir.Value) *value {
	a := g.access(v, v.Type)
	if a.size < 8 && v.Type == ir.I64 {
		a.typ = ir.I32
	}
	x := g.takePiece(v, a.typ)
	if x == nil {
		x = g.perform(a)
	}
	if a.typ != v.Type {
		return g.convert(ir.ExtendU, ir.I64, x)
	}
	return x
}

func (g *gen) store(v *ir.Value) {
	if g.deferField(v) {
		return
	}
	g.storeFields()
	g.perform(g.storing(v))
}

func (g *gen) storing(v *ir.Value) access {
	x := g.value(v.Args[1])
	if v.Imm < 8 && x.typ == ir.I64 {
		x = g.convert(ir.Narrow, ir.I32, x)
	}
	a := g.access(v, x.typ)
	a.stored = x
	return a
}

// perform selects an access, and gives what it loads.
func (g *gen) perform(a access) *value {
	switch p := g.value(a.pointer); p.shape {
	case uniform:
		return g.single(a, g.address(a.pointer))
	case stepping:
		return g.stepwise(a, g.address(a.pointer), p.stride)
	}
	return g.irregular(a)
}

// single selects an access by all lanes to one place. The last lane's store wins, as in Go.
func (g *gen) single(a access, m asm.Mem) *value {
	if a.stored == nil {
		return g.loadScalar(a.typ, a.size, m)
	}
	x := a.stored
	if x.shape != uniform {
		x = g.fromLane(x, g.aluImm(asm.XORI, 4, g.gpr(4, asm.Inst{Op: asm.LZCNT, B: g.exec()}), 31))
	}
	g.storeScalar(m, a.size, x)
	return nil
}

func (g *gen) loadScalar(t ir.Type, size int, m asm.Mem) *value {
	if t.IsFloat() {
		return g.splat(t, g.vec(asm.Inst{Op: asm.VBROADCAST.Of(size), Mem: m}))
	}
	op := [...]*asm.Op{1: asm.MOVZXB, 2: asm.MOVZXW, 4: asm.MOV, 8: asm.MOV}[size]
	return g.uniform(t, g.gpr(max(size, 4), asm.Inst{Op: op, Mem: m}))
}

func (g *gen) storeScalar(m asm.Mem, size int, x *value) {
	g.emit(asm.Inst{Op: asm.STORE, Size: uint8(size), A: g.scalar(x), Mem: m})
}

// stepwise selects an access whose lanes are stride bytes apart, the first at m.
func (g *gen) stepwise(a access, m asm.Mem, stride int64) *value {
	general := func() *value { return g.indexed(a, g.stepped(m, stride)) }
	g.prefetch(a, m, stride)
	switch {
	case stride == int64(a.size):
		return g.contiguous(a, m, general)
	case a.stored == nil && g.loadsStrided(a.size, stride):
		whole := func() *value { return g.loadStrided(a, m, int(stride)) }
		if a.own {
			return whole()
		}
		return g.ifAllActive(whole, general)
	case a.stored != nil && storesStrided(a.size, stride):
		return g.ifAllActive(func() *value {
			g.storeStrided(m, int(stride), []field{{0, a.stored}}, a.output)
			return nil
		}, general)
	}
	return general()
}

// contiguous selects an access to consecutive elements. Masked ones are kept for gangs with inactive
// lanes: on Zen 5 they stream from memory at half the speed, even with EVEX and a full mask.
func (g *gen) contiguous(a access, m asm.Mem, general func() *value) *value {
	whole := func() *value {
		if a.stored == nil {
			return g.loadWhole(a.typ, a.size, m)
		}
		if a.output && g.width*a.size >= 16 {
			g.storeOutput(m, g.width*a.size, g.pack(a.size, g.parts(a.stored)))
		} else {
			g.storeWhole(m, a.size, a.stored)
		}
		return nil
	}
	masked := func() *value {
		switch {
		case a.size < 4 && !g.EVEX:
			return general()
		case a.stored == nil:
			return g.loadMasked(a.typ, a.size, m)
		}
		if a.output && g.width*a.size >= cacheLine && a.size >= 4 {
			g.storeOutputMasked(m, a.stored)
		} else {
			g.storeMasked(m, a.size, a.stored)
		}
		return nil
	}
	if a.own && a.stored == nil {
		return whole()
	}
	return g.ifAllActive(whole, masked)
}

// part gives the place of part i of consecutive elements.
func (g *gen) part(m asm.Mem, size, i int) asm.Mem {
	return m.Plus(i * g.VectorBytes * min(size, 4) / 4)
}

func (g *gen) loadWhole(t ir.Type, size int, m asm.Mem) *value {
	op := [...]*asm.Op{1: asm.VPMOVZXBD, 2: asm.VPMOVZXWD, 4: asm.VMOVUPS, 8: asm.VMOVUPS}[size]
	return g.vector(t, g.generate(int(t.Size()), func(i int) asm.Reg { return g.vec(asm.Inst{Op: op, Mem: g.part(m, size, i)}) }))
}

func (g *gen) loadMasked(t ir.Type, size int, m asm.Mem) *value {
	op := asm.VMASKLOAD.Of(size)
	if g.EVEX {
		op = [...]*asm.Op{1: asm.VPMOVZXBD, 2: asm.VPMOVZXWD, 4: asm.VMOVDQU[0], 8: asm.VMOVDQU[1]}[size]
	}
	masks := g.masks(g.mask, int(t.Size()))
	return g.vector(t, g.generate(int(t.Size()), func(i int) asm.Reg {
		return g.vec(asm.Inst{Op: op, Mem: g.part(m, size, i), Mask: masks[i], Zero: true})
	}))
}

func (g *gen) storeWhole(m asm.Mem, size int, x *value) {
	g.storeRun(asm.VSTORE, m, g.width*size, g.pack(size, g.parts(x)))
}

// storeRun stores the first bytes of some vectors: 8, 16, 32, or all that they hold.
func (g *gen) storeRun(op *asm.Op, m asm.Mem, bytes int, vectors []asm.Reg) {
	if bytes == 8 {
		op, bytes = asm.VSTOREQ, 16
	}
	for i, r := range vectors {
		g.emit(asm.Inst{Op: op, Size: uint8(min(bytes, g.VectorBytes)), A: r, Mem: m.Plus(i * g.VectorBytes)})
	}
}

func (g *gen) storeMasked(m asm.Mem, size int, x *value) {
	masks := g.masks(g.mask, x.size())
	for i, part := range g.parts(x) {
		g.storePart(g.part(m, size, i), size, masks[i], part)
	}
}

func (g *gen) storePart(m asm.Mem, size int, mask, part asm.Reg) {
	op := asm.VMASKSTORE.Of(size)
	if size < 4 {
		op = [...]*asm.Op{1: asm.VPMOVDB, 2: asm.VPMOVDW}[size]
	} else if g.EVEX {
		op = asm.VMOVDQUSTORE.Of(size)
	}
	g.put(asm.Inst{Op: op, A: part, Mem: m, Mask: mask})
}
