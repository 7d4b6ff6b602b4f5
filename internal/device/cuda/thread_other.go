//go:build !linux || !amd64

package cuda

// currentThread is zero where there is no quick way to tell threads apart.
func currentThread() uintptr { return 0 }
