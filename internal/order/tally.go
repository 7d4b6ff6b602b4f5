package order

import (
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

const (
	tallyGroup = 512
	// tallyGroups is enough groups to keep a device busy.
	tallyGroups = 512
	// maxSharedBins is the most bins that a group counts in shared memory.
	maxSharedBins = 8192
)

// Count adds to each element of totals the number of times that the plan's operand, in one band,
// is its index.
func Count[I num.Integer](p *fuse.Plan, totals *fuse.Of[int]) error {
	n, bins := p.Len(0), fuse.NodeOf(totals).Len()
	if bins > maxSharedBins {
		return p.Launch(gander.Range(n), countSingly[I], p.Reader(0), totals)
	}
	grid, chunk := tallyGrid(1, n, bins)
	return p.Launch(grid, countInGroups[I], p.Reader(0), totals, n, chunk)
}

func countSingly[I num.Integer](t kernel.Thread, at func(i int) I, totals []int) {
	if bin := at(t.Index()); uint64(bin) < uint64(len(totals)) {
		kernel.AtomicAdd(&totals[bin], 1)
	}
}

func countInGroups[I num.Integer](t kernel.Thread, at func(i int) I, totals []int, n, chunk int) {
	tally(t, n, chunk, totals, len(totals), func(i int, count func(bin uint32)) {
		if bin := at(i); unsafe.Sizeof(bin) <= 4 {
			count(min(uint32(bin), uint32(len(totals))))
		} else {
			count(uint32(min(uint64(bin), uint64(len(totals)))))
		}
	})
}

// tallyGrid gives each group a chunk of a row that is long enough to pay for adding up its bins.
func tallyGrid(rows, n, bins int) (grid gander.Grid, chunk int) {
	const round = tallyGroup * tallyStretch
	chunk = round * ceil.Div(min(max(rows*n/tallyGroups, 4*bins, 2*round), 1<<30), round)
	return gander.Range(rows, ceil.Div(n, chunk)*tallyGroup).Group(1, tallyGroup), chunk
}

// tallyStretch is the number of neighbours that an item visits at once, so that it reads them as a vector.
const tallyStretch = 8

// tally visits the group's chunk of n indices, and adds to totals what the visits count. The bin after
// the last may be counted too, and is dropped.
//
//gander:unchecked
func tally[W num.Integer](t kernel.Thread, n, chunk int, totals []W, bins int, visit func(i int, count func(bin uint32))) {
	counts := kernel.Shared[uint32](t, bins+1)
	count := func(bin uint32) { kernel.AtomicAdd(&counts[bin], 1) }
	for bin := t.Local(); bin < bins; bin += tallyGroup {
		counts[bin] = 0
	}
	t.Barrier()

	_, group := t.Group2()
	start, end := group*(chunk/tallyStretch), min(n, (group+1)*chunk)
	for s := start + t.Local(); s < end/tallyStretch; s += tallyGroup {
		for k := range tallyStretch {
			visit(s*tallyStretch+k, count)
		}
	}
	if i := end&^(tallyStretch-1) + t.Local(); i < end {
		visit(i, count)
	}
	t.Barrier()

	for bin := t.Local(); bin < bins; bin += tallyGroup {
		if counts[bin] != 0 {
			kernel.AtomicAdd(&totals[bin], W(counts[bin]))
		}
	}
}
