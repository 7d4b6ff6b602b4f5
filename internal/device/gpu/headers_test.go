package gpu

import (
	"fmt"
	"strings"
	"testing"
	"unsafe"

	"github.com/gander-gpu/gander/internal/headertest"
)

// arguments lists what this package passes to each function, as variables of the declarations below.
var arguments = [functionCount]string{
	initialise:                "flags",
	driverGetVersion:          "&number",
	getErrorString:            "result, &text",
	deviceGetCount:            "&number",
	deviceGet:                 "&card, number",
	deviceGetName:             "name, number, card",
	deviceGetAttribute:        "&number, 0, card",
	deviceTotalMem:            "&size, card",
	deviceCanAccessPeer:       "&number, card, card",
	primaryCtxRetain:          "&context, card",
	primaryCtxRelease:         "card",
	ctxSetCurrent:             "context",
	ctxEnablePeerAccess:       "context, flags",
	memAlloc:                  "&address, size",
	memFree:                   "address",
	memGetAddressRange:        "&address, &size, address",
	pointerGetAttribute:       "host, 1, address",
	memHostAlloc:              "&host, size, flags",
	memFreeHost:               "host",
	memHostGetDevicePointer:   "&address, host, flags",
	memHostRegister:           "host, size, flags",
	memHostUnregister:         "host",
	memsetD8Async:             "address, 0, size, stream",
	memcpyHtoDAsync:           "address, host, size, stream",
	memcpyDtoHAsync:           "host, address, size, stream",
	memcpyDtoDAsync:           "address, address, size, stream",
	streamCreate:              "&stream, flags",
	streamDestroy:             "stream",
	streamSynchronize:         "stream",
	streamWaitEvent:           "stream, event, flags",
	streamWriteValue:          "stream, address, flags, flags",
	streamBeginCapture:        "stream, 0",
	streamEndCapture:          "stream, &graph",
	eventCreate:               "&event, flags",
	eventDestroy:              "event",
	eventRecord:               "event, stream",
	eventQuery:                "event",
	eventSynchronize:          "event",
	eventElapsedTime:          "&milliseconds, event, event",
	graphInstantiateWithFlags: "&executable, graph, flags",
	graphLaunch:               "executable, stream",
	graphDestroy:              "graph",
	graphExecDestroy:          "executable",
	moduleLoadDataEx:          "&module, host, flags, &option, &host",
	moduleUnload:              "module",
	moduleGetFunction:         "&function, module, text",
	funcSetAttribute:          "function, 0, number",
	launchKernel:              "function, flags, flags, flags, flags, flags, flags, flags, stream, &host, &host",
}

const declarations = `
int number; unsigned flags; size_t size; float milliseconds; void *host; char name[256]; const char *text;
_Static_assert(sizeof result == 4 && sizeof card == 4 && sizeof option == 4 && sizeof address == 8, "sizes");
`

// A header is how a vendor spells what the package assumes.
type header struct {
	vendor    *Vendor
	include   string
	variables string
	constants map[string]uintptr
	fatal     string
}

