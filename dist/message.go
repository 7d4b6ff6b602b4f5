package dist

import (
	"cmp"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/internal/mpi"
)

// Send gives the elements of x to the [Recv] on another rank that names this rank and the same tag.
// Like a send on a channel with no buffer, it waits for that call, whatever the size of x. So ranks that
// send to each other use [SendRecv], or a goroutine for each call. Calls with one tag pair up in their order.
//
// If the two arrays differ in shape or type, or one has failed, both calls give an error.
func Send[T any](j *Job, x array.Expr[T], to, tag int) error {
	o := outgoing(x)
	defer o.release()
	return o.send(j, to, tag)
}

func (o operand[T]) send(j *Job, to, tag int) error {
	return j.meet(proposal{text: o.form(), err: o.err}, leg{o, to, tag, false})
}

// Recv fills dst, which may be any view, with what a [Send] on another rank gives.
func Recv[T any](j *Job, dst *array.Array[T], from, tag int) error {
	o := incoming(dst)
	defer o.release()
	if err := j.meet(proposal{text: o.form(), err: o.err}, leg{o, from, tag, true}); err != nil {
		return err
	}
	return o.store(dst)
}

// SendRecv is [Send] and [Recv] at once. It acts as if all of x were read first.
func SendRecv[T any](j *Job, x array.Expr[T], to int, dst *array.Array[T], from, tag int) error {
	if n := fuse.NodeOf(x); n.Err == nil && (!n.IsArray() || n.Buffer == fuse.NodeOf(dst).Buffer) {
		copied := x.Eval()
		defer copied.Free()
		x = copied
	}
	o := outgoing(x) // on this goroutine, which may be recording
	defer o.release()
	sent := make(chan error, 1)
	go func() { sent <- o.send(j, to, tag) }()
	err := Recv(j, dst, from, tag)
	return cmp.Or(<-sent, err)
}

// maxInNote is the size in bytes up to which data goes with the sender's note.
const maxInNote = mpi.MaxNote / 2

// meet runs one end of a transfer. The tag of its leg is the user's.
func (j *Job) meet(p proposal, l leg) error {
	if !j.valid() {
		return errNoJob
	}
	if err := j.checkRank(l.peer); err != nil {
		return err
	}
	if err := j.post.enter(); err != nil {
		return err
	}
	defer j.post.busy.Done()
	own := note{heading: heading{tag: l.tag, incoming: l.incoming}}
	inNote := byteSize(l) <= maxInNote || l.peer == j.rank
	switch {
	case p.err != nil:
	case inNote && !l.incoming:
		own.data = aligned(byteSize(l))
		p.err = l.read(own.data, 0, l.Len())
	case !inNote && l.incoming:
		if own.slot, p.err = j.post.takeSlot(); p.err == nil {
			defer j.post.returnSlot(own.slot)
		}
	}
	link := j.cards.link.Load()
	own.terms, own.account = p.terms(link != nil && j.cards.mayReach(l)), p.account()
	other, err := j.await(j.post.offer(l.peer, own))
	switch err = cmp.Or(p.err, err, objection(l.peer, other.terms, &other.account)); {
	case err != nil:
		return err
	case own.digest != other.digest:
		return mismatch(j.rank, &own.account, l.peer, &other.account)
	case inNote && l.incoming:
		return l.write(other.data, 0, l.Len())
	case inNote:
		return nil
	}
	l.tag = slotTag + 2*max(own.slot, other.slot)
	if own.onCard && other.onCard && j.takeTurns(l) {
		defer j.cards.turn.Unlock()
		return cardRoute{j, link, l.Device()}.transfer(l)
	}
	return hostRoute{j}.transfer(l)
}

func (j *Job) await(reply <-chan note) (n note, err error) {
	var open bool
	wait := func() { n, open = <-reply }
	if j.world == nil {
		wait()
	} else {
		j.world.Listen(wait)
	}
	if !open {
		return n, ErrClosed
	}
	return n, nil
}

// takeTurns reports whether both ends of a transfer now hold their turn at NCCL. Neither waits for it, as
// that could form a cycle; if one is taken, the data goes by way of the hosts.
func (j *Job) takeTurns(l leg) bool {
	flags := j.world.Alloc(2)
	defer j.world.Free(flags)
	clear(flags)
	if j.cards.turn.TryLock() {
		flags[0] = 1
	}
	out, in := l.tag, l.tag+1
	if l.incoming {
		out, in = in, out
	}
	j.world.Transfer(mpi.Message{Memory: flags[:1], Peer: l.peer, Tag: out}, mpi.Message{Memory: flags[1:], Peer: l.peer, Tag: in, Incoming: true})
	if flags[0] > flags[1] {
		j.cards.turn.Unlock()
	}
	return flags[0]&flags[1] == 1
}
