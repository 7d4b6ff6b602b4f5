package ptx_test

import (
	"regexp"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

func tensors(t kernel.Thread, start int, x []num.BFloat16, y []float32) {
	staged := kernel.Shared[num.BFloat16](t, 256)
	for i := range 8 {
		kernel.StoreAsync(&staged[8*t.Local()+i], x[start+8*t.Local()+i])
	}
	t.AwaitStores(0)
	t.Barrier()
	sums := kernel.MultiplyAdd(t, kernel.LoadLeft(t, staged, 16, 1), kernel.LoadRight(t, staged, 16, 1), kernel.SumTile{})
	sums.Runs(t, func(row, column int, run [4]float32) { *(*[4]float32)(y[16*row+column:]) = run })
}

func TestTilesUseTheirInstructions(t *testing.T) {
	dev, err := gander.Open("recorder")
	if err != nil {
		t.Fatal(err)
	}
	if err := gander.Launch(dev, gander.Range(32).Group(32), tensors, 8, array.Zeros[num.BFloat16](dev, 512), array.Zeros[float32](dev, 256)); err != nil {
		t.Fatal(err)
	}
	const has, lacks = `cp\.async\.cg(?s:.*)ldmatrix\S+trans(?s:.*)mma\.sync(?s:.*)st\.global\.v4`, `atom\.|vote|ld\.(shared|global)`
	if !regexp.MustCompile(has).Match(recorded) || regexp.MustCompile(lacks).Match(recorded) {
		t.Errorf("want code like %s and unlike %s, got\n%s", has, lacks, recorded)
	}
}
