package core

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gander-gpu/gander/internal/device"
)

// stream is a driver's queue, with a count of its work. Work takes its number after the driver has it,
// so an event that is recorded while the count is n comes after all work up to number n.
type stream struct {
	queue  device.Queue
	number int
	issued atomic.Uint64
	done   atomic.Uint64 // as far as the host knows

	mu          sync.Mutex
	checkpoints []*checkpoint // in order, all after done
	spare       []*checkpoint

	zeros  zeroStock
	echoes echoStock

	// Guarded by the ledger's lock.
	journal  *journal
	entered  int        // how many entries it has made
	fence    uint64     // the work that it waits for before it runs further ahead
	unsynced []*failure // guarded by the lock of the failures
}

// mark is a piece of work. The zero mark is done.
type mark struct {
	stream *stream
	number uint64
}

func (s *stream) latest() mark { return mark{s, s.issued.Load()} }

// passed reports whether the work is known to be done, without asking the driver.
func (m mark) passed() bool { return m.stream == nil || m.number <= m.stream.done.Load() }

// poll asks the driver whether the work is done.
func (m mark) poll() (bool, error) {
	c, err := m.checkpoint()
	if c == nil {
		return err == nil, err
	}
	defer m.stream.drop(c)
	done, err := c.event.Done()
	if done {
		m.stream.advance(c.number)
	}
	return done, err
}

// ready is poll for a caller that has another choice. A driver's failure will show in its next call.
func (m mark) ready() bool {
	done, _ := m.poll()
	return done
}

// checkpoint is an event after all work up to a number.
type checkpoint struct {
	number  uint64
	event   device.Event
	holders int // the stream's list is one
}

// checkpoint gives the first one after the work, or nil if that is done. The caller must drop it.
func (m mark) checkpoint() (*checkpoint, error) {
	if m.passed() {
		return nil, nil
	}
	s := m.stream
	s.mu.Lock()
	defer s.mu.Unlock()
	if m.passed() {
		return nil, nil
	}
	i, _ := slices.BinarySearchFunc(s.checkpoints, m.number, func(c *checkpoint, n uint64) int { return cmp.Compare(c.number, n) })
	if i == len(s.checkpoints) {
		number := s.issued.Load()
		event, err := s.queue.Mark(false)
		if err != nil {
			return nil, err
		}
		c := pop(&s.spare)
		if c == nil {
			c = new(checkpoint)
		}
		*c = checkpoint{number, event, 1}
		s.checkpoints = append(s.checkpoints, c)
	}
	s.checkpoints[i].holders++
	return s.checkpoints[i], nil
}

// pop takes the last of a list, or gives nil.
func pop[T any](list *[]*T) *T {
	last := len(*list) - 1
	if last < 0 {
		return nil
	}
	x := (*list)[last]
	(*list)[last], *list = nil, (*list)[:last]
	return x
}

// sweepEvery is how many checkpoints a stream records before it looks whether old ones are done.
const sweepEvery = 64

// record puts a checkpoint right after the work, so that whoever waits for it need not wait for later work too.
func (m mark) record() error {
	c, err := m.checkpoint()
	if c == nil {
		return err
	}
	s, old := m.stream, mark{}
	s.mu.Lock()
	if n := len(s.checkpoints); n > 0 && n%sweepEvery == 0 {
		old = mark{s, s.checkpoints[n/2].number}
	}
	s.dropLocked(c)
	s.mu.Unlock()
	_, err = old.poll()
	return err
}

func (s *stream) drop(c *checkpoint) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropLocked(c)
}

func (s *stream) dropLocked(c *checkpoint) {
	if c.holders--; c.holders == 0 {
		c.event.Release()
		s.spare = append(s.spare, c)
	}
}

// advance takes note that all work up to a number is done.
func (s *stream) advance(number uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.done.Store(max(number, s.done.Load()))
	n := 0
	for ; n < len(s.checkpoints) && s.checkpoints[n].number <= number; n++ {
		s.dropLocked(s.checkpoints[n])
	}
	s.checkpoints = slices.Delete(s.checkpoints, 0, n)
}

// follow makes the stream's later work wait for m. Its own earlier work needs nothing.
func (s *stream) follow(m mark) error {
	if m.stream == s || m.passed() {
		return nil
	}
	if done, err := m.poll(); done || err != nil {
		return err
	}
	c, err := m.checkpoint()
	if c == nil {
		return err
	}
	defer m.stream.drop(c)
	return s.queue.After(c.event)
}

// streamSet holds a device's streams. They last as long as it does, as marks refer to them.
type streamSet struct {
	all  atomic.Pointer[[]*stream] // the device's own is first
	mu   sync.Mutex
	idle []*stream
}

func (t *streamSet) list() []*stream {
	if all := t.all.Load(); all != nil {
		return *all
	}
	return nil
}

func (p *processor) takeStream() (*stream, error) {
	t := &p.streams
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := pop(&t.idle); s != nil {
		return s, nil
	}
	queue, err := p.driver.NewQueue()
	if err != nil {
		return nil, err
	}
	s := &stream{queue: queue, number: len(t.list())}
	all := append(t.list(), s)
	t.all.Store(&all)
	return s, nil
}

// NewStream gives another stream of the device.
func (d *Device) NewStream() (*Device, error) {
	if err := d.enter(); err != nil {
		return nil, err
	}
	defer d.leave()
	p := d.processor
	s, err := p.takeStream()
	if err != nil {
		return nil, p.wrap(err)
	}
	p.solo.interrupt() // for good, as blocks now have marks of several streams
	made := &Device{processor: p}
	made.stream.Store(s)
	made.cleanup = runtime.AddCleanup(made, func(s *stream) {
		p.later(func() {
			_ = p.finish(context.Background(), s) // the device's next call fails too
			p.failures.inherit(p.own, s)
			p.returnStream(s)
		})
	}, s)
	return made, nil
}

func (d *Device) closeStream() error {
	if err := d.refuseInRecording("close a stream"); err != nil {
		return err
	}
	s := d.stream.Swap(d.own)
	if s == d.own || d.enter() != nil {
		return nil
	}
	defer d.leave()
	d.cleanup.Stop()
	defer runtime.KeepAlive(d)
	defer d.returnStream(s)
	if err := d.finish(context.Background(), s); err != nil {
		return err
	}
	return d.failures.untold(s)
}

func (p *processor) returnStream(s *stream) {
	p.ledger.mu.Lock()
	_ = p.retireJournal(s) // the device's next call fails too
	p.ledger.mu.Unlock()
	p.streams.mu.Lock()
	defer p.streams.mu.Unlock()
	p.streams.idle = append(p.streams.idle, s)
}

// Common gives the stream on which work runs that takes arrays of two streams: the first, unless that
// is the device's own. It reports false if they are not of one device.
func Common(a, b *Device) (*Device, bool) {
	switch {
	case !a.valid() || !b.valid() || a.processor != b.processor:
		return nil, false
	case a.stream.Load() == a.own:
		return b, true
	}
	return a, true
}
