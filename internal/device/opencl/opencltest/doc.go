// Package opencltest adds four devices, for tests. If $GANDER_SPIRV_VAL names spirv-val, each of their
// modules must pass it.
//
// "opencl-checked" is the first OpenCL device as it is. "opencl-gpu" gives it the code for a GPU, and
// "opencl-bare" that for a GPU which lacks all that can be emulated: subgroups, exact division, extended
// atomics, unified memory and progress.
// "interp-spirv" needs no driver: it interprets kernels after the passes for a GPU with every feature.
package opencltest
