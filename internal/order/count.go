package order

import (
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// maxCountedRow gives the length up to which a core's vectors compare each key with all the others of its row
// sooner than a radix sort moves them.
func maxCountedRow[K any]() int { return max(256, 128*int(unsafe.Sizeof(*new(K)))) }

// sortByCounting gives each row a subgroup.
func sortByCounting[K num.Real, V any](p *fuse.Plan, d Direction, out Pairs[K, V]) error {
	var count any = countPlaces[uint32, K, V]
	if unsafe.Sizeof(*new(K)) > 4 {
		count = countPlaces[uint64, K, V]
	}
	grid := gander.Range(p.Len(rowBand), kernel.SubgroupSize).Group(1, kernel.SubgroupSize)
	return p.Launch(grid, count, p.Reader(keyOperand), p.Reader(valueOperand), out, p.Len(columnBand), d)
}

// countPlaces stores each pair after as many others as go before it.
//
//gander:unchecked
func countPlaces[W word, K num.Real, V any](t kernel.Thread, key func(row, column int) K, value func(row, column int) V, out pairs[K, V], n int, d Direction) {
	keys, ordinals := kernel.Shared[K](t, n), kernel.Shared[W](t, n+kernel.SubgroupSize)
	row, lane := t.Index2()
	for first := 0; first < n; first += kernel.SubgroupSize {
		if i := first + lane; i < n {
			keys[i] = key(row, i)
			ordinals[i] = wideOrdinal[W](keys[i]) ^ choose(d == Down, ^W(0), 0)
		}
	}
	t.Barrier()
	t.QuitIfPanicked()
	for first := 0; first < n; first += kernel.SubgroupSize {
		i, end := first+lane, min(first+kernel.SubgroupSize, n)
		own, place := ordinals[i], int32(0)
		for j := range first {
			place += choose[int32](ordinals[j] <= own, 1, 0)
		}
		for j := first; j < end; j++ {
			place += choose[int32](choose(int32(j) < int32(i), ordinals[j] <= own, ordinals[j] < own), 1, 0)
		}
		for j := end; j < n; j++ {
			place += choose[int32](ordinals[j] < own, 1, 0)
		}
		if i < n {
			out.set(row*n+int(place), pair[K, V]{value(row, i), keys[i]})
		}
	}
}
