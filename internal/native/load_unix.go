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

var signalsMu sync.Mutex

// KeepSignals runs f, and then puts back the signal handlers from before. Some libraries replace Go's
// when they start, after which a nil dereference in Go would end the process. Calls must not nest.
func KeepSignals(f func()) {
	signalsMu.Lock()
	defer signalsMu.Unlock()
	const signals = 65
	type action [32]uintptr // has room for any system's struct sigaction, which begins with the handler
	address, _ := purego.Dlsym(purego.RTLD_DEFAULT, "sigaction")
	sigaction := Func(address)
	before := new([signals]action)
	for n := 1; n < signals; n++ {
		sigaction.Call(uintptr(n), 0, uintptr(unsafe.Pointer(&before[n])))
	}
	defer func() {
		for n := 1; n < signals; n++ {
			var now action
			if sigaction.Call(uintptr(n), 0, uintptr(unsafe.Pointer(&now))); now[0] != before[n][0] {
				sigaction.Call(uintptr(n), uintptr(unsafe.Pointer(&before[n])), 0)
			}
		}
	}()
	f()
}
