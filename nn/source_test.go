package nn_test

import (
	"embed"

	"github.com/gander-gpu/gander"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }
