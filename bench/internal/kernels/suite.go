// Package kernels is the suite of users' kernels, each beside its twins or the bandwidth of a copy. The twins
// are in CUDA C on a GPU, in plain Go and Numba on the CPU, and in OpenCL C on an OpenCL device. Gander's
// checks are on. The twins have none but Go's, and like Go they round a*b+c twice.
package kernels

import (
	"embed"
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/bench/internal/harness"
)

var (
	//go:embed *.go
	source embed.FS
	//go:embed peers.cu
	cudaSource []byte
	//go:embed peers.py
	numbaSource []byte
	//go:embed peers.cl
	openCLSource string
)

func init() { gander.Register(source) }

// Suite gives the cases for a device. The device "go" has none.
func Suite(dev *gander.Device) harness.Suite {
	s := harness.Suite{Name: "kernels", Reports: []harness.Report{
		{Name: "launch", Write: launchCost},
		{Name: "first result", Write: firstResults(firstSaxpy)},
		{Name: "first result of 100 lines", Write: firstResults(firstPicture)},
	}}
	switch kind := harness.KindOf(dev); {
	case kind == "go":
		return harness.Suite{}
	case harness.OnGPU(dev):
		s.Cases, s.Layouts = slices.Concat(twins(), referenceTwins()), streaming()
		s.Peers = []harness.Peer{{Name: "CUDA C", Rival: true, Command: harness.CUDA(cudaSource, "-fmad=false")}}
	case kind == "opencl":
		for _, c := range openCLCases {
			s.Cases = append(s.Cases, c.Case)
		}
		s.Peers = []harness.Peer{asOpenCL.Peer("OpenCL C", dev.Name(), sameGroups), asOpenCL.Peer("own groups", dev.Name(), ownGroups)}
	default:
		for _, c := range cpuCases {
			s.Cases = append(s.Cases, c.Case)
		}
		s.Layouts = cpuStreaming()
		s.Peers = []harness.Peer{asLoops.Peer("Go"), {Name: "Numba", Rival: true, Command: harness.Python(numbaSource)}}
	}
	return s
}
