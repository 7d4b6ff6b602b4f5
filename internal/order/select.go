package order

import (
	"context"
	"encoding/binary"
	"math/bits"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/internal/lookback"
	"github.com/gander-gpu/gander/kernel"
)

const selectGroup = 256

// Select stores the elements of a plan's first operand where its second is true, as far as out has room.
// The plan has one band. Select waits for the work, and gives the number of such elements.
func Select[T any](p *fuse.Plan, out *fuse.Of[T]) (int, error) {
	if p.Len(0) == 0 {
		return 0, p.Err()
	}
	// An item reads the mask of a stretch of neighbours. Wider elements than bytes would crowd the cache.
	stretch := choose(p.Dense(1) != nil, 32, 16)
	inRounds := (*core.Device)(p.Device()).Info().Vectors
	tiles := ceil.Div(p.Len(0), choose(inRounds, selectRounds*kernel.SubgroupSize, selectGroup*stretch))
	total, err := newArray[uint64](p.Device())
	if err != nil {
		return 0, err
	}
	buffer := fuse.NodeOf(total).Buffer
	defer buffer.Free()
	zeros, echo := lookback.Borrow(p.Device(), 2+lookback.Words[int](tiles, 1)), (*core.Device)(p.Device()).TakeEcho(buffer)
	if echoes := choose[any](echo != nil, echo, zeros); inRounds {
		err = p.Launch(gander.Range(tiles*kernel.SubgroupSize).Group(kernel.SubgroupSize), selectInRounds[T],
			p.Reader(0), p.Reader(1), p.Len(0), zeros, out, total, echoes)
	} else {
		err = p.Launch(gander.Range(tiles*selectGroup).Group(selectGroup), selectTiles[T],
			p.Reader(0), p.Reader(1), p.Len(0), zeros, out, total, echoes, p.Const(stretch))
	}
	zeros.Return()
	if buffer.AttachEcho(echo); err != nil {
		return 0, err
	}
	var n [8]byte
	err = buffer.Read(context.Background(), n[:], 0)
	return int(binary.LittleEndian.Uint64(n[:])), err
}

// selectTiles lists the chosen places of a tile in shared memory, and then computes the elements there alone.
// The first of the zeros stands in for a missing echo.
//
//gander:unchecked
func selectTiles[T any](t kernel.Thread, value func(i int) T, chosen func(i int) bool, n int, zeros []uint64, out []T, total, echo []uint64, stretch func() int) {
	size := t.GroupSize() * stretch()
	places, tileCount := kernel.Shared[uint16](t, size), &kernel.Shared[uint32](t, 1)[0]
	tile := lookback.Ticket(t, &zeros[1])

	var mask uint32
	own := t.Local() * stretch()
	if first := tile*size + own; first+stretch() <= n {
		for k := range stretch() {
			mask |= choose[uint32](chosen(first+k), 1<<k, 0)
		}
	} else {
		for k := range n - first {
			mask |= choose[uint32](chosen(first+k), 1<<(k&31), 0)
		}
	}
	next := kernel.GroupScanExclusive(t, uint32(bits.OnesCount32(mask)), 0, add)
	for k := range stretch() {
		if mask&(1<<k) != 0 {
			places[next] = uint16(own + k)
			next++
		}
	}
	if t.Local() == t.GroupSize()-1 {
		*tileCount = next
	}
	t.Barrier()

	count := min(int(*tileCount), size)
	before := lookback.Before(t, zeros[2:], tile, 1, 0, count, add)[0]
	if t.Local() == 0 && tile == t.Groups()-1 {
		total[0], echo[0] = uint64(before+count), uint64(before+count)
	}
	share := out[min(before, len(out)):]
	count = min(count, len(share))
	for k := t.Local(); k < count; k += t.GroupSize() {
		share[k] = value(tile*size + int(places[k]))
	}
}
