// Linalg times products and tridiagonal solves: beside PyTorch on a GPU, and beside gonum and NumPy on the CPU.
//
//	go run ./bench/linalg [-device cpu] [-run 'float32.*1024'] [-peers=false]
package main

import (
	"embed"
	"os"
	"os/exec"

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

// asGonum is the argument that makes this command the peer gonum.
const asGonum = "-as-gonum"

func main() {
	if len(os.Args) > 1 && os.Args[1] == asGonum {
		serveGonum(os.Args[2:])
		return
	}
	harness.Main(func(dev *gander.Device) harness.Suite {
		python := func(name string) harness.Peer {
			return harness.Peer{Name: name, Rival: true, Command: harness.Python(pythonSource, name)}
		}
		if dev.Name() != "cpu" {
			return harness.Suite{Cases: gpuCases(), Peers: []harness.Peer{python("PyTorch")}, Copy: harness.CopyOf(1 << 28)}
		}
		gonum := harness.Peer{Name: "gonum", Command: func(string) (*exec.Cmd, error) {
			self, err := os.Executable()
			return exec.Command(self, asGonum), err
		}}
		return harness.Suite{Cases: cpuCases(), Peers: []harness.Peer{python("NumPy"), gonum}, Copy: harness.CopyOf(1 << 26)}
	})
}
