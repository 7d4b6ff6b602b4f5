package core

import (
	"runtime"
	"time"
)

// pacing decides when the garbage collector, which does not know what dropped arrays hold, is made to run:
// when the memory in use has doubled, and grown by some slack. The pool's lock guards it.
type pacing struct {
	least      int64 // of the memory in use since the last collection began, less what that found dropped
	taken      int64 // by allocations since then
	doublings  int   // of the least slack, which is a 64th of the limit
	last       time.Time
	background chan struct{} // of the collection that runs beside the program, closed at its end
}

const maxDoublings = 3

func (p *pool) slack(doublings int) int64 { return p.stats.Limit / 64 << doublings }

func (p *pool) due() bool { return p.stats.InUse > 2*p.least+p.slack(p.doublings) }

// dropped takes note that the collector has found a block to be garbage.
func (p *pool) dropped(b *block) {
	if b.dispose == nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.least = max(p.least-b.capacity, 0)
	}
}

// collectInBackground keeps a GPU busy during a collection. The caller holds the lock.
func (p *pool) collectInBackground() {
	done := make(chan struct{})
	p.background, p.taken = done, 0
	go func() {
		defer close(done)
		p.collect(0)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.background = nil
	}()
}

// relieve comes before the pool takes more from the driver. If a collection is due it runs one, or waits
// for the one in the background if the program has got too far ahead of that.
func (p *pool) relieve() {
	p.mu.Lock()
	due, ahead, background := p.due(), p.taken > p.slack(maxDoublings), p.background
	p.mu.Unlock()
	switch {
	case background == nil && due:
		p.collect(0)
	case background != nil && ahead:
		<-background
	}
}

// collect frees the arrays that have been dropped. Cleanups run in no fixed order, on goroutines of
// their own, so it can only wait for one of its own, and then for grace.
func (p *pool) collect(grace time.Duration) {
	p.mu.Lock()
	p.least, p.taken = p.stats.InUse, 0
	p.mu.Unlock()

	start, done := time.Now(), make(chan struct{})
	runtime.AddCleanup(new(*byte), func(done chan struct{}) { close(done) }, done)
	runtime.GC()
	select {
	case <-done:
	case <-time.After(100 * time.Millisecond): // the program's own cleanups may block
	}
	runtime.Gosched()
	time.Sleep(grace)

	p.mu.Lock()
	defer p.mu.Unlock()
	switch spent, between := time.Since(start), start.Sub(p.last); {
	case spent > between/8:
		p.doublings = min(p.doublings+1, maxDoublings)
	case spent < between/64:
		p.doublings = max(p.doublings-1, 0)
	}
	p.last = time.Now()
	p.stats.Collections++
}
