//go:build !linux || !amd64

package gpu

// currentThread is zero where there is no quick way to tell threads apart.
func currentThread() uintptr { return 0 }
