// Package arrays has the suites of array operations: the headline cases, twins of the array cases that
// AMDGPU.jl tracks, and cases that a seed draws. A case's name says all about it, and the peers read it:
//
//	running sum, int64 1000x512, axis 0, flipped 1
//
// is the operation, the type and shape of its inputs, the axis if it has one, and the view of the inputs that it takes.
package arrays
