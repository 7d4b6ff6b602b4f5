//go:build !linux

package cpu

// preferHugePages has no way to ask here.
func preferHugePages([]byte) {}
