package gpu

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/target/ptx"
)

// Constants of cuda.h.
const (
	cudaComputeCapabilityMajor       = 75
	cudaComputeCapabilityMinor       = 76
	cudaMaxSharedMemoryPerBlockOptin = 97
	cudaMaxDynamicSharedSize         = 8
	cudaPointerDevicePointer         = 3
	cudaJITErrorLogBuffer            = 5
	cudaJITErrorLogBufferSizeBytes   = 6
	cudaJITGenerateLineInfo          = 13
)

// oldestCUDA is 12.1, the first that takes the PTX which Gander prints.
const oldestCUDA = 12010

// CUDA is NVIDIA's driver. Its symbols are the names that cuda.h gives to the versions in CUDA 12.1.
var CUDA = &Vendor{
	name:      "the NVIDIA driver",
	api:       "CUDA",
	libraries: []string{cudaLibrary()},
	install:   "install version 530 or later",
	symbols: [...]string{
		initialise:                "cuInit",
		driverGetVersion:          "cuDriverGetVersion",
		getErrorString:            "cuGetErrorString",
		deviceGetCount:            "cuDeviceGetCount",
		deviceGet:                 "cuDeviceGet",
		deviceGetName:             "cuDeviceGetName",
		deviceGetAttribute:        "cuDeviceGetAttribute",
		deviceTotalMem:            "cuDeviceTotalMem_v2",
		deviceCanAccessPeer:       "cuDeviceCanAccessPeer",
		primaryCtxRetain:          "cuDevicePrimaryCtxRetain",
		primaryCtxRelease:         "cuDevicePrimaryCtxRelease_v2",
		ctxSetCurrent:             "cuCtxSetCurrent",
		ctxEnablePeerAccess:       "cuCtxEnablePeerAccess",
		memAlloc:                  "cuMemAlloc_v2",
		memFree:                   "cuMemFree_v2",
		memGetAddressRange:        "cuMemGetAddressRange_v2",
		pointerGetAttribute:       "cuPointerGetAttribute",
		memHostAlloc:              "cuMemHostAlloc",
		memFreeHost:               "cuMemFreeHost",
		memHostGetDevicePointer:   "cuMemHostGetDevicePointer_v2",
		memHostRegister:           "cuMemHostRegister_v2",
		memHostUnregister:         "cuMemHostUnregister",
		memsetD8Async:             "cuMemsetD8Async",
		memcpyHtoDAsync:           "cuMemcpyHtoDAsync_v2",
		memcpyDtoHAsync:           "cuMemcpyDtoHAsync_v2",
		memcpyDtoDAsync:           "cuMemcpyDtoDAsync_v2",
		streamCreate:              "cuStreamCreate",
		streamDestroy:             "cuStreamDestroy_v2",
		streamSynchronize:         "cuStreamSynchronize",
		streamWaitEvent:           "cuStreamWaitEvent",
		streamWriteValue:          "cuStreamWriteValue32_v2",
		streamBeginCapture:        "cuStreamBeginCapture_v2",
		streamEndCapture:          "cuStreamEndCapture",
		eventCreate:               "cuEventCreate",
		eventDestroy:              "cuEventDestroy_v2",
		eventRecord:               "cuEventRecord",
		eventQuery:                "cuEventQuery",
		eventSynchronize:          "cuEventSynchronize",
		eventElapsedTime:          "cuEventElapsedTime",
		graphInstantiateWithFlags: "cuGraphInstantiateWithFlags",
		graphLaunch:               "cuGraphLaunch",
		graphDestroy:              "cuGraphDestroy",
		graphExecDestroy:          "cuGraphExecDestroy",
		moduleLoadDataEx:          "cuModuleLoadDataEx",
		moduleUnload:              "cuModuleUnload",
		moduleGetFunction:         "cuModuleGetFunction",
		funcSetAttribute:          "cuFuncSetAttribute",
		launchKernel:              "cuLaunchKernel",
	},
	// An uncorrectable memory error, an assertion, and all that cuda.h says need a new process.
	fatal:    []uint32{214, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911},
	version:  cudaVersion,
	identify: identifyCUDA,
	admits:   admitsCUDA,
	entry:    ptx.EntryName,
	loadOptions: func(log []byte) ([]int32, []uintptr) {
		return []int32{cudaJITErrorLogBuffer, cudaJITErrorLogBufferSizeBytes, cudaJITGenerateLineInfo},
			[]uintptr{uintptr(unsafe.Pointer(&log[0])), uintptr(len(log)), 1}
	},
}

func cudaLibrary() string {
	if runtime.GOOS == "windows" {
		return "nvcuda.dll"
	}
	return "libcuda.so.1"
}

func cudaVersion(number int32) (string, error) {
	version := fmt.Sprintf("CUDA %d.%d", number/1000, number%1000/10)
	if number < oldestCUDA {
		return "", fmt.Errorf("the NVIDIA driver supports %s; Gander needs 12.1, which came with driver 530", version)
	}
	return version, nil
}

func identifyCUDA(c *card) error {
	var major, minor, shared int32
	err := errors.Join(
		c.attribute(cudaComputeCapabilityMajor, &major),
		c.attribute(cudaComputeCapabilityMinor, &minor),
		c.attribute(cudaMaxSharedMemoryPerBlockOptin, &shared),
	)
	arch := ptx.Target(10*major + minor)
	if err == nil && arch < ptx.Oldest {
		return fmt.Errorf("%s is %s; Gander needs %s or later", c.info.Model, arch.Name(), ptx.Oldest.Name())
	}
	c.target, c.info.MaxShared = arch, int64(shared)
	return err
}

// admitsCUDA refuses what would fault, and so ruin the context, such as the memory of a card that is no peer.
func admitsCUDA(c *card, a device.Address) error {
	var seen device.Address
	if c.call(pointerGetAttribute, uintptr(unsafe.Pointer(&seen)), cudaPointerDevicePointer, uintptr(a)) != nil || seen != a {
		return fmt.Errorf("kernels on this card cannot reach the memory at %#x; wrap it on the card that holds it", a)
	}
	return nil
}
