package target

import "github.com/gander-gpu/gander/internal/ir"

// A Lister is a Target that can show its work to a person, with no device present.
type Lister interface {
	// List compiles a kernel as Emit does. A vendor's tool that is absent is no error: Usage says so.
	List(kernel *ir.Func) (Listing, error)
}

// Listing is a kernel in the forms that its target's tools take.
type Listing struct {
	// Files holds the text and the binary, by the ends of their names: ".ptx", ".cubin".
	Files map[string][]byte
	// Usage says in one line which registers and spills the code has, or why that is not known.
	Usage string
}
