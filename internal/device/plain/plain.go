// Package plain is the device "go": it calls the Go function itself for each item, on all cores.
package plain

import (
	"errors"
	"reflect"
	"runtime"
	"slices"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
	"github.com/gander-gpu/gander/internal/intrinsic"
	"github.com/gander-gpu/gander/internal/simt"
	"github.com/gander-gpu/gander/internal/target"
)

// Device implements device.Device, and runs kernels by Call.
type Device struct{ *host.Memory }

// Open returns a new device.
func Open() (device.Device, error) { return Device{host.NewMemory()}, nil }

// Info describes the device.
func (d Device) Info() device.Info {
	return device.Info{Model: "plain Go", Driver: runtime.Version(), Memory: d.Size(), MaxShared: 1 << 20}
}

// Target is nil, as nothing is compiled.
func (Device) Target() target.Target { return nil }

// Load fails, as nothing is compiled.
func (Device) Load([]byte) (device.Kernel, error) { return nil, errors.ErrUnsupported }

// Close has nothing to release.
func (Device) Close() error { return nil }

// Call runs a kernel, whose arguments after its kernel.Thread are args.
func Call(kernel reflect.Value, args []reflect.Value, grid simt.Grid, cooperative bool) simt.Result {
	return simt.Call(grid, cooperative, kernel, func(it *simt.Item) []reflect.Value {
		item := intrinsic.NewItem(it) // all that a Thread holds
		thread := reflect.NewAt(kernel.Type().In(0), unsafe.Pointer(&item)).Elem()
		return slices.Concat([]reflect.Value{thread}, args)
	})
}
