package cpu

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// crew is a device's helper goroutines. They are started when first wanted.
type crew struct {
	calls   chan *job
	helpers atomic.Int64
}

// maxCalls bounds the calls for help that wait for an answer. Beyond it, launches do without.
const maxCalls = 1024

func newCrew() *crew { return &crew{calls: make(chan *job, maxCalls)} }

func (c *crew) dismiss() { close(c.calls) }

// job is a launch that several workers share. Each begins with a part of its own, which its cache may still hold
// from the last launch, and then helps with the following ones. A part's units are claimed in increasing order, and
// the caller begins with the first part, so a group that waits for an earlier one never waits in vain.
type job struct {
	task
	parts    []part
	least    int64 // units in a claim
	finished chan struct{}

	_       [cacheLine]byte
	left    atomic.Int64 // units that have not ended
	holders atomic.Int64 // a helper may answer a call long after the job is done
}

type part struct {
	claimed atomic.Int64
	end     int64
	_       [cacheLine - 16]byte
}

var idleJobs = sync.Pool{New: func() any { return &job{finished: make(chan struct{}, 1)} }}

const (
	// leastClaim is the work that makes the cost of claiming it negligible.
	leastClaim = 2 * time.Microsecond
	// patience is how long a worker spins before it sleeps: about what sleeping and waking would cost.
	patience = 50 * time.Microsecond
)

// share runs the units from first on with helpers, and returns how many of them the caller did.
func (c *crew) share(w *worker, t *task, first, total, workers int64) int64 {
	j := idleJobs.Get().(*job)
	j.task, j.least = *t, 1
	if pace := t.pace.Load(); pace > 0 {
		j.least = max(1, min(1000*int64(leastClaim)/pace, (total-first)/(4*workers)))
	}
	parts := workers
	if t.Waits {
		parts = 1
	}
	j.parts = slices.Grow(j.parts[:0], int(parts))[:parts]
	for k := range parts {
		j.parts[k].claimed.Store(first + (total-first)*k/parts)
		j.parts[k].end = first + (total-first)*(k+1)/parts
	}
	j.left.Store(total - first)
	j.holders.Store(workers)
	for n := c.helpers.Load(); n < workers-1; n = c.helpers.Load() {
		if c.helpers.CompareAndSwap(n, n+1) {
			go c.help(int(n + 1))
		}
	}
	for range workers - 1 {
		select {
		case c.calls <- j:
		default:
			j.release()
		}
	}
	own := j.work(w, 0)
	await(j.finished)
	j.release()
	return own
}

func (c *crew) help(number int) {
	for j := await(c.calls); j != nil; j = await(c.calls) {
		j.work(nil, number)
		j.release()
	}
}

// await receives from a channel, without sleeping if something comes soon.
func await[T any](c chan T) T {
	for start := time.Now(); time.Since(start) < patience; {
		select {
		case x := <-c:
			return x
		default:
		}
	}
	return <-c
}

// work claims and runs units until none is left, and returns how many. Without a worker it takes one.
func (j *job) work(w *worker, number int) (done int64) {
	for k := range j.parts {
		p := &j.parts[(number+k)%len(j.parts)]
		for first, count := j.claim(p); count > 0; first, count = j.claim(p) {
			if w == nil {
				w = takeWorker(&j.task)
				defer w.release()
			}
			w.run(&j.task, first, count)
			done += count
		}
	}
	if done > 0 && j.left.Add(-done) == 0 {
		j.finished <- struct{}{}
	}
	return done
}

// claim takes a share of what remains of a part, so that uneven work ends together (guided self-scheduling).
func (j *job) claim(p *part) (first, count int64) {
	for {
		first = p.claimed.Load()
		if count = max((p.end-first)/8, j.least); j.Waits {
			count = 1
		}
		if count = min(count, p.end-first); count == 0 || p.claimed.CompareAndSwap(first, first+count) {
			return first, count
		}
	}
}

func (j *job) release() {
	if j.holders.Add(-1) == 0 {
		j.task = task{}
		idleJobs.Put(j)
	}
}
