package gpu

import (
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
)

// A bell is a word of the host's memory to which a stream writes a count. The host sees that about a
// microsecond before the driver's own wait would return.
type bell struct {
	address device.Address
	count   *uint32
}

const (
	maxBells = 512
	// No work is done sooner than this after it was given. The driver is the quicker to tell of work that is.
	soonest = 4 * time.Microsecond
	// After listening for this long, a wait is left to the driver, which also finds faults and lets Go use the thread's place.
	listenTime = time.Millisecond
)

// newBells makes the card's bells, if its driver can ring them. Later that might have to wait for a kernel.
func (c *card) newBells() error {
	// Windows, also under WSL, may hold work back until the driver is asked to wait for it.
	if c.vendor.funcs[streamWriteValue] == 0 || runtime.GOOS == "windows" || exists(wslNode) {
		return nil
	}
	address, words, err := c.Signals(maxBells)
	for i := range words {
		c.bells = append(c.bells, bell{address + device.Address(8*i), (*uint32)(unsafe.Pointer(&words[i]))})
	}
	return err
}

// takeBell gives the zero bell if none is left.
func (c *card) takeBell() (b bell) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.bells) > 0 {
		b, c.bells = c.bells[0], c.bells[1:]
	}
	return b
}

var epoch = time.Now()

// gave takes note that the stream has just got work, and passes on the error of the call that gave it.
func (q *queue) gave(err error) error {
	q.given.Store(int64(time.Since(epoch)))
	return err
}

func (q *queue) Sync() error {
	running := time.Since(epoch)-time.Duration(q.given.Load()) < soonest
	// What other code has printed on the card comes out only in the driver's wait.
	if !q.foreign.Swap(false) && running && q.listen() {
		return nil
	}
	return q.callOften(streamSynchronize, q.stream[:])
}

// listen reports whether the bell has told that the work given so far is done.
func (q *queue) listen() bool {
	want, ok := q.ring()
	for start := time.Now(); ok && time.Since(start) < listenTime; {
		for range 256 {
			if int32(atomic.LoadUint32(q.bell.count)-want) >= 0 {
				return true
			}
		}
	}
	return false
}

// ring has the stream write the next count, after a fence.
func (q *queue) ring() (count uint32, ok bool) {
	q.launching.Lock()
	defer q.launching.Unlock()
	if q.bell.count == nil {
		if q.bell = q.takeBell(); q.bell.count == nil {
			return 0, false
		}
	}
	q.rung++
	args := append(q.args[:0], q.stream[0], uintptr(q.bell.address), uintptr(q.rung), 0)
	return q.rung, q.invokeOften(streamWriteValue, args) == 0
}
