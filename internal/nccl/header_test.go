package nccl

import (
	"strings"
	"testing"
	"unsafe"

	"github.com/gander-gpu/gander/internal/headertest"
)

// prototypes is what the calls in this package take each function to be.
var prototypes = map[string]string{
	"ncclGetErrorString":       "const char *(*)(ncclResult_t)",
	"ncclGetLastError":         "const char *(*)(ncclComm_t)",
	"ncclGetUniqueId":          "ncclResult_t (*)(ncclUniqueId *)",
	"ncclCommInitRankScalable": "ncclResult_t (*)(ncclComm_t *, int, int, int, ncclUniqueId *, ncclConfig_t *)",
	"ncclCommDestroy":          "ncclResult_t (*)(ncclComm_t)",
	"ncclGroupStart":           "ncclResult_t (*)(void)",
	"ncclGroupEnd":             "ncclResult_t (*)(void)",
	"ncclSend":                 "ncclResult_t (*)(const void *, size_t, ncclDataType_t, int, ncclComm_t, cudaStream_t)",
	"ncclRecv":                 "ncclResult_t (*)(void *, size_t, ncclDataType_t, int, ncclComm_t, cudaStream_t)",
	"ncclBroadcast":            "ncclResult_t (*)(const void *, void *, size_t, ncclDataType_t, int, ncclComm_t, cudaStream_t)",
	"ncclAllGather":            "ncclResult_t (*)(const void *, void *, size_t, ncclDataType_t, ncclComm_t, cudaStream_t)",
	"ncclAllReduce":            "ncclResult_t (*)(const void *, void *, size_t, ncclDataType_t, ncclRedOp_t, ncclComm_t, cudaStream_t)",
	"cuCtxGetDevice":           "CUresult (*)(int *)",
	"cuDeviceGetUuid":          "CUresult (*)(CUuuid *, int)",
}

func TestAgreesWithHeader(t *testing.T) {
	var source strings.Builder
	for name, value := range map[string]any{
		"ncclSuccess": 0, "ncclSum": sum, "sizeof(ncclUniqueId)": unsafe.Sizeof(ID{}), "sizeof(CUuuid)": unsafe.Sizeof(Card{}),
		"ncclUint8": bytes, "ncclFloat16": Float16, "ncclFloat32": Float32, "ncclFloat64": Float64, "ncclBfloat16": BFloat16,
	} {
		source.WriteString(headertest.Equal(name, value))
	}
	for name := range functions {
		source.WriteString(headertest.Typed(name, prototypes[name]))
	}
	for name := range driverFunctions {
		source.WriteString(headertest.Typed(name, prototypes[name]))
	}
	headertest.Compile(t, "#include <cuda.h>\n#include <nccl.h>\n", source.String())
}
