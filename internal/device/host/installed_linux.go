package host

import "syscall"

func installed() int64 {
	var info syscall.Sysinfo_t
	_ = syscall.Sysinfo(&info) // fails only for a bad pointer
	return int64(info.Totalram) * int64(info.Unit)
}
