package gander

import (
	"context"
	"io"

	"github.com/gander-gpu/gander/internal/core"
)

// A Device is a processor that runs kernels, with its memory, and a stream of work for it. Work that one
// goroutine gives to it takes effect in the order given. [Device.NewStream] gives more streams.
type Device core.Device

// Open opens a device by name:
//
//   - "cuda" is an NVIDIA GPU, and "cuda:1" the second of several.
//   - "hip" is an AMD GPU. It has not run on real hardware.
//   - "opencl" is a device whose OpenCL driver takes SPIR-V. It has not run on a GPU.
//   - "cpu" runs kernels as vector machine code, on all cores.
//   - "go" calls the Go function itself for each item. It is the slow reference, and the place for a debugger.
//
// The empty name stands for $GANDER_DEVICE or, if that is not set, the first of these that works,
// leaving out an OpenCL device that "cpu" would outrun.
// A device that is named and missing is an error. So is one that gives wrong results in a short check,
// which runs once for each model and version of its driver.
func Open(name string) (*Device, error) {
	d, err := core.Open(name)
	return (*Device)(d), err
}

func (d *Device) core() *core.Device { return (*core.Device)(d) }

// Name gives the name by which [Open] opens the device.
func (d *Device) Name() string { return d.core().Name() }

// String gives the device's name and model, as in "cuda (NVIDIA H100 80GB HBM3)".
func (d *Device) String() string { return d.Name() + " (" + d.core().Info().Model + ")" }

// Sync waits for the stream's work. If its kernels have panicked since its last Sync, whichever
// goroutine launched them, it returns the first of those panics as a [*PanicError]. On the Device that
// [Open] gave, Sync waits for all streams, and also returns their panics that no call has returned.
func (d *Device) Sync() error { return d.core().Wait(context.Background()) }

// Wait is [Device.Sync], but gives up with the context's error when that ends. The work goes on.
func (d *Device) Wait(ctx context.Context) error { return d.core().Wait(ctx) }

// SetOutput says where [kernel.Printf] writes in later launches; at first that is standard output. A launch's
// lines are written in the order of its items, no later than the next Sync or SetOutput, or read of an array
// that it wrote. If the writer uses the device, it gets an error.
func (d *Device) SetOutput(w io.Writer) { d.core().SetOutput(w) }

// Close waits for all work on the device and frees its arrays, which then give [ErrClosed].
// On a stream from [Device.NewStream], it only waits for that stream and ends it.
// It returns a kernel's panic that no other call has returned. Closing again does nothing.
func (d *Device) Close() error { return d.core().Close() }
