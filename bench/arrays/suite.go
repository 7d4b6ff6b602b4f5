package main

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/bench/internal/harness"
)

var (
	//go:embed peers.py
	pythonSource []byte
	//go:embed peers.cu
	cubSource []byte
)

func rival(name string) harness.Peer {
	return harness.Peer{Name: name, Rival: true, Command: harness.Python(pythonSource, name)}
}

// A suite is what is timed on one kind of device.
type suite struct {
	operations  []string
	shapes      [][2]int
	peers       []harness.Peer
	layoutBytes int // of the input of an awkward layout
}

var gpuSuite = suite{
	operations: []string{
		"copy", "x+x", "seven-step map", "sum", "sum of (a-b)^2", "sum, last axis", "sum, first axis", "argmin",
		"running sum, flat", "running sum, last axis", "running sum, first axis", "softmax, last axis",
		"transposed copy", "reversed copy", "positions of true", "select by mask", "sort, flat",
		"histogram, 256 bins", "uniform random", "normal random",
		"select by predicate", // only CUB has it, so it is not in the mean
	},
	shapes: [][2]int{{1000, 512}, {1000000, 3}, {16384, 16384}},
	peers: []harness.Peer{
		rival("PyTorch"), rival("CuPy"),
		{Name: "CUB", Command: harness.CUDA(cubSource)},
		{Name: "compiled", Command: harness.Python(pythonSource, "compiled"), Slow: true},
	},
	layoutBytes: 1 << 29,
}

var cpuSuite = suite{
	operations: []string{
		"copy", "seven-step map", "sum", "sum of (a-b)^2", "running sum, flat", "softmax, last axis",
		"transposed copy", "select by mask", "sort, flat", "normal random",
	},
	shapes:      [][2]int{{4096, 4096}},
	peers:       []harness.Peer{rival("NumPy"), rival("Numba")},
	layoutBytes: 1 << 26,
}

// operations holds Gander's side of each operation. The files of cases fill it.
var operations = map[string]func(in *inputs) harness.Trial{}

// addOperation gives Gander's side of one of a suite's operations.
func addOperation(name string, prepare func(in *inputs) harness.Trial) {
	if !slices.Contains(gpuSuite.operations, name) {
		panic("no suite has the operation " + name)
	}
	operations[name] = prepare
}

type layout struct {
	name    string
	traffic float64
	prepare func(in *inputs) harness.Trial
}

var layouts []layout

// addLayout adds an awkward layout. Its inputs have one row, from which it takes arrays of the same
// number of bytes in any shape and type. It moves traffic times that many bytes.
func addLayout(name string, traffic float64, prepare func(in *inputs) harness.Trial) {
	layouts = append(layouts, layout{name, traffic, prepare})
}

func suiteFor(dev *gander.Device) harness.Suite {
	s := cpuSuite
	if strings.HasPrefix(dev.Name(), "cuda") {
		s = gpuSuite
	}
	whole := harness.Suite{Peers: s.peers, Copy: harness.CopyOf(s.layoutBytes)}
	for _, shape := range s.shapes {
		for _, op := range s.operations {
			if prepare := operations[op]; prepare != nil {
				name := fmt.Sprintf("%s %dx%d", op, shape[0], shape[1])
				whole.Cases = append(whole.Cases, harness.Case{Name: name, Prepare: onShape(prepare, shape[0], shape[1])})
			}
		}
	}
	for _, l := range layouts {
		bytes := l.traffic * float64(s.layoutBytes)
		whole.Layouts = append(whole.Layouts, harness.Case{Name: l.name, Prepare: onShape(l.prepare, 1, s.layoutBytes/4), Bytes: bytes})
	}
	return whole
}

func onShape(prepare func(in *inputs) harness.Trial, rows, columns int) func(*harness.Inputs) harness.Trial {
	return func(in *harness.Inputs) harness.Trial { return prepare(&inputs{in, rows, columns}) }
}
