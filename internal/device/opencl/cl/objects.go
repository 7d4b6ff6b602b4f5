package cl

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/gander-gpu/gander/internal/native"
)

// Device is a device of a platform.
type Device struct{ Platform, ID uintptr }

// Devices starts every driver, and lists their devices. A driver that fails hides only its own.
func Devices() (devices []Device, err error) {
	const most = 64
	var platforms, ids [most]uintptr
	var count uint32
	native.KeepSignals(func() {
		err = GetPlatformIDs.Do(most, uintptr(unsafe.Pointer(&platforms)), uintptr(unsafe.Pointer(&count)))
		if errors.Is(err, ErrPlatformNotFound) {
			err, count = nil, 0
		}
		for _, platform := range platforms[:min(count, most)] {
			failure := GetDeviceIDs.Do(platform, DeviceTypeAll, most, uintptr(unsafe.Pointer(&ids)), uintptr(unsafe.Pointer(&count)))
			if failure == nil {
				for _, id := range ids[:min(count, most)] {
					devices = append(devices, Device{platform, id})
				}
			} else if !errors.Is(failure, ErrDeviceNotFound) {
				err = failure
			}
		}
	})
	if len(devices) > 0 {
		return devices, nil
	}
	return nil, err
}

// NewContext makes a context for the device alone.
func (d Device) NewContext() (context uintptr, err error) {
	native.KeepSignals(func() { context, err = CreateContext.Make(0, 1, uintptr(unsafe.Pointer(&d.ID)), 0, 0) })
	return context, err
}

// NewQueue makes a queue that runs its commands in order, and times them.
func (d Device) NewQueue(context uintptr) (uintptr, error) {
	properties := [...]uint64{QueueProperties, QueueProfilingEnable, 0}
	return CreateCommandQueueWithProperties.Make(context, d.ID, uintptr(unsafe.Pointer(&properties)))
}

// Build compiles a program and gives one of its kernels, which keeps the program alive. An error
// ends with the compiler's log.
func (d Device) Build(program uintptr, options, name string) (kernel uintptr, err error) {
	native.KeepSignals(func() {
		if err = BuildProgram.Do(program, 0, 0, uintptr(unsafe.Pointer(native.Text(options))), 0, 0); err == nil {
			kernel, err = CreateKernel.Make(program, uintptr(unsafe.Pointer(native.Text(name))))
		}
	})
	if err != nil {
		log, _ := String(GetProgramBuildInfo, program, d.ID, ProgramBuildLog)
		return 0, fmt.Errorf("%w\n%s", err, log)
	}
	return kernel, nil
}
