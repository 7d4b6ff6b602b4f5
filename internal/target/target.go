// Package target says what a back end is. Each folder below it turns the IR of a kernel, after all
// passes, into code for one kind of device. No back end talks to a driver.
package target

import (
	"strings"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
)

// Target is a back end for one processor.
type Target interface {
	// Name tells apart all targets whose code differs, as "sm_90" or "avx2". It is empty if the code
	// means nothing to another process.
	Name() string
	// Abilities says what the passes may leave in a kernel.
	Abilities() opt.Abilities
	// Emit makes the code of a kernel, as bytes that can be stored and loaded by another process.
	Emit(kernel *ir.Func) ([]byte, error)
}

// Symbol makes of a Go function's name one that every assembler takes and none reserves, and that is fit for a file.
func Symbol(name string) string {
	const longest = 60
	return "go_" + strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name[:min(len(name), longest)])
}
