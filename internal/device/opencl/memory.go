package opencl

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/opencl/cl"
	"github.com/gander-gpu/gander/internal/native"
)

const alignment = 64

// model is a way to have memory with plain addresses. A kernel finds those among its arguments, where
// the driver does not see them, so each model has a way to tell it that they are in use.
type model struct {
	// alloc gives 0 if it fails. The host reads and writes the memory if visible is set.
	alloc func(size uintptr, visible bool) uintptr
	free  func(address uintptr) error
	// The models' own functions for these have the same parameters.
	copy, fill, setArg *cl.Function
	// listed says that each launch must name the blocks that it uses.
	listed bool
}

// unified is the model of cl_intel_unified_shared_memory.
func unified(d cl.Device, context uintptr) (model, error) {
	var errs []error
	find := func(name string) *cl.Function {
		f, err := cl.Extension(d.Platform, name)
		errs = append(errs, err)
		return f
	}
	onDevice, onHost, free := find("clDeviceMemAllocINTEL"), find("clHostMemAllocINTEL"), find("clMemBlockingFreeINTEL")
	m := model{
		alloc: func(size uintptr, visible bool) uintptr {
			if visible {
				return onHost.Call(context, 0, size, alignment, 0)
			}
			return onDevice.Call(context, d.ID, 0, size, alignment, 0)
		},
		free: func(address uintptr) error { return free.Do(context, address) },
		copy: find("clEnqueueMemcpyINTEL"), fill: find("clEnqueueMemFillINTEL"), setArg: find("clSetKernelArgMemPointerINTEL"),
	}
	return m, errors.Join(errs...)
}

// virtual is the model of OpenCL's own shared virtual memory.
func virtual(context uintptr) model {
	return model{
		alloc: func(size uintptr, visible bool) uintptr {
			if visible {
				return cl.SVMAlloc.Call(context, cl.MemReadWrite|cl.MemSVMFineGrainBuffer, size, alignment)
			}
			return cl.SVMAlloc.Call(context, cl.MemReadWrite, size, alignment)
		},
		free: func(address uintptr) error {
			cl.SVMFree.Call(context, address)
			return nil
		},
		copy: cl.EnqueueSVMMemcpy, fill: cl.EnqueueSVMMemFill, setArg: cl.SetKernelArgSVMPointer, listed: true,
	}
}

// memory keeps count of a device's blocks. Drivers promise more than they have, and fail only when it is used.
type memory struct {
	model
	largest int64

	mu      sync.RWMutex
	room    int64
	blocks  []block // by address
	signals []uintptr
}

type block struct{ address, size uintptr }

func newMemory(c candidate, context uintptr, size int64) (m *memory, err error) {
	m = &memory{model: virtual(context), room: size, largest: int64(c.number(cl.DeviceMaxMemAllocSize))}
	if c.USM {
		m.model, err = unified(c.Device, context)
	}
	return m, err
}

// after counts the blocks that begin at or below an address.
func (m *memory) after(address uintptr) int {
	i, found := slices.BinarySearchFunc(m.blocks, address, func(b block, a uintptr) int { return cmp.Compare(b.address, a) })
	if found {
		i++
	}
	return i
}

func (m *memory) Alloc(size int64) (device.Address, error) {
	if size > m.largest {
		return 0, fmt.Errorf("%w: the OpenCL driver gives at most %d bytes in one piece", device.ErrOutOfMemory, m.largest)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	var address uintptr
	if size <= m.room {
		address = m.alloc(uintptr(size), false)
	}
	if address == 0 {
		return 0, device.ErrOutOfMemory
	}
	m.room, m.blocks = m.room-size, slices.Insert(m.blocks, m.after(address), block{address, uintptr(size)})
	return device.Address(address), nil
}

func (m *memory) Free(a device.Address) error {
	m.mu.Lock()
	i := m.after(uintptr(a)) - 1
	m.room += int64(m.blocks[i].size)
	m.blocks = slices.Delete(m.blocks, i, i+1)
	m.mu.Unlock()
	return m.free(uintptr(a))
}

func (m *memory) Signals(n int) (device.Address, []uint64, error) {
	address := m.alloc(uintptr(8*n), true)
	if address == 0 {
		return 0, nil, device.ErrOutOfMemory
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.signals = append(m.signals, address)
	words := unsafe.Slice(native.Pointer[uint64](address), n)
	clear(words)
	return device.Address(address), words, nil
}

func (m *memory) freeSignals() (err error) {
	for _, address := range m.signals {
		err = errors.Join(err, m.free(address))
	}
	return err
}

// Pin does nothing, as OpenCL cannot pin memory that it did not allocate.
func (*memory) Pin([]byte) error { return nil }

func (*memory) Unpin([]byte) error { return nil }

// reachable lists the blocks that a kernel can reach: the signals, and those that its arguments point into.
func (m *memory) reachable(args []byte) []uintptr {
	m.mu.RLock()
	defer m.mu.RUnlock()
	list := slices.Clone(m.signals)
	for word := range slices.Chunk(args, 8) {
		address := uintptr(binary.LittleEndian.Uint64(word))
		if i := m.after(address) - 1; i >= 0 && address-m.blocks[i].address < m.blocks[i].size {
			list = append(list, m.blocks[i].address)
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}
