package devicetest

import (
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
)

// These kernels are ones that a driver's compiler gets wrong unless Gander steers it.

// Intel's CPU runtime mixes up the arrays of the items that it makes a vector of.
func pickFromOwn(t kernel.Thread, s int, x, picked []int) {
	i := t.Index()
	whole := [7]int{0: 5, 1: s, 2: x[i], 3: 5}
	floats := [17]float32{0: float32(s), 4: float32(whole[3]), 9: float32(whole[s])}
	picked[i] = int(floats[uint32(x[i])%16])
}

// It also gives a thread with no item a copy of the barrier of its own.
func swapAfterWaiting(t kernel.Thread, s int, x, swapped []int) {
	tile, own := kernel.Shared[int](t, 256), x[t.Index()]
	if s < 5 {
		kernel.AtomicOr(&tile[s%t.GroupSize()], t.Group())
		t.Barrier()
		t.Barrier()
		kernel.AtomicAdd(&tile[s%t.GroupSize()], 77)
		t.Barrier()
		t.Barrier()
	}
	swapped[t.Index()] = kernel.ShuffleXor(t, own, 1)
}

func TestDriverFaults(t *testing.T) {
	const n = 67
	x := span(0, n)
	checkEach(t, "own arrays", gander.Range(n), pickFromOwn, 6, in(x), out(mapped(x, func(v int) int { return [16]int{0: 6, 4: 5}[v%16] })))
	checkEach(t, "a ragged group", gander.Range(n).Group(4), swapAfterWaiting, 2, in(x), out(mapped(x, func(v int) int { return min(v^1, n-1) })))
}
