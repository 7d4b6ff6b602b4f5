// Package device is the interface between Gander's runtime and the drivers in the folders below it.
package device

import (
	"errors"

	"github.com/gander-gpu/gander/internal/target"
)

// Address is a place in a device's memory.
type Address uint64

// ErrOutOfMemory is what an allocation wraps when the device is full.
var ErrOutOfMemory = errors.New("out of memory")

// Info describes a device.
type Info struct {
	Model     string
	Memory    int64 // in bytes
	MaxShared int64 // the most bytes of shared memory that a group may have
	// Queued says that work runs in the order in which it was given, after the call that gave it
	// has returned. On other devices each call finishes its work, and calls run side by side.
	Queued bool
	// Vectors says that a few cores each run a subgroup as vectors, and the rest of its group afterwards.
	Vectors bool
}

// Memory is a device's memory. Its methods are safe for concurrent use.
type Memory interface {
	// Alloc gives uninitialised memory at a multiple of 64 bytes.
	Alloc(size int64) (Address, error)
	// Free gives back what Alloc gave, once queued work is done with it.
	Free(a Address) error
	Zero(a Address, size int64) error
	Copy(dst, src Address, size int64) error
	// Upload has read src when it returns.
	Upload(dst Address, src []byte) error
	// Download has filled dst when it returns.
	Download(dst []byte, src Address) error
	// Signals gives n words, zero at first, that kernels write at the address, and that the host reads
	// with no transfer. They last as long as the device.
	Signals(n int) (Address, []uint64, error)
}

// Device runs kernels. Its methods are safe for concurrent use, except that Close comes last.
type Device interface {
	Memory
	Info() Info
	// Target is the back end whose code the device loads, or nil if it calls Go functions instead.
	Target() target.Target
	Load(code []byte) (Kernel, error)
	// Sync waits for all queued work.
	Sync() error
	Close() error
}

// Kernel is loaded code.
type Kernel interface {
	// Launch runs the kernel. It keeps no reference to l.
	Launch(l *Launch) error
	// Release frees the code, which must have no launch in progress.
	Release()
}

// Launch is one run of a kernel, over a range that is not empty. Axis 2 is innermost.
type Launch struct {
	Extent [3]int // items in the range
	Group  [3]int // items, or hardware threads, in a group
	Groups [3]int // groups to start
	Shared int64  // bytes of shared memory a group
	Args   []byte // 8-aligned, and a multiple of 8 long
}
