// Package opencltest adds three devices, for tests. If $GANDER_SPIRV_VAL names spirv-val, each of their
// modules must pass it.
//
// "opencl-checked" is the first OpenCL device as it is. "opencl-bare" takes it for a GPU that lacks all
// that can be emulated: subgroups, exact division, extended atomics, unified memory and progress.
// "interp-spirv" needs no driver: it interprets kernels after the passes for a GPU with every feature.
package opencltest
