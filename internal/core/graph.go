package core

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/goroutine"
	"github.com/gander-gpu/gander/internal/ir"
)

// Graph is recorded work.
type Graph struct {
	dev *Device
	err error // the first of the recording

	mu      sync.Mutex
	steps   []*work
	held    *holding           // nil once freed
	made    map[int64][]*block // while it is recorded: the blocks of its own buffers, by capacity
	whole   *work              // all steps as one, if the driver has taken them so
	last    mark               // not before the last replay of whole
	cleanup runtime.Cleanup

	// A replay holds the lock while it runs the program's foreign calls, and those may use the graph.
	replayer atomic.Uintptr
	unwanted bool // one of them has freed it
}

// holding is the blocks that a graph keeps from the pool.
type holding struct{ blocks map[*block]struct{} }

func (h *holding) hold(b *block) {
	if _, ok := h.blocks[b]; !ok {
		h.blocks[b] = struct{}{}
		b.holders.Add(1)
	}
}

func (h *holding) release() {
	for b := range h.blocks {
		b.release()
	}
}

// capture is a driver's graph.
type capture struct {
	device.Graph
	steps    []entry // each with its slot
	journals []*journal
}

// reports takes a capture, or nil.
func (c *capture) reports() bool { return c != nil && len(c.journals) > 0 }

func (c *capture) written() bool { return slices.ContainsFunc(c.journals, (*journal).written) }

var errGraphFreed = errors.New("gander: the graph has been freed, or did not come from Record")

// Record runs f, and keeps the work that its goroutine gives to the device in place of running it.
func (d *Device) Record(f func() error) (made *Graph, err error) {
	if !d.valid() {
		return nil, errNoDevice
	}
	if err := d.refuseInRecording("begin another recording"); err != nil {
		return nil, err
	}
	g := &Graph{dev: d, held: &holding{map[*block]struct{}{}}, made: map[int64][]*block{}}
	g.cleanup = runtime.AddCleanup(g, (*holding).release, g.held)
	defer func() {
		if g.made = nil; made == nil {
			g.Free()
		}
	}()
	err = d.within(func(r *region) { r.graph = g }, f)
	if err = cmp.Or(err, g.err); err == nil {
		err = g.capture()
	}
	if err != nil {
		return nil, err
	}
	return g, nil
}

func (g *Graph) fail(err error) error {
	g.err = cmp.Or(g.err, err)
	return err
}

// add keeps a copy of prepared work.
func (g *Graph) add(w *work) error {
	step := *w
	step.effects, step.uses, step.Args = w.copyTo(effects{}), slices.Clone(w.uses), wordBytes(slices.Clone(byteWords(w.Args)))
	for _, u := range step.uses {
		g.held.hold(u.block)
	}
	g.steps = append(g.steps, &step)
	return nil
}

// allocate gives a block whose buffer in the recording has been freed, or a new one. That is cleared,
// as its array may be read before the first replay.
func (g *Graph) allocate(size int64) (*block, error) {
	d := g.dev
	if size <= d.info.Memory {
		for _, b := range g.made[blockSize(size)] {
			if b.holders.CompareAndSwap(1, 2) {
				return b, nil
			}
		}
	}
	b, err := d.allocateOwn(size)
	if err != nil {
		return nil, g.fail(err)
	}
	if err := d.onLane(func(q device.Queue) error { return q.Zero(b.address, b.capacity) }); err != nil {
		b.release()
		return nil, g.fail(err)
	}
	g.held.hold(b)
	g.made[b.capacity] = append(g.made[b.capacity], b)
	return b, nil
}

// renew records that a buffer is made here. Each replay then finds it as new as the function did, and not
// spoiled by a panic of an earlier one.
func (g *Graph) renew(s *storage) {
	w := &work{effects: writing(s, s.size), renews: true, label: label{name: "graph"}, run: func(*stream) error { return nil }}
	w.prepare()
	g.steps = append(g.steps, w)
}

// idle reports whether a step would change nothing.
func (w *work) idle() bool {
	if !w.renews {
		return false
	}
	doubted, spoiled := w.trouble()
	return !doubted && !spoiled
}

