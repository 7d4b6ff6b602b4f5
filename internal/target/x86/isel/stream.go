package isel

import (
	"slices"
	"unsafe"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// An ordinary store first reads its cache line from memory, so a map from one large array to another moves
// three bytes for each two that a copy does. A non-temporal store saves that read, but leaves nothing in
// the caches; so the launch decides, by the bits that it wants to be zero in an address.
const (
	Stream = 0           // aligned stores to arrays that the kernel never reads bypass the caches
	Cache  = ^uintptr(0) // none does
)

const cacheLine = 64

var streaming = frame(int(unsafe.Offsetof(Frame{}.Streaming)))

// findOutputs picks the stores that may stream. As they are weakly ordered, there are none in a kernel
// that orders its accesses for other groups, unless by a locked addition, which waits for them.
func (g *gen) findOutputs(f *ir.Func) {
	origins, read := opt.FindOrigins(f), map[*ir.Value]bool{}
	var stores []*ir.Value
	for v := range f.Body.All() {
		locked := v.Op == ir.AtomicAdd && v.Type.IsInt()
		switch {
		case v.Op == ir.Fence, ir.AtomicStore <= v.Op && v.Op <= ir.AtomicCAS && v.Flags&ir.Relaxed == 0 && !locked:
			return
		case v.Op == ir.Store:
			stores = append(stores, v)
		case v.Op.Reads():
			for _, object := range origins.Of(v.Args[0]) {
				read[object] = true
			}
		}
	}
	g.outputs = map[*ir.Value]bool{}
	for _, v := range stores {
		objects := origins.Of(v.Args[0])
		g.outputs[v] = len(objects) == 1 && objects[0].Op == ir.Arg && !read[objects[0]]
	}
}

// storeOutput is storeRun for one of those stores.
func (g *gen) storeOutput(m asm.Mem, bytes int, vectors []asm.Reg) {
	if g.cold {
		g.storeRun(asm.VSTORE, m, bytes, vectors)
		return
	}
	g.Streamed += bytes / g.width
	g.either(g.streams(m, min(bytes, g.VectorBytes)).Not(), func() *value {
		if g.storeLead > 0 {
			g.fetchOutput(m, bytes)
		}
		g.storeRun(asm.VSTORE, m, bytes, vectors)
		return nil
	}, func() *value {
		g.storeRun(asm.VMOVNT, m, bytes, vectors)
		return nil
	}, true)
}

// fetchOutput asks for the lines that a later store will have to read. It ends the gang's streaming too, as
// the rows that happen to be aligned would throw those lines out again.
func (g *gen) fetchOutput(m asm.Mem, bytes int) {
	g.storeScalar(streaming, 8, g.constant(ir.I64, uint64(Cache)))
	for offset := 0; offset < bytes; offset += cacheLine {
		g.emit(asm.Inst{Op: asm.PREFETCH, Mem: m.Plus(g.storeLead + offset)})
	}
}

// streams sets the flags, and returns the condition that the launch streams and m is aligned.
func (g *gen) streams(m asm.Mem, alignment int) asm.Cond {
	forbidden := g.gpr(8, asm.Inst{Op: asm.MOV, Mem: streaming})
	g.emit(asm.Inst{Op: asm.TEST, Size: 8, B: g.aluImm(asm.ORI, 8, forbidden, int64(alignment-1)), A: g.lea(8, m)})
	return asm.Equal
}

// storeOutputMasked still streams the cache lines whose lanes are all active, as most are at the edge of a stencil.
func (g *gen) storeOutputMasked(m asm.Mem, x *value) {
	size, parts := x.size(), g.parts(x)
	lanes, each := cacheLine/size, cacheLine/g.VectorBytes
	masks := g.masks(g.mask, size)
	cond := g.streams(m, cacheLine)
	whole := g.gpr(4, asm.Inst{Op: asm.CMOV, Cond: cond, Tied: g.integer(4, 0), B: g.exec()})
	for line := range len(parts) / each {
		wanted := g.integer(4, (1<<lanes-1)<<(line*lanes))
		missing := g.without(wanted, whole)
		g.test(missing, missing)
		g.either(asm.NotEqual, func() *value {
			g.prefetchBelow(m.Plus(line*cacheLine), size)
			for i := line * each; i < (line+1)*each; i++ {
				g.storePart(g.part(m, size, i), size, masks[i], parts[i])
			}
			return nil
		}, func() *value {
			g.storeRun(asm.VMOVNT, m.Plus(line*cacheLine), cacheLine, parts[line*each:][:each])
			return nil
		}, true)
	}
}

// prefetchBelow asks for the line that is some rows below a partly written one, as that is likely to be partly
// written too. Such a store must wait for its line, and all later ones wait behind it.
func (g *gen) prefetchBelow(m asm.Mem, size int) {
	const rows = 4
	if !g.inRows {
		return
	}
	args := g.loadScalar(ir.Ptr, 8, frame(int(unsafe.Offsetof(Frame{}.Args))))
	columns := g.loadScalar(ir.I64, 8, asm.Mem{Base: args.scalar, Disp: ir.ExtentArg + 2*8})
	g.emit(asm.Inst{Op: asm.PREFETCH, Mem: g.advance(m, g.doInt(ir.Mul, columns, rows), int64(size))})
}

// prefetch asks for what a later gang will load. The processor's own prefetchers stop at each page, and
// lose track of a stencil's several passes over one.
func (g *gen) prefetch(a access, m asm.Mem, stride int64) {
	if a.lead == 0 || abs(stride) > cacheLine || g.cold {
		return
	}
	base, start := a.pointer.Address()
	span := abs(stride) * int64(g.width)
	if slices.ContainsFunc(g.fetched[base], func(other int64) bool { return abs(start-other) < span }) {
		return
	}
	g.fetched[base] = append(g.fetched[base], start)
	for offset := 0; offset < int(span); offset += cacheLine {
		g.emit(asm.Inst{Op: asm.PREFETCH, Mem: m.Plus((a.lead + offset) * int(stride/abs(stride)))})
	}
}
