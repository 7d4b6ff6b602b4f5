package order

import (
	"math/bits"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gander-gpu/gander/internal/ceil"
)

// A segment is some places of a row on the host, whose pairs go to and fro between two arrays.
type segment[U unsigned, V any] struct {
	now, spare, out pairs[U, V]
	inOut           bool // now is out
}

func (s *segment[U, V]) len() int { return len(s.now.Keys) }

func (s *segment[U, V]) slice(start, end int) segment[U, V] {
	return segment[U, V]{s.now.slice(start, end), s.spare.slice(start, end), s.out.slice(start, end), s.inOut}
}

const (
	maxHostDigit = 11 // bits
	// maxCached is the bytes of a segment that pass after pass finds in the cache.
	maxCached = 4 << 20
	// maxInserted is the length up to which insertion beats counting.
	maxInserted = 24
)

type cursors = [1 << maxHostDigit]int

var idleCursors = sync.Pool{New: func() any { return new(cursors) }}

// sort leaves the pairs in out, ordered by ranks that differ in their lowest width bits alone. It splits
// the segment by the highest digit until a few passes from the lowest, in the cache of one core, can finish.
func (s *segment[U, V]) sort(r ranking[U], width, workers int) {
	n := s.len()
	workers = max(1, min(workers, n/minShare))
	digit := min(maxHostDigit, bits.Len(uint(n)), width)
	oneSign := r.magnitude == 0 || width < 8*int(unsafe.Sizeof(r.flip))
	switch {
	case width == 0:
		s.settle()
	case n <= maxInserted:
		s.insert(r, 0, n)
	case width == digit || oneSign && workers == 1 && width <= 3*digit && n*pairSize[U, V]() <= maxCached:
		digit = ceil.Div(width, ceil.Div(width, digit))
		for shift := 0; shift < width; shift += digit {
			s.pass(r, shift, min(digit, width-shift), workers, nil)
		}
		s.settle()
	default:
		s.split(r, width-digit, digit, workers)
	}
}

// split orders the pairs by their highest digit, and sorts those of each. All workers join in a part that
// is more than the share of one.
func (s *segment[U, V]) split(r ranking[U], shift, digit, workers int) {
	starts := idleCursors.Get().(*cursors)
	defer idleCursors.Put(starts)
	s.pass(r, shift, digit, workers, starts)
	bounds := func(d int) (start, end int) {
		if d+1 < 1<<digit {
			return starts[d], starts[d+1]
		}
		return starts[d], s.len()
	}
	if workers == 1 {
		// Short parts are in order among themselves, so one insertion sorts a whole run of them.
		done := 0
		for d := range 1 << digit {
			if start, end := bounds(d); end-start > maxInserted {
				s.insert(r, done, start)
				s.sortPart(r, shift, 1, start, end)
				done = end
			}
		}
		s.insert(r, done, s.len())
		return
	}
	sortParts := func(next *atomic.Int32, large bool, team int) {
		for d := int(next.Add(1) - 1); d < 1<<digit; d = int(next.Add(1) - 1) {
			if start, end := bounds(d); end > start && end-start > s.len()/workers == large {
				s.sortPart(r, shift, team, start, end)
			}
		}
	}
	var large, small atomic.Int32
	sortParts(&large, true, workers)
	inShares(workers, workers, func(int, int, int) { sortParts(&small, false, 1) })
}

func (s *segment[U, V]) sortPart(r ranking[U], width, workers, start, end int) {
	part := s.slice(start, end)
	part.sort(r, width, workers)
}

// pass orders the pairs by one digit of their ranks, stably, and tells where each digit starts if asked.
// The digit holds the sign, or all keys have the same. So the loops can go by the keys' own bits, and
// only the order in which the digits get their places needs the ranking.
func (s *segment[U, V]) pass(r ranking[U], shift, digit, workers int, starts *cursors) {
	n, mask, tables := s.len(), U(1<<digit-1), make([]*cursors, workers)
	inShares(workers, n, func(w, start, end int) {
		tables[w] = idleCursors.Get().(*cursors)
		clear(tables[w][:1<<digit])
		countKeys(tables[w], s.now.Keys[start:end], shift, uint(mask))
	})
	place, mixed, others := 0, true, r.rank(s.now.Keys[0])&^(mask<<shift)
	for d := range 1 << digit {
		own, start := r.key(others|U(d)<<shift)>>shift&mask, place
		for _, table := range tables {
			table[uint(own)], place = place, place+table[uint(own)]
		}
		if mixed = mixed && place-start < n; starts != nil {
			starts[d] = start
		}
	}
	if to := choose(s.inOut, s.spare, s.out); mixed {
		inShares(workers, n, func(w, start, end int) { movePairs(tables[w], s.now.slice(start, end), to, shift, uint(mask)) })
		s.now, s.inOut = to, !s.inOut
	}
	for _, table := range tables {
		idleCursors.Put(table)
	}
}

// The two loops have functions of their own, in which all that they need fits in registers.
//
//go:noinline
func countKeys[U unsigned](counts *cursors, keys []U, shift int, mask uint) {
	mask &= uint(len(counts) - 1)
	for _, key := range keys {
		counts[uint(uint64(key)>>(shift&63))&mask]++
	}
}

//go:noinline
func movePairs[U unsigned, V any](next *cursors, from, to pairs[U, V], shift int, mask uint) {
	mask &= uint(len(next) - 1)
	values, keysOut, valuesOut := from.Values[:len(from.Keys)], to.Keys, to.Values[:len(to.Keys)]
	for i, key := range from.Keys {
		d := uint(uint64(key)>>(shift&63)) & mask
		place := next[d]
		next[d] = place + 1
		keysOut[place] = key
		valuesOut[place] = values[i]
	}
}

func (s *segment[U, V]) settle() {
	if !s.inOut {
		s.now.copyTo(s.out)
	}
}

// insert leaves some of the pairs in out, in order.
func (s *segment[U, V]) insert(r ranking[U], start, end int) {
	part := s.slice(start, end)
	part.settle()
	keys, values := part.out.Keys, part.out.Values
	for i, key := range keys {
		value := values[i]
		for ; i > 0 && r.rank(keys[i-1]) > r.rank(key); i-- {
			keys[i], values[i] = keys[i-1], values[i-1]
		}
		keys[i], values[i] = key, value
	}
}

// inShares divides n things among workers, and waits for them.
func inShares(workers, n int, work func(worker, start, end int)) {
	if workers == 1 {
		work(0, 0, n)
		return
	}
	var all sync.WaitGroup
	for w := range workers {
		all.Go(func() { work(w, w*n/workers, (w+1)*n/workers) })
	}
	all.Wait()
}

func (s pairs[K, V]) slice(start, end int) pairs[K, V] {
	return pairs[K, V]{s.Keys[start:end], s.Values[start:end]}
}

func (s pairs[K, V]) copyTo(to pairs[K, V]) {
	copy(to.Keys, s.Keys)
	copy(to.Values, s.Values)
}

func (s pairs[K, V]) filter(keep func(K) bool) (kept pairs[K, V]) {
	for i, key := range s.Keys {
		if keep(key) {
			kept = pairs[K, V]{append(kept.Keys, key), append(kept.Values, s.Values[i])}
		}
	}
	return kept
}
