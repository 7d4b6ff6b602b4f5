package order

import (
	"math/bits"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/internal/lookback"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// This is the radix sort of Adinets and Merrill, "Onesweep", 2022. One kernel counts all digits of all
// keys. Then a sweep for each digit, from the lowest, reads and writes each pair once.

const (
	maxRadixPair = 32 // bytes
	// maxNarrowRow is the length below which a status of 32 bits holds any place in a row.
	maxNarrowRow = 1 << (32 - stateBits)
	maxSweepLoad = 32 // pairs for an item
	// A group has an item for each digit. Its shared memory is the bytes of its pairs, and of its tables.
	subgroups              = radix / kernel.SubgroupSize
	maxStaged, sweepTables = 48 << 10, 12 << 10
	minTiles               = 120 // about one for each processor of a large GPU
)

type word interface{ uint32 | uint64 }

// sweepLoad gives the number of pairs for each item. Large tiles write longer stretches of memory and look
// back less often. Small ones spread a small array over the whole device, and leave less of a short row's last empty.
func sweepLoad(rows, n, pairSize, maxShared int) int {
	load := min(maxSweepLoad, min(maxStaged, maxShared-sweepTables)/(radix*pairSize))
	for load > 8 && (n < 2*radix*load || rows*n < minTiles*radix*load) {
		load /= 2
	}
	return load
}

// ledger is the layout of the zeros through which the groups of a sort work together. First comes a counter
// of tickets for each place. Words follow: the count of each digit for each row and place, and then a
// status for each tile and digit.
type ledger[W word] struct{ rows, n, tiles, places int }

const ticketRoom = 16 // zeros

func (l ledger[W]) counts(row, place int) int { return (row*l.places + place) * radix }
func (l ledger[W]) statuses(tile int) int     { return l.counts(l.rows, 0) + tile*radix }

func wordsIn[W word]() int { return 8 / int(unsafe.Sizeof(W(0))) }

//gander:unchecked
func (ledger[W]) words(zeros []uint64) []W {
	return unsafe.Slice((*W)(unsafe.Pointer(&zeros[ticketRoom])), (len(zeros)-ticketRoom)*wordsIn[W]())
}

func sortByRadix[W word, K num.Real, V any](p *fuse.Plan, d Direction, out Pairs[K, V]) error {
	rows, n := p.Len(rowBand), p.Len(columnBand)
	load := sweepLoad(rows, n, pairSize[K, V](), int((*core.Device)(p.Device()).Info().MaxShared))
	l := ledger[W]{rows: rows, n: n, tiles: ceil.Div(n, radix*load), places: int(unsafe.Sizeof(*new(K)))}
	spare, err := newPairs[K, V](p.Device(), rows, n)
	defer spare.free()
	if err != nil {
		return err
	}
	zeros := lookback.Borrow(p.Device(), ticketRoom+l.statuses(rows*l.tiles)/wordsIn[W]())
	defer zeros.Return()

	// The sweeps go to and fro, and end in out. The first reads an operand where it lies, if it can.
	// Otherwise the count leaves it a copy, so that no sweep runs a function that might panic.
	to, other := spare, out
	if l.places%2 == 1 {
		to, other = other, to
	}
	from, copied := stage(p, other)
	grid, chunk := tallyGrid(rows, n, l.places*radix)
	err = p.Launch(grid, countDigits[W, K, V], p.Reader(keyOperand), p.Reader(valueOperand), other, p.Consts(core.FuncOf(copying), copied.keys, copied.values), zeros, l, chunk, d)
	for place := 0; place < l.places && err == nil; place++ {
		err = p.Launch(gander.Range(rows*l.tiles*radix).Group(radix), sweep[W, K, V], from, to, zeros, l, uint32(place), d, p.Const(load))
		from, to, other = to, other, to
	}
	return err
}

//gander:unchecked
func countDigits[W word, K num.Real, V any](t kernel.Thread, key func(row, column int) K, value func(row, column int) V,
	room pairs[K, V], which func() copies, zeros []uint64, l ledger[W], chunk int, d Direction,
) {
	places := int(unsafe.Sizeof(*new(K)))
	row, _ := t.Group2()
	tally(t, l.n, chunk, l.words(zeros)[l.counts(row, 0):], places*radix, func(i int, count func(bin uint32)) {
		k := key(row, i)
		for place := range uint32(places) {
			count(place*radix + digit(k, place, d))
		}
		if which().keys != 0 {
			room.Keys[row*l.n+i] = k
		}
		if which().values != 0 {
			room.Values[row*l.n+i] = value(row, i)
		}
	})
}

// sweep orders the pairs of each row by one digit, stably. A group orders a tile in shared memory, learns
// from the earlier tiles where its share of each digit goes, and writes those shares.
//
//gander:unchecked
func sweep[W word, K num.Real, V any](t kernel.Thread, in, out pairs[K, V], zeros []uint64, l ledger[W], place uint32, d Direction, load func() int) {
	size := radix * load()
	staged := kernel.Shared[pair[K, V]](t, size)
	cursors := kernel.Shared[[radix]uint32](t, subgroups)
	shifts := kernel.Shared[W](t, radix) // from a pair's cell to its place in the row
	own, words := &cursors[t.Subgroup()], l.words(zeros)
	for k := range radix / kernel.SubgroupSize {
		own[k*kernel.SubgroupSize+t.Lane()] = 0
	}
	number := lookback.Ticket(t, &zeros[place])
	row, tile := number/l.tiles, number%l.tiles

	// Each subgroup counts a part of the tile. What lies past the row's end has the last digit, and so stays last.
	var held [maxSweepLoad]pair[K, V]
	var digits [maxSweepLoad / 4]uint32 // four to a register
	first := tile*size + t.Subgroup()*kernel.SubgroupSize*load() + t.Lane()
	part := in.from(row*l.n + min(first, l.n))
	read := func(left int32) {
		for k := range load() {
			if int32(k*kernel.SubgroupSize) < left {
				held[k] = part.at(k * kernel.SubgroupSize)
			}
		}
		for k := range load() {
			v := choose(int32(k*kernel.SubgroupSize) < left, digit(held[k].key, place, d), radix-1)
			kernel.AtomicAdd(&own[v], 1)
			digits[k/4] += v << (k % 4 * digitBits)
		}
	}
	if (tile+1)*size <= l.n {
		read(int32(size))
	} else {
		read(int32(l.n - first))
	}
	t.Barrier()

	// Each item looks after one digit. It turns the subgroups' counts into their first cells.
	mine := t.Local()
	status := chain[W]{words, l.statuses(number) + mine, W(2 * place)}
	var count uint32
	for s := range subgroups {
		count += cursors[s][mine]
	}
	var before W
	if tile == 0 {
		before = kernel.GroupScanExclusive(t, words[l.counts(row, int(place))+mine], 0, add)
	} else {
		status.publish(W(count), ownCount)
	}
	start := kernel.GroupScanExclusive(t, count, 0, add)
	next := start
	for s := range subgroups {
		cursors[s][mine], next = next, next+cursors[s][mine]
	}
	t.Barrier()

	for k := range load() {
		staged[claim(t, own, digits[k/4]>>(k%4*digitBits)%radix)] = held[k]
	}
	if tile > 0 {
		before = status.lookBack(tile)
	}
	status.publish(before+W(count), endOfShare)
	shifts[mine] = before - W(start)
	t.Barrier()

	// A place is past the row only if a panic has left the counts wrong.
	sorted := out.from(row * l.n)
	for k := range load() {
		cell := k*radix + t.Local()
		p := staged[cell]
		if i := shifts[digit(p.key, place, d)] + W(cell); i < W(l.n) && tile*size+cell < l.n {
			sorted.set(int(i), p)
		}
	}
}

func add[W num.Integer](a, b W) W { return a + b }

// claim gives the lanes that have the same digit the next cells of its cursor, in their order.
//
//gander:unchecked
func claim(t kernel.Thread, cursors *[radix]uint32, digit uint32) uint32 {
	peers := ^uint32(0)
	for bit := range digitBits {
		set := digit&(1<<bit) != 0
		vote := t.Ballot(set)
		peers &= choose(set, vote, ^vote)
	}
	rank, last := uint32(bits.OnesCount32(peers&(1<<t.Lane()-1))), (bits.Len32(peers)-1)&(kernel.SubgroupSize-1)
	var first uint32
	if t.Lane() == last {
		first = kernel.AtomicAdd(&cursors[digit], rank+1)
	}
	return kernel.Shuffle(t, first, last) + rank
}

// A status is a number and, in its low bits, a state that says what the number is. States count on from
// sweep to sweep, so that the last of one means "nothing yet" to the next, and no clearing is needed.
const (
	stateBits = 2

	nothingYet = 0
	ownCount   = 1 // how often the tile has the digit
	endOfShare = 2 // the place in the row after the tile's last pair with the digit
)

// chain is the statuses of one digit, as one tile sees them. Counts add up the same in any order, so
// they can do without the tree of [lookback.Before], which is deep for so many columns.
type chain[W word] struct {
	words []W
	own   int
	epoch W
}

//gander:unchecked
func (c chain[W]) publish(n, state W) {
	kernel.AtomicStoreRelaxed(&c.words[c.own], n<<stateBits|(c.epoch+state)%(1<<stateBits))
}

// lookBack gives the place in the row where the tile's share begins. It asks for a window of statuses at
// a time, as their latency is what it waits for.
//
//gander:unchecked
func (c chain[W]) lookBack(earlier int) (before W) {
	const window = 4
	for back := 1; ; {
		var seen [window]W
		for k := range window {
			seen[k] = kernel.AtomicLoadRelaxed(&c.words[c.own-min(back+k, earlier)*radix])
		}
		for k := range window {
			state := (seen[k] - c.epoch) % (1 << stateBits)
			if state == nothingYet {
				break
			}
			if before, back = before+seen[k]>>stateBits, back+1; state == endOfShare {
				return before
			}
		}
	}
}
