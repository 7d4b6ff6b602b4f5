// Package cpu is the device that runs kernels as vector machine code on the host's cores. The code of
// package x86 comes in, and is mapped executable; a launch shares its units of work between the caller
// and, if it is long enough to pay for waking them, helper goroutines.
package cpu
