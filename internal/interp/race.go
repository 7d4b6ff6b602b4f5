package interp

import (
	"fmt"

	"github.com/gander-gpu/gander/internal/ir"
)

// A Race is two accesses to one place, not both reads and not both atomic, that no barrier orders.
type Race struct{ Earlier, Later Access }

// An Access is an item's use of memory.
type Access struct {
	Item          int
	Pos           *ir.Pos
	Write, Atomic bool

	group    [3]int
	barriers int // that the item had passed
}

func (a Access) String() string {
	verb := "reads"
	if a.Write {
		verb = "writes"
	}
	return fmt.Sprintf("item %d %s at %s:%d", a.Item, verb, a.Pos.File, a.Pos.Line)
}

func (r *Race) String() string { return fmt.Sprintf("%v what %v", r.Later, r.Earlier) }

func (a *Access) precedes(b *Access) bool {
	return a.Pos == nil || a.Item == b.Item || a.group == b.group && a.barriers < b.barriers
}

// history holds, by address, the last write and two of the reads: if a third is unordered with a later
// write, so is one of those.
type history map[uint64]*[3]Access

// access checks an access before it is made.
func (s *suspect) access(v *ir.Value, address, size uint64) {
	b := s.find(address, size)
	if b == nil {
		pos := s.site.source(v)
		s.stop(fmt.Errorf("%w, at %s:%d", ErrStrays, pos.File, pos.Line))
	}
	if s.history == nil || b.kind == private || s.Race != nil {
		return
	}
	now := Access{s.index(), s.site.source(v), v.Op.Writes(), v.Op.IsAtomic(), s.item.Group, s.barriers}
	past := s.history[address]
	if past == nil {
		past = new([3]Access)
		s.history[address] = past
	}
	// Items that store the same value, as in a flag, leave the same result in any order.
	idle := v.Op == ir.Store && load(address, size) == s.get(v.Args[1])<<(64-8*size)>>(64-8*size)
	for i, then := range past {
		if b.kind == ofGroup && then.group != now.group {
			past[i] = Access{}
		} else if !idle && (then.Write || now.Write) && (!then.Atomic || !now.Atomic) && !then.precedes(&now) {
			s.Race = &Race{then, now}
		}
	}
	switch {
	case now.Write:
		past[0] = now
	case past[1].precedes(&now):
		past[1] = now
	default:
		past[2] = now
	}
}
