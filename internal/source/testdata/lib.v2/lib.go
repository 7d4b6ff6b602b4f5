// Package lib is registered. Its path has a dot, which the linker escapes, and is not its name.
package lib

import (
	"embed"

	"github.com/gander-gpu/gander/internal/registry"
)

//go:embed *.go
var source embed.FS

func register(files embed.FS) bool {
	registry.Add(registry.Caller(1), files)
	return true
}

var _ = register(source)

func Double(x int) int { return 2 * x }

func Inlined() func(int) int { return func(x int) int { return x + 70 } }

func Generic[T any]() func(T) T { return func(x T) T { return x } }

func Twice[T int | float32](x T) T { return x + x }

type Base struct{ N int }

func (b Base) Get() int { return b.N }

type Box[T any] struct{ V T }
