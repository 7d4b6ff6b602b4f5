package host

import (
	"time"

	"github.com/gander-gpu/gander/internal/device"
)

// Queue implements device.Queue for the host's memory. Each call does its work before it returns.
type Queue struct{}

// Zero clears memory.
func (Queue) Zero(a device.Address, size int64) error {
	clear(bytes(a, size))
	return nil
}

// Copy copies within the device.
func (q Queue) Copy(dst, src device.Address, size int64) error {
	return q.Upload(dst, bytes(src, size))
}

// Upload copies to the device.
func (Queue) Upload(dst device.Address, src []byte) error {
	copy(bytes(dst, int64(len(src))), src)
	return nil
}

// Download copies from the device.
func (Queue) Download(dst []byte, src device.Address) error {
	copy(dst, bytes(src, int64(len(dst))))
	return nil
}

// Mark gives the present moment.
func (Queue) Mark(bool) (device.Event, error) { return moment(time.Now()), nil }

// After has nothing to wait for.
func (Queue) After(device.Event) error { return nil }

// Sync has nothing to wait for.
func (Queue) Sync() error { return nil }

// Close has nothing to release.
func (Queue) Close() error { return nil }

// moment is an event that has happened.
type moment time.Time

func (moment) Done() (bool, error) { return true, nil }

func (moment) Wait() error { return nil }

func (m moment) Since(earlier device.Event) (time.Duration, error) {
	return time.Time(m).Sub(time.Time(earlier.(moment))), nil
}

func (moment) Release() {}
