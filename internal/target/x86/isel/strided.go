package isel

import (
	"math/bits"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// Elements a small constant apart, such as the fields of an array of structs, move as whole vectors
// that are permuted. All lanes must be active, so that everything between the first and last is in one array.

// maxStride is how many lanes' worth of memory an element may take for that to beat a gather.
const maxStride = 8

func abs(n int64) int64 { return max(n, -n) }

func (g *gen) loadsStrided(size int, stride int64) bool {
	return stride%int64(min(size, 4)) == 0 && abs(stride) <= int64(maxStride*max(size, 4)) && g.stridedBytes(size, stride) >= windowBytes
}

// stridedBytes gives the size of the largest vector that lies between the first lane's element and the last's.
func (g *gen) stridedBytes(size int, stride int64) int {
	span := int(abs(stride))*(g.width-1) + size
	return min(g.VectorBytes, 1<<bits.Len(uint(span))>>1)
}

func storesStrided(size int, stride int64) bool {
	return size >= 4 && stride%4 == 0 && int64(size) <= abs(stride) && abs(stride) <= int64(maxStride*size)
}

func (g *gen) loadStrided(a access, m asm.Mem, stride int) *value {
	size := int(a.typ.Size())
	lanes, bytes := g.VectorBytes/size, g.stridedBytes(a.size, int64(stride))
	last := max(0, (g.width-1)*stride) + a.size - bytes // the highest offset at which a vector may be read
	windows := map[int]asm.Reg{}
	shifts := make([]uint64, g.width)
	x := g.vector(a.typ, g.generate(size, func(part int) asm.Reg {
		lowest := min(part*lanes*stride, ((part+1)*lanes-1)*stride)
		return g.permute(func(i int) word {
			lane := part*lanes + 4*i/size
			at := lane*stride + 4*i%size
			start := min(at-(at-lowest)%bytes, last)
			if windows[start] == 0 {
				windows[start] = g.into(asm.Vector, asm.Inst{Op: asm.VMOVUPS, Size: uint8(bytes), Mem: m.Plus(start)})
			}
			shifts[lane] = uint64((at - start) % 4 * 8)
			return word{windows[start], (at - start) / 4}
		})
	}))
	if a.size >= 4 {
		return x
	}
	return g.doInt(ir.And, g.do(ir.ShrU, x, g.tabulate(ir.I32, func(lane int) uint64 { return shifts[lane] })), 1<<(8*a.size)-1)
}

// field is a value to be stored at an offset from each lane's address.
type field struct {
	offset int
	value  *value
}

func (g *gen) storeStrided(m asm.Mem, stride int, fields []field, output bool) {
	words := map[int]word{}
	low, high := fields[0].offset, fields[0].offset
	for _, f := range fields {
		parts, size := g.parts(f.value), f.value.size()
		for lane := range g.width {
			for k := range size / 4 {
				at := lane*stride + f.offset + 4*k
				words[at], low, high = g.wordOf(parts, size, lane, k), min(low, at), max(high, at)
			}
		}
	}
	if bytes := high + 4 - low; output && bytes == 4*len(words) && bytes%g.VectorBytes == 0 {
		vectors := make([]asm.Reg, bytes/g.VectorBytes)
		for k := range vectors {
			vectors[k] = g.permute(func(i int) word { return words[low+k*g.VectorBytes+4*i] })
		}
		g.storeOutput(m.Plus(low), bytes, vectors)
		return
	}
	for start := low; start <= high; start += g.VectorBytes {
		var present int64
		vector := g.permute(func(i int) word {
			w := words[start+4*i]
			if w.of != 0 {
				present |= 1 << i
			}
			return w
		})
		switch present {
		case 0:
		case 1<<(g.VectorBytes/4) - 1:
			g.put(asm.Inst{Op: asm.VSTORE, A: vector, Mem: m.Plus(start)})
		default:
			mask := g.tabulate(ir.Bool, func(lane int) uint64 { return uint64(present >> lane) })
			g.storePart(m.Plus(start), 4, g.masks(mask, 4)[0], vector)
		}
	}
}

// inRecords reports whether the lanes of a store lie in records that are worth assembling as whole vectors.
func (g *gen) inRecords(v *ir.Value) bool {
	p := g.value(v.Args[0])
	return p.shape == stepping && p.stride != int64(v.Imm) && p.stride%4 == 0 && int64(v.Imm) <= abs(p.stride) && abs(p.stride) <= 2*maxStride*8
}

// deferField holds back a strided or scattered store, so that those to the other fields of the element can join it.
func (g *gen) deferField(v *ir.Value) bool {
	size, reach := int64(v.Imm), int64(4*windowBytes)
	if v.Op != ir.Store || max(size, 4) != v.Args[1].Type.Size() {
		return false
	}
	inRecords := g.inRecords(v)
	if inRecords {
		reach = abs(g.value(v.Args[0]).stride)
	} else if !g.scattered(v.Args[0], int(size)) {
		return false
	}
	base, offset := v.Args[0].Address()
	for _, other := range g.fields {
		otherBase, otherOffset := other.Args[0].Address()
		span := max(offset+size, otherOffset+int64(other.Imm)) - min(offset, otherOffset)
		unit, mixed := size, other.Imm != v.Imm
		if inRecords {
			unit, mixed = min(size, 4), min(size, 4) != min(int64(other.Imm), 4)
		}
		if otherBase != base || span > reach || mixed || offset == otherOffset || (offset-otherOffset)%unit != 0 || inRecords != g.inRecords(other) {
			g.storeFields()
			break
		}
	}
	g.fields = append(g.fields, v)
	return true
}

// storeFields emits the stores that were held back.
func (g *gen) storeFields() {
	stores := g.fields
	if g.fields = nil; len(stores) == 0 {
		return
	}
	if !g.inRecords(stores[0]) {
		g.storeWindows(stores)
		return
	}
	first := stores[0].Args[0]
	fields, bytes := make([]field, len(stores)), 0
	for i, v := range stores {
		fields[i], bytes = field{int(offsetOf(v) - offsetOf(stores[0])), g.value(v.Args[1])}, bytes+int(v.Imm)
	}
	stride := g.value(first).stride
	separately := func() *value {
		for _, v := range stores {
			g.indexed(g.storing(v), g.stepped(g.address(v.Args[0]), stride))
		}
		return nil
	}
	if size := int(stores[0].Imm); size < 4 {
		fields = g.inWords(size, fields)
	}
	if fields == nil || abs(stride) > int64(maxStride*bytes) {
		separately()
		return
	}
	g.ifAllActive(func() *value {
		g.storeStrided(g.address(first), int(stride), fields, g.outputs[stores[0]])
		return nil
	}, separately)
}
