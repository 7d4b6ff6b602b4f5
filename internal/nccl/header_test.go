package nccl

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unsafe"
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

// GANDER_TEST_NCCL_INCLUDE lists the folders of nccl.h and of CUDA's headers, as PATH would.
func TestAgreesWithHeader(t *testing.T) {
	folders := filepath.SplitList(os.Getenv("GANDER_TEST_NCCL_INCLUDE"))
	if len(folders) == 0 && os.Getenv("CI") != "true" {
		t.Skip("GANDER_TEST_NCCL_INCLUDE is not set")
	}
	claims := []string{
		"ncclSuccess == 0",
		fmt.Sprint("sizeof(ncclUniqueId) == ", unsafe.Sizeof(ID{})),
		fmt.Sprint("sizeof(CUuuid) == ", unsafe.Sizeof(Card{})),
		fmt.Sprint("ncclSum == ", sum),
	}
	for name, value := range map[string]Type{"Uint8": bytes, "Float16": Float16, "Float32": Float32, "Float64": Float64, "Bfloat16": BFloat16} {
		claims = append(claims, fmt.Sprint("nccl", name, " == ", value))
	}
	claim := func(name string) {
		claims = append(claims, fmt.Sprintf("_Generic(&%s, %s: 1, default: 0)", name, prototypes[name]))
	}
	for name := range functions {
		claim(name)
	}
	for name := range driverFunctions {
		claim(name)
	}
	for i, claim := range claims {
		claims[i] = fmt.Sprintf("_Static_assert(%s, %[1]q);\n", claim)
	}
	program := "#include <cuda.h>\n#include <nccl.h>\n" + strings.Join(claims, "")
	cc := exec.Command("cc", "-fsyntax-only", "-x", "c", "-")
	for _, folder := range folders {
		cc.Args = append(cc.Args, "-I", folder)
	}
	cc.Stdin = strings.NewReader(program)
	if output, err := cc.CombinedOutput(); err != nil {
		t.Errorf("with the folders %q of GANDER_TEST_NCCL_INCLUDE: %v\n%s", folders, err, output)
	}
}
