// Package opencl is the driver for OpenCL devices that take SPIR-V.
//
// It asks each device what it has. What kernels cannot do without makes [Open] fail by name; the rest
// becomes the features of a spirv.Target, which emulates what is missing or refuses the kernels that need it.
package opencl
