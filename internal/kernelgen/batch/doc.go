// Package batch builds random kernels with the Go compiler. Kernels come in; a program goes out that
// compares devices on them (see package compare) and needs nothing but itself to run. The package also
// shrinks a kernel on which that program fails.
//
// Building needs the go command, and a working directory inside Gander's module.
package batch
