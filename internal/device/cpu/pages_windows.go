package cpu

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
)

// mapCode copies code to pages that are first writable and then executable, never both.
func mapCode(code []byte) ([]byte, error) {
	size := uintptr(len(code))
	at, err := windows.VirtualAlloc(0, size, windows.MEM_COMMIT|windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return nil, fmt.Errorf("cannot map memory for code: %w", err)
	}
	pages := unsafe.Slice((*byte)(host.Pointer(device.Address(at))), size)
	copy(pages, code)
	if err := windows.VirtualProtect(at, size, windows.PAGE_EXECUTE_READ, new(uint32)); err != nil {
		unmapCode(pages)
		return nil, fmt.Errorf("the system does not let generated code run: %w", err)
	}
	return pages, nil
}

func unmapCode(pages []byte) {
	_ = windows.VirtualFree(address(&pages[0]), 0, windows.MEM_RELEASE) // fails only for what mapCode did not give
}
