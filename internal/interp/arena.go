package interp

import (
	"cmp"
	"slices"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
	"github.com/gander-gpu/gander/internal/ir"
)

// A block is memory that a kernel may access.
type block struct {
	start, size uint64
	kind        blockKind
	kept        []byte // what keeps scratch memory from the garbage collector
}

type blockKind uint8

const (
	ofDevice blockKind = iota
	ofGroup
	private // to an item, or never written
)

func (b *block) holds(address, size uint64) bool {
	return address-b.start <= b.size && size <= b.size-(address-b.start)
}

func (b *block) bytes() []byte { return memory(b.start, b.size) }

// An arena lists blocks in the order of their addresses.
type arena struct{ blocks []block }

func (a *arena) search(address uint64) (int, bool) {
	return slices.BinarySearchFunc(a.blocks, address, func(b block, address uint64) int { return cmp.Compare(b.start, address) })
}

// find gives the block that holds some bytes, or nil.
func (a *arena) find(address, size uint64) *block {
	i, exact := a.search(address)
	if !exact {
		i--
	}
	if i < 0 || !a.blocks[i].holds(address, size) {
		return nil
	}
	return &a.blocks[i]
}

func (a *arena) admit(b block) {
	i, _ := a.search(b.start)
	a.blocks = slices.Insert(a.blocks, i, b)
}

// Admit lets kernels access some of the device's memory, until Revoke.
func (a *arena) Admit(address device.Address, size int64) {
	a.admit(block{start: uint64(address), size: uint64(size)})
}

// Revoke undoes Admit.
func (a *arena) Revoke(address device.Address) {
	a.blocks = slices.DeleteFunc(a.blocks, func(b block) bool { return b.start == uint64(address) })
}

// allocate gives zeroed memory that lasts for the launch.
func (a *arena) allocate(size uint64, kind blockKind) block {
	kept := make([]byte, size+ir.VectorSize)
	b := block{(uint64(host.AddressOf(&kept[0])) + ir.VectorSize - 1) &^ (ir.VectorSize - 1), size, kind, kept}
	a.admit(b)
	return b
}

func (a *arena) dropScratch() {
	a.blocks = slices.DeleteFunc(a.blocks, func(b block) bool { return b.kind != ofDevice })
}
