package simt

import (
	"reflect"
	"sync"
	"time"
)

// The race detector tells goroutines apart, and takes each switch between them for synchronisation.
// So here every item has a goroutine of its own, and the switches are hidden. What remains is the
// order that a device promises: the worker comes before its items, each side of a barrier before the
// other, and all items before the end of the launch. The worker must learn nothing from an item until
// then, or it would pass that on to the next; what an item tells it goes through go:norace functions.

// A token orders what came before each release of it before what follows a later acquire.
type token byte

// watch is a worker's part in that.
type watch struct {
	ended  token
	pace   *pace
	blocks map[blockKey]any // the group's shared memory
	// lingering holds the goroutines of this group and the last. The detector soon forgets the accesses
	// of one that has ended, and would then miss a race between neighbouring groups.
	lingering [2]chan struct{}
}

// watched is an item's part.
type watched struct {
	turn     chan struct{} // passes control to and fro
	barriers *[2]token     // the group's; they alternate, as one item may reach the next before another leaves the last
	passed   int
	woken    token // never acquired

	// An item has its worker allocate shared memory, since allocating counts as writing.
	wanted   blockKey
	length   int
	block    any
	supplied token
}

// A pace keeps two workers between the same barriers of their groups. The detector has only 256 clocks,
// which goroutines take over from each other, so to it a barrier of a large group seems to come after
// all that has happened so far, in any group.
type pace struct {
	meeting chan struct{}
	over    chan struct{} // closed when a worker has no more groups
	end     func()
}

// patience is how long a worker waits for the other, whose items may be waiting for its own.
const patience = 200 * time.Millisecond

func (p *pace) step() {
	if p == nil {
		return
	}
	select {
	case p.meeting <- struct{}{}:
	case <-p.meeting:
	case <-p.over:
	case <-time.After(patience):
	}
}

func runWatched(g Grid, newBody func(*Item) func()) Result {
	p := &pace{meeting: make(chan struct{}), over: make(chan struct{})}
	p.end = sync.OnceFunc(func() { close(p.over) })
	if volume(g.groupCounts()) == 1 {
		p.end()
	}
	return spread(g, 2, 1, func(w *worker, group [3]int) {
		w.pace = p
		w.runWatched(group)
	}, newBody)
}

// runWatched runs a group whose items the race detector tells apart.
func (w *worker) runWatched(group [3]int) {
	linger := make(chan struct{})
	w.replaceLingering(linger)
	w.blocks = map[blockKey]any{}
	items, barriers := make([]*Item, volume(w.grid.Group)), new([2]token)
	w.grid.eachLocal(group, func(local [3]int, i int) {
		it := &Item{Grid: w.grid, worker: w, watched: &watched{turn: make(chan struct{}), barriers: barriers}}
		it.place(group, local, i)
		it.state, it.suspend = starting, it.watched.suspend
		body := w.newBody(it)
		it.resume = func() (struct{}, bool) {
			if it.state == starting {
				go it.runWatched(body, linger)
			} else {
				it.watched.pass()
			}
			w.serve(it.watched)
			return struct{}{}, true
		}
		items[i] = it
	})
	w.runGroup(items)
}

func (w *watch) replaceLingering(next chan struct{}) {
	if oldest := w.lingering[0]; oldest != nil {
		close(oldest)
	}
	w.lingering = [2]chan struct{}{w.lingering[1], next}
}

func (w *watch) stopWatching() {
	if w.pace == nil {
		return
	}
	w.pace.end()
	for range w.lingering {
		w.replaceLingering(nil)
	}
	w.ended.acquire()
}

// serve waits until an item is suspended or dead, and meanwhile supplies its shared memory.
func (w *watch) serve(it *watched) {
	for it.receive(); it.wanted.elem != nil; it.receive() {
		if w.blocks[it.wanted] == nil {
			w.blocks[it.wanted] = reflect.MakeSlice(reflect.SliceOf(reflect.TypeOf(it.wanted.elem).Elem()), it.length, it.length).Interface()
		}
		it.block, it.wanted = w.blocks[it.wanted], blockKey{}
		it.supplied.release()
		it.pass()
	}
}

func (it *Item) runWatched(body func(), linger chan struct{}) {
	it.call(body)
	it.die()
	it.watched.arrive() // what it wrote is seen after the next barrier
	it.worker.ended.release()
	it.watched.pass()
	unordered(func() { <-linger })
}

//go:norace
func (it *Item) die() { it.wait = wait{} }

func (it *watched) pass() { unordered(func() { it.turn <- struct{}{} }) }

func (it *watched) receive() { unordered(func() { <-it.turn }) }

func (it *watched) suspend(struct{}) bool {
	it.pass()
	it.receive()
	// Another goroutine may have taken over the item's clock. Only a release makes the detector note
	// the new one, without which it cannot find the line of an access, and drops the report.
	it.woken.release()
	return true
}

//go:norace
func (it *watched) share(key blockKey, n int) any {
	it.wanted, it.length = key, n
	it.suspend(struct{}{})
	it.supplied.acquire()
	return it.block
}

func (it *watched) arrive() { it.barriers[it.passed%2].release() }

func (it *watched) depart() {
	it.barriers[it.passed%2].acquire()
	it.passed++
}
