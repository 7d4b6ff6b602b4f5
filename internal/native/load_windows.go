//go:build !gander_static

package native

import (
	"fmt"
	"syscall"

	"golang.org/x/sys/windows"
)

// open does not search the working directory, where anyone may have left a library.
func open(name string) (uintptr, error) {
	library, err := windows.LoadLibraryEx(name, 0, windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	return uintptr(library), nil
}

func lookup(library uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), name)
}

func call(f uintptr, args []uintptr) uintptr {
	result, _, _ := syscall.SyscallN(f, args...)
	return result
}

// KeepSignals runs f. Windows has no signal handlers to keep.
func KeepSignals(f func()) { f() }
