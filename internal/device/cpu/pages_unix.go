//go:build unix

package cpu

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// mapCode copies code to pages that are first writable and then executable, never both.
func mapCode(code []byte) ([]byte, error) {
	pages, err := unix.Mmap(-1, 0, len(code), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, fmt.Errorf("cannot map memory for code: %w", err)
	}
	copy(pages, code)
	if err := unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		unmapCode(pages)
		return nil, fmt.Errorf("the system does not let generated code run: %w", err)
	}
	return pages, nil
}

func unmapCode(pages []byte) {
	_ = unix.Munmap(pages) // fails only for what mapCode did not give
}
