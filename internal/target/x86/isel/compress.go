package isel

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// voteRankedBy gives the uniform set of lanes, if there is one, of which an index counts those below each lane.
func (g *gen) voteRankedBy(index *value) *value {
	if !index.is(ir.PopCount) || index.typ != ir.I32 || index.def.Args[0].Op != ir.And {
		return nil
	}
	below := g.tabulate(ir.I32, func(lane int) uint64 { return 1<<lane - 1 })
	operands := index.def.Args[0].Args
	for k, x := range operands {
		if vote := g.value(operands[1-k]); vote.shape == uniform && slices.Equal(g.value(x).known, below.known) {
			return vote
		}
	}
	return nil
}

// storeCompressed stores the active lanes side by side.
func (g *gen) storeCompressed(m asm.Mem, x *value) {
	const lead = 1 << 10 // the next gangs go on where this one ends
	size := x.size()
	masks, lanes := g.masks(g.mask, size), g.VectorBytes/size
	for i, part := range g.parts(x) {
		count := g.gpr(4, asm.Inst{Op: asm.POPCNT, B: g.aluImm(asm.ANDI, 4, g.exec(), int64(int32((1<<lanes-1)<<(i*lanes))))})
		filled := g.into(asm.Opmask, asm.Inst{Op: asm.KMOVIN, B: g.gpr(4, asm.Inst{Op: asm.BZHI, A: count, B: g.integer(4, -1)})})
		g.emit(asm.Inst{Op: asm.PREFETCH, Mem: m.Plus(lead)})
		g.storePart(m, size, filled, g.vec(asm.Inst{Op: asm.VPCOMPRESS.Of(size), A: part, Mask: masks[i], Zero: true}))
		m = element(g.plain(m), count, size)
	}
}
