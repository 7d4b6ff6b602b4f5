package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gander-gpu/gander"
)

// A suite is what is timed on one kind of device.
type suite struct {
	operations  []string
	shapes      [][2]int
	rivals      []string // the peers whose best time a case is set against
	others      []string // peers that are shown beside them
	layoutBytes int      // of the input of an awkward layout
}

var gpuSuite = suite{
	operations: []string{
		"copy", "x+x", "seven-step map", "sum", "sum of (a-b)^2", "sum, last axis", "sum, first axis", "argmin",
		"running sum, flat", "running sum, last axis", "running sum, first axis", "softmax, last axis",
		"transposed copy", "reversed copy", "positions of true", "select by mask", "sort, flat",
		"histogram, 256 bins", "uniform random", "normal random",
		"select by predicate", // only CUB has it, so it is not in the mean
	},
	shapes:      [][2]int{{1000, 512}, {1000000, 3}, {16384, 16384}},
	rivals:      []string{"PyTorch", "CuPy"},
	others:      []string{"CUB", "compiled"},
	layoutBytes: 1 << 29,
}

var cpuSuite = suite{
	operations: []string{
		"copy", "seven-step map", "sum", "sum of (a-b)^2", "running sum, flat", "softmax, last axis",
		"transposed copy", "select by mask", "sort, flat", "normal random",
	},
	shapes:      [][2]int{{4096, 4096}},
	rivals:      []string{"NumPy", "Numba"},
	layoutBytes: 1 << 26,
}

func suiteFor(dev *gander.Device) suite {
	if strings.HasPrefix(dev.Name(), "cuda") {
		return gpuSuite
	}
	return cpuSuite
}

// operations holds Gander's side of each operation. The files of cases fill it.
var operations = map[string]func(in *inputs) trial{}

// addOperation gives Gander's side of one of a suite's operations.
func addOperation(name string, prepare func(in *inputs) trial) {
	if !slices.Contains(gpuSuite.operations, name) {
		panic("no suite has the operation " + name)
	}
	operations[name] = prepare
}

type layout struct {
	name    string
	traffic float64
	prepare func(in *inputs) trial
}

// The first layout is the copy that the others are set against.
var layouts = []layout{{"contiguous copy", 2, copyOf}}

// addLayout adds an awkward layout. Its inputs have one row, from which it takes arrays of the same
// number of bytes in any shape and type. It moves traffic times that many bytes.
func addLayout(name string, traffic float64, prepare func(in *inputs) trial) {
	layouts = append(layouts, layout{name, traffic, prepare})
}

func (s suite) cases(dev *gander.Device, wanted *regexp.Regexp) (cases []*benchmark) {
	for _, shape := range s.shapes {
		for _, op := range s.operations {
			if name := fmt.Sprintf("%s %dx%d", op, shape[0], shape[1]); wanted.MatchString(name) {
				cases = append(cases, &benchmark{name: name, prepare: operations[op], in: inputs{dev: dev, rows: shape[0], columns: shape[1]}})
			}
		}
	}
	return cases
}

func (s suite) layouts(dev *gander.Device, wanted *regexp.Regexp) (cases []*benchmark) {
	for i, l := range layouts {
		if i == 0 || wanted.MatchString("layout "+l.name) {
			cases = append(cases, &benchmark{name: l.name, prepare: l.prepare, traffic: l.traffic, in: inputs{dev: dev, rows: 1, columns: s.layoutBytes / 4}})
		}
	}
	if len(cases) == 1 {
		return nil
	}
	return cases
}
