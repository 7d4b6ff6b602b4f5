// Command arrays times array operations beside their peers: PyTorch, CuPy and CUB on a GPU, and NumPy and
// parallel Numba on the CPU. It then sets awkward layouts against the bandwidth of a copy.
// Package harness has the method.
package main

import (
	"embed"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/bench/internal/harness"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

func main() { harness.Main(suiteFor) }
