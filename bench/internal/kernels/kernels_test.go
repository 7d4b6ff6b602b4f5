package kernels

import (
	"runtime"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/bench/internal/harness"
)

func TestKernelsPassTheirChecks(t *testing.T) {
	dev, err := gander.Open("")
	if err != nil {
		t.Fatal(err)
	}
	if runtime.GOARCH != "amd64" {
		t.Skip("the checks need a Go that does not fuse a*b+c")
	}
	for name, prepare := range map[string]preparation{
		"draws":      drawsOf(1000),
		"triples":    triplesOf(1000, 2, addTriples[[2]triple], func(t []arrays) any { return [2]arrays(t) }),
		"volume":     volumeTermOf(20),
		"bitonic":    bitonicSortOf(1024),
		"paths":      shortestPathsOf(40),
		"histogram":  byteCountsOf(1 << 15),
		"prefix sum": prefixSumOf(1 << 17),
		"stencil":    stencilOf(12, uncheckedStencil),
		"options":    blackScholesOf(100),
		"tiles":      tiledProductOf(32),
		"blur":       byteBlurOf(20),
		"plane":      planeStencilOf(9, 11),
	} {
		if err := (harness.Case{Prepare: prepare}).Check(dev); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
