package isel

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// word names 4 bytes of a vector. Without a register it stands for any.
type word struct {
	of    asm.Reg
	index int
}

// permute makes a vector of the given words.
func (g *gen) permute(source func(i int) word) asm.Reg {
	words := make([]word, g.VectorBytes/4)
	var sources []asm.Reg
	for i := range words {
		if words[i] = source(i); words[i].of != 0 && !slices.Contains(sources, words[i].of) {
			sources = append(sources, words[i].of)
		}
	}
	if g.EVEX && len(sources) > 1 {
		return g.permutePairs(words, sources)
	}
	var result asm.Reg
	for _, from := range sources {
		var taken int64
		inPlace := true
		for i, w := range words {
			if w.of == from {
				taken, inPlace = taken|1<<i, inPlace && w.index == i
			}
		}
		if !inPlace {
			from = g.binary(asm.VPERMD, g.pooled(func(i int) uint32 { return uint32(words[i].index) }), from)
		}
		if result != 0 {
			from = g.vec(asm.Inst{Op: asm.VPBLENDD, A: result, B: from, Imm: taken})
		}
		result = from
	}
	return result
}

// permutePairs merges the sources two at a time, each pair into the places where its words belong.
func (g *gen) permutePairs(words []word, sources []asm.Reg) asm.Reg {
	for ; len(sources) > 1; sources = sources[2:] {
		low, high := sources[0], sources[1]
		merged := g.vec(asm.Inst{Op: asm.VPERMI2D, A: low, B: high, Tied: g.pooled(func(i int) uint32 {
			if words[i].of == high {
				return uint32(len(words) + words[i].index)
			}
			return uint32(words[i].index)
		})})
		for i, w := range words {
			if w.of == low || w.of == high {
				words[i] = word{merged, i}
			}
		}
		sources = append(sources, merged)
	}
	return sources[0]
}

// wordOf finds word k of a lane among parts with lanes of that size.
func (g *gen) wordOf(parts []asm.Reg, size, lane, k int) word {
	at := lane*size + 4*k
	return word{parts[at/g.VectorBytes], at % g.VectorBytes / 4}
}

// rearrange gives each lane the value of x in the lane that from names.
func (g *gen) rearrange(x *value, from func(lane int) int) *value {
	parts, size := g.parts(x), x.size()
	return g.vector(x.typ, g.generate(size, func(part int) asm.Reg {
		return g.permute(func(i int) word {
			at := part*g.VectorBytes + 4*i
			return g.wordOf(parts, size, from(at/size), at%size/4)
		})
	}))
}

// pack puts the low bytes of the 4-byte lanes of some vectors side by side. Whole lanes it leaves alone.
func (g *gen) pack(bytes int, parts []asm.Reg) []asm.Reg {
	if bytes >= 4 {
		return parts
	}
	within := g.pooled(func(i int) (from uint32) {
		for k := range 4 {
			n := i%4*4 + k
			from |= uint32(n/bytes*4+n%bytes) % 16 << (8 * k)
		}
		return from
	})
	// Each 16 bytes now begin with that many words of the result.
	parts = zip(func(x, _, _ asm.Reg) asm.Reg { return g.binary(asm.VPSHUFB, x, within) }, parts)
	words := g.VectorBytes / 4
	packed := make([]asm.Reg, (len(parts)*bytes+3)/4)
	for k := range packed {
		packed[k] = g.permute(func(i int) word {
			at := (k*words+i)/bytes*4 + i%bytes
			if at >= len(parts)*words {
				return word{}
			}
			return word{parts[at/words], at % words}
		})
	}
	return packed
}

