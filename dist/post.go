package dist

import (
	"fmt"
	"sync"

	"github.com/gander-gpu/gander/internal/mpi"
)

// MPI's tags: two for halos, and then a pair for each slot, the first for data and the second for a reply.
const (
	haloTag = 1
	slotTag = 3
	slots   = (mpi.MaxTag - slotTag) / 2
)

// heading begins the note with which each end of a transfer tells the other that it is there. Both ends
// write at once and judge the same two notes, so a short message takes the time of one trip.
type heading struct {
	terms
	tag      int
	incoming bool
	slot     int // of the receiver, for data that does not fit in the sender's note
	account  account
}

type note struct {
	heading
	data []byte
}

// address is the other end of a transfer.
type address struct {
	peer, tag int
	incoming  bool
}

// line holds either the notes from an address that no call has taken yet, or the calls that wait for one.
type line struct {
	notes   []note
	callers []chan<- note
}

// postOffice pairs the nth send to an address with the nth receive from it.
type postOffice struct {
	job  *Job
	busy sync.WaitGroup // transfers in progress

	mu        sync.Mutex
	lines     map[address]*line
	closed    bool
	freeSlots []int
	usedSlots int // ever
}

// enter begins a transfer, which busy.Done ends.
func (p *postOffice) enter() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return ErrClosed
	}
	p.busy.Add(1)
	return nil
}

func (p *postOffice) takeSlot() (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if n := len(p.freeSlots); n > 0 {
		slot := p.freeSlots[n-1]
		p.freeSlots = p.freeSlots[:n-1]
		return slot, nil
	}
	if p.usedSlots == slots {
		return 0, fmt.Errorf("gander: %d calls of Recv are waiting already, and no more can", slots)
	}
	p.usedSlots++
	return p.usedSlots - 1, nil
}

func (p *postOffice) returnSlot(slot int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.freeSlots = append(p.freeSlots, slot)
}

// offer sends a note, and gives the channel on which its counterpart comes. That is closed if the job is.
func (p *postOffice) offer(peer int, n note) <-chan note {
	reply, other := make(chan note, 1), address{peer, n.tag, !n.incoming}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		close(reply)
		return reply
	}
	l := p.line(other)
	l.callers = append(l.callers, reply)
	p.match(other)
	p.send(peer, n)
	return reply
}

// send needs the lock, which gives notes the order of their callers.
func (p *postOffice) send(peer int, n note) {
	if peer == p.job.rank {
		p.accept(peer, n)
	} else {
		p.job.world.Post(peer, append(bytesOf(&n.heading), n.data...))
	}
}

// deliver takes a note from MPI.
func (p *postOffice) deliver(from int, bytes []byte) {
	var n note
	bytes = bytes[copy(bytesOf(&n.heading), bytes):]
	n.data = append(aligned(len(bytes))[:0], bytes...)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.accept(from, n)
}

func (p *postOffice) accept(from int, n note) {
	a := address{from, n.tag, n.incoming}
	l := p.line(a)
	l.notes = append(l.notes, n)
	p.match(a)
}

func (p *postOffice) line(a address) *line {
	if p.lines[a] == nil {
		p.lines[a] = new(line)
	}
	return p.lines[a]
}

// match hands notes to their callers. Once the job is closed, it turns down those that have none.
func (p *postOffice) match(a address) {
	l := p.line(a)
	for ; len(l.notes) > 0 && (len(l.callers) > 0 || p.closed); l.notes = l.notes[1:] {
		if len(l.callers) > 0 {
			l.callers[0] <- l.notes[0]
			l.callers = l.callers[1:]
		} else {
			p.send(a.peer, note{heading: heading{terms: terms{stance: closing}, tag: a.tag, incoming: !a.incoming}})
		}
	}
	if len(l.notes)+len(l.callers) == 0 {
		delete(p.lines, a)
	}
}

func (p *postOffice) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	for a := range p.lines {
		p.match(a)
	}
}
