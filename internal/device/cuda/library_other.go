//go:build !linux && !windows

package cuda

import (
	"errors"
	"runtime"
)

func bind([]*function) error { return errors.New("there is none for " + runtime.GOOS) }

func invoke(uintptr, []uintptr) uint32 { panic("cuda: no driver is loaded") }
