package gander

// MemoryStats is what a device's memory holds. Sizes are in bytes, and include rounding and a few
// megabytes that Gander itself uses.
type MemoryStats struct {
	InUse       int64 // by arrays, also by dropped ones that have not been collected yet
	Peak        int64 // the most that InUse has been
	Pooled      int64 // freed, and kept for the next allocations
	Limit       int64 // on InUse and Pooled together
	Total       int64 // that the device has
	Collections int64 // how often an allocation has run the garbage collector
}

// Memory tells what the device's memory holds.
func (d *Device) Memory() MemoryStats { return MemoryStats(d.core().Memory()) }

// SetMemoryLimit bounds the bytes that the device holds for this program, on all its streams; zero lifts
// the limit. An allocation that would pass it fails with an [*OutOfMemoryError]. Arrays that exist stay.
func (d *Device) SetMemoryLimit(bytes int64) error { return d.core().SetMemoryLimit(bytes) }

// Trim frees the arrays that have been dropped, and gives all pooled memory back to the driver, for other
// libraries and programs to use. It may wait for the device.
func (d *Device) Trim() error { return d.core().Trim() }

// Scope calls f, and then frees the arrays that its goroutine made on the device meanwhile, except those
// on which [array.Array.Keep] was called. Scopes nest. Other goroutines are not affected, even if f starts them.
func (d *Device) Scope(f func() error) error { return d.core().Scope(f) }
