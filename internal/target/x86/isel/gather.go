package isel

import (
	"math/bits"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// addresses are base + index × scale, for a signed index of either size and a scale that the hardware has.
type addresses struct {
	base  asm.Mem // without an index
	index *value
	scale int
}

// plain frees the index of a memory operand for another use.
func (g *gen) plain(m asm.Mem) asm.Mem {
	if m.Index != 0 {
		return asm.Mem{Base: g.lea(8, m)}
	}
	return m
}

// stepped gives addresses stride bytes apart.
func (g *gen) stepped(m asm.Mem, stride int64) addresses {
	t := ir.I64
	if fits(stride) && fits(stride*int64(g.width)) {
		t = ir.I32
	}
	return addresses{g.plain(m), g.steps(t, stride), 1}
}

// term is an index that is not uniform, and the bytes that it counts.
type term struct {
	index *value
	scale int64
}

// split writes a pointer as a scalar plus terms. It reports false if the pointer's root varies.
func (g *gen) split(p *ir.Value) (base asm.Mem, terms []term, ok bool) {
	switch {
	case g.value(p).shape == uniform:
		return g.address(p), nil, true
	case p.Op == ir.Field && fits(2*p.Int()) && p.Args[0].Op != ir.Field:
		base, terms, ok = g.split(p.Args[0])
		if !fits(2 * (int64(base.Disp) + p.Int())) {
			return base, nil, false
		}
		return base.Plus(int(p.Int())), terms, ok
	case p.Op != ir.Index:
		return base, nil, false
	}
	base, terms, ok = g.split(p.Args[0])
	if !ok {
		return base, nil, false
	}
	// Taking the uniform part out of a sum, such as the start of a row, lets accesses share the rest.
	rest, scale := p.Args[1], p.Int()
	for rest.Op == ir.Add && (rest.Type == ir.I64 || rest.Flags&ir.Small != 0) && g.value(rest).shape == varying {
		k := slices.IndexFunc(rest.Args, func(a *ir.Value) bool { return g.value(a).shape == uniform })
		if k < 0 {
			break
		}
		base, rest = g.advance(base, g.value(rest.Args[k]), scale), rest.Args[1-k]
	}
	if i := g.value(rest); i.shape != uniform {
		return base, append(terms, term{i, scale}), true
	}
	return g.advance(base, g.value(rest), scale), terms, true
}

// advance adds the first lane of i, times scale, to an address.
func (g *gen) advance(m asm.Mem, i *value, scale int64) asm.Mem {
	if m = g.plain(m); isScale(scale) {
		return element(m, g.index(i), int(scale))
	}
	m.Base = g.scalarOp(ir.Index, ir.Ptr, scale, g.uniform(ir.Ptr, m.Base), i)
	return m
}

// irregular selects an access whose addresses follow no pattern that is known when compiling.
func (g *gen) irregular(a access) *value {
	base, terms, ok := g.split(a.pointer)
	if ok = ok && len(terms) > 0; ok {
		base = g.plain(base)
	}
	general := func() *value {
		if ok && len(terms) == 1 && isScale(terms[0].scale) {
			return g.indexed(a, addresses{base, terms[0].index, int(terms[0].scale)})
		} else if ok && (a.own || offsetsFit(terms)) {
			return g.indexed(a, addresses{base, g.sum32(terms), 1})
		}
		return g.indexed(a, addresses{asm.Mem{Base: g.integer(8, 0)}, g.value(a.pointer), 1})
	}
	if ok && len(terms) == 1 && g.EVEX && a.stored != nil && a.size >= 4 && terms[0].scale == int64(a.size) {
		if vote := g.voteRankedBy(terms[0].index); vote != nil {
			return g.either(g.cmp(ir.Eq, vote, g.uniform(ir.I32, g.exec())), func() *value {
				g.storeCompressed(base, a.stored)
				return nil
			}, general, true)
		}
	}
	if !ok || len(terms) != 1 || !g.mayStep(terms[0].index.def) || abs(terms[0].scale) > int64(maxStride*a.size) || g.cold {
		return general()
	}
	// An index that is clamped, wrapped or put together from coordinates still mostly steps by one.
	index, scale := terms[0].index, terms[0].scale
	g.index(index) // here, where later accesses can share it
	g.prefetch(a, g.advance(base, index, scale), scale)
	g.test(g.singleForm(index, asBreaks, func() asm.Reg {
		first := g.splat(index.typ, g.unary(asm.VBROADCAST.Of(index.size()), g.parts(index)[0]))
		return g.scalar(g.compare(ir.Ne, index, g.integerOp(ir.Add, 0, first, g.steps(index.typ, 1))))
	}), g.exec())
	return g.either(asm.Equal, func() *value {
		return g.stepwise(a, g.advance(base, index, scale), scale)
	}, general, false)
}

// mayStep reports whether an index is computed from coordinates rather than from data.
func (g *gen) mayStep(v *ir.Value) bool {
	budget := 64
	var regular func(v *ir.Value) bool
	regular = func(v *ir.Value) bool {
		if budget--; budget < 0 || !g.lanes.Of(v).Varying || v.Op == ir.Param || v.Op == ir.Result {
			return true
		}
		if !v.Op.IsArithmetic() || v.Type.IsFloat() {
			return false
		}
		for _, a := range v.Args {
			if a.Type != ir.Bool && !regular(a) {
				return false
			}
		}
		return true
	}
	return v != nil && g.value(v).known == nil && regular(v)
}

func offsetsFit(terms []term) bool {
	var total uint64
	for _, t := range terms {
		if t.index.most() >= 1<<31 || !fits(t.scale) {
			return false
		}
		total += t.index.most() * uint64(abs(t.scale))
	}
	return total < 1<<31
}

func (g *gen) sum32(terms []term) *value {
	var sum *value
	for _, t := range terms {
		x := t.index
		if x.typ == ir.I64 {
			x = g.convert(ir.Narrow, ir.I32, x)
		}
		if x = g.doInt(ir.Mul, x, t.scale); sum != nil {
			x = g.do(ir.Add, sum, x)
		}
		sum = x
	}
	return sum
}

// indexed selects an access to any addresses.
func (g *gen) indexed(a access, at addresses) *value {
	switch n := g.tableVectors(a.size, at); {
	case a.stored != nil && g.EVEX && a.size >= 4:
		g.scatter(a.stored, at)
		return nil
	case a.stored != nil:
		return g.eachLane(ir.Void, func(in []*value) *value {
			g.storeScalar(element(at.base, g.index(in[0]), at.scale), a.size, in[1])
			return nil
		}, at.index, g.integral(a.stored))
	case n > 0:
		return g.fromTable(a, at, n)
	}
	return g.gatherAny(a, at)
}

func (g *gen) gatherAny(a access, at addresses) *value {
	switch {
	case a.size >= 4:
		return g.gather(a.typ, at)
	case at.index.typ == ir.I32 && at.scale == a.size:
		return g.gatherSmall(at)
	}
	return g.eachLane(a.typ, func(in []*value) *value {
		return g.loadScalar(a.typ, a.size, element(at.base, g.index(in[0]), at.scale))
	}, at.index)
}

// integral gives the bits of x as an integer.
func (g *gen) integral(x *value) *value {
	if x.typ.IsFloat() {
		return g.convert(ir.Bitcast, x.typ.Word(), x)
	}
	return x
}

// pieces gives the instructions' view of a gather or scatter of elements of that size: how many there
// are, and for each the operand and a mask that it may destroy.
func (g *gen) pieces(size int, at addresses) (int, func(i int) (asm.Mem, asm.Reg)) {
	widest, indexes := max(size, at.index.size()), g.parts(at.index)
	return g.count(widest), func(i int) (asm.Mem, asm.Reg) {
		var index, mask asm.Reg
		if at.index.size() < widest {
			index = g.half(indexes, i)
		} else {
			index = indexes[i]
		}
		if size < widest && !g.EVEX {
			mask = g.half(g.masks(g.mask, size), i)
		} else {
			mask = g.masks(g.mask, widest)[i]
		}
		return element(at.base, index, at.scale), g.clone(mask)
	}
}

func (g *gen) gather(t ir.Type, at addresses) *value {
	size, ops := int(t.Size()), [2]asm.Pair{asm.VGATHERD, asm.VGATHERQ}
	if g.EVEX {
		ops = [2]asm.Pair{asm.VPGATHERD, asm.VPGATHERQ}
	}
	n, piece := g.pieces(size, at)
	parts := make([]asm.Reg, n)
	for i := range parts {
		m, mask := piece(i)
		// Starting from zeros keeps the gather from waiting for the register's last value.
		parts[i] = g.vec(asm.Inst{Op: ops[at.index.size()/8].Of(size), Tied: g.clone(g.zeros()), Mem: m, Mask: mask})
	}
	if n > g.count(size) {
		parts = pairs(parts, g.join)
	}
	return g.vector(t, parts)
}

func (g *gen) scatter(x *value, at addresses) {
	op := [2]asm.Pair{asm.VPSCATTERD, asm.VPSCATTERQ}[at.index.size()/8].Of(x.size())
	n, piece := g.pieces(x.size(), at)
	parts := g.parts(x)
	for i := range n {
		m, mask := piece(i)
		if n > len(parts) {
			g.put(asm.Inst{Op: op, A: g.half(parts, i), Mem: m, Mask: mask})
		} else {
			g.put(asm.Inst{Op: op, A: parts[i], Mem: m, Mask: mask})
		}
	}
}

// gatherSmall gathers the aligned words that hold bytes or halves, which cannot cross into another page.
func (g *gen) gatherSmall(at addresses) *value {
	// The base is rounded up, so that the highest index cannot overflow.
	base := g.uniform(ir.I64, g.lea(8, at.base))
	aligned := g.doInt(ir.And, g.doInt(ir.Add, base, 3), -4)
	skipped := g.doInt(ir.ShrU, g.convert(ir.Narrow, ir.I32, g.do(ir.Sub, aligned, base)), int64(at.scale/2))
	return g.withinWords(at.scale, g.do(ir.Sub, at.index, skipped), func(index *value) *value {
		return g.gather(ir.I32, addresses{asm.Mem{Base: aligned.scalar}, index, 4})
	})
}

// withinWords gets elements of up to 4 bytes by way of a function that gets words.
func (g *gen) withinWords(size int, index *value, words func(index *value) *value) *value {
	if size == 4 {
		return words(index)
	}
	shift := int64(size / 2)
	x := words(g.doInt(ir.Shr, index, 2-shift))
	return g.doInt(ir.And, g.do(ir.ShrU, x, g.doInt(ir.And, g.doInt(ir.Shl, index, 3+shift), 31)), 1<<(8*size)-1)
}

const pageSize = 4096

// tableVectors is how many vectors hold all that an index can reach, or 0 if a gather would be faster.
func (g *gen) tableVectors(size int, at addresses) int {
	const most = 4
	if size > 4 || at.scale != size || at.index.typ != ir.I32 || at.index.shape != varying {
		return 0
	}
	n := 1 << bits.Len64(at.index.most()*uint64(size)/uint64(g.VectorBytes))
	if n > most {
		return 0
	}
	return n
}

// fromTable loads all that a small index can reach, and permutes it. The array may be shorter than that,
// so it all has to be in the page that the active lanes read.
func (g *gen) fromTable(a access, at addresses, n int) *value {
	permuted := func() *value {
		table := func(i int) asm.Reg { return g.vec(asm.Inst{Op: asm.VMOVUPS, Mem: at.base.Plus(i * g.VectorBytes)}) }
		return g.withinWords(a.size, at.index, func(index *value) *value { return g.lookUp(a.typ, n, table, index) })
	}
	if a.own {
		return permuted()
	}
	offset := g.doInt(ir.And, g.uniform(ir.I32, g.lea(4, at.base)), pageSize-1)
	within := g.cmp(ir.LeU, offset, g.constant(ir.I32, uint64(pageSize-n*g.VectorBytes)))
	return g.either(within, permuted, func() *value { return g.gatherAny(a, at) }, true)
}
