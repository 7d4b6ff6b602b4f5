// Package cuda runs kernels on NVIDIA GPUs, through the driver's own library and nothing else.
package cuda

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
)

// function is an entry point of the driver.
type function struct {
	name    string
	address uintptr
}

var functions []*function

func declare(name string) *function {
	f := &function{name: name}
	functions = append(functions, f)
	return f
}

// The entry points, by the names that cuda.h gives to the present versions.
var (
	cuInit                    = declare("cuInit")
	cuDriverGetVersion        = declare("cuDriverGetVersion")
	cuGetErrorString          = declare("cuGetErrorString")
	cuDeviceGetCount          = declare("cuDeviceGetCount")
	cuDeviceGet               = declare("cuDeviceGet")
	cuDeviceGetName           = declare("cuDeviceGetName")
	cuDeviceGetAttribute      = declare("cuDeviceGetAttribute")
	cuDeviceTotalMem          = declare("cuDeviceTotalMem_v2")
	cuDevicePrimaryCtxRetain  = declare("cuDevicePrimaryCtxRetain")
	cuDevicePrimaryCtxRelease = declare("cuDevicePrimaryCtxRelease_v2")
	cuCtxSetCurrent           = declare("cuCtxSetCurrent")
	cuStreamCreate            = declare("cuStreamCreate")
	cuStreamDestroy           = declare("cuStreamDestroy_v2")
	cuStreamSynchronize       = declare("cuStreamSynchronize")
	cuMemAlloc                = declare("cuMemAlloc_v2")
	cuMemFree                 = declare("cuMemFree_v2")
	cuMemHostAlloc            = declare("cuMemHostAlloc")
	cuMemFreeHost             = declare("cuMemFreeHost")
	cuMemHostGetDevicePointer = declare("cuMemHostGetDevicePointer_v2")
	cuMemsetD8Async           = declare("cuMemsetD8Async")
	cuMemcpyHtoDAsync         = declare("cuMemcpyHtoDAsync_v2")
	cuMemcpyDtoHAsync         = declare("cuMemcpyDtoHAsync_v2")
	cuMemcpyDtoDAsync         = declare("cuMemcpyDtoDAsync_v2")
	cuModuleLoadDataEx        = declare("cuModuleLoadDataEx")
	cuModuleUnload            = declare("cuModuleUnload")
	cuModuleGetFunction       = declare("cuModuleGetFunction")
	cuFuncSetAttribute        = declare("cuFuncSetAttribute")
	cuLaunchKernel            = declare("cuLaunchKernel")
)

// Constants of cuda.h.
const (
	errorOutOfMemory    = 2
	errorInvalidContext = 201
	errorInvalidHandle  = 400

	attributeComputeCapabilityMajor       = 75
	attributeComputeCapabilityMinor       = 76
	attributeMaxSharedMemoryPerBlockOptin = 97
	funcAttributeMaxDynamicSharedSize     = 8
	jitErrorLogBuffer                     = 5
	jitErrorLogBufferSizeBytes            = 6
	memHostAllocDeviceMap                 = 2
	streamNonBlocking                     = 1
)

// oldestDriver is CUDA 12.1, the first that takes the PTX which Gander prints.
const oldestDriver = 12010

var start = sync.OnceValue(func() error {
	if err := bind(functions); err != nil {
		return fmt.Errorf("the NVIDIA driver did not load: %w", err)
	}
	var version int32
	if err := cuDriverGetVersion.call(uintptr(unsafe.Pointer(&version))); err != nil {
		return err
	}
	if version < oldestDriver {
		return fmt.Errorf("the NVIDIA driver supports CUDA %d.%d; Gander needs 12.1, which came with driver 530", version/1000, version%1000/10)
	}
	return cuInit.call(0)
})

// call calls a function that needs no context.
//
//go:uintptrescapes
func (f *function) call(args ...uintptr) error { return f.check(invoke(f.address, args)) }

func (f *function) check(code uint32) error {
	switch code {
	case 0:
		return nil
	case errorOutOfMemory:
		return fmt.Errorf("%s: %w", f.name, device.ErrOutOfMemory)
	}
	text := new(*byte)
	var pin runtime.Pinner
	pin.Pin(text)
	defer pin.Unpin()
	invoke(cuGetErrorString.address, []uintptr{uintptr(code), uintptr(unsafe.Pointer(text))})
	return fmt.Errorf("%s: %s (CUDA error %d)", f.name, cString(*text), code)
}

func cString(p *byte) string {
	n := 0
	for p != nil && *(*byte)(unsafe.Add(unsafe.Pointer(p), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(p, n))
}
