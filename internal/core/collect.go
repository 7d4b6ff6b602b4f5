package core

import (
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/gander-gpu/gander/internal/device"
)

// allocate gets a block. The garbage collector does not know what dropped arrays hold, so it is made
// to run when the memory in use has grown much, and before an allocation fails.
func (d *Device) allocate(size int64) (device.Address, error) {
	address, err := device.Address(0), ErrOutOfMemory
	if size <= d.info.Memory {
		address, err = d.memory.get(size, false)
		for tries := 0; tries < 3 && (errors.Is(err, errCrowded) || errors.Is(err, ErrOutOfMemory)); tries++ {
			collect(time.Duration(tries) * 5 * time.Millisecond)
			address, err = d.memory.get(size, true)
		}
	}
	if errors.Is(err, ErrOutOfMemory) {
		err = fmt.Errorf("%w: %d bytes wanted, with %d of its %d in use by this program", ErrOutOfMemory, size, d.memory.inUse(), d.info.Memory)
	}
	return address, d.wrap(err)
}

// collect frees the arrays that have been dropped. Cleanups run in no fixed order, on goroutines of
// their own, so it can only wait for one of its own, and then for grace.
func collect(grace time.Duration) {
	done := make(chan struct{})
	runtime.AddCleanup(new(*byte), func(done chan struct{}) { close(done) }, done)
	runtime.GC()
	select {
	case <-done:
	case <-time.After(100 * time.Millisecond): // the program's own cleanups may block
	}
	runtime.Gosched()
	time.Sleep(grace)
}
