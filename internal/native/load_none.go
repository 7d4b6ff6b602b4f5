//go:build gander_static || !(linux || darwin || windows)

package native

import (
	"errors"
	"fmt"
)

var errNoLoader = errors.New("this program loads no libraries: it was built with the tag gander_static, or for a system that Gander has no loader for")

func open(name string) (uintptr, error) { return 0, fmt.Errorf("%s: %w", name, errNoLoader) }

func lookup(uintptr, string) (uintptr, error) { return 0, errNoLoader }

func call(uintptr, []uintptr) uintptr { panic(errNoLoader) }

// KeepSignals runs f.
func KeepSignals(f func()) { f() }
