package order

import (
	"math/bits"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

const (
	// MaxFirst is the most pairs of a row that [First] gives.
	MaxFirst = kernel.SubgroupSize

	// A subgroup takes a chunk of a row. Long chunks have few insertions, and many keep a device busy.
	minChunk, manyChunks = 2048, 8192
	// firstLoad is the number of keys that a lane asks for at once.
	firstLoad = 8
)

// First stores the k pairs that [Sort] would put first in each row. They are among the first k of their
// chunks, so each round leaves the next a small part of the candidates.
func First[K num.Real, V any](p *fuse.Plan, d Direction, k int, out Pairs[K, V]) error {
	rows, n := p.Len(rowBand), p.Len(columnBand)
	if rows == 0 || k == 0 {
		return p.Err()
	}
	chunk := minChunk * ceil.Div(rows*n, minChunk*manyChunks)
	kept := n/chunk*k + min(n%chunk, k)
	round := func(out Pairs[K, V]) error {
		grid := gander.Range(rows, ceil.Div(n, chunk)*kernel.SubgroupSize).Group(1, kernel.SubgroupSize)
		return p.Launch(grid, firstOfChunks[K, V], p.Reader(keyOperand), p.Reader(valueOperand), out, comparison[K](d), n, chunk, k, kept)
	}
	if n <= chunk {
		return round(out)
	}
	candidates, err := newPairs[K, V](p.Device(), rows, kept)
	defer candidates.free()
	if err == nil {
		err = round(candidates)
	}
	if err != nil {
		return err
	}
	next := fuse.NewPlan([]int{rows, kept}, fuse.NodeOf(candidates.Keys), fuse.NodeOf(candidates.Values))
	defer next.Close()
	next.SplitAt(1)
	return First(next, d, k, out)
}

// firstOfChunks keeps the leading keys in order, one in each lane, and inserts those that beat the last.
//
//gander:unchecked
func firstOfChunks[K, V any](t kernel.Thread, key func(row, column int) K, value func(row, column int) V, out pairs[K, V],
	compare func(a, b K) int, n, chunk, k, kept int,
) {
	row, part := t.Group2()
	start, end, lane := part*chunk, min(n, (part+1)*chunk), t.Lane()
	leader, leaders := pair[K, int]{value: start}, 0
	var last K
	for first := start; first < end; first += firstLoad * kernel.SubgroupSize {
		var keys [firstLoad]K
		for j := range keys {
			keys[j] = key(row, min(first+j*kernel.SubgroupSize+lane, end-1))
		}
		for j, own := range keys {
			column := first + j*kernel.SubgroupSize
			for left := t.Ballot((leaders < k || compare(own, last) < 0) && column+lane < end); left != 0; left &= left - 1 {
				from := bits.TrailingZeros32(left)
				entrant := pair[K, int]{column + from, kernel.Shuffle(t, own, from)}
				place := bits.OnesCount32(t.Ballot(lane < leaders && compare(entrant.key, leader.key) >= 0))
				if above := kernel.ShuffleUp(t, leader, 1); lane >= place {
					leader = choose(lane == place, entrant, above)
				}
				leaders, last = min(leaders+1, k), kernel.Shuffle(t, leader.key, k-1)
			}
		}
	}
	if lane < leaders {
		out.set(row*kept+part*k+lane, pair[K, V]{value(row, leader.value), leader.key})
	}
}