// lookUp gives each lane the 4-byte entry that its index names, in a table of n vectors, a power of two.
// Each permutation covers one or two of them, and the higher bits of the index choose among the results.
func (g *gen) lookUp(t ir.Type, n int, table func(i int) asm.Reg, index *value) *value {
	uppers := map[int]*value{}
	upper := func(half int) *value {
		k, _ := log2(int64(half * g.VectorBytes / 4))
		switch {
		case uppers[half] != nil:
		case g.EVEX:
			uppers[half] = g.doInt(ir.Ne, g.doInt(ir.And, index, 1<<k), 0)
		default: // a blend reads only the sign of its mask
			uppers[half] = g.fromMasks(4, g.parts(g.doInt(ir.Shl, index, 31-k)))
		}
		return uppers[half]
	}
	var among func(first, n int) *value
	among = func(first, n int) *value {
		switch {
		case n == 1:
			return g.as(t, g.apply(asm.VPERMD, 0, index, g.splat(ir.I32, table(first))))
		case n == 2 && g.EVEX:
			low, high := table(first), table(first+1)
			return g.vector(t, zip(func(i, _, _ asm.Reg) asm.Reg {
				return g.vec(asm.Inst{Op: asm.VPERMI2D, Tied: i, A: low, B: high})
			}, g.parts(index)))
		}
		yes, no := among(first+n/2, n/2), among(first, n/2)
		return g.choose(upper(n/2), yes, no)
	}
	return among(0, n)
}

// wideShuffle gives the operands if v joins the two halves of an 8-byte value, each shuffled from the same lane.
func wideShuffle(v *ir.Value) (x, lane *ir.Value) {
	by := func(v *ir.Value, op ir.Op, n int64) bool {
		return v.Op == op && v.Args[1].Op == ir.Const && v.Args[1].Int() == n
	}
	half := func(v *ir.Value) (of, lane *ir.Value) {
		if v.Op != ir.ExtendU || v.Args[0].Op != ir.Shuffle || v.Args[0].Args[0].Op != ir.Narrow {
			return nil, nil
		}
		return v.Args[0].Args[0].Args[0], v.Args[0].Args[1]
	}
	if v.Op != ir.Or || !by(v.Args[1], ir.Mul, 1<<32) {
		return nil, nil
	}
	x, lane = half(v.Args[0])
	if high, other := half(v.Args[1].Args[0]); x == nil || other != lane || !by(high, ir.ShrU, 32) || high.Args[0] != x {
		return nil, nil
	}
	return x, lane
}

// shuffle takes 8-byte values only from lanes that are known.
func (g *gen) shuffle(x, lane *value) *value {
	const last = ir.SubgroupSize - 1
	switch {
	case x.shape == uniform:
		return x
	case lane.known != nil:
		result := g.rearrange(x, func(i int) int { return int(lane.at(i) & last) })
		if lane.shape == uniform {
			return g.splat(x.typ, result.parts[0])
		}
		return result
	case lane.shape == uniform:
		return g.fromLane(x, g.aluImm(asm.ANDI, 4, g.scalar(lane), last))
	}
	parts := g.parts(x)
	return g.lookUp(x.typ, len(parts), func(i int) asm.Reg { return parts[i] }, lane)
}

// reduce combines the active lanes of an integer with an operation whose identity is given.
func (g *gen) reduce(op ir.Op, identity, x *value) *value {
	if x.shape == uniform {
		if op != ir.Add && op != ir.Xor {
			return x
		}
		times := g.uniform(x.typ, g.gpr(4, asm.Inst{Op: asm.POPCNT, B: g.exec()}))
		if op == ir.Xor {
			times = g.doInt(ir.And, times, 1)
		}
		return g.do(ir.Mul, times, x)
	}
	if g.mask != g.all {
		x = g.choose(g.mask, x, identity)
	}
	parts, size := g.parts(x), x.size()
	whole := func(r asm.Reg) *value { return g.vector(x.typ, g.repeated(size, r)) }
	combine := func(a, b asm.Reg) asm.Reg { return g.do(op, whole(a), whole(b)).parts[0] }
	for len(parts) > 1 {
		parts = pairs(parts, combine)
	}
	total := parts[0]
	for step := size / 4; step < g.VectorBytes/4; step *= 2 {
		total = combine(total, g.permute(func(i int) word { return word{total, i ^ step} }))
	}
	return g.splat(x.typ, total)
}
