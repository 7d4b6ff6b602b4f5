package interpdevice

import (
	"errors"
	"sync"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
)

// queue does its work as late as a GPU may, so that tests see a missing wait.
type queue struct {
	*host.Memory
	mu   sync.Mutex
	work []func() error
}

func (q *queue) add(work func() error) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.work = append(q.work, work)
	return nil
}

// finish does all queued work, and then more.
func (q *queue) finish(more ...func() error) (err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, work := range append(q.work, more...) {
		err = errors.Join(err, work())
	}
	q.work = nil
	return err
}

func (q *queue) Sync() error { return q.finish() }

func (q *queue) Zero(a device.Address, size int64) error {
	return q.add(func() error { return q.Memory.Zero(a, size) })
}

func (q *queue) Copy(dst, src device.Address, size int64) error {
	return q.add(func() error { return q.Memory.Copy(dst, src, size) })
}

func (q *queue) Free(a device.Address) error {
	return q.finish(func() error { return q.Memory.Free(a) })
}

func (q *queue) Upload(dst device.Address, src []byte) error {
	return q.finish(func() error { return q.Memory.Upload(dst, src) })
}

func (q *queue) Download(dst []byte, src device.Address) error {
	return q.finish(func() error { return q.Memory.Download(dst, src) })
}
