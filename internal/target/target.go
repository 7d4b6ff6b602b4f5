// Package target says what a back end is. Each folder below it turns the IR of a kernel, after all
// passes, into code for one kind of device. No back end talks to a driver.
package target

import (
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
