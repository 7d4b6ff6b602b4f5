package kernel

import (
	"math/rand/v2"
	"testing"

	"github.com/gander-gpu/gander/internal/intrinsic"
	"github.com/gander-gpu/gander/internal/simt"
)

// affine is the map x -> a*x + b. Composition is associative and does not commute.
type affine struct{ a, b uint32 }

func compose(f, g affine) affine { return affine{g.a * f.a, g.a*f.b + g.b} }

// TestCollectivesOverAnyLiveSet needs no compiler, so it tells a fault in the algorithms from one in
// a device. The device suite covers the rest of this package.
func TestCollectivesOverAnyLiveSet(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	sets := map[string]func(i int) bool{
		"all":       func(int) bool { return true },
		"half":      func(int) bool { return rng.IntN(2) == 0 },
		"few":       func(int) bool { return rng.IntN(40) == 0 },
		"subgroups": func(i int) bool { return i/32%3 == 1 },
	}
	for _, name := range []string{"all", "half", "few", "subgroups"} {
		for _, size := range []int{1, 5, 32, 33, 100, 256, 1024} {
			n := size + (size+1)/2
			live, in := make([]bool, n), make([]affine, n)
			for i := range n {
				live[i], in[i] = sets[name](i), affine{rng.Uint32() | 1, rng.Uint32()}
			}
			fold := func(total affine, from, to int) affine {
				for i := from; i < min(to, n); i++ {
					if live[i] {
						total = compose(total, in[i])
					}
				}
				return total
			}
			body := func(th Thread) {
				i, identity, init := th.Index(), affine{1, 0}, affine{3, 7}
				if !live[i] {
					return
				}
				got := [...]affine{
					GroupReduce(th, in[i], compose),
					GroupScan(th, in[i], compose),
					GroupScanExclusive(th, in[i], init, compose),
					SubgroupReduce(th, in[i], compose),
					SubgroupScan(th, in[i], compose),
				}
				group, subgroup := i-th.Local(), i-th.Lane()
				want := [...]affine{
					fold(identity, group, group+size),
					fold(identity, group, i+1),
					fold(init, group, i),
					fold(identity, subgroup, min(subgroup+SubgroupSize, group+size)),
					fold(identity, subgroup, i+1),
				}
				if got != want {
					t.Errorf("%s live in groups of %d: item %d got %v, want %v", name, size, i, got, want)
				}
			}
			grid := simt.Grid{Extent: [3]int{1, 1, n}, Group: [3]int{1, 1, size}}
			r := simt.Run(grid, true, func(it *simt.Item) func() {
				return func() { body(Thread{intrinsic.NewItem(it)}) }
			})
			if r.Panic != nil {
				t.Errorf("%s live in groups of %d: %+v", name, size, *r.Panic)
			}
		}
	}
}
