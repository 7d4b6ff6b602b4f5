package core

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gander-gpu/gander/internal/goroutine"
)

// callbacks lists the calls of the program's own code that are in progress in the middle of an operation.
type callbacks struct {
	count atomic.Int32
	mu    sync.Mutex
	calls []callback
}

// callback is such a call. Its goroutine holds the turn of one block of pinned memory, or else those of arrays.
type callback struct {
	goroutine uintptr
	pinned    *block
}

var (
	errInCallback = errors.New("gander: a function that the device is calling cannot close it, as that waits for the call; close it afterwards")
	errLent       = errors.New("gander: the function that has been lent this pinned memory cannot also use it through Gander")
	errLentArrays = errors.New("gander: a function that has been lent arrays cannot use any of their device through Gander; do that before or afterwards")
)

// begin lists the caller until it calls end.
func (c *callbacks) begin(pinned *block) (end func()) {
	call := callback{goroutine.ID(), pinned}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls = append(c.calls, call)
	c.count.Add(1)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		i := slices.Index(c.calls, call)
		c.calls = slices.Delete(c.calls, i, i+1)
		c.count.Add(-1)
	}
}

func (c *callbacks) includeCaller() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(c.calls, func(call callback) bool { return call.goroutine == goroutine.ID() })
}

// refuse fails if the caller might wait for ever for a block's turn: because it has that itself, or because it has
// an array's, for which work that has the block's may be waiting. Work that waits for pinned memory has no array's.
func (c *callbacks) refuse(b *block) error {
	if c.count.Load() == 0 {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case slices.Contains(c.calls, callback{goroutine.ID(), nil}):
		return errLentArrays
	case slices.Contains(c.calls, callback{goroutine.ID(), b}):
		return errLent
	}
	return nil
}
