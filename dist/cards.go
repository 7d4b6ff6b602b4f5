package dist

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/nccl"
)

// cards is a job's use of NCCL.
type cards struct {
	// NCCL hangs if ranks queue their work in orders that form a cycle. So work is queued only if all its
	// ranks hold their turn at one moment, and each keeps it until it has queued its part.
	turn    sync.Mutex
	link    atomic.Pointer[link]
	refused atomic.Bool // the ranks have found that they cannot have one
}

// link is a communicator over one card of each rank.
type link struct {
	nccl.Comm
	card string
}

// cardOf names the NVIDIA card of a device, or is empty.
func cardOf(dev *gander.Device) string {
	switch name := dev.Name(); {
	case name == "cuda":
		return "cuda:0"
	case strings.HasPrefix(name, "cuda:"):
		return name
	}
	return ""
}

// mayReach reports whether v is on the link's card, or on one that may yet get a link.
func (c *cards) mayReach(v vector) bool {
	if v == nil || c.refused.Load() || cardOf(v.Device()) == "" {
		return false
	}
	l := c.link.Load()
	return l == nil || l.card == cardOf(v.Device())
}

func (c *cards) close() error {
	if l := c.link.Swap(nil); l != nil {
		return l.Close()
	}
	return nil
}

// identify is a variable so that a test can put several ranks on one card.
var identify = nccl.CurrentCard

// connect is collective. It gives the link, which it makes the first time, or nil if NCCL is absent from a
// rank, or ranks share a card.
func (j *Job) connect(dev *gander.Device) (*link, error) {
	if l := j.cards.link.Load(); l != nil {
		return l, nil
	}
	type offer struct {
		card   nccl.Card
		id     nccl.ID
		absent bool
	}
	var own offer
	bound := func(f func() error) error {
		return (*core.Device)(dev).Foreign("NCCL's start", nil, nil, func(uintptr, []uintptr) error { return f() })
	}
	err := nccl.Load()
	if err == nil {
		err = bound(func() (err error) {
			if own.card, err = identify(); err == nil && j.rank == 0 {
				own.id, err = nccl.NewID()
			}
			return err
		})
	}
	if own.absent = errors.Is(err, nccl.ErrAbsent); own.absent {
		err = nil
	} else if err != nil {
		err = fmt.Errorf("gander: cannot use NCCL, which GANDER_NCCL=off avoids: %w", err)
	}
	p := proposal{err: err}
	if err := j.verdict(p, gather(j, ballot{p.terms(true), noBorders})); err != nil {
		return nil, err
	}
	offers, distinct := gather(j, own), map[nccl.Card]bool{}
	for _, o := range offers {
		distinct[o.card] = true
	}
	if len(distinct) < j.size || slices.ContainsFunc(offers, func(o offer) bool { return o.absent }) {
		j.cards.refused.Store(true)
		return nil, nil
	}
	l := &link{card: cardOf(dev)}
	j.insist(bound(func() (err error) {
		l.Comm, err = nccl.Join(offers[0].id, j.rank, j.size)
		return err
	}))
	j.cards.link.Store(l)
	return l, nil
}

// insist ends the job if this rank has failed to do its part in NCCL: the others would wait for ever.
func (j *Job) insist(err error) {
	if err != nil {
		j.world.Abort(fmt.Errorf("%w (GANDER_NCCL=off moves data by MPI instead)", err))
	}
}

// cardRoute queues NCCL's work on a device's stream, and does not wait for it.
type cardRoute struct {
	*Job
	link *link
	dev  *gander.Device
}

// queue calls f with the addresses of reads, and then of writes.
func (r cardRoute) queue(reads, writes []vector, f func(stream uintptr, addresses []uintptr) error) error {
	all := slices.Concat(reads, writes)
	if len(all) == 0 || byteSize(all[0]) == 0 {
		return nil
	}
	spans := make([]*core.Span, len(all))
	for i, v := range all {
		spans[i] = v.span()
	}
	r.insist((*core.Device)(r.dev).Foreign("NCCL", spans[:len(reads)], spans[len(reads):], f))
	return nil
}

func (r cardRoute) transfer(legs ...leg) error {
	var reads, writes []vector
	var sends, receives []nccl.Message
	for _, l := range legs {
		if m := (nccl.Message{Size: byteSize(l), Peer: l.peer, Incoming: l.incoming}); l.incoming {
			writes, receives = append(writes, l), append(receives, m)
		} else {
			reads, sends = append(reads, l), append(sends, m)
		}
	}
	return r.queue(reads, writes, func(stream uintptr, addresses []uintptr) error {
		messages := append(sends, receives...)
		for i := range messages {
			messages[i].Address = addresses[i]
		}
		return r.link.Transfer(stream, messages)
	})
}

func (r cardRoute) broadcast(v vector, root int) error {
	reads, writes := []vector{v}, []vector(nil)
	if r.rank != root {
		reads, writes = writes, reads
	}
	return r.queue(reads, writes, func(stream uintptr, at []uintptr) error {
		return r.link.Broadcast(stream, at[0], byteSize(v), root)
	})
}

func (r cardRoute) allGather(dst, src vector) error {
	return r.queue([]vector{src}, []vector{dst}, func(stream uintptr, at []uintptr) error {
		return r.link.AllGather(stream, at[1], at[0], byteSize(src))
	})
}

func (r cardRoute) allToAll(dst, src vector) error {
	each := byteSize(dst) / r.size
	blockSize := func(rank int) int { return min(each, max(0, byteSize(src)-rank*each)) }
	return r.queue([]vector{src}, []vector{dst}, func(stream uintptr, at []uintptr) error {
		var messages []nccl.Message
		for rank := range r.size {
			offset := uintptr(rank * each)
			messages = append(messages,
				nccl.Message{Address: at[0] + offset, Size: blockSize(rank), Peer: rank},
				nccl.Message{Address: at[1] + offset, Size: blockSize(r.rank), Peer: rank, Incoming: true})
		}
		return r.link.Transfer(stream, messages)
	})
}

func (r cardRoute) sum(dst, src vector, t nccl.Type) error {
	return r.queue([]vector{src}, []vector{dst}, func(stream uintptr, at []uintptr) error {
		return r.link.Sum(stream, at[1], at[0], src.Len(), t)
	})
}
