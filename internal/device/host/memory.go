// Package host is the memory of the devices that run on the host's own processor. It lies on Go's
// heap, where the race detector sees it, and an address in it is a real pointer.
package host

import (
	"sync"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
)

const alignment = 64

// Memory implements device.Memory.
type Memory struct {
	size int64

	mu     sync.Mutex
	blocks map[device.Address][]byte
	used   int64
}

// Installed is the machine's memory in bytes.
var Installed = sync.OnceValue(installed)

// NewMemory returns a Memory that gives out at most what the machine has.
func NewMemory() *Memory {
	return &Memory{size: Installed(), blocks: map[device.Address][]byte{}}
}

// Size is the machine's memory in bytes.
func (m *Memory) Size() int64 { return m.size }

// InHostMemory marks the devices that have this memory.
func (*Memory) InHostMemory() {}

// Pointer converts an address in a block that has not been freed.
func Pointer(a device.Address) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&a)) }

// AddressOf converts a pointer to the heap.
func AddressOf[T any](p *T) device.Address { return device.Address(uintptr(unsafe.Pointer(p))) }

func bytes(a device.Address, n int64) []byte { return unsafe.Slice((*byte)(Pointer(a)), n) }

// Alloc refuses more than the machine has, as Go would end the process if it could not get it.
func (m *Memory) Alloc(size int64) (device.Address, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if size > m.size-m.used-alignment {
		return 0, device.ErrOutOfMemory
	}
	block := make([]byte, size+alignment)
	a := (AddressOf(&block[0]) + alignment - 1) &^ (alignment - 1)
	m.blocks[a] = block
	m.used += int64(len(block))
	return a, nil
}

// Free leaves the block to the garbage collector.
func (m *Memory) Free(a device.Address) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.used -= int64(len(m.blocks[a]))
	delete(m.blocks, a)
	return nil
}

// Signals gives words of ordinary memory.
func (m *Memory) Signals(n int) (device.Address, []uint64, error) {
	a, err := m.Alloc(8 * int64(n))
	if err != nil {
		return 0, nil, err
	}
	return a, unsafe.Slice((*uint64)(Pointer(a)), n), nil
}

// Pin has nothing to do.
func (*Memory) Pin([]byte) error { return nil }

// Unpin has nothing to do.
func (*Memory) Unpin([]byte) error { return nil }

// NewQueue gives a queue that does its work at once.
func (*Memory) NewQueue() (device.Queue, error) { return Queue{}, nil }

// Within runs call after the queue's work.
func (*Memory) Within(q device.Queue, call func(stream uintptr) error) error {
	if err := q.Sync(); err != nil {
		return err
	}
	return call(0)
}

// Holds takes the caller's word, as nothing tells what memory a process has.
func (*Memory) Holds(device.Address, int64) error { return nil }
