package cpu

import (
	_ "unsafe" // for go:linkname

	"github.com/gander-gpu/gander/internal/target/x86/isel"
)

// execute calls generated code as if it were a system call. The garbage collector then does not wait
// for it, the scheduler lends its processor to other goroutines, and the handler of a profiling or
// preemption signal, which has a stack of its own, finds nothing to unwind or stop.
//
//go:nosplit
//go:norace
func execute(entry uintptr, frame *isel.Frame) {
	entersyscall()
	call(entry, frame)
	exitsyscall()
}

// The runtime keeps these two open to other packages: see go.dev/issue/67401.

//go:linkname entersyscall runtime.entersyscall
func entersyscall()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()

//go:noescape
func call(entry uintptr, frame *isel.Frame)

func cpuid(leaf uint32) (eax, ebx, ecx, edx uint32)
