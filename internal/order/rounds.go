package order

import (
	"math/bits"

	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/lookback"
	"github.com/gander-gpu/gander/kernel"
)

// A core runs a subgroup as a few vectors, and gains nothing from a larger group. So there one
// subgroup walks through each tile, and its votes are the list of chosen places.

// selectRounds is the number of elements that an item takes.
const selectRounds = 1024

// selectInRounds is selectTiles for groups of one subgroup.
//
//gander:unchecked
func selectInRounds[T any](t kernel.Thread, value func(i int) T, chosen func(i int) bool, n int, zeros []uint64, out []T, total, echo []uint64) {
	const size = selectRounds * kernel.SubgroupSize
	votes, tile := kernel.Shared[uint32](t, selectRounds), lookback.Ticket(t, &zeros[1])
	first, count := tile*size+t.Local(), 0
	rounds := min(selectRounds, ceil.Div(n-tile*size, kernel.SubgroupSize))
	for k := range rounds {
		i := first + k*kernel.SubgroupSize
		vote := t.Ballot(i < n && chosen(i))
		if count += bits.OnesCount32(vote); t.Local() == 0 {
			votes[k] = vote
		}
	}
	t.Barrier()

	next := lookback.Before(t, zeros[2:], tile, 1, 0, count, add)[0]
	if t.Local() == 0 && tile == t.Groups()-1 {
		total[0], echo[0] = uint64(next+count), uint64(next+count)
	}
	own := uint32(1) << t.Lane()
	for k := range rounds {
		vote := votes[k]
		share := out[min(next, len(out)):]
		if place := bits.OnesCount32(vote & (own - 1)); vote&own != 0 && place < min(len(share), kernel.SubgroupSize) {
			share[place] = value(first + k*kernel.SubgroupSize)
		}
		next += bits.OnesCount32(vote)
	}
}
