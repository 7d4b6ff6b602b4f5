// Package cublas calls the matrix product of NVIDIA's cuBLAS, version 13 or 12, if that is installed.
// Its names and numbers are those of cublas_api.h and library_types.h.
package cublas
