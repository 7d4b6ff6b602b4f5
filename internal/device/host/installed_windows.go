package host

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func installed() int64 {
	// MEMORYSTATUSEX
	status := struct {
		length, load uint32
		physical     uint64
		_            [6]uint64
	}{length: 64}
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx").Call(uintptr(unsafe.Pointer(&status)))
	return int64(status.physical)
}
