package cuda

import (
	"syscall"

	"golang.org/x/sys/windows"
)

func bind(functions []*function) error {
	library, err := windows.LoadLibraryEx("nvcuda.dll", 0, windows.LOAD_LIBRARY_SEARCH_SYSTEM32)
	for i := 0; err == nil && i < len(functions); i++ {
		functions[i].address, err = windows.GetProcAddress(library, functions[i].name)
	}
	return err
}

func invoke(address uintptr, args []uintptr) uint32 {
	code, _, _ := syscall.SyscallN(address, args...)
	return uint32(code)
}
