package gander

import (
	"embed"
	"path"
	"runtime"

	"github.com/gander-gpu/gander/internal/bundle"
	"github.com/gander-gpu/gander/internal/registry"
)

// RegisterBundle lets kernels call the packages that "gander bundle" has copied. That command writes the
// call. A kernel is refused if it needs a copy that is not of the source that the program was built with.
//
//go:noinline
func RegisterBundle(files embed.FS) {
	_, file, _, _ := runtime.Caller(1)
	bundle.Register(files, registry.Caller(1), path.Dir(file))
}
