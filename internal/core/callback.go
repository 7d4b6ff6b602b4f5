package core

import (
	"errors"
	"slices"
	"sync"

	"github.com/gander-gpu/gander/internal/goroutine"
)

// callbacks lists the goroutines that run the program's own code in the middle of an operation.
type callbacks struct {
	mu         sync.Mutex
	goroutines []uintptr // once for each such call
}

var errInCallback = errors.New("gander: a function that the device is calling cannot close it, as that waits for the call; close it afterwards")

// begin lists the caller until it calls end.
func (c *callbacks) begin() (end func()) {
	id := goroutine.ID()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.goroutines = append(c.goroutines, id)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		i := slices.Index(c.goroutines, id)
		c.goroutines = slices.Delete(c.goroutines, i, i+1)
	}
}

func (c *callbacks) includeCaller() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Contains(c.goroutines, goroutine.ID())
}