var headers = []header{{
	vendor:  CUDA,
	include: "#include <cuda.h>\n",
	variables: `CUresult result; CUdevice card; CUcontext context; CUdeviceptr address; CUstream stream; CUevent event;
		CUgraph graph; CUgraphExec executable; CUmodule module; CUfunction function; CUjit_option option;
		#undef cuEventElapsedTime // CUDA 13 has a second version beside this one
		CUresult cuEventElapsedTime(float *, CUevent, CUevent);`,
	constants: map[string]uintptr{
		"CUDA_ERROR_OUT_OF_MEMORY": errorOutOfMemory, "CUDA_ERROR_INVALID_CONTEXT": errorInvalidContext,
		"CUDA_ERROR_INVALID_HANDLE": errorInvalidHandle, "CUDA_ERROR_NOT_READY": errorNotReady,
		"CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED": errorPeerAccessEnabled, "CU_EVENT_DISABLE_TIMING": eventDisableTiming,
		"CU_MEMHOSTALLOC_DEVICEMAP": memHostAllocDeviceMap, "CU_MEMHOSTREGISTER_PORTABLE": memHostRegisterPortable,
		"CU_STREAM_CAPTURE_MODE_RELAXED": streamCaptureRelaxed, "CU_STREAM_NON_BLOCKING": streamNonBlocking,

		"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR":          cudaComputeCapabilityMajor,
		"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR":          cudaComputeCapabilityMinor,
		"CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN": cudaMaxSharedMemoryPerBlockOptin,
		"CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES":       cudaMaxDynamicSharedSize,
		"CU_JIT_ERROR_LOG_BUFFER":                               cudaJITErrorLogBuffer,
		"CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES":                    cudaJITErrorLogBufferSizeBytes,
		"CU_JIT_GENERATE_LINE_INFO":                             cudaJITGenerateLineInfo,
		"CU_POINTER_ATTRIBUTE_DEVICE_POINTER":                   cudaPointerDevicePointer,
	},
	fatal: `CUDA_ERROR_ECC_UNCORRECTABLE CUDA_ERROR_CONTAINED CUDA_ERROR_ILLEGAL_ADDRESS CUDA_ERROR_LAUNCH_TIMEOUT CUDA_ERROR_ASSERT
		CUDA_ERROR_HARDWARE_STACK_ERROR CUDA_ERROR_ILLEGAL_INSTRUCTION CUDA_ERROR_MISALIGNED_ADDRESS CUDA_ERROR_INVALID_ADDRESS_SPACE
		CUDA_ERROR_INVALID_PC CUDA_ERROR_LAUNCH_FAILED CUDA_ERROR_TENSOR_MEMORY_LEAK CUDA_ERROR_MPS_CLIENT_TERMINATED CUDA_ERROR_EXTERNAL_DEVICE`,
}, {
	vendor:  HIP,
	include: "#define __HIP_PLATFORM_AMD__\n#include <stddef.h>\n#include <hip/hip_runtime_api.h>\n",
	variables: fmt.Sprintf(`hipError_t result; hipDevice_t card; hipCtx_t context; hipDeviceptr_t address; hipStream_t stream; hipEvent_t event;
		hipGraph_t graph; hipGraphExec_t executable; hipModule_t module; hipFunction_t function; hipJitOption option;
		#if HIP_VERSION_MAJOR >= 6
		hipError_t (*get)(hipDeviceProp_t *, int) = %s;
		_Static_assert(sizeof(hipDeviceProp_t) == %d && offsetof(hipDeviceProp_t, sharedMemPerBlock) == %d &&
			offsetof(hipDeviceProp_t, gcnArchName) == %d, "hipProperties");
		_Static_assert(hipMemoryTypeDevice == %d, "hipMemoryTypeDevice");
		#else // Debian 12 has the header of ROCm 5.2, which agrees in all else
		hipError_t hipDrvGetErrorString(hipError_t, const char **);
		#endif`, hipGetProperties, unsafe.Sizeof(hipProperties{}),
		unsafe.Offsetof(hipProperties{}.sharedMemPerBlock), unsafe.Offsetof(hipProperties{}.gcnArchName), hipMemoryTypeDevice),
	constants: map[string]uintptr{
		"hipErrorOutOfMemory": errorOutOfMemory, "hipErrorInvalidContext": errorInvalidContext,
		"hipErrorInvalidHandle": errorInvalidHandle, "hipErrorNotReady": errorNotReady,
		"hipErrorPeerAccessAlreadyEnabled": errorPeerAccessEnabled, "hipEventDisableTiming": eventDisableTiming,
		"hipHostMallocMapped": memHostAllocDeviceMap, "hipHostRegisterPortable": memHostRegisterPortable,
		"hipStreamCaptureModeRelaxed": streamCaptureRelaxed, "hipStreamNonBlocking": streamNonBlocking,
		"HIP_POINTER_ATTRIBUTE_MEMORY_TYPE": hipPointerMemoryType, "HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL": hipPointerDeviceOrdinal,
	},
	fatal: "hipErrorECCNotCorrectable hipErrorIllegalAddress hipErrorLaunchTimeOut hipErrorAssert hipErrorLaunchFailure",
}}

func TestTablesAgreeWithTheHeaders(t *testing.T) {
	for _, h := range headers {
		t.Run(h.vendor.api, func(t *testing.T) {
			source := []byte(h.variables + declarations)
			for name, value := range h.constants {
				source = append(source, headertest.Equal(name, value)...)
			}
			for i, name := range strings.Fields(h.fatal) {
				source = append(source, headertest.Equal(name, h.vendor.fatal[i])...)
			}
			for f, symbol := range h.vendor.symbols {
				if symbol != "" {
					source = fmt.Appendf(source, "void call%d(void) { result = %s(%s); }\n", f, symbol, arguments[f])
				}
			}
			headertest.Compile(t, h.include, string(source))
		})
	}
}
