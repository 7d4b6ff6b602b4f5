package isel

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// A record is the memory from one lane's address to the next lane's. Where each lane loads all of its own,
// the gang reads a plain run of vectors once, and sorts out the columns.

// piece is a field of a record that has been loaded: some bits of a column.
type piece struct {
	column *value
	shift  int64
}

// apart reports whether one access is to shared memory and the other to an argument's array.
func apart(a, b *ir.Value) bool {
	x, y := a.Args[0].Object().Op, b.Args[0].Object().Op
	return x == ir.SharedBase && y == ir.Arg || x == ir.Arg && y == ir.SharedBase
}

// passesFields reports whether v is a load that need not wait for the stores that are held back.
func (g *gen) passesFields(v *ir.Value) bool {
	return v.Op == ir.Load && len(g.fields) > 0 && apart(v, g.fields[0])
}

// lookAhead bounds the search for the neighbours of a load, in instructions.
const lookAhead = 1024

// neighbours gives the first of some code, which is a load, and the loads of its size that are a constant away
// from it. They all surely run, and would give the same if they ran now.
func (g *gen) neighbours(code ir.Region) (loads []*ir.Value) {
	first, stored := code[0], false
	base, _ := first.Args[0].Address()
	for _, v := range code[:min(len(code), lookAhead)] {
		switch {
		case !g.live[v.ID] || v.Op.IsPure():
		case v.Op == ir.Store:
			stored = stored || !apart(first, v)
		case v.Op != ir.Load:
			return loads
		default:
			if other, _ := v.Args[0].Address(); other == base && v.Imm == first.Imm && (!stored || v.Flags&ir.ReadOnly != 0) {
				loads = append(loads, v)
			}
		}
	}
	return loads
}

// fieldsOf gives the loads, one for each field, of the record that the first of some code begins to load, or none.
func (g *gen) fieldsOf(code ir.Region) []*ir.Value {
	first := code[0]
	p, size := g.value(first.Args[0]), int64(first.Imm)
	if unit := max(size, 4); p.shape != stepping || p.stride <= size || p.stride%unit != 0 || p.stride > maxStride*unit {
		return nil
	}
	fields := make([]*ir.Value, p.stride/size)
	for _, v := range slices.Backward(g.neighbours(code)) {
		if offset := offsetOf(v) - offsetOf(first); offset >= 0 && offset < p.stride && offset%size == 0 {
			fields[offset/size] = v
		}
	}
	if slices.Contains(fields, nil) {
		return nil
	}
	return fields
}

// loadAhead makes the first of some code, which is a load, together with its neighbours if that is quicker.
func (g *gen) loadAhead(earlier, code ir.Region) {
	if _, loaded := g.loaded[code[0]]; loaded {
		return
	}
	if fields := g.fieldsOf(code); fields != nil {
		g.loadRecord(fields)
	} else {
		g.loadWindow(earlier, code)
	}
}

func (g *gen) loadRecord(fields []*ir.Value) {
	if !g.passesFields(fields[0]) {
		g.storeFields()
	}
	a := g.access(fields[0], ir.I32)
	size, stride, m := a.size, a.size*len(fields), g.address(a.pointer)
	g.prefetch(a, m, int64(stride))
	if a.size = max(size, 4); size == 8 {
		a.typ = ir.I64
	}
	columns := make([]*value, stride/a.size)
	for k := range columns {
		columns[k] = g.variable(a.typ, varying, 0)
	}
	whole := func() *value {
		vectors := make([]asm.Reg, g.width*stride/g.VectorBytes)
		for i := range vectors {
			vectors[i] = g.vec(asm.Inst{Op: asm.VMOVUPS, Mem: m.Plus(i * g.VectorBytes)})
		}
		// Working on one part of all columns at a time keeps few vectors alive.
		for part := range g.count(a.size) {
			for k, r := range g.deinterleave(a.size, vectors[part*len(columns):][:len(columns)]) {
				g.move(columns[k].parts[part], r)
			}
		}
		return nil
	}
	if a.own {
		whole()
	} else {
		g.ifAllActive(whole, func() *value {
			for k, column := range columns {
				g.assign(column, g.indexed(a, g.stepped(m.Plus(k*a.size), int64(stride))))
			}
			return nil
		})
	}
	for i, v := range fields {
		g.loaded[v] = piece{columns[i*size/a.size], int64(i * size % a.size * 8)}
	}
}

// deinterleave takes n vectors of records with n fields of that size, and gives a vector for each field.
func (g *gen) deinterleave(size int, vectors []asm.Reg) []asm.Reg {
	n := len(vectors)
	columns := make([]asm.Reg, n)
	switch {
	case n == 2 && !g.EVEX:
		for k, picks := range [2][2]int64{{0x88, 0xDD}, {0x44, 0xEE}}[size/8] {
			halves := g.vec(asm.Inst{Op: asm.VSHUFPS, A: vectors[0], B: vectors[1], Imm: picks})
			columns[k] = g.vec(asm.Inst{Op: asm.VPERMQ, B: halves, Imm: 0xD8})
		}
	case n == 2 || n%2 != 0:
		for k := range columns {
			columns[k] = g.permute(func(i int) word { return g.wordOf(vectors, size, 4*i/size*n+k, i%(size/4)) })
		}
	default: // parting the even fields from the odd ones first takes n log n steps rather than n²
		var halves [2][]asm.Reg
		for i := 0; i < n; i += 2 {
			for k, r := range g.deinterleave(size, vectors[i:i+2]) {
				halves[k] = append(halves[k], r)
			}
		}
		for k, half := range halves {
			for i, r := range g.deinterleave(size, half) {
				columns[2*i+k] = r
			}
		}
	}
	return columns
}

// takePiece gives a load that was made with its record, or else nil.
func (g *gen) takePiece(v *ir.Value, t ir.Type) *value {
	p, loaded := g.loaded[v]
	if !loaded {
		return nil
	}
	delete(g.loaded, v)
	x, bits := g.vector(p.column.typ, p.column.parts), 8*int64(v.Imm)
	if p.shift > 0 {
		x = g.doInt(ir.ShrU, x, p.shift)
	}
	if p.shift+bits < 32 {
		x = g.doInt(ir.And, x, 1<<bits-1)
	}
	return g.vector(t, g.parts(x))
}

// inWords joins fields of bytes or halves into words. It gives nothing unless they fill each that they touch.
func (g *gen) inWords(size int, fields []field) (words []field) {
	at, low := map[int]*value{}, fields[0].offset
	for _, f := range fields {
		at[f.offset], low = f.value, min(low, f.offset)
	}
	if len(at)*size%4 != 0 {
		return nil
	}
	for k := range len(at) {
		if at[low+k*size] == nil {
			return nil
		}
	}
	for offset := low; at[offset] != nil; offset += 4 {
		joined := at[offset+4-size]
		for k := 4 - 2*size; k >= 0; k -= size {
			joined = g.do(ir.Or, g.doInt(ir.Shl, joined, int64(8*size)), g.doInt(ir.And, at[offset+k], 1<<(8*size)-1))
		}
		words = append(words, field{offset, joined})
	}
	return words
}
