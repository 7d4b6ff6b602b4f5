// Package products is the suite of package linalg: beside PyTorch on a GPU, and beside gonum and NumPy on the CPU.
package products

import (
	"embed"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/bench/internal/harness"
)

var (
	//go:embed *.go
	source embed.FS
	//go:embed peers.py
	pythonSource []byte
)

func init() { gander.Register(source) }

// Suite gives the cases for a device.
func Suite(dev *gander.Device) harness.Suite {
	python := func(name string) harness.Peer {
		return harness.Peer{Name: name, Rival: true, Command: harness.Python(pythonSource, name)}
	}
	if harness.OnGPU(dev) {
		return harness.Suite{Name: "linalg", Cases: gpuCases(), Peers: []harness.Peer{python("PyTorch")}}
	}
	gonum := asGonum.Peer("gonum")
	gonum.Rival = false
	return harness.Suite{Name: "linalg", Cases: cpuCases(), Peers: []harness.Peer{python("NumPy"), gonum}}
}
