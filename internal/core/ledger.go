package core

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gander-gpu/gander/internal/ir"
)

// ledger lists, in the order given, the queued work whose outcome is not known yet: that which may
// panic or print, and that which uses what such work writes. Other work costs nothing here.
type ledger struct {
	size atomic.Int64

	mu      sync.Mutex
	entries []*entry
	spare   []*entry
	round   uint64 // counts the calls of settle
}

type entry struct {
	mark
	effects
	kernel  *variant
	journal *journal
	slot    uint64
	graph   *capture
	done    bool
}

// runAhead is how many entries a stream makes between waits, each for those before the last wait.
const runAhead = ir.SlotCount

// enqueueInDoubt gives work to the driver and makes its entry. It gives the work's mark, and one to wait for.
func (p *processor) enqueueInDoubt(s *stream, w *work) (at, limit mark, err error) {
	var j *journal
	var slot uint64
	if w.reports() {
		if j, slot, err = p.claimSlot(s, w.kernel.prints); err == nil {
			w.setJournal(j, slot)
		}
	}
	if err == nil {
		err = p.perform(s, w)
	}
	l := &p.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	at = mark{s, s.issued.Add(1)}
	if err != nil {
		return at, limit, cmp.Or(err, p.releaseSlot(j))
	}
	e := pop(&l.spare)
	if e == nil {
		e = new(entry)
	}
	*e = entry{mark: at, kernel: w.kernel, journal: j, slot: slot, graph: w.graph, effects: w.copyTo(e.effects)}
	for _, written := range e.writes {
		written.doubts.Add(1)
	}
	l.entries = append(l.entries, e)
	l.size.Add(1)
	if s.entered++; s.entered%runAhead == 0 {
		limit, s.fence = mark{s, s.fence}, at.number
	}
	return at, limit, nil
}

// claimSlot gives a place in the stream's journal. It begins another journal if that is full or too small.
func (p *processor) claimSlot(s *stream, prints bool) (j *journal, slot uint64, err error) {
	p.ledger.mu.Lock()
	defer p.ledger.mu.Unlock()
	if j = s.journal; j == nil || j.claimed == ir.SlotCount || prints && !j.prints {
		if err = p.retireJournal(s); err != nil {
			return nil, 0, err
		}
		if j, err = p.takeJournal(prints); err != nil {
			return nil, 0, err
		}
		s.journal, j.claimed, j.users = j, 0, 1
	}
	j.claimed, j.users = j.claimed+1, j.users+1
	return j, j.claimed - 1, nil
}

func (p *processor) retireJournal(s *stream) error {
	j := s.journal
	s.journal = nil
	return p.releaseSlot(j)
}

func (p *processor) releaseSlot(j *journal) error {
	if j == nil {
		return nil
	}
	if j.users--; j.users > 0 {
		return nil
	}
	return p.returnJournal(j)
}

// settle takes note of the outcome of all work that is known to be done. It waits for no stream.
func (p *processor) settle() (err error) {
	l := &p.ledger
	if l.size.Load() == 0 {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.findDone()
	var read map[*journal]*entries
	l.entries = slices.DeleteFunc(l.entries, func(e *entry) bool {
		if !e.done || err != nil {
			return false
		}
		if err = p.conclude(e, &read); err != nil {
			return false
		}
		for _, written := range e.writes {
			written.doubts.Add(-1)
		}
		err = p.releaseSlot(e.journal)
		*e = entry{effects: e.emptied()}
		l.spare = append(l.spare, e)
		return true
	})
	l.size.Store(int64(len(l.entries)))
	return err
}

// findDone flags the entries that are done. Work that is done was ordered after all earlier work
// that it conflicts with, so that is done too, though nobody has waited for its stream.
func (l *ledger) findDone() {
	l.round++
	readLater := func(s *storage) bool { return s.readInRound == l.round }
	writtenLater := func(s *storage) bool { return s.writtenInRound == l.round }
	for _, e := range slices.Backward(l.entries) {
		if !e.passed() && (slices.ContainsFunc(e.writes, readLater) || slices.ContainsFunc(e.writes, writtenLater) || slices.ContainsFunc(e.reads, writtenLater)) {
			e.stream.advance(e.number)
		}
		if e.done = e.passed(); e.done {
			for _, s := range e.reads {
				s.readInRound = l.round
			}
			for _, s := range e.writes {
				s.writtenInRound = l.round
			}
		}
	}
}

// conclude prints an entry's lines and passes its panics on.
func (p *processor) conclude(e *entry, read *map[*journal]*entries) error {
	if e.graph != nil {
		return p.concludeGraph(e, read)
	}
	own, err := p.outcome(e.journal, e.slot, e.kernel, read)
	if err != nil {
		return err
	}
	p.failures.finish(e.stream, e.effects, own)
	if e.journal != nil && e.journal == e.stream.journal && e.journal.written() {
		return p.retireJournal(e.stream)
	}
	return nil
}

// outcome reports the launch that had a slot of j, which may be nil. It keeps in read what it has read.
func (p *processor) outcome(j *journal, slot uint64, k *variant, read *map[*journal]*entries) (*PanicError, error) {
	if j == nil || !j.written() {
		return nil, nil
	}
	if *read == nil {
		*read = map[*journal]*entries{}
	}
	if (*read)[j] == nil {
		e, err := p.readJournal(j)
		if err != nil {
			return nil, err
		}
		(*read)[j] = e
	}
	return p.report((*read)[j], slot, k), nil
}
