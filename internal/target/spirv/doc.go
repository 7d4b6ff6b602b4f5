// Package spirv prints kernels as binary SPIR-V, for OpenCL.
//
// The IR of a kernel comes in, with the [Features] of a device. Out goes a module with one kernel, or a
// refusal that names the feature that the device lacks. [Inspect] tells a driver how to launch the
// module, and [Text] lists it.
package spirv
