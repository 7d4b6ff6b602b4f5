package cublas

import (
	"strings"
	"testing"

	"github.com/gander-gpu/gander/internal/headertest"
)

// prototypes is what the calls in this package take each function to be.
var prototypes = map[string]string{
	"cublasCreate_v2":       "cublasStatus_t (*)(cublasHandle_t *)",
	"cublasDestroy_v2":      "cublasStatus_t (*)(cublasHandle_t)",
	"cublasSetStream_v2":    "cublasStatus_t (*)(cublasHandle_t, cudaStream_t)",
	"cublasSetMathMode":     "cublasStatus_t (*)(cublasHandle_t, cublasMath_t)",
	"cublasGetStatusString": "const char *(*)(cublasStatus_t)",
	"cublasGemmStridedBatchedEx": "cublasStatus_t (*)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const void *, " +
		"const void *, cudaDataType, int, long long, const void *, cudaDataType, int, long long, const void *, " +
		"void *, cudaDataType, int, long long, int, cublasComputeType_t, cublasGemmAlgo_t)",
}

func TestAgreesWithHeader(t *testing.T) {
	var source strings.Builder
	for name, value := range map[string]any{
		"CUDA_R_32F": Float32, "CUDA_R_64F": Float64, "CUDA_R_16F": Float16, "CUDA_R_16BF": BFloat16,
		"CUDA_C_32F": Complex64, "CUDA_C_64F": Complex128,
		"CUBLAS_COMPUTE_32F": compute32F, "CUBLAS_COMPUTE_64F": compute64F,
		"CUBLAS_OP_N": Layout{}.operation(), "CUBLAS_OP_T": Layout{ByColumns: true}.operation(),
		"CUBLAS_STATUS_SUCCESS": 0, "(unsigned)CUBLAS_GEMM_DEFAULT": defaultAlgorithm >> 32,
		"CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION": fullPrecisionSums,
	} {
		source.WriteString(headertest.Equal(name, value))
	}
	for name := range new(library).functions() {
		source.WriteString(headertest.Typed(name, prototypes[name]))
	}
	headertest.Compile(t, "#include <cublas_v2.h>\n", source.String())
}
