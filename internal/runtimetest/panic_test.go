package runtimetest

import (
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
)

func unfinished(int32) int32 { panic("unfinished") }

func storeUnfinished(t kernel.Thread, out []int32) { out[t.Index()] = unfinished(out[t.Index()]) }

func storeOneUnfinished(t kernel.Thread, first, second []int32) {
	first[t.Index()] = 1
	second[t.Index()] = unfinished(0)
}

func wantPositive(t kernel.Thread, x []int32) {
	if x[t.Index()] <= 0 {
		panic("not positive")
	}
}

// The stores after the panic are not in the code of these kernels.
func TestACertainPanicSpoilsTheOutputs(t *testing.T) {
	eachFresh(t, func(t *testing.T, dev *gander.Device) {
		x, launched, assigned := array.From(dev, []int32{0, 1}), array.Zeros[int32](dev, 2), array.Zeros[int32](dev, 3)
		never := array.Map(x, unfinished)
		ok(t, gander.Launch(dev, gander.Range(2), storeUnfinished, launched), array.Assign(assigned.Slice(0, 0, 2, 1), never))
		first, second := array.Zeros[int32](dev, 2), array.Zeros[int32](dev, 2)
		ok(t, gander.Launch(dev, gander.Range(2), storeOneUnfinished, first, second))
		for _, output := range []*array.Array[int32]{first, second, launched, assigned, never.Eval(), array.CumSum(never, 0)} {
			fails(t, output.Err(), "unfinished")
		}
		fails(t, dev.Sync(), "unfinished")

		ok(t, gander.Launch(dev, gander.Range(2), wantPositive, x))
		fails(t, dev.Sync(), "not positive")
		holds(t, x, 0, 1)
	})
}
