// Package interp runs IR on the host, an instruction at a time. It lets tests execute what the passes
// make for a GPU on a machine that has none.
package interp

import (
	"bytes"
	"fmt"
	"sync"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/simt"
)

// frame is the state of one run of a function.
type frame struct {
	values  []uint64 // by ID
	scratch []uint64
	// other runs the instructions that depend on what the function is run for, and reports whether to go on.
	other func(v *ir.Value) bool
	// If set, these are told of each access to memory and each further round of a loop, beforehand.
	accessing func(v *ir.Value, address, size uint64)
	repeating func()
}

func (f *frame) get(v *ir.Value) uint64 {
	if v.Op == ir.Const {
		return v.Imm
	}
	return f.values[v.ID]
}

// assign sets all of to at once.
func (f *frame) assign(to, from []*ir.Value) {
	f.scratch = f.scratch[:0]
	for _, v := range from {
		f.scratch = append(f.scratch, f.get(v))
	}
	for i, v := range to {
		f.values[v.ID] = f.scratch[i]
	}
}

// run runs a region, and gives the instruction by which it was left.
func (f *frame) run(body ir.Region) *ir.Value {
	for _, v := range body {
		switch {
		case v.Op.IsArithmetic():
			var in [3]uint64
			for i, a := range v.Args {
				in[i] = f.get(a)
			}
			f.values[v.ID] = ir.Eval(v.Op, v.InType(), v.Type, v.Imm, in[0], in[1], in[2])
		case v.Op.IsConstruct():
			end := f.construct(v)
			if end.Target != v {
				return end
			}
			f.assign(v.Results, end.Args)
		case v.Op == ir.Load || v.Op == ir.Store:
			f.access(v)
		case v.Op.IsAtomic():
			f.atomic(v)
		case v.Op == ir.Break, v.Op == ir.Continue, v.Op == ir.Return, v.Op == ir.Exit, !f.other(v):
			return v
		}
	}
	panic("interp: a region has no terminator")
}

func (f *frame) construct(v *ir.Value) *ir.Value {
	if v.Op == ir.If && f.get(v.Args[0]) == 0 {
		return f.run(v.Else)
	}
	for next := v.Args; ; {
		f.assign(v.Params, next)
		end := f.run(v.Body)
		if end.Op != ir.Continue {
			return end
		}
		if next = end.Args; f.repeating != nil {
			f.repeating()
		}
	}
}

func memory(address, size uint64) []byte {
	return unsafe.Slice((*byte)(host.Pointer(device.Address(address))), size)
}

func load(address, size uint64) (x uint64) {
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&x)), 8), memory(address, size))
	return x
}

func store(address, size, x uint64) {
	copy(memory(address, size), unsafe.Slice((*byte)(unsafe.Pointer(&x)), 8))
}

// address gives where an access goes.
func (f *frame) address(v *ir.Value, count int) uint64 {
	p, size := f.get(v.Args[0]), v.Imm*uint64(count)
	if f.accessing != nil {
		f.accessing(v, p, size)
	}
	return aligned(v, p, size)
}

// aligned insists, like a GPU, that the address of an access is a multiple of its size.
func aligned(v *ir.Value, p, size uint64) uint64 {
	if p%size != 0 {
		panic(fmt.Sprintf("interp: misaligned %v at %v", v.Op, v.Pos))
	}
	return p
}

func (f *frame) access(v *ir.Value) {
	switch {
	case v.Op == ir.Store:
		p := f.address(v, len(v.Args)-1)
		for i, x := range v.Args[1:] {
			store(p+uint64(i)*v.Imm, v.Imm, f.get(x))
		}
	case v.Type == ir.Void:
		p := f.address(v, len(v.Results))
		for i, r := range v.Results {
			f.values[r.ID] = load(p+uint64(i)*v.Imm, v.Imm)
		}
	default:
		f.values[v.ID] = load(f.address(v, 1), v.Imm)
	}
}

var atomics sync.Mutex

