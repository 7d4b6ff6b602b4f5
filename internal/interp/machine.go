package interp

import (
	"fmt"

	"github.com/gander-gpu/gander/internal/device/host"
	"github.com/gander-gpu/gander/internal/ir"
)

// What a Machine may spend in its whole life.
const (
	maxCalls = 1 << 23
	maxDepth = 10_000
)

// MaxMemory is the most bytes that a machine holds.
const MaxMemory = 1 << 28

// Machine runs functions as they are lowered, before any pass. Each Local gives new memory, which
// lasts as long as the Machine does. Only calls are counted, so a loop that may not end must make one.
type Machine struct {
	natives map[*ir.Callee]Native
	tables  map[*ir.Table]uint64
	blocks  [][]uint64
	free    []uint64

	calls, depth int
	used         uint64
	failure      *ir.Error
}

// Native is a function of the host, from the bits of its arguments to those of its results.
type Native func(args []uint64) []uint64

// NewMachine returns a Machine with no memory.
func NewMachine() *Machine {
	return &Machine{natives: map[*ir.Callee]Native{}, tables: map[*ir.Table]uint64{}}
}

// Define gives the callee by which a Call, whatever its symbol, runs a function of the host.
func (m *Machine) Define(name string, fn Native) *ir.Callee {
	callee := &ir.Callee{Name: name}
	m.natives[callee] = fn
	return callee
}

// Allocate gives the address of count zeroed elements. If they are too many, it gives 0 and the run fails.
func (m *Machine) Allocate(count, size uint64) uint64 {
	if size > 0 && count > (MaxMemory-m.used)/size {
		m.fail(nil, "needs more than %d MiB", MaxMemory>>20)
		return 0
	}
	m.used += count * size
	words := count*size/8 + 1 // so that the address just past the end is still inside
	if uint64(len(m.free)) < words {
		m.free = make([]uint64, max(words, 1024))
		m.blocks = append(m.blocks, m.free)
	}
	address := uint64(host.AddressOf(&m.free[0]))
	m.free = m.free[words:]
	return address
}

// Bytes gives a view of the Machine's memory.
func (m *Machine) Bytes(address, size uint64) []byte {
	if size == 0 {
		return nil
	}
	return memory(address, size)
}

// Run runs a function whose only parameter is the address of what it captures, which is nothing.
// A Callee may call Run while it resolves a symbol. After one failure, all runs fail.
func (m *Machine) Run(fn *ir.Func) *ir.Error {
	if m.failure == nil {
		m.call(fn, []uint64{0})
	}
	return m.failure
}

func (m *Machine) fail(pos *ir.Pos, format string, args ...any) {
	if m.failure == nil {
		m.failure = &ir.Error{Pos: pos, Reason: ir.Refusal(fmt.Sprintf(format, args...))}
	}
}

func (m *Machine) call(fn *ir.Func, args []uint64) []uint64 {
	f := &frame{values: make([]uint64, fn.Values)}
	for i, p := range fn.Params {
		f.values[p.ID] = args[i]
	}
	f.other = func(v *ir.Value) bool {
		if m.step(f, v); m.failure != nil && m.failure.Pos == nil {
			m.failure.Pos = v.Pos
		}
		return m.failure == nil
	}
	m.depth++
	end := f.run(fn.Body)
	m.depth--
	return f.getAll(end.Args)
}

func (f *frame) getAll(values []*ir.Value) []uint64 {
	bits := make([]uint64, len(values))
	for i, v := range values {
		bits[i] = f.get(v)
	}
	return bits
}

func (m *Machine) step(f *frame, v *ir.Value) {
	switch v.Op {
	case ir.Local:
		f.values[v.ID] = m.Allocate(1, v.Imm)
	case ir.Global:
		f.values[v.ID] = m.table(v.Aux.(*ir.Table))
	case ir.Symbol:
		f.values[v.ID] = v.Imm + 1 // as 0 is nil
	case ir.Call:
		results := m.dispatch(v, f.getAll(v.Args))
		for i := 0; i < len(v.Results) && m.failure == nil; i++ {
			f.values[v.Results[i].ID] = results[i]
		}
	case ir.Check, ir.Panic:
		if v.Op == ir.Panic || f.get(v.Args[0]) == 0 {
			m.fail(v.Pos, "panics")
		}
	case ir.Refuse:
		m.fail(v.Pos, "%s", v.Aux)
	case ir.Print, ir.Fence:
	default:
		m.fail(v.Pos, "needs a running kernel")
	}
}

func (m *Machine) table(t *ir.Table) uint64 {
	if m.tables[t] == 0 {
		size := uint64(len(t.Data))
		if m.tables[t] = m.Allocate(size, 1); m.failure == nil {
			copy(m.Bytes(m.tables[t], size), t.Data)
		}
	}
	return m.tables[t]
}

func (m *Machine) dispatch(v *ir.Value, args []uint64) []uint64 {
	if m.calls++; m.calls > maxCalls || m.depth > maxDepth {
		m.fail(v.Pos, "takes too long")
		return nil
	}
	callee := v.Aux.(*ir.Callee)
	if native := m.natives[callee]; native != nil {
		return native(args[1:])
	}
	return m.call(callee.Resolve(args[0]-1), args[1:])
}
