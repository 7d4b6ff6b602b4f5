//go:build !unix && !windows

package cpu

import (
	"errors"
	"runtime"
)

func mapCode([]byte) ([]byte, error) {
	return nil, errors.New("generated code cannot run on " + runtime.GOOS)
}

func unmapCode([]byte) {}
