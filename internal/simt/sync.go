package simt

import (
	"fmt"
	"iter"
	"slices"
)

// subgroupSize is the number of lanes in a subgroup: consecutive values of LocalIndex.
const subgroupSize = 32

// A state tells what an item is doing while its coroutine is suspended.
type state uint8

const (
	dead state = iota // returned, panicked or past the range
	starting
	atBarrier
	atSubgroupOp
)

// A wait is where an item is suspended. Items proceed together when their waits are equal.
type wait struct {
	state state
	site  uintptr
}

// A coroutine runs the body of one item of each group in turn.
type coroutine struct {
	resume  func() (struct{}, bool)
	stop    func()
	suspend func(struct{}) bool

	wait
	vote    bool
	abandon bool // the wait cannot end; note the position in file and line, and unwind
	file    string
	line    int
}

// abandoned is the panic that unwinds an item whose wait cannot end.
type abandoned struct{}

// An exchange holds the outcome of the latest subgroup operation. One serves a whole worker,
// because each subgroup runs up to the next barrier before another gets its turn.
type exchange struct {
	live, votes uint32
	turn        int // counts operations
	offers      *offers
}

// offers lists a *[2][subgroupSize]T for each type that lanes have exchanged. It is not a map, as the
// race detector sees each use of one.
type offers struct {
	buffers any
	next    *offers
}

// The functions by which an item waits are hidden from the race detector: see watch.go.

// Barrier waits for all live items of the group.
func (it *Item) Barrier(site uintptr) {
	if it.watched != nil {
		it.watched.arrive()
		defer it.watched.depart()
	}
	it.await(wait{atBarrier, site})
}

// Ballot waits for all live lanes of the subgroup, and returns those whose p is true, a bit a lane.
//
//go:norace
func (it *Item) Ballot(site uintptr, p bool) uint32 {
	it.vote = p
	it.await(wait{atSubgroupOp, site})
	return it.worker.votes
}

// Shuffle waits for all live lanes of the subgroup, and returns the v of lane&31, or the caller's
// own if that lane is not live.
//
//go:norace
func Shuffle[T any](it *Item, site uintptr, v T, lane int) T {
	x := &it.worker.exchange
	// A lane may offer its next value before a later lane has read this one, so two buffers alternate.
	var buffers *[2][subgroupSize]T
	for o := x.offers; o != nil && buffers == nil; o = o.next {
		buffers, _ = o.buffers.(*[2][subgroupSize]T)
	}
	if buffers == nil {
		buffers = new([2][subgroupSize]T)
		x.offers = &offers{buffers, x.offers}
	}
	values := &buffers[x.turn%2]
	values[it.LocalIndex%subgroupSize] = v
	it.await(wait{atSubgroupOp, site})
	if lane &= subgroupSize - 1; x.live>>lane&1 != 0 {
		return values[lane]
	}
	return v
}

//go:norace
func (it *Item) await(at wait) {
	if it.suspend == nil {
		panic("gander: internal error: a barrier or subgroup operation in a launch that is not cooperative")
	}
	it.wait = at
	if it.suspend(struct{}{}) && !it.abandon {
		return
	}
	if it.Locate != nil {
		it.file, it.line = it.Locate(at.site)
	} else {
		it.file, it.line = kernelPosition()
	}
	panic(abandoned{})
}

func (w *worker) newCoroutine() *Item {
	it := &Item{Grid: w.grid, worker: w}
	body := w.newBody(it)
	it.resume, it.stop = iter.Pull(func(suspend func(struct{}) bool) {
		it.suspend = suspend
		for more := true; more; more = suspend(struct{}{}) {
			it.call(body)
			it.wait, it.abandon = wait{}, false
		}
	})
	return it
}

func (w *worker) stopCoroutines() {
	for _, it := range w.coroutines {
		if it != nil {
			it.stop()
		}
	}
}

// runCoroutines runs a group whose items may wait for each other.
func (w *worker) runCoroutines(group [3]int) {
	if w.coroutines == nil {
		w.coroutines = make([]*Item, volume(w.grid.Group))
	}
	w.grid.eachLocal(group, func(local [3]int, i int) {
		if w.coroutines[i] == nil {
			w.coroutines[i] = w.newCoroutine()
		}
		w.coroutines[i].place(group, local, i)
		w.coroutines[i].state = starting
	})
	w.runGroup(w.coroutines)
}

// runGroup runs items, which are listed by LocalIndex, until all are dead.
func (w *worker) runGroup(items []*Item) {
	for {
		w.pace.step()
		for lanes := range slices.Chunk(items, subgroupSize) {
			w.runSubgroup(lanes)
		}
		if w.meet(items) == dead {
			return
		}
	}
}

// runSubgroup runs lanes until all are dead or at a barrier.
func (w *worker) runSubgroup(lanes []*Item) {
	for {
		for _, it := range lanes {
			if it.live() {
				it.resume()
			}
		}
		if w.meet(lanes) != atSubgroupOp {
			return
		}
		w.turn++
		w.live, w.votes = 0, 0
		for lane, it := range lanes {
			if it.live() {
				w.live |= 1 << lane
				if it.vote {
					w.votes |= 1 << lane
				}
			}
		}
	}
}

func (it *Item) live() bool { return it != nil && it.state != dead }

// meet returns the state that the live items share. If they wait at different places, it stops them
// all and records a panic.
func (w *worker) meet(items []*Item) state {
	var first *Item
	for _, it := range items {
		switch {
		case !it.live():
		case first == nil:
			first = it
		case it.wait != first.wait:
			w.deadlock(items, first, it)
			return dead
		}
	}
	if first == nil {
		return dead
	}
	return first.state
}

// deadlock stops items, of which a, the lowest, and b wait at different places.
func (w *worker) deadlock(items []*Item, a, b *Item) {
	message := "items of one subgroup wait at a barrier and at a subgroup operation"
	switch {
	case a.state == atBarrier && b.state == atBarrier:
		message = "items of one group wait at different barriers"
	case a.state == b.state:
		message = "items of one subgroup wait at different subgroup operations"
	}
	for _, it := range items {
		if it.live() {
			it.abandon = true
			it.resume()
		}
	}
	if a.file != "" && b.file != "" {
		message += fmt.Sprintf(" (%s:%d and %s:%d)", a.file, a.line, b.file, b.line)
	}
	w.recordPanic(a.rowMajor(), func() Panic { return Panic{File: a.file, Line: a.line, Message: message} })
}
