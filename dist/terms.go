package dist

import (
	"bytes"
	"fmt"
	"hash/fnv"
)

// proposal is what a rank is about to do.
type proposal struct {
	text  string // the same on all ranks that take part
	aside string // what else a message should say
	err   error  // why this rank cannot
}

// stance says whether a rank can take part.
type stance uint8

const (
	ready stance = iota
	failing
	closing
)

// terms is a proposal as it travels. The ranks run one program, so they agree on its layout.
type terms struct {
	digest uint64 // of the text
	stance stance
	onCard bool // the rank's array is one that NCCL could reach
}

// account is the text or the error of a proposal, cut to size.
type account [400]byte

func (a *account) String() string {
	return string(bytes.ToValidUTF8(bytes.TrimRight(a[:], "\x00"), nil))
}

func digest(text string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text))
	return hash.Sum64()
}

func (p proposal) terms(onCard bool) terms {
	if p.err != nil {
		return terms{stance: failing}
	}
	return terms{digest: digest(p.text), onCard: onCard}
}

func (p proposal) account() (a account) {
	text := p.text + p.aside
	if p.err != nil {
		text = p.err.Error()
	}
	copy(a[:], text)
	return a
}

// objection gives the error that another rank's terms cause, if they say that it cannot take part.
func objection(rank int, t terms, a *account) error {
	switch t.stance {
	case failing:
		return &RankError{rank, a.String()}
	case closing:
		return &RankError{rank, "it has closed the job"}
	}
	return nil
}

func mismatch(rank int, has *account, other int, otherHas *account) error {
	return fmt.Errorf("%w: rank %d has %v, and rank %d has %v", ErrMismatch, rank, has, other, otherHas)
}
