// Package cases holds function values of every kind, each with what Find must make of it.
package cases

import (
	"embed"

	"github.com/gander-gpu/gander/internal/registry"
)

//go:embed *.go
var source embed.FS

func init() { registry.Add(registry.Caller(0), source) }

// Case is a function value and its description: a name, type arguments and body; a method
// expression; or "refused: " and a part of the reason. Where the answer depends on what the compiler
// has inlined, the alternatives are separated by " | ".
type Case struct {
	Fn   any
	Want string
}

// All lists the cases.
var All []Case

func add(fn any, want string) { All = append(All, Case{fn, want}) }

func both(a, b any, wantA, wantB string) {
	add(a, wantA)
	add(b, wantB)
}
