package order

import (
	"math/bits"
	"runtime"
	"slices"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/internal/intrinsic"
	"github.com/gander-gpu/gander/internal/native"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// A core keeps a cursor for each digit and moves one pair at a time sooner than its lanes can rank pairs
// by votes: for 16 million float32 on one core with AVX-512, this sort takes 115 ms and the sweeps 325.

// minHostRow is the length from which a row is sorted on the host.
const minHostRow = 32

// sortOnHost is a radix sort in plain Go, for a device whose memory is the host's.
func sortOnHost[K num.Real, V any](p *fuse.Plan, d Direction, out Pairs[K, V]) error {
	rows, n := p.Len(rowBand), p.Len(columnBand)
	spare, err := newPairs[K, V](p.Device(), rows, n)
	defer spare.free()
	if err != nil {
		return err
	}
	in, copied := stage(p, spare)
	if copied.keys+copied.values > 0 {
		err := p.Launch(gander.Range(rows, n), copyPairs[K, V], p.Reader(keyOperand), p.Reader(valueOperand), spare, p.Consts(core.FuncOf(copying), copied.keys, copied.values))
		if err != nil {
			return err
		}
	}
	var arrays []*core.Span
	for _, s := range []Pairs[K, V]{in, spare, out} {
		arrays = append(arrays, &fuse.NodeOf(s.Keys).Span, &fuse.NodeOf(s.Values).Span)
	}
	return (*core.Device)(p.Device()).Foreign("sortOnHost", arrays[:2], arrays[2:], func(_ uintptr, addresses []uintptr) error {
		switch unsafe.Sizeof(*new(K)) {
		case 1:
			sortRows[V](addresses, rows, n, encodingOf[uint8, K](d))
		case 2:
			sortRows[V](addresses, rows, n, encodingOf[uint16, K](d))
		case 4:
			sortRows[V](addresses, rows, n, encodingOf[uint32, K](d))
		default:
			sortRows[V](addresses, rows, n, encodingOf[uint64, K](d))
		}
		return nil
	})
}

//gander:unchecked
func copyPairs[K, V any](t kernel.Thread, key func(row, column int) K, value func(row, column int) V, room pairs[K, V], which func() copies) {
	row, column := t.Index2()
	if which().keys != 0 {
		room.Keys[t.Index()] = key(row, column)
	}
	if which().values != 0 {
		room.Values[t.Index()] = value(row, column)
	}
}

// minShare is the number of pairs that pays for a goroutine.
const minShare = 1 << 15

// sortRows takes the addresses of keys and values: those to sort, spare ones that may be the same, and the result.
// Its workers share out the rows if there are enough, and else each row.
func sortRows[V any, U unsigned](addresses []uintptr, rows, n int, e encoding[U]) {
	array := func(k int) pairs[U, V] {
		return pairs[U, V]{unsafe.Slice(native.Pointer[U](addresses[2*k]), rows*n), unsafe.Slice(native.Pointer[V](addresses[2*k+1]), rows*n)}
	}
	all := segment[U, V]{now: array(0), spare: array(1), out: array(2)}
	workers := max(1, min(runtime.GOMAXPROCS(0), rows*n/minShare))
	teams, team := workers, 1
	if rows < workers {
		teams, team = 1, workers
	}
	inShares(teams, rows, func(_, start, end int) {
		for r := start; r < end; r++ {
			sortRow(e, all.slice(r*n, (r+1)*n), team)
		}
	})
}

// sortRow sorts by rank, which tells more keys apart than the order does. Then it mends that, if it must.
func sortRow[U unsigned, V any](e encoding[U], s segment[U, V], workers int) {
	surveys := make([]survey[U], workers)
	inShares(workers, s.len(), func(w, start, end int) { surveys[w] = e.survey(s.now.Keys[start:end]) })
	all := surveys[0]
	for _, part := range surveys {
		all = survey[U]{min(all.least, part.least), max(all.most, part.most), all.negativeZero || part.negativeZero}
	}
	var nans, zeros pairs[U, V]
	if e.isNaN(e.key(all.least)) || e.isNaN(e.key(all.most)) {
		nans = s.now.filter(e.isNaN)
	}
	if all.negativeZero {
		zeros = s.now.filter(e.isZero)
	}

	s.sort(e.ranking, bits.Len64(uint64(all.most^all.least)), workers)

	if len(zeros.Keys) > 0 {
		zeros.copyTo(s.out.from(slices.IndexFunc(s.out.Keys, e.isZero)))
	}
	if first := slices.IndexFunc(s.out.Keys, func(key U) bool { return !e.isNaN(key) }); len(nans.Keys) > 0 {
		numbers, count := s.out.from(max(first, 0)), s.len()-len(nans.Keys)
		numbers.slice(0, count).copyTo(s.out.from(choose(e.down, 0, len(nans.Keys))))
		nans.copyTo(s.out.from(choose(e.down, count, 0)))
	}
}

// A ranking maps the bits of keys one to one to integers in the same order. NaNs lie at both ends, and the
// two zeros side by side. It is masks, as Go does not specialise generic code for each type.
type ranking[U unsigned] struct {
	magnitude U // the bits that a float's sign reverses
	flip      U
}

func (r ranking[U]) rank(key U) U { return key ^ signMask(key)&r.magnitude ^ r.flip }

func (r ranking[U]) key(rank U) U { return rank ^ r.flip ^ signMask(rank^r.flip)&r.magnitude }

func signMask[U unsigned](key U) U { return U(int64(key) << (64 - 8*unsafe.Sizeof(key)) >> 63) }

// encoding is what the host knows of a type of keys.
type encoding[U unsigned] struct {
	ranking[U]
	greatest U // of the magnitudes that are not NaN
	down     bool
}

func encodingOf[U unsigned, K num.Real](d Direction) encoding[U] {
	e, sign := encoding[U]{down: d == Down}, ^(^U(0) >> 1)
	class := intrinsic.ClassOf[K]()
	e.flip = choose(e.down, ^U(0), 0) ^ choose(class == intrinsic.Unsigned, 0, sign)
	if class != intrinsic.Unsigned && class != intrinsic.Signed {
		e.magnitude = ^sign
		for bit := sign >> 1; bit > 0; bit >>= 1 {
			if key := e.greatest | bit; !num.IsNaN(*(*K)(unsafe.Pointer(&key))) {
				e.greatest = key
			}
		}
	}
	return e
}

func (e encoding[U]) isNaN(key U) bool  { return key&e.magnitude > e.greatest }
func (e encoding[U]) isZero(key U) bool { return key&e.magnitude == 0 }

// A survey is the range of the ranks of some keys, and whether -0 is among them.
type survey[U unsigned] struct {
	least, most  U
	negativeZero bool
}

func (e encoding[U]) survey(keys []U) survey[U] {
	r, least, most, nearest := e.ranking, ^U(0), U(0), ^U(0)
	for _, key := range keys {
		rank := r.rank(key)
		least, most, nearest = min(least, rank), max(most, rank), min(nearest, key^^r.magnitude)
	}
	return survey[U]{least, most, r.magnitude != 0 && nearest == 0}
}
