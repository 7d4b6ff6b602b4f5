package core

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/ir"
)

// work is one thing that a stream does: a launch, a transfer, a foreign call or a whole graph.
type work struct {
	effects
	uses []use // filled from the effects by prepare

	// It is one of these three.
	kernel *variant
	call   func() *PanicError // a launch on the device "go"
	run    func(s *stream) error

	device.Launch          // of the kernel
	graph         *capture // that run launches
	opaque        bool     // run calls code that is not Gander's
	renews        bool     // it does nothing, and stands for the making of a graph's buffer
	label         label
}

// use is what work does to a block.
type use struct {
	*block
	writes bool
}

// prepare lists each block once, in the order in which all work locks them.
func (w *work) prepare() {
	w.uses = w.uses[:0]
	for _, s := range w.writes {
		w.uses = append(w.uses, use{s.block, true})
	}
	for _, s := range w.reads {
		w.uses = append(w.uses, use{s.block, false})
	}
	if len(w.uses) > fewUses {
		slices.SortStableFunc(w.uses, func(a, b use) int { return cmp.Compare(a.id, b.id) })
	}
	for i := 1; i < len(w.uses); i++ {
		for j := i; j > 0 && w.uses[j].id < w.uses[j-1].id; j-- {
			w.uses[j], w.uses[j-1] = w.uses[j-1], w.uses[j]
		}
	}
	w.uses = slices.CompactFunc(w.uses, func(a, b use) bool { return a.block == b.block })
}

// fewUses is how many of them are sorted sooner in place than by a call.
const fewUses = 8

func (w *work) lock() {
	for _, u := range w.uses {
		if u.writes {
			u.turn.Lock()
		} else {
			u.turn.RLock()
		}
	}
}

func (w *work) unlock() {
	for _, u := range w.uses {
		if u.writes {
			u.turn.Unlock()
		} else {
			u.turn.RUnlock()
		}
	}
}

func (w *work) reports() bool { return w.kernel != nil && len(w.kernel.Sites) > 0 }

func (w *work) setJournal(j *journal, slot uint64) {
	words := byteWords(w.Args)
	words[ir.JournalArg/8], words[ir.SlotArg/8] = uint64(j.address), slot
}

// submit gives work to the stream, or to the graph that the goroutine is recording. The caller has
// acquired its storages.
func (d *Device) submit(w *work) error {
	w.prepare()
	if g := d.recording(); g != nil {
		return g.add(w)
	}
	err := d.issue(d.stream.Load(), w)
	runtime.KeepAlive(d) // once it is dropped, its stream passes to another
	return err
}

// issue gives prepared work to a stream, after all earlier work on its blocks that it conflicts with.
func (p *processor) issue(s *stream, w *work) error {
	limit, err := p.issueInTurn(s, w)
	runtime.KeepAlive(w) // its code is released once it is dropped and all numbered work is done
	if err != nil || limit.stream == nil {
		return err
	}
	return p.await(context.Background(), limit)
}

// issueInTurn also gives the work, if any, that has to be settled before the caller goes on.
func (p *processor) issueInTurn(s *stream, w *work) (limit mark, err error) {
	if p.info.Queued {
		defer p.solo.interrupt().resume()
	}
	w.lock()
	defer w.unlock()
	for _, written := range w.writes {
		written.dropEcho()
	}
	doubted, spoiled := w.trouble()
	if spoiled {
		if err := p.forgive(s, w); err != nil {
			return limit, err
		}
	}
	if !p.info.Queued {
		return limit, p.runNow(s, w, spoiled)
	}
	for _, u := range w.uses {
		if err := u.precede(s); err != nil {
			return limit, p.wrap(err)
		}
	}
	var at mark
	if doubted || spoiled || w.reports() || w.graph.reports() {
		at, limit, err = p.enqueueInDoubt(s, w)
	} else {
		// Work that fails may have been begun, so it is numbered too.
		err = p.perform(s, w)
		at = mark{s, s.issued.Add(1)}
	}
	for _, u := range w.uses {
		u.note(at)
	}
	if err == nil && len(p.streams.list()) > 1 {
		err = p.wrap(at.record())
	}
	if spoiled { // what it spoils must be known when later work is given, as on a device with no queue
		limit = at
	}
	return limit, err
}

// precede makes the stream wait for the block's last writer and, before a write, for its readers.
func (u use) precede(s *stream) error {
	err := s.follow(u.wrote)
	for i := 0; u.writes && err == nil && i < len(u.read); i++ {
		err = s.follow(u.read[i])
	}
	return err
}

func (u use) note(at mark) {
	if u.writes {
		u.noteWrite(at)
		return
	}
	u.reading.Lock()
	defer u.reading.Unlock()
	u.noteRead(at)
}

func (b *block) noteWrite(at mark) { b.wrote, b.read = at, b.read[:0] }

func (b *block) noteRead(at mark) {
	for i, m := range b.read {
		if m.stream == at.stream {
			b.read[i].number = max(m.number, at.number)
			return
		}
	}
	b.read = append(slices.DeleteFunc(b.read, mark.passed), at)
}

// perform is hand, timed if a profile is being taken.
func (p *processor) perform(s *stream, w *work) error {
	if p.profiler.on.Load() {
		defer p.beginTiming(s, w.label)()
	}
	return p.hand(s, w)
}

// hand gives work to the driver.
func (p *processor) hand(s *stream, w *work) error {
	if w.run != nil {
		return w.run(s)
	}
	w.Queue = s.queue
	return p.wrap(w.kernel.Launch(&w.Launch))
}

// runNow runs work on a device that has finished it when the call returns. Launches run side by
// side there, so each borrows a journal of its own.
func (p *processor) runNow(s *stream, w *work, spoiled bool) (err error) {
	var own *PanicError
	switch {
	case w.call != nil:
		if p.profiler.on.Load() {
			defer p.beginTiming(s, w.label)()
		}
		own = w.call()
	case w.reports():
		own, err = p.runWithJournal(s, w)
	default:
		err = p.perform(s, w)
	}
	if err == nil && (own != nil || spoiled) {
		p.failures.finish(s, w.effects, own)
	}
	return err
}

func (p *processor) runWithJournal(s *stream, w *work) (own *PanicError, err error) {
	j, err := p.takeJournal(w.kernel.prints)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, p.returnJournal(j)) }()
	w.setJournal(j, 0)
	if err := p.perform(s, w); err != nil || !j.written() {
		return nil, err
	}
	e, err := p.readJournal(j)
	if err != nil {
		return nil, err
	}
	return p.report(e, 0, w.kernel), nil
}
