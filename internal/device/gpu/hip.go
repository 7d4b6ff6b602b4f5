package gpu

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/native"
	"github.com/gander-gpu/gander/internal/target/comgr"
	"github.com/gander-gpu/gander/internal/target/llvm"
)

// Constants of hip_runtime_api.h.
const (
	hipPointerMemoryType    = 2
	hipPointerDeviceOrdinal = 9
	hipMemoryTypeDevice     = 2
)

// HIP is AMD's runtime, of ROCm 6 or 7.
var HIP = &Vendor{
	name:      "AMD's HIP runtime",
	api:       "HIP",
	libraries: comgr.Libraries([]string{"libamdhip64.so.7", "libamdhip64.so.6"}, []string{"amdhip64_7.dll", "amdhip64_6.dll"}),
	install:   "install ROCm 6 or 7, and set ROCM_PATH if it is not in /opt/rocm",
	nodes:     []string{"/dev/kfd", wslNode},
	symbols: [...]string{
		initialise:                "hipInit",
		driverGetVersion:          "hipDriverGetVersion",
		getErrorString:            "hipDrvGetErrorString",
		deviceGetCount:            "hipGetDeviceCount",
		deviceGet:                 "hipDeviceGet",
		deviceGetName:             "hipDeviceGetName",
		deviceGetAttribute:        "hipDeviceGetAttribute",
		deviceTotalMem:            "hipDeviceTotalMem",
		deviceCanAccessPeer:       "hipDeviceCanAccessPeer",
		primaryCtxRetain:          "hipDevicePrimaryCtxRetain",
		primaryCtxRelease:         "hipDevicePrimaryCtxRelease",
		ctxSetCurrent:             "hipCtxSetCurrent",
		ctxEnablePeerAccess:       "hipCtxEnablePeerAccess", // does nothing, and copies between cards need nothing
		memAlloc:                  "hipMalloc",
		memFree:                   "hipFree",
		memGetAddressRange:        "hipMemGetAddressRange",
		pointerGetAttribute:       "hipPointerGetAttribute",
		memHostAlloc:              "hipHostMalloc",
		memFreeHost:               "hipHostFree",
		memHostGetDevicePointer:   "hipHostGetDevicePointer",
		memHostRegister:           "hipHostRegister",
		memHostUnregister:         "hipHostUnregister",
		memsetD8Async:             "hipMemsetD8Async",
		memcpyHtoDAsync:           "hipMemcpyHtoDAsync",
		memcpyDtoHAsync:           "hipMemcpyDtoHAsync",
		memcpyDtoDAsync:           "hipMemcpyDtoDAsync",
		streamCreate:              "hipStreamCreateWithFlags",
		streamDestroy:             "hipStreamDestroy",
		streamSynchronize:         "hipStreamSynchronize",
		streamWaitEvent:           "hipStreamWaitEvent",
		streamBeginCapture:        "hipStreamBeginCapture",
		streamEndCapture:          "hipStreamEndCapture",
		eventCreate:               "hipEventCreateWithFlags",
		eventDestroy:              "hipEventDestroy",
		eventRecord:               "hipEventRecord",
		eventQuery:                "hipEventQuery",
		eventSynchronize:          "hipEventSynchronize",
		eventElapsedTime:          "hipEventElapsedTime",
		graphInstantiateWithFlags: "hipGraphInstantiateWithFlags",
		graphLaunch:               "hipGraphLaunch",
		graphDestroy:              "hipGraphDestroy",
		graphExecDestroy:          "hipGraphExecDestroy",
		moduleLoadDataEx:          "hipModuleLoadDataEx",
		moduleUnload:              "hipModuleUnload",
		moduleGetFunction:         "hipModuleGetFunction",
		launchKernel:              "hipModuleLaunchKernel",
	},
	// An uncorrectable memory error, a bad address, a time-out, an assertion, and any other fault in a kernel.
	fatal:       []uint32{214, 700, 702, 710, 719},
	version:     hipVersion,
	identify:    identifyHIP,
	admits:      admitsHIP,
	entry:       hipEntry,
	loadOptions: func([]byte) ([]int32, []uintptr) { return nil, nil },
}

// hipVersion takes any version, as the libraries' names have chosen it.
func hipVersion(number int32) (string, error) {
	const major, minor = 10_000_000, 100_000
	return fmt.Sprintf("HIP %d.%d.%d", number/major, number%major/minor, number%minor), nil
}

// hipGetProperties fills a hipProperties. Its name pins the layout of ROCm 6.0, which later versions keep.
const hipGetProperties = "hipGetDevicePropertiesR0600"

// hipProperties is hipDeviceProp_t.
type hipProperties struct {
	_                 [296]byte
	sharedMemPerBlock int64
	_                 [856]byte
	gcnArchName       [256]byte
	_                 [56]byte
}

func identifyHIP(c *card) error {
	get, err := c.vendor.library.Func(hipGetProperties)
	if err != nil {
		return err
	}
	var p hipProperties
	if code := uint32(get.Call(uintptr(unsafe.Pointer(&p)), uintptr(c.ordinal))); code != 0 {
		return fmt.Errorf("%s: HIP error %d", hipGetProperties, code)
	}
	return c.adopt(&p)
}

// adopt describes a card by its properties, if comgr can build for it.
func (c *card) adopt(p *hipProperties) error {
	arch, err := llvm.ParseArch(native.String(&p.gcnArchName[0]))
	if err != nil {
		return fmt.Errorf("%s: %w", c.info.Model, err)
	}
	version, err := comgr.Version()
	if err != nil {
		return err
	}
	c.target, c.info.MaxShared = comgr.Target{Arch: arch}, p.sharedMemPerBlock
	c.info.Driver += ", comgr " + version
	c.info.Notes = []string{fmt.Sprintf("runs waves of %d lanes in lockstep", arch.WaveSize())}
	return nil
}

// admitsHIP takes only the card's own memory. On any other, its atomic instructions may silently do nothing.
func admitsHIP(c *card, a device.Address) error {
	var kind, ordinal int32
	err := errors.Join(
		c.call(pointerGetAttribute, uintptr(unsafe.Pointer(&kind)), hipPointerMemoryType, uintptr(a)),
		c.call(pointerGetAttribute, uintptr(unsafe.Pointer(&ordinal)), hipPointerDeviceOrdinal, uintptr(a)),
	)
	if err == nil && (kind != hipMemoryTypeDevice || ordinal != c.ordinal) {
		return fmt.Errorf("the memory at %#x is not this card's own, which atomics need; allocate it there with hipMalloc", a)
	}
	return err
}

// hipEntry gives no name for what is not a code object, which the runtime then refuses.
func hipEntry(code []byte) string {
	kernels, err := comgr.Describe(code)
	if err != nil || len(kernels) == 0 {
		return ""
	}
	return kernels[0].Name
}
