package accuracy

import (
	"embed"

	"github.com/gander-gpu/gander/internal/registry"
)

// Kernels are handed the functions of the list, some of which are defined here.
//
//go:embed *.go
var source embed.FS

func init() { registry.Add("github.com/gander-gpu/gander/internal/accuracy", source) }
