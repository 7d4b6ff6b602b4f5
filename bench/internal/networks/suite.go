// Package networks is the suite of package nn: softmax, the norms, their gradients and the activations against the bandwidth of a
// copy, and some of them beside their peers: PyTorch on a GPU, and NumPy and parallel Numba on the CPU.
//
// A case's name ends with its type and its shape, whose middle axis is the one of the operation.
package networks

import (
	"embed"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/num"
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
	if harness.OnGPU(dev) {
		return gpuSuite()
	}
	return cpuSuite()
}

func peer(name string) harness.Peer {
	return harness.Peer{Name: name, Rival: name != "compiled", Slow: name == "compiled", Command: harness.Python(pythonSource, name)}
}

func gpuSuite() harness.Suite {
	const bytes = 1 << 29
	s := harness.Suite{Name: "nn", Peers: []harness.Peer{peer("PyTorch"), peer("compiled")}}
	for _, of := range []func(op string, bytes, n, inner int) harness.Case{caseOf[float32], caseOf[num.BFloat16]} {
		for _, op := range []string{"softmax", "layer norm", "RMS norm"} {
			for _, n := range []int{3, 1001, 4096, 32768} {
				s.Cases = append(s.Cases, of(op, bytes, n, 1))
			}
			for _, n := range []int{7, 32, 68, 100, 512, 5000, 5001, 10001, 16384, 20000, 32767, 50257, 131072} {
				s.Layouts = append(s.Layouts, of(op, bytes, n, 1))
			}
		}
		for _, op := range []string{"softmax gradient", "layer norm gradient", "GELU"} {
			s.Cases = append(s.Cases, of(op, bytes, 4096, 1))
		}
		s.Cases = append(s.Cases, of("softmax", bytes, 1024, 4096), of("softmax", bytes, 131072, 1), of("log-sum-exp", bytes, 50257, 1))
		for _, shape := range [][2]int{{16, 65536}, {100, 40}, {128, 4096}, {1000, 1001}, {4096, 4096}, {16384, 4096}} {
			s.Layouts = append(s.Layouts, of("softmax", bytes, shape[0], shape[1]))
		}
		for _, op := range []string{"log-sum-exp", "RMS norm gradient", "SiLU"} {
			s.Layouts = append(s.Layouts, of(op, bytes, 4096, 1))
		}
	}
	for _, n := range []int{3, 1001, 4096, 32768} {
		s.Layouts = append(s.Layouts, caseOf[num.Float16]("softmax", bytes, n, 1), caseOf[float64]("softmax", bytes, n, 1))
	}
	return s
}

func cpuSuite() harness.Suite {
	const bytes = 1 << 26
	s := harness.Suite{Name: "nn", Peers: []harness.Peer{peer("NumPy"), peer("Numba")}}
	for _, op := range []string{"softmax", "layer norm", "RMS norm"} {
		for _, n := range []int{3, 10, 100, 1001, 4096, 32768} {
			s.Cases = append(s.Cases, caseOf[float32](op, bytes, n, 1))
		}
	}
	return s
}
