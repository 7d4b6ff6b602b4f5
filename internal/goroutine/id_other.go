//go:build !amd64 && !arm64

package goroutine

import (
	"fmt"
	"runtime"
)

// ID differs from that of every other goroutine that has not ended.
func ID() (id uintptr) {
	var trace [64]byte
	_, _ = fmt.Sscanf(string(trace[:runtime.Stack(trace[:], false)]), "goroutine %d", &id)
	return id
}
