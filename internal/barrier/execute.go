package barrier

import (
	"math"

	"github.com/gander-gpu/gander/internal/ir"
)

// memory has every address. An array's element that has not been written is a small number that depends on
// its address; other bytes start as zeros. Nothing can be out of range, so checks are ignored.
type memory struct {
	bytes  map[uint64]byte
	seed   uint64
	blocks map[block]uint64
}

// block names a piece of memory that is not an array.
type block struct {
	v   *ir.Value
	key uint64
}

// Blocks lie blockSize apart from firstBlock on, below all arrays. The arguments are the first.
const (
	blockSize  = 1 << 24
	firstBlock = blockSize
	firstArray = 1 << 44
)

func newMemory(args []byte, seed uint64) memory {
	m := memory{bytes: map[uint64]byte{}, seed: seed, blocks: map[block]uint64{}}
	m.place(block{}, args)
	return m
}

func (m *memory) place(b block, data []byte) uint64 {
	if m.blocks[b] == 0 {
		m.blocks[b] = firstBlock + blockSize*uint64(len(m.blocks))
		for i, x := range data {
			m.bytes[m.blocks[b]+uint64(i)] = x
		}
	}
	return m.blocks[b]
}

func (m *memory) load(address, size uint64, t ir.Type) (x uint64) {
	if _, written := m.bytes[address]; !written && address >= firstArray {
		n := (address + m.seed<<40) * 0x9e3779b97f4a7c15 >> 61 // Fibonacci hashing, to 3 bits
		switch t {
		case ir.F32:
			return uint64(math.Float32bits(float32(n) - 3))
		case ir.F64:
			return math.Float64bits(float64(n) - 3)
		}
		return n & t.Mask()
	}
	for i := range size {
		x |= uint64(m.bytes[address+i]) << (8 * i)
	}
	return x
}

func (m *memory) store(address, size, x uint64) {
	for i := range size {
		m.bytes[address+i] = byte(x >> (8 * i))
	}
}

func (r *run) local(item, axis int) int {
	for _, inner := range r.kernel.Group[axis+1:] {
		item /= inner
	}
	return item % r.kernel.Group[axis]
}

func (r *run) coordinate(item, axis int) int {
	return r.group[axis]*r.kernel.Group[axis] + r.local(item, axis)
}

// execute runs an instruction that does not branch.
func (r *run) execute(v *ir.Value, items []int) {
	if v.Op == ir.Check || v.Op == ir.Print || len(v.Results) > 0 { // several results are a matrix product's, and stay zero
		return
	}
	var votes [1 << 5]uint64 // of each subgroup
	if v.Op == ir.Ballot {
		for _, item := range items {
			votes[item/ir.SubgroupSize] |= r.get(v.Args[0], item) << (item % ir.SubgroupSize)
		}
	}
	results := r.lanes(v)
	for _, item := range items {
		var in [3]uint64
		for i, a := range v.Args {
			in[i] = r.get(a, item)
		}
		switch {
		case v.Op.IsArithmetic():
			results[item] = ir.Eval(v.Op, v.InType(), v.Type, v.Imm, in[0], in[1], in[2])
		case v.Op == ir.Ballot:
			results[item] = votes[item/ir.SubgroupSize]
		case v.Op == ir.Shuffle:
			results[item] = r.get(v.Args[0], min(item&^(ir.SubgroupSize-1)+int(in[1]%ir.SubgroupSize), len(results)-1))
		case v.Op.Reads() || v.Op.Writes():
			results[item] = r.access(v, in)
		default:
			results[item] = r.given(v, item)
		}
	}
}

// access gives what an instruction finds in memory.
func (r *run) access(v *ir.Value, in [3]uint64) (old uint64) {
	if v.Op.Reads() {
		old = r.load(in[0], v.Imm, v.Type)
	}
	switch op, arithmetic := v.AtomicArithmetic(); {
	case arithmetic:
		r.store(in[0], v.Imm, ir.Eval(op, v.Type, v.Type, 0, old, in[1], 0))
	case v.Op == ir.AtomicCAS && old == in[1]:
		r.store(in[0], v.Imm, in[2])
	case v.Op != ir.AtomicCAS && v.Op.Writes():
		r.store(in[0], v.Imm, in[1])
	}
	return old
}

// given gives a value that the launch decides.
func (r *run) given(v *ir.Value, item int) uint64 {
	switch v.Op {
	case ir.Arg:
		return r.load(firstBlock+v.Imm, uint64(v.Type.Size()), v.Type)
	case ir.ArgBlock:
		return firstBlock
	case ir.Item:
		return uint64(r.coordinate(item, int(v.Imm)))
	case ir.GroupID:
		return uint64(r.group[v.Imm])
	case ir.LocalID:
		return uint64(r.local(item, int(v.Imm)))
	case ir.LocalIndex:
		return uint64(item)
	case ir.Symbol:
		return v.Imm + 1
	case ir.Global:
		return r.place(block{v: v}, v.Aux.(*ir.Table).Data)
	case ir.Local:
		return r.place(block{v, uint64(item)}, nil)
	case ir.Shared:
		if v.Imm != 0 {
			return r.place(block{key: v.Imm}, nil)
		}
		return r.place(block{v: v}, nil)
	}
	return 0
}
