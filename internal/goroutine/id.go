//go:build amd64 || arm64

package goroutine

// ID differs from that of every other goroutine that has not ended.
func ID() uintptr
