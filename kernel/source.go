package kernel

import (
	"embed"

	"github.com/gander-gpu/gander/internal/registry"
)

//go:embed async.go atomic.go doc.go group.go print.go source.go subgroup.go thread.go tile.go
var source embed.FS

func init() { registry.Add("github.com/gander-gpu/gander/kernel", source) }
