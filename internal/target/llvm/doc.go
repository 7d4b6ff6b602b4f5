// Package llvm prints kernels as LLVM IR for AMD GPUs. Package comgr turns that text into code.
//
// A kernel takes one parameter, the block of arguments, and is launched with one-dimensional groups
// and dynamic shared memory. The text is meant for LLVM's code generator alone: its optimiser would
// reshape the control flow that decides where the lanes of a wave meet. It keeps to what every LLVM
// from 14 on can select, and takes its memory model from LLVM's AMDGPUUsage.
package llvm
