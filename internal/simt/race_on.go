//go:build race

package simt

import (
	"runtime"
	"unsafe"
)

const raceEnabled = true

func (t *token) release() { runtime.RaceReleaseMerge(unsafe.Pointer(t)) }

func (t *token) acquire() { runtime.RaceAcquire(unsafe.Pointer(t)) }

// unordered runs f without letting what it synchronises with order any accesses.
func unordered(f func()) {
	runtime.RaceDisable()
	defer runtime.RaceEnable()
	f()
}
