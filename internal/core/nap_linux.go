package core

import (
	"syscall"
	"time"
)

// nap is not time.Sleep, which takes a millisecond in a process that is otherwise idle.
func nap(d time.Duration) {
	t := syscall.NsecToTimespec(int64(d))
	_ = syscall.Nanosleep(&t, nil) // a signal only shortens it
}
