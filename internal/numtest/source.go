package numtest

import (
	"embed"

	"github.com/gander-gpu/gander/internal/registry"
)

//go:embed *.go
var source embed.FS

func init() { registry.Add("github.com/gander-gpu/gander/internal/numtest", source) }
