//go:build (linux || darwin) && !gander_static

package native

import (
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

func open(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func lookup(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

func call(f uintptr, args []uintptr) uintptr {
	result, _, _ := purego.SyscallN(f, args...)
	return result
}

// action has room for any system's struct sigaction, which begins with the handler.
type action [32]uintptr

// signals holds the handlers from before the first of the calls of KeepSignals that are in progress.
var signals struct {
	sync.Mutex
	keepers int
	before  [65]action
}

var sigaction = sync.OnceValue(func() Func {
	address, _ := purego.Dlsym(purego.RTLD_DEFAULT, "sigaction")
	return Func(address)
})

// KeepSignals runs f, and then puts back the signal handlers from before. Some libraries replace Go's
// when they start, after which a nil dereference in Go would end the process. Calls do not wait for each
// other, as f may wait for other processes, and for ever.
func KeepSignals(f func()) {
	saveSignals()
	defer restoreSignals()
	f()
}

func saveSignals() {
	signals.Lock()
	defer signals.Unlock()
	if signals.keepers++; signals.keepers == 1 {
		for n := 1; n < len(signals.before); n++ {
			sigaction().Call(uintptr(n), 0, uintptr(unsafe.Pointer(&signals.before[n])))
		}
	}
}

func restoreSignals() {
	signals.Lock()
	defer signals.Unlock()
	signals.keepers--
	for n := 1; n < len(signals.before); n++ {
		var now action
		if sigaction().Call(uintptr(n), 0, uintptr(unsafe.Pointer(&now))); now[0] != signals.before[n][0] {
			sigaction().Call(uintptr(n), uintptr(unsafe.Pointer(&signals.before[n])), 0)
		}
	}
}
