//go:build !amd64

package cpu

import (
	"errors"
	"runtime"

	"github.com/gander-gpu/gander/internal/target/x86"
	"github.com/gander-gpu/gander/internal/target/x86/isel"
)

var errArchitecture = errors.New("it needs an amd64 processor, and this is " + runtime.GOARCH)

func lacking(*x86.Target) error { return errArchitecture }

// No device opens here, so nothing calls the rest.

func processor() string { return runtime.GOARCH }

func execute(uintptr, *isel.Frame) { panic(errArchitecture) }
