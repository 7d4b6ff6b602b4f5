package simt

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gander-gpu/gander/internal/ceil"
)

// A Grid is a range of work items and its division into groups. Axis 2 is the innermost, and lower
// ranks are padded with leading ones. Group sizes are positive.
type Grid struct{ Extent, Group [3]int }

// A Result is what a launch leaves besides its writes to memory.
type Result struct {
	Panic *Panic // of the lowest item, or nil
	Lines []Line // by item, then in the order printed
}

// A Panic tells where and why an item stopped. A body that knows its own source position, as an
// interpreter does, panics with a *Panic, and Run fills in Item.
type Panic struct {
	Item    int    // row-major
	File    string // base name; empty if unknown
	Line    int
	Message string
}

// A Line is the text of one call of [Item.Print].
type Line struct {
	Item int
	Text string
}

// batchItems is about how many items a worker claims at a time. Fewer are not worth a goroutine.
const batchItems = 1024

// Run calls a body for each item of the range, with the groups spread over all cores. Groups start
// in row-major order, so a group may wait for an earlier one.
//
// Items are reused. Run calls newBody, perhaps concurrently, once for each *Item, so a body can keep
// state of its own. Only in a cooperative launch may a body use barriers and subgroup operations.
func Run(g Grid, cooperative bool, newBody func(*Item) func()) Result {
	return spread(g, runtime.GOMAXPROCS(0), batchItems, runner(cooperative), newBody)
}

// RunSerially is [Run] with one item at a time, in an order that is the same on every run.
func RunSerially(g Grid, cooperative bool, newBody func(*Item) func()) Result {
	return spread(g, 1, batchItems, runner(cooperative), newBody)
}

func runner(cooperative bool) func(w *worker, group [3]int) {
	if cooperative {
		return (*worker).runCoroutines
	}
	return (*worker).runCalls
}

// spread has up to most workers, which claim about that many items at a time, call run for each group.
func spread(g Grid, most, items int, run func(w *worker, group [3]int), newBody func(*Item) func()) Result {
	counts := g.groupCounts()
	groups := volume(counts)
	if groups == 0 {
		return Result{}
	}
	batch := max(1, items/volume(g.Group))
	workers := make([]worker, min(most, ceil.Div(groups, batch)))

	var claimed atomic.Int64
	var panicked atomic.Bool
	work := func(w *worker) {
		*w = worker{grid: &g, newBody: newBody, panicked: &panicked}
		defer w.stopCoroutines()
		defer w.stopWatching()
		for {
			first := int(claimed.Add(int64(batch))) - batch
			if first >= groups {
				return
			}
			for group := first; group < min(first+batch, groups); group++ {
				w.serial++
				run(w, unflatten(group, counts))
			}
		}
	}
	var wg sync.WaitGroup
	for i := 1; i < len(workers); i++ {
		wg.Go(func() { work(&workers[i]) })
	}
	work(&workers[0])
	wg.Wait()
	return merge(workers)
}

func merge(workers []worker) Result {
	var r Result
	for i := range workers {
		w := &workers[i]
		if w.Panic != nil && r.precedes(w.Panic.Item) {
			r.Panic = w.Panic
		}
		r.Lines = append(r.Lines, w.Lines...)
	}
	slices.SortStableFunc(r.Lines, func(a, b Line) int { return cmp.Compare(a.Item, b.Item) })
	return r
}

// precedes reports whether a panic of the given item would replace the one recorded.
func (r *Result) precedes(item int) bool { return r.Panic == nil || item < r.Panic.Item }

// A worker runs groups one after another on one goroutine.
type worker struct {
	Result
	mu sync.Mutex // guards Result, which only the race detector needs

	grid    *Grid
	newBody func(*Item) func()
	serial  int // counts the groups run, to tell a stale block of shared memory
	shared  map[blockKey]*block

	panicked *atomic.Bool // of the whole launch

	item *Item // the only one, when items are plain calls
	body func()

	coroutines []*Item // by LocalIndex; made when first needed
	exchange
	watch
}

// recordPanic keeps the panic of the lowest item. It calls describe only for one that it keeps.
func (w *worker) recordPanic(item int, describe func() Panic) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.precedes(item) {
		p := describe()
		p.Item, w.Panic = item, &p
	}
}

// runCalls runs a group whose items never wait.
func (w *worker) runCalls(group [3]int) {
	if w.item == nil {
		w.item = &Item{Grid: w.grid, worker: w}
		w.body = w.newBody(w.item)
	}
	w.grid.eachLocal(group, func(local [3]int, localIndex int) {
		w.item.place(group, local, localIndex)
		w.item.call(w.body)
	})
}

// eachLocal visits the items of a group that lie inside the range, in row-major order.
func (g *Grid) eachLocal(group [3]int, visit func(local [3]int, localIndex int)) {
	var n [3]int
	for axis := range n {
		n[axis] = min(g.Group[axis], g.Extent[axis]-group[axis]*g.Group[axis])
	}
	for z := range n[0] {
		for y := range n[1] {
			row := (z*g.Group[1] + y) * g.Group[2]
			for x := range n[2] {
				visit([3]int{z, y, x}, row+x)
			}
		}
	}
}

func (g *Grid) groupCounts() (counts [3]int) {
	for axis := range counts {
		counts[axis] = ceil.Div(g.Extent[axis], g.Group[axis])
	}
	return counts
}

func volume(size [3]int) int { return size[0] * size[1] * size[2] }

func unflatten(i int, size [3]int) [3]int {
	return [3]int{i / size[2] / size[1], i / size[2] % size[1], i % size[2]}
}
