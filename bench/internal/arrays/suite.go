package arrays

import (
	"embed"
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
)

var (
	//go:embed *.go
	source embed.FS
	//go:embed peers.py
	pythonSource []byte
	//go:embed cub.cu
	cubSource []byte
)

func init() { gander.Register(source) }

func rivals(dev *gander.Device) (peers []harness.Peer) {
	names := []string{"NumPy", "Numba"}
	if harness.OnGPU(dev) {
		names = []string{"PyTorch", "CuPy"}
	}
	for _, name := range names {
		peers = append(peers, harness.Peer{Name: name, Rival: true, Command: harness.Python(pythonSource, name)})
	}
	return peers
}

const flat = array.Flat

// Headline gives twenty operations on three shapes for a GPU, or ten on one for the CPU, and awkward layouts.
func Headline(dev *gander.Device) harness.Suite {
	of := func(shape ...int) (common, others []spec) {
		on := func(op string, axis int) spec { return spec{op, "float32", shape, axis, view{}} }
		return []spec{
				on("copy", flat), on("seven-step map", flat), on("sum", flat), on("sum of (a-b)^2", flat), on("running sum", flat),
				on("softmax", 1), {"copy", "float32", shape, flat, permuted(1, 0)}, on("select by mask", flat), on("sort", flat), on("normal random", flat),
			}, []spec{
				on("x+x", flat), on("sum", 1), on("sum", 0), on("argmin", flat), on("running sum", 1), on("running sum", 0),
				{"copy", "float32", []int{count(shape)}, flat, flipped(0)}, on("positions of true", flat), on("histogram", flat), on("uniform random", flat),
			}
	}
	s := harness.Suite{Name: "headline", Peers: rivals(dev)}
	tenfold := func(rows, columns int) []harness.Report {
		return []harness.Report{harness.Growth(casesOf(slices.Concat(of(rows, columns))), casesOf(slices.Concat(of(10*rows, columns))))}
	}
	if !harness.OnGPU(dev) {
		s.Reports = tenfold(4000, 2500)
		common, _ := of(4096, 4096)
		s.Cases, s.Layouts = casesOf(common), layoutCases(1<<26)
		return s
	}
	for _, shape := range [][]int{{1000, 512}, {1000000, 3}, {16384, 16384}} {
		s.Cases = append(s.Cases, casesOf(slices.Concat(of(shape...)))...)
	}
	s.Layouts, s.Reports = layoutCases(1<<29), tenfold(4000, 5000)
	s.Peers = append(s.Peers, harness.Peer{Name: "CUB", Command: harness.CUDA(cubSource)},
		harness.Peer{Name: "compiled", Command: harness.Python(pythonSource, "compiled"), Slow: true})
	return s
}

// Reference gives the twins of AMDGPU.jl's array benchmarks. Its transfers and kernels are in other suites.
func Reference(dev *gander.Device) harness.Suite {
	m, l := []int{1000, 512}, []int{1000000, 3}
	var specs []spec
	add := func(typ string, shape []int, axis int, v view, ops ...string) {
		for _, op := range ops {
			specs = append(specs, spec{op, typ, shape, axis, v})
		}
	}
	for _, typ := range []string{"float32", "int64"} {
		add(typ, m, flat, view{}, "running sum", "sum", "sum of x+1")
		for axis := range 2 {
			add(typ, m, axis, view{}, "running sum", "sum", "sum of x+1")
			add(typ, l, axis, view{}, "running sum", "sum", "sum of x+1")
		}
	}
	add("float32", m, flat, view{}, "fill", "construct", "copy", "assign", "read 10 elements", "select by mask", "select by predicate",
		"positions of true", "first true", "minimum with position", "sort",
		"uniform random", "uniform random in place", "normal random", "normal random in place")
	add("float32", m, 1, view{}, "minimum with position")
	add("int64", m, flat, view{}, "positions of odd", "first odd", "random bits", "random bits in place")
	add("float32", m, flat, permuted(1, 0), "copy")
	add("float32", []int{25, 40, 512}, flat, permuted(1, 2, 0), "copy")
	add("float32", []int{10, 10, 10, 512}, flat, permuted(1, 0, 3, 2), "copy")
	for _, shape := range [][]int{m, l} {
		add("float32", []int{count(shape)}, flat, flipped(0), "copy", "assign in place")
		for axis := range 2 {
			add("float32", shape, flat, flipped(axis), "copy", "assign in place")
		}
	}
	s := harness.Suite{Name: "reference", Cases: casesOf(specs), Peers: rivals(dev)}
	if harness.OnGPU(dev) {
		s.Peers = append(s.Peers, harness.Peer{Name: "CUB", Command: harness.CUDA(cubSource)})
	}
	return s
}
