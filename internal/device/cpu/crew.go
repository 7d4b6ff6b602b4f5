package cpu

import (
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

// job is a launch that several workers share. They claim units in increasing order, so a group that
// waits for an earlier one never waits in vain.
type job struct {
	task
	total, workers int64
	least          int64 // units in a claim
	finished       chan struct{}

	_       [cacheLine]byte
	claimed atomic.Int64
	left    atomic.Int64 // units that have not ended
	holders atomic.Int64 // a helper may answer a call long after the job is done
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
	j.task, j.total, j.workers, j.least = *t, total, workers, 1
	if pace := t.pace.Load(); pace > 0 {
		j.least = max(1, min(1000*int64(leastClaim)/pace, (total-first)/(4*workers)))
	}
	j.claimed.Store(first)
	j.left.Store(total - first)
	j.holders.Store(workers)
	for n := c.helpers.Load(); n < workers-1; n = c.helpers.Load() {
		if c.helpers.CompareAndSwap(n, n+1) {
			go c.help()
		}
	}
	for range workers - 1 {
		select {
		case c.calls <- j:
		default:
			j.release()
		}
	}
	own := j.work(w)
	await(j.finished)
	j.release()
	return own
}

func (c *crew) help() {
	for j := await(c.calls); j != nil; j = await(c.calls) {
		j.work(nil)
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
// Claims shrink with what remains, so that uneven work ends together (guided self-scheduling).
func (j *job) work(w *worker) (done int64) {
	for {
		first := j.claimed.Load()
		if first == j.total {
			break
		}
		count := min(max((j.total-first)/(4*j.workers), j.least), j.total-first)
		if j.Waits {
			count = 1
		}
		if !j.claimed.CompareAndSwap(first, first+count) {
			continue
		}
		if w == nil {
			w = takeWorker(&j.task)
			defer w.release()
		}
		w.run(&j.task, first, count)
		done += count
	}
	if done > 0 && j.left.Add(-done) == 0 {
		j.finished <- struct{}{}
	}
	return done
}

func (j *job) release() {
	if j.holders.Add(-1) == 0 {
		j.task = task{}
		idleJobs.Put(j)
	}
}
