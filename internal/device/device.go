// Package device is the interface between Gander's runtime and the drivers in the folders below it.
// All methods are safe for concurrent use, except that Close and Release come last.
package device

import (
	"errors"
	"time"

	"github.com/gander-gpu/gander/internal/target"
)

// Address is a place in a device's memory.
type Address uint64

// Errors that a driver wraps.
var (
	// ErrOutOfMemory says that the device is full.
	ErrOutOfMemory = errors.New("out of memory")
	// ErrLost says that a fault has made the device useless to this process.
	ErrLost = errors.New("the device is lost until the program restarts")
)

// Info describes a device.
type Info struct {
	Model     string
	Driver    string   // its name and version
	Notes     []string // for people: what the device has, lacks or emulates
	Memory    int64    // in bytes
	MaxShared int64    // the most bytes of shared memory that a group may have
	// Queued says that a queue runs its work in the order in which it was given, after the call that gave it
	// has returned. On other devices each call finishes its work, and calls run side by side.
	Queued bool
	// Vectors says that a few cores each run a subgroup as vectors, and the rest of its group afterwards.
	Vectors bool
}

// Memory is a device's memory.
type Memory interface {
	// Alloc gives uninitialised memory at a multiple of 64 bytes.
	Alloc(size int64) (Address, error)
	// Free gives back what Alloc gave. No queued work uses it any more.
	Free(a Address) error
	// Signals gives n words, zero at first, that kernels write at the address, and that the host reads
	// with no transfer. They last as long as the device.
	Signals(n int) (Address, []uint64, error)
	// Pin makes transfers to and from whole pages of Go's heap fast, until Unpin. It may do nothing.
	Pin(pages []byte) error
	Unpin(pages []byte) error
}

// Device runs kernels.
type Device interface {
	Memory
	Info() Info
	// Target is the back end whose code the device loads, or nil if it calls Go functions instead.
	Target() target.Target
	Load(code []byte) (Kernel, error)
	NewQueue() (Queue, error)
	// Close comes after that of each queue.
	Close() error
}

// Queue is a sequence of work, which may run side by side with that of the device's other queues.
type Queue interface {
	Zero(a Address, size int64) error
	Copy(dst, src Address, size int64) error
	// The caller of Upload and Download keeps the slice alive, and leaves it alone, until the work is done.
	// They may wait for it unless the slice is pinned.
	Upload(dst Address, src []byte) error
	Download(dst []byte, src Address) error
	// Mark gives an event that happens once the work given so far is done, with no further call needed
	// to start that work. Only a timed event takes part in [Event.Since].
	Mark(timed bool) (Event, error)
	// After makes later work wait for an event of any of the device's queues. The event may be released at once.
	After(e Event) error
	// Sync waits for the work given so far.
	Sync() error
	// Close is called with no work left.
	Close() error
}

// Event is a point in a queue.
type Event interface {
	Done() (bool, error)
	Wait() error
	// Since gives the device's time from another event to this one. Both are done.
	Since(earlier Event) (time.Duration, error)
	Release()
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
	Queue  Queue
	Extent [3]int // items in the range
	Group  [3]int // items, or hardware threads, in a group
	Groups [3]int // groups to start
	Shared int64  // bytes of shared memory a group
	Args   []byte // 8-aligned, and a multiple of 8 long
}
