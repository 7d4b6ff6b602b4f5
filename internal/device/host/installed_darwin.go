package host

import "golang.org/x/sys/unix"

func installed() int64 {
	size, _ := unix.SysctlUint64("hw.memsize") // which every release has
	return int64(size)
}
