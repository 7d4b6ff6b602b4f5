//go:build !linux && !darwin && !windows

package host

// installed has no way to ask here, so it only keeps out what no machine could give.
func installed() int64 { return 1 << 40 }
