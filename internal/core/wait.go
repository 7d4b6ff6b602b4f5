package core

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// waiters lets any number of goroutines wait for a device with two threads in all. One goroutine at a time
// may block in the driver, which is the quickest. The others sleep, and one watcher polls for them.
type waiters struct {
	blocking atomic.Bool

	mu       sync.Mutex
	arrived  []waiter
	watching bool
}

type waiter struct {
	mark
	cancelled <-chan struct{}
	result    chan error
}

var errNoContext = errors.New("gander: the context is nil; pass context.Background() to wait without end")

// await waits for work, and settles what is done.
func (p *processor) await(ctx context.Context, marks ...mark) error {
	if err := p.wait(ctx, marks...); err != nil {
		return err
	}
	p.collectTimings()
	return p.settle()
}

func (p *processor) wait(ctx context.Context, marks ...mark) error {
	if ctx == nil {
		return errNoContext
	}
	for _, m := range marks {
		if m.passed() {
			continue
		}
		if w := &p.waiters; ctx.Done() == nil && w.blocking.CompareAndSwap(false, true) {
			err := m.block()
			w.blocking.Store(false)
			if err != nil {
				return p.wrap(err)
			}
		} else if err := p.sleep(ctx, m); err != nil {
			return err
		}
	}
	return nil
}

func (m mark) block() error {
	s := m.stream
	if m == s.latest() {
		err := s.queue.Sync()
		if err == nil {
			s.advance(m.number)
		}
		return err
	}
	c, err := m.checkpoint()
	if c == nil {
		return err
	}
	defer s.drop(c)
	if err = c.event.Wait(); err == nil {
		s.advance(c.number)
	}
	return err
}

func (p *processor) sleep(ctx context.Context, m mark) error {
	if done, err := m.poll(); done || err != nil {
		return p.wrap(err)
	}
	w, result := &p.waiters, make(chan error, 1)
	w.mu.Lock()
	if w.arrived = append(w.arrived, waiter{m, ctx.Done(), result}); !w.watching {
		w.watching = true
		// The watcher outlives a caller that is cancelled, and must not outlive the driver. Once Close has
		// drained all operations there is no other waiter, so its own waits block and do not come here.
		p.active.Add(2)
		go p.watch()
	}
	w.mu.Unlock()
	select {
	case err := <-result:
		return p.wrap(err)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A watcher spins for spinTime after a waiter has come, and then naps between its rounds.
const spinTime, napTime = time.Millisecond, 100 * time.Microsecond

func (p *processor) watch() {
	defer p.leave()
	var waiting []waiter
	var busy time.Time
	for w := &p.waiters; ; {
		w.mu.Lock()
		if len(w.arrived) > 0 {
			busy, waiting = time.Now(), append(waiting, w.arrived...)
			w.arrived = slices.Delete(w.arrived, 0, len(w.arrived))
		}
		w.watching = len(waiting) > 0
		w.mu.Unlock()
		if len(waiting) == 0 {
			return
		}
		start := time.Now()
		waiting = slices.DeleteFunc(waiting, waiter.answer)
		if len(waiting) > 0 && start.Sub(busy) > spinTime {
			nap(max(napTime, 4*time.Since(start)))
		} else {
			runtime.Gosched()
		}
	}
}

// answer reports whether the waiter needs no more polling.
func (w waiter) answer() bool {
	select {
	case <-w.cancelled:
		return true
	default:
	}
	done, err := w.poll()
	if done || err != nil {
		w.result <- err
	}
	return done || err != nil
}

// lockOrCancel takes a lock, unless the context ends first.
func lockOrCancel(ctx context.Context, lock func(), try func() bool) error {
	if ctx == nil {
		return errNoContext
	}
	if ctx.Done() == nil {
		lock()
		return nil
	}
	if try() {
		return nil
	}
	for ticks := time.Tick(napTime); !try(); {
		select {
		case <-ticks:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
