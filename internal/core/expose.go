package core

import (
	"runtime"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device/host"
)

// OnHost reports whether the device's memory is the host's own, and its work is done when a launch returns.
func (d *Device) OnHost() bool {
	_, ok := d.driver.(interface{ InHostMemory() })
	return ok && !d.info.Queued
}

// Expose lets plain Go work on arrays of a device that is [Device.OnHost]: use gets the lowest address of each.
// It fails if a panic has spoiled one of them.
func (d *Device) Expose(arrays []*Span, use func(addresses []unsafe.Pointer)) error {
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	defer runtime.KeepAlive(arrays)
	addresses := make([]unsafe.Pointer, len(arrays))
	for i, a := range arrays {
		if !a.Buffer.acquire() {
			return ErrFreed
		}
		defer a.Buffer.release()
		if err := d.failures.of(a.Buffer.storage); err != nil {
			return err
		}
		addresses[i] = unsafe.Add(host.Pointer(a.Buffer.address), a.Offset)
	}
	use(addresses)
	return nil
}
