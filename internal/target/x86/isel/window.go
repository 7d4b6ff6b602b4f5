package isel

import (
	"cmp"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// A gather or a scatter takes as long for each element as a plain access does for 16 bytes. So where lanes
// are far apart, and each accesses several neighbours, each moves a window of that size, and the gang transposes them.
const windowBytes = 16

// scattered reports whether the lanes of a pointer are neither near each other nor likely to be.
func (g *gen) scattered(p *ir.Value, size int) bool {
	if x := g.value(p); x.shape != varying {
		return abs(x.stride) > int64(maxStride*max(size, 4))
	}
	budget := 64
	// An index can step by one only if some part of it does.
	var steps func(v *ir.Value) bool
	steps = func(v *ir.Value) bool {
		switch x := g.value(v); {
		case x.shape != varying:
			return x.stride == 1
		case x.known != nil:
			return x.at(1)-x.at(0) == 1
		case v.Op == ir.Index && v.Int() >= windowBytes, v.Op == ir.Mul, v.Op == ir.Shl, v.Op == ir.Load, v.Type == ir.Bool, v.Type.IsFloat():
			return false
		}
		budget--
		return budget < 0 || !v.Op.IsArithmetic() || slices.ContainsFunc(v.Args, steps)
	}
	return !steps(p)
}

// loadWindow loads ahead the neighbours of the first of some code, if it has enough. Earlier is what ran before it.
func (g *gen) loadWindow(earlier, code ir.Region) {
	first := code[0]
	size, unit := int64(first.Imm), max(int64(first.Imm), 4)
	if !g.scattered(first.Args[0], int(size)) {
		return
	}
	// Whatever lies between two places that a lane reads can be read too.
	base, own := first.Args[0].Address()
	low, high, start := own, own+size, own
	ahead := g.neighbours(code)
	for _, v := range slices.Concat(earlier[max(0, len(earlier)-lookAhead):], ahead) {
		if v.Op != ir.Load || !g.live[v.ID] {
			continue
		}
		if other, offset := v.Args[0].Address(); other == base && abs(offset-own) < windowBytes {
			low, high = min(low, offset), max(high, offset+int64(v.Imm))
		}
	}
	ahead = slices.DeleteFunc(ahead, func(v *ir.Value) bool { return g.loaded[v].column != nil })
	for _, v := range ahead {
		if offset := offsetOf(v); own+size-offset <= windowBytes {
			start = min(start, offset)
		}
	}
	bytes := int64(windowBytes)
	if start = min(start, high-bytes); start < low {
		start, bytes = own, 4 // narrow neighbours still share a gather
	}
	ahead = slices.DeleteFunc(ahead, func(v *ir.Value) bool {
		at := offsetOf(v) - start
		return at < 0 || at+size > bytes || at%unit+size > unit
	})
	if len(ahead) < 2 || ahead[0] != first || start+bytes > high {
		return
	}
	if !g.passesFields(first) {
		g.storeFields()
	}
	var columns []*value
	if bytes == windowBytes {
		columns = g.readWindows(first, int(start-own), int(unit))
	} else {
		a := g.access(first, ir.I32)
		a.size = 4
		columns = []*value{g.perform(a)}
	}
	for _, v := range ahead {
		at := offsetOf(v) - start
		g.loaded[v] = piece{columns[at/unit], at % unit * 8}
	}
}

func offsetOf(access *ir.Value) int64 {
	_, offset := access.Args[0].Address()
	return offset
}

// places gives a function that finds each lane's address, plus an offset. An inactive lane's is scratch memory.
func (g *gen) places(p *ir.Value, offset int) func(lane int) asm.Mem {
	x := g.value(p)
	if x.shape == stepping && g.mask == g.all && fits(4*x.stride*int64(g.width)) {
		m := g.plain(g.address(p))
		return func(lane int) asm.Mem { return m.Plus(offset + lane*int(x.stride)) }
	}
	if g.mask != g.all {
		x = g.choose(g.mask, x, g.uniform(ir.Ptr, g.lea(8, buffer(0).Plus(-offset))))
	}
	g.storeWhole(buffer(1), 8, x)
	return func(lane int) asm.Mem {
		return asm.Mem{Base: g.gpr(8, asm.Inst{Op: asm.MOV, Mem: buffer(1).Plus(8 * lane)}), Disp: int32(offset)}
	}
}

// readWindows gives a value for each field, of 4 bytes or 8, of the window at an offset from a load's pointer.
func (g *gen) readWindows(load *ir.Value, offset, size int) []*value {
	const inLine = cacheLine / windowBytes
	find, insert, t := g.places(load.Args[0], offset), asm.VINSERTI128, ir.I32
	regular := g.leads[load] > 0 && !g.cold && g.mayStep(load.Args[0])
	place := func(lane int) asm.Mem {
		m := find(lane)
		if regular && (lane+int(offsetOf(load))/windowBytes)%inLine == 0 {
			g.emit(asm.Inst{Op: asm.PREFETCH, Mem: m.Plus(g.leads[load])})
		}
		return m
	}
	if g.EVEX {
		insert = asm.VINSERTI32X4
	}
	if size == 8 {
		t = ir.I64
	}
	columns, rows := make([]*value, windowBytes/size), make([]asm.Reg, windowBytes/size)
	for k := range columns {
		columns[k] = g.vector(t, nil)
	}
	for first := 0; first < g.width; first += g.VectorBytes / size {
		for k := range rows {
			rows[k] = g.into(asm.Vector, asm.Inst{Op: asm.VMOVUPS, Size: windowBytes, Mem: place(first + k)})
			for block := 1; block < g.VectorBytes/windowBytes; block++ {
				rows[k] = g.vec(asm.Inst{Op: insert, A: rows[k], Mem: place(first + block*len(rows) + k), Imm: int64(block)})
			}
		}
		for k, r := range g.transpose(rows) {
			columns[k].parts = append(columns[k].parts, r)
		}
	}
	return columns
}

// transpose takes 2 or 4 vectors, and transposes the square that each 16 bytes of them form.
func (g *gen) transpose(rows []asm.Reg) []asm.Reg {
	const lower, upper, even, odd = 0x44, 0xEE, 0x88, 0xDD
	pick := func(a, b asm.Reg, words int64) asm.Reg {
		return g.vec(asm.Inst{Op: asm.VSHUFPS, A: a, B: b, Imm: words})
	}
	if len(rows) == 2 {
		return []asm.Reg{pick(rows[0], rows[1], lower), pick(rows[0], rows[1], upper)}
	}
	top, bottom := g.transpose(rows[:2]), g.transpose(rows[2:])
	return []asm.Reg{pick(top[0], bottom[0], even), pick(top[0], bottom[0], odd), pick(top[1], bottom[1], even), pick(top[1], bottom[1], odd)}
}

// storeWindows emits stores of one size at different offsets from one scattered pointer.
func (g *gen) storeWindows(stores []*ir.Value) {
	slices.SortFunc(stores, func(a, b *ir.Value) int { return cmp.Compare(offsetOf(a), offsetOf(b)) })
	size := int(stores[0].Imm)
	fills := func(bytes int) bool {
		n := bytes / size
		return n > 1 && n <= len(stores) && offsetOf(stores[n-1])-offsetOf(stores[0]) == int64(bytes-size)
	}
	take := func(bytes int) (fields []field) {
		for i, v := range stores[:bytes/size] {
			fields = append(fields, field{i * size, g.value(v.Args[1])})
		}
		if stores = stores[len(fields):]; size < 4 {
			return g.inWords(size, fields)
		}
		return fields
	}
	for len(stores) > 0 {
		switch a := g.storing(stores[0]); {
		case fills(windowBytes):
			g.writeWindows(a.pointer, take(windowBytes))
		case fills(4):
			a.size, a.stored = 4, take(4)[0].value
			g.perform(a)
		default:
			g.perform(a)
			stores = stores[1:]
		}
	}
}

func (g *gen) writeWindows(p *ir.Value, fields []field) {
	place, extract := g.places(p, 0), asm.VSTOREI128
	if g.EVEX {
		extract = asm.VSTOREI32X4
	}
	columns, blocks := make([]asm.Reg, len(fields)), g.VectorBytes/windowBytes
	for part := range g.count(windowBytes / len(fields)) {
		for k, f := range fields {
			columns[k] = g.parts(f.value)[part]
		}
		rows := g.transpose(columns)
		for lane := range blocks * len(rows) {
			m, row := place(part*blocks*len(rows)+lane), rows[lane%len(rows)]
			if block := lane / len(rows); block == 0 {
				g.emit(asm.Inst{Op: asm.VSTORE, Size: windowBytes, A: row, Mem: m})
			} else {
				g.put(asm.Inst{Op: extract, A: row, Mem: m, Imm: int64(block)})
			}
		}
	}
}
