package gander

import (
	"github.com/gander-gpu/gander/internal/compile"
	"github.com/gander-gpu/gander/internal/core"
)

// A CompileError is the reason that a kernel cannot run on a device. Its fields File, Line and Column
// say where; Reason says why, and what to do instead; and Path lists the calls that lead there from the
// kernel, the innermost first, each with its Func, File, Line and Column.
type CompileError = compile.Error

// A PanicError is a panic in a kernel. Its fields Kernel, File and Line say where; Item is the
// lowest index of an item that panicked; and Message has Go's own wording.
//
// A panic stops its item and no other. It spoils each array that the launch could write, and each that
// is then computed from one of those: reading them gives the error. An array is good again once it has
// been written whole from the host or, once the goroutine has been given the error, by a kernel that does not read it.
// What that kernel leaves out is then zero.
type PanicError = core.PanicError

// An OutOfMemoryError is an allocation that does not fit. Its fields give, in bytes, what was Wanted, what
// the program has InUse, the Limit, and the Total of the Device. It matches [ErrOutOfMemory].
type OutOfMemoryError = core.OutOfMemoryError

// Errors to test for with errors.Is.
var (
	// ErrClosed is the error of using a device, or one of its arrays, after Close.
	ErrClosed = core.ErrClosed
	// ErrFreed is the error of using an array after Free.
	ErrFreed = core.ErrFreed
	// ErrOutOfMemory is the error of an allocation that does not fit. The device stays usable.
	ErrOutOfMemory = core.ErrOutOfMemory
	// ErrLost is the error of every use of a device after a fault that its driver cannot recover from,
	// such as a wild address in unchecked or foreign code. Only a new process can use the device again.
	ErrLost = core.ErrLost
)
