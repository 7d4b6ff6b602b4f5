// Package kernels is the suite of users' kernels on a GPU, each beside a twin in CUDA C or the bandwidth of
// a copy. Gander's checks are on. The twins have none, and like Go they round a*b+c twice.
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
	peerSource []byte
)

func init() { gander.Register(source) }

// Suite gives nothing for a device that is not a GPU.
func Suite(dev *gander.Device) harness.Suite {
	if !harness.OnGPU(dev) {
		return harness.Suite{}
	}
	return harness.Suite{
		Name: "kernels", Cases: slices.Concat(twins(), referenceTwins()), Layouts: streaming(),
		Peers:   []harness.Peer{{Name: "CUDA C", Rival: true, Command: harness.CUDA(peerSource, "-fmad=false")}},
		Reports: []harness.Report{{Name: "launch", Write: launchCost}, {Name: "first result", Write: firstResults}},
	}
}
