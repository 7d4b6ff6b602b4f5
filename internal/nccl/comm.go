package nccl

import (
	"cmp"
	"runtime"
	"unsafe"

	"github.com/gander-gpu/gander/internal/native"
)

// Comm is a communicator. It takes one call at a time, and each queues its work on a stream. Any two
// ranks must queue the operations that they share in the same order.
type Comm uintptr

// Join makes a communicator on the current card, together with the other ranks.
func Join(id ID, rank, size int) (c Comm, err error) {
	native.KeepSignals(func() { // its network plug-ins may replace handlers
		err = check(commInit.Call(uintptr(unsafe.Pointer(&c)), uintptr(size), uintptr(rank), 1, uintptr(unsafe.Pointer(&id)), 0))
	})
	return c, err
}

// Close waits for the communicator's work, and frees it.
func (c Comm) Close() error {
	result := make(chan error)
	go func() {
		runtime.LockOSThread() // and the thread ends with the goroutine, as NCCL changes its context
		result <- check(commDestroy.Call(uintptr(c)))
	}()
	return <-result
}

// Message is one end of a transfer.
type Message struct {
	Address  uintptr
	Size     int
	Peer     int
	Incoming bool
}

// Transfer sends and receives messages, all at once. Those between two ranks match in their order.
func (c Comm) Transfer(stream uintptr, messages []Message) error {
	err := check(groupStart.Call())
	if err != nil {
		return err
	}
	for _, m := range messages {
		f := send
		if m.Incoming {
			f = recv
		}
		if err == nil && m.Size > 0 {
			err = check(f.Call(m.Address, uintptr(m.Size), uintptr(bytes), uintptr(m.Peer), uintptr(c), stream))
		}
	}
	return cmp.Or(err, check(groupEnd.Call()))
}

// Broadcast copies the root's bytes to those of all ranks.
func (c Comm) Broadcast(stream, address uintptr, size, root int) error {
	return check(broadcast.Call(address, address, uintptr(size), uintptr(bytes), uintptr(root), uintptr(c), stream))
}

// AllGather fills dst with the size bytes at src of each rank in turn.
func (c Comm) AllGather(stream, dst, src uintptr, size int) error {
	return check(allGather.Call(src, dst, uintptr(size), uintptr(bytes), uintptr(c), stream))
}

// Sum adds the n elements at src of all ranks, in an order of NCCL's choosing.
func (c Comm) Sum(stream, dst, src uintptr, n int, t Type) error {
	return check(allReduce.Call(src, dst, uintptr(n), uintptr(t), sum, uintptr(c), stream))
}
