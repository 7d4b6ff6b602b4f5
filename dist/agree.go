package dist

import (
	"slices"
	"unsafe"
)

// ballot is a rank's part in the agreement that begins a collective call.
type ballot struct {
	terms
	borders
}

// together runs a collective call on v, which may be nil. It calls move only if all ranks do.
func (j *Job) together(p proposal, v vector, move func(route) error) error {
	return j.togetherAlong(p, noBorders, v, move)
}

func (j *Job) togetherAlong(p proposal, b borders, v vector, move func(route) error) error {
	if !j.valid() {
		return errNoJob
	}
	j.collective.Lock()
	defer j.collective.Unlock()
	if j.closed {
		return ErrClosed
	}
	j.cards.turn.Lock()
	defer j.cards.turn.Unlock()
	ballots := gather(j, ballot{p.terms(p.err == nil && j.cards.mayReach(v)), b})
	if err := j.verdict(p, ballots); err != nil {
		return err
	}
	if j.world != nil && !slices.ContainsFunc(ballots, func(b ballot) bool { return !b.onCard }) {
		link, err := j.connect(v.Device())
		if err != nil {
			return err
		}
		if link != nil {
			return move(cardRoute{j, link, v.Device()})
		}
	}
	return move(hostRoute{j})
}

// verdict finds the same fault on all ranks, or none. Only then do they spend bytes on describing it.
func (j *Job) verdict(p proposal, ballots []ballot) error {
	culprit := slices.IndexFunc(ballots, func(b ballot) bool { return b.stance != ready })
	a, b := 0, slices.IndexFunc(ballots, func(b ballot) bool { return b.digest != ballots[0].digest })
	if b < 0 {
		a, b = disputedBorder(ballots)
	}
	if culprit < 0 && b < 0 {
		return nil
	}
	accounts := gather(j, p.account())
	switch {
	case p.err != nil:
		return p.err
	case culprit >= 0:
		return objection(culprit, ballots[culprit].terms, &accounts[culprit])
	}
	return mismatch(a, &accounts[a], b, &accounts[b])
}

// awaitClosing turns down each collective call of the other ranks, until they too are closing.
func (j *Job) awaitClosing() {
	for slices.ContainsFunc(gather(j, ballot{terms: terms{stance: closing}}), func(b ballot) bool { return b.stance != closing }) {
		gather(j, account{})
	}
}

// gather gives each rank's value, which holds no pointers.
func gather[T any](j *Job, own T) []T {
	if j.world == nil {
		return []T{own}
	}
	size := int(unsafe.Sizeof(own))
	memory := j.world.Alloc((j.size + 1) * size)
	defer j.world.Free(memory)
	copy(memory, bytesOf(&own))
	j.world.AllGather(memory[size:], memory[:size])
	return slices.Clone(elements[T](memory[size:], j.size))
}