// capture hands the steps to a driver that takes graphs. Foreign code must be called at each replay, and
// lines must be printed launch by launch, so graphs with either are replayed step by step.
func (g *Graph) capture() (err error) {
	p := g.dev.processor
	capturer, ok := p.driver.(device.Capturer)
	empty := !slices.ContainsFunc(g.steps, func(w *work) bool { return !w.renews })
	if !ok || empty || slices.ContainsFunc(g.steps, func(w *work) bool { return w.opaque || w.kernel != nil && w.kernel.prints }) {
		return nil
	}
	if err := p.enter(); err != nil {
		return err
	}
	defer p.leave()
	c, slots := new(capture), uint64(0)
	whole := &work{graph: c, label: label{name: "graph"}, run: func(s *stream) error { return p.wrap(c.Launch(s.queue)) }}
	for _, w := range g.steps {
		e := entry{effects: w.effects, kernel: w.kernel}
		if w.reports() {
			if e.slot, slots = slots%ir.SlotCount, slots+1; e.slot == 0 {
				j, err := p.takeJournal(false)
				if err != nil {
					return errors.Join(err, p.returnJournals(c.journals))
				}
				c.journals = append(c.journals, j)
			}
			e.journal = c.journals[len(c.journals)-1]
			w.setJournal(e.journal, e.slot)
		}
		c.steps = append(c.steps, e)
		whole.reads, whole.writes = append(whole.reads, w.reads...), append(whole.writes, w.writes...)
	}
	whole.reads, whole.writes = distinct(whole.reads), distinct(whole.writes)
	whole.prepare()
	c.Graph, err = capturer.Capture(func(q device.Queue) (err error) {
		s := &stream{queue: q}
		for i := 0; i < len(g.steps) && err == nil; i++ {
			err = p.hand(s, g.steps[i])
		}
		return err
	})
	if err != nil {
		return errors.Join(p.wrap(err), p.returnJournals(c.journals))
	}
	captured, journals := c.Graph, c.journals
	releaseWith(p, c, func() {
		captured.Release()
		_ = p.returnJournals(journals) // the device's next call fails too
	})
	g.whole = whole
	return nil
}

func distinct(list []*storage) []*storage {
	seen := map[*storage]bool{}
	return slices.Clip(slices.DeleteFunc(list, func(s *storage) bool {
		was := seen[s]
		seen[s] = true
		return was
	}))
}

func (p *processor) returnJournals(journals []*journal) (err error) {
	for _, j := range journals {
		err = cmp.Or(err, p.returnJournal(j))
	}
	return err
}

// Replay gives the recorded work to the graph's stream, or to the graph that the goroutine is recording.
func (g *Graph) Replay() error {
	if g == nil || g.dev == nil {
		return errGraphFreed
	}
	d := g.dev
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	if isCaller(&g.replayer) {
		return errors.New("gander: a function that a graph is calling cannot replay that graph")
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.replayer.Store(goroutine.ID())
	defer func() {
		if g.replayer.Store(0); g.unwanted {
			g.free()
		}
	}()
	if g.held == nil {
		return errGraphFreed
	}
	for b := range g.held.blocks {
		if err := d.callbacks.refuse(b); err != nil {
			return err
		}
	}
	s, outer := d.stream.Load(), d.recording()
	if w := g.whole; w != nil && outer == nil && !d.profiler.on.Load() {
		// After a panic, each step has to find out whether its output is good again.
		if _, spoiled := w.trouble(); !spoiled && !w.graph.written() {
			defer func() { g.last = s.latest() }()
			return d.issue(s, w)
		}
		if err := d.await(context.Background(), g.last); err != nil {
			return err
		}
		for _, j := range w.graph.journals {
			if err := d.emptyJournal(j); err != nil {
				return err
			}
		}
	}
	for _, w := range g.steps {
		var err error
		if outer != nil {
			err = outer.add(w)
		} else if !w.idle() {
			err = d.issue(s, w)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// concludeGraph passes on the panics of a replay. Replays that are queued together share their slots,
// so a panic in one of them counts for all.
func (p *processor) concludeGraph(e *entry, read *map[*journal]*entries) error {
	c := e.graph
	if _, spoiled := e.trouble(); spoiled || c.written() {
		for _, step := range c.steps {
			own, err := p.outcome(step.journal, step.slot, step.kernel, read)
			if err != nil {
				return err
			}
			p.failures.finish(e.stream, step.effects, own)
		}
	}
	return nil
}

// Free gives back the memory that the graph holds. Replays that have been given are not disturbed.
func (g *Graph) Free() {
	switch {
	case g == nil:
	case isCaller(&g.replayer):
		g.unwanted = true
	default:
		g.mu.Lock()
		defer g.mu.Unlock()
		g.free()
	}
}

func (g *Graph) free() {
	if g.held != nil {
		g.cleanup.Stop()
		g.held.release()
		g.held, g.steps, g.whole = nil, nil, nil
	}
}
