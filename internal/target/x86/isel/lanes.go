package isel

import (
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// The frame has buffers through which values pass between vectors and single lanes: one for a result,
// then one for each operand.
const (
	buffersStart = 64
	bufferBytes  = 8 * ir.SubgroupSize
	buffersEnd   = buffersStart + 4*bufferBytes
)

func buffer(i int) asm.Mem { return frame(buffersStart + i*bufferBytes) }

func element(m asm.Mem, lane asm.Reg, size int) asm.Mem {
	m.Index, m.Scale = lane, uint8(size)
	return m
}

// fromLane gives the value of x in one lane.
func (g *gen) fromLane(x *value, lane asm.Reg) *value {
	g.storeWhole(buffer(0), x.size(), x)
	return g.loadScalar(x.typ, x.size(), element(buffer(0), lane, x.size()))
}

// eachLane runs body for each active lane in turn, with that lane's operands as uniform values, and
// collects its results unless t is Void.
func (g *gen) eachLane(t ir.Type, body func(in []*value) *value, operands ...*value) *value {
	for i, x := range operands {
		if x.shape != uniform {
			g.storeWhole(buffer(1+i), x.size(), x)
		}
	}
	size := int(t.Size())
	visit := func(lane asm.Reg, more int) {
		place := func(i, size int) asm.Mem { return element(buffer(i).Plus(more*size), lane, size) }
		in := make([]*value, len(operands))
		for i, x := range operands {
			if in[i] = x; x.shape != uniform {
				in[i] = g.loadScalar(x.typ, x.size(), place(1+i, x.size()))
			}
		}
		if result := body(in); t != ir.Void {
			g.storeScalar(place(0, size), size, result)
		}
	}
	if g.mask == g.all && !g.cold {
		const unroll = 4
		lane := g.integer(4, 0)
		g.doWhile(func() asm.Cond {
			for more := range unroll {
				visit(lane, more)
			}
			g.move(lane, g.offset(4, lane, unroll))
			return g.cmp(ir.Ne, g.uniform(ir.I32, lane), g.constant(ir.I32, uint64(g.width)))
		})
	} else {
		left := g.clone(g.exec())
		g.doWhile(func() asm.Cond {
			visit(g.gpr(4, asm.Inst{Op: asm.TZCNT, B: left}), 0)
			g.emit(asm.Inst{Op: asm.BLSR, Size: 4, Dst: left, B: left})
			g.test(left, left)
			return asm.NotEqual
		})
	}
	if t == ir.Void {
		return nil
	}
	return g.loadWhole(t, size, buffer(0))
}