func (f *frame) atomic(v *ir.Value) {
	p := f.address(v, 1)
	atomics.Lock()
	defer atomics.Unlock()
	old, x := load(p, v.Imm), f.get(v.Args[len(v.Args)-1])
	f.values[v.ID] = old
	switch op, ok := v.AtomicArithmetic(); {
	case ok:
		x = ir.Eval(op, v.Type, v.Type, 0, old, x, 0)
	case v.Op == ir.AtomicLoad, v.Op == ir.AtomicCAS && old != f.get(v.Args[1]):
		return
	}
	store(p, v.Imm, x)
}

// Launch runs a kernel that has been mapped to threads.
func Launch(kernel *ir.Func, l *device.Launch) error {
	grid := simt.Grid{Extent: l.Groups, Group: [3]int{1, 1, kernel.GroupSize()}}
	grid.Extent[2] *= kernel.GroupSize()
	waits := kernel.Body.Contains(func(v *ir.Value) bool { return v.Op.IsSync() })
	result := simt.Run(grid, waits, func(it *simt.Item) func() {
		t := &thread{frame: frame{values: make([]uint64, kernel.Values)}, item: it, launch: l}
		t.other = t.step
		return func() { t.run(kernel.Body) }
	})
	if p := result.Panic; p != nil {
		return fmt.Errorf("interpreting %s: thread %d: %s", kernel.Name, p.Item, p.Message)
	}
	return nil
}

type thread struct {
	frame
	item   *simt.Item
	launch *device.Launch
	locals map[*ir.Value][]uint64

	copies  []pendingCopy
	batches int // of copies, that have ended
}

func (t *thread) step(v *ir.Value) bool {
	var x uint64
	switch v.Op {
	case ir.Arg:
		x = load(uint64(host.AddressOf(&t.launch.Args[v.Imm])), uint64(v.Type.Size()))
	case ir.ArgBlock:
		x = uint64(host.AddressOf(&t.launch.Args[0]))
	case ir.SharedBase:
		block := simt.Shared[byte](t.item, 0, int(t.launch.Shared)+ir.VectorSize)
		if last := len(block) - 1; block[last] == 0 { // a GPU's is not zeroed either
			copy(block, bytes.Repeat([]byte{0x5a}, len(block)))
		}
		x = (uint64(host.AddressOf(&block[0])) + ir.VectorSize - 1) &^ (ir.VectorSize - 1)
	case ir.GroupID:
		x = uint64(t.item.Group[v.Imm])
	case ir.LocalIndex:
		x = uint64(t.item.LocalIndex)
	case ir.Local:
		if t.locals == nil {
			t.locals = map[*ir.Value][]uint64{}
		}
		if t.locals[v] == nil {
			t.locals[v] = make([]uint64, v.Imm/8+1)
		}
		x = uint64(host.AddressOf(&t.locals[v][0]))
	// As on a GPU, threads meet wherever they wait at the same kind of instruction, unless it is Converged.
	case ir.Barrier:
		if v.Flags&ir.Converged != 0 {
			t.item.Barrier(uintptr(unsafe.Pointer(v)))
		} else {
			t.item.Barrier(uintptr(v.Op))
		}
	case ir.Ballot:
		x = uint64(t.item.Ballot(uintptr(v.Op), t.get(v.Args[0]) != 0))
	case ir.Shuffle:
		x = simt.Shuffle(t.item, uintptr(v.Op), t.get(v.Args[0]), int(t.get(v.Args[1])))
	case ir.LoadMatrices:
		t.loadMatrices(v)
	case ir.MultiplyF16, ir.MultiplyBF16:
		t.multiplyTiles(v)
	case ir.CopyAsync:
		t.copyAsync(v)
	case ir.Await:
		t.await(int(v.Args[0].Int()))
	case ir.Fence, ir.AllLive:
	default:
		panic(fmt.Sprintf("interp: reached %v at %v", v.Op, v.Pos))
	}
	t.values[v.ID] = x
	return true
}
