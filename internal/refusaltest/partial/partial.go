// Package partial registers only one of its two files.
package partial

import (
	"embed"

	"github.com/gander-gpu/gander"
)

//go:embed partial.go
var source embed.FS

func init() { gander.Register(source) }

// Limit is a variable that any package may change.
var Limit = 10

// Quadruple calls a function of the other file.
func Quadruple(x int) int { return double(double(x)) }
