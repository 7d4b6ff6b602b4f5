package core

import (
	"slices"
	"sync"

	"github.com/gander-gpu/gander/internal/ir"
)

// queue remembers the launches whose outcome is not known yet: those that may panic or print, and
// those that use what such a launch writes. Other launches cost nothing here.
type queue struct {
	mu      sync.Mutex
	journal *journal
	// pending holds, by number modulo its length, the launches after number settled up to number issued.
	pending         []pending
	settled, issued uint64
}

type pending struct {
	variant *variant
	effects
}

func (q *queue) doubts(s *storage) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return s.doubted > q.settled
}

// enqueue gives a launch to a device that runs it later.
func (d *Device) enqueue(l *launch, k *variant) error {
	q := &d.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	doubted := func(s *storage) bool { return s.doubted > q.settled }
	// Once a buffer may be spoiled, a launch that spoils or mends one must not be settled before those ahead of it.
	if len(k.Sites) == 0 && (q.settled == q.issued || !d.failures.any.Load() && !slices.ContainsFunc(l.buffers, doubted)) {
		err := k.Launch(&l.Launch)
		if err == nil {
			d.failures.finish(l.effects, nil)
		}
		return d.wrap(err)
	}
	if q.journal == nil {
		journal, err := d.newJournal()
		if err != nil {
			return err
		}
		q.journal, q.pending = journal, make([]pending, ir.SlotCount)
	}
	if q.issued-q.settled == ir.SlotCount {
		if err := d.drain(); err != nil {
			return err
		}
	}
	slot := (q.issued + 1) % ir.SlotCount
	l.setJournal(q.journal, slot)
	if err := k.Launch(&l.Launch); err != nil {
		return d.wrap(err)
	}
	q.issued++
	p := &q.pending[slot]
	p.variant, p.reads, p.writes = k, append(p.reads[:0], l.reads...), append(p.writes[:0], l.writes...)
	for _, s := range l.writes {
		s.doubted = q.issued
	}
	return nil
}

// await calls wait, which waits for all work queued before it, and then settles that work. Other
// goroutines go on launching meanwhile.
func (d *Device) await(wait func() error) error {
	q := &d.queue
	if !d.info.Queued {
		return d.wrap(wait())
	}
	q.mu.Lock()
	done := q.issued
	q.mu.Unlock()
	if err := wait(); err != nil {
		return d.wrap(err)
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.settled < done && q.journal.written() {
		return d.drain()
	}
	d.settle(done, nil)
	return nil
}

// drain waits for all launches and settles them. The queue is locked.
func (d *Device) drain() error {
	var e *entries
	err := d.driver.Sync()
	if err == nil && d.queue.journal.written() {
		e, err = d.queue.journal.take(d.driver)
	}
	if err == nil {
		d.settle(d.queue.issued, e)
	}
	return d.wrap(err)
}

// settle takes note of the launches up to number done, with what they wrote in the journal, if anything.
func (d *Device) settle(done uint64, e *entries) {
	for q := &d.queue; q.settled < done; q.settled++ {
		slot := (q.settled + 1) % ir.SlotCount
		var own *PanicError
		if e != nil {
			own = d.report(e, slot, q.pending[slot].variant)
		}
		d.failures.finish(q.pending[slot].effects, own)
	}
}

// runNow runs a launch on a device that has finished it when the call returns. Launches run side by
// side there, so each borrows a journal of its own.
func (d *Device) runNow(l *launch, k *variant) error {
	var j *journal
	if len(k.Sites) > 0 {
		var err error
		if j, err = d.borrowJournal(); err != nil {
			return err
		}
		defer d.returnJournal(j)
		l.setJournal(j, 0)
	}
	if err := k.Launch(&l.Launch); err != nil {
		return d.wrap(err)
	}
	var own *PanicError
	if j != nil && j.written() {
		e, err := j.take(d.driver)
		if err != nil {
			return d.wrap(err)
		}
		own = d.report(e, 0, k)
	}
	d.failures.finish(l.effects, own)
	return nil
}

func (d *Device) borrowJournal() (*journal, error) {
	d.queue.mu.Lock()
	defer d.queue.mu.Unlock()
	n := len(d.journals)
	if n == 0 {
		return d.newJournal()
	}
	j := d.journals[n-1]
	d.journals = d.journals[:n-1]
	return j, nil
}

func (d *Device) returnJournal(j *journal) {
	d.queue.mu.Lock()
	defer d.queue.mu.Unlock()
	d.journals = append(d.journals, j)
}
