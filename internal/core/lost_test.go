package core

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
)

// doomed is a device whose work never ends. Once fault is closed, all that waits for it fails.
type doomed struct {
	device.Device
	memory *host.Memory
	fault  chan struct{}
}

type doomedQueue struct {
	host.Queue
	device.Event
	fault chan struct{}
}

var errFault = fmt.Errorf("%w: a wild address", device.ErrLost)

func (doomed) Info() device.Info                       { return device.Info{Memory: cardSize, Queued: true} }
func (doomed) Close() error                            { return errFault }
func (d doomed) NewQueue() (device.Queue, error)       { return doomedQueue{fault: d.fault}, nil }
func (d doomed) Alloc(n int64) (device.Address, error) { return d.memory.Alloc(n) }
func (d doomed) Free(a device.Address) error           { return d.memory.Free(a) }
func (q doomedQueue) Mark(bool) (device.Event, error)  { return q, nil }
func (q doomedQueue) Sync() error                      { return q.Wait() }
func (doomedQueue) Release()                           {}

func (q doomedQueue) Wait() error {
	<-q.fault
	return errFault
}

func (q doomedQueue) Done() (bool, error) {
	select {
	case <-q.fault:
		return false, errFault
	default:
		return false, nil
	}
}

func TestLostDeviceTellsEveryCaller(t *testing.T) {
	driver := doomed{memory: host.NewMemory(), fault: make(chan struct{})}
	dev, err := newDevice("doomed", driver)
	if err != nil {
		t.Fatal(err)
	}
	lost := func(err error) {
		if want := "gander: device doomed: the device is lost until the program restarts: a wild address"; !errors.Is(err, ErrLost) || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	var wg sync.WaitGroup
	for i := range 20 {
		s, streamErr := dev.NewStream()
		b, allocErr := s.Alloc(8)
		if err := errors.Join(streamErr, allocErr, s.Zero(b)); err != nil {
			t.Fatal(err)
		}
		hasty, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		if err := b.Wait(hasty); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a wait past its deadline gave %v", err)
		}
		cancel()
		ctx := []context.Context{t.Context(), context.WithoutCancel(t.Context())}[i%2]
		wg.Go(func() { lost(b.Wait(ctx)) })
		wg.Go(func() { lost(s.Wait(ctx)) })
	}
	close(driver.fault)
	wg.Wait()
	_, err = dev.Alloc(8)
	lost(err)
	lost(dev.Close())
}
