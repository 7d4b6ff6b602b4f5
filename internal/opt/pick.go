package opt

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// A pick is a load from a Local at a computed index. If the Local is a few slices or pointers, as in
// fields[axis][i], picks become choices among variables. The other passes then see which arrays those are.
type pick struct {
	load, index   *ir.Value
	offset, scale int64
}

// maxChoices is the most elements that a pick chooses among.
const maxChoices = 8

// indexedLocal gives what p would pick from, if it is an address at one computed index.
func indexedLocal(p *ir.Value) (local *ir.Value, at pick, ok bool) {
	element, within := p.Address()
	if element.Op != ir.Index || element.Imm == 0 {
		return nil, at, false
	}
	local, start := element.Args[0].Address()
	return local, pick{index: element.Args[1], offset: start + within, scale: int64(element.Imm)}, true
}

// choices lists the slots that a pick may read, or gives false if it may read parts of slots.
func (o *object) choices(p pick) (slots []*slot, ok bool) {
	size := int64(p.load.Imm)
	for _, s := range o.order {
		// The nearest load at or before the slot's last byte is the only one that need be looked at.
		last := s.offset + s.size - 1
		at := last - ((last-p.offset)%p.scale+p.scale)%p.scale
		switch {
		case at == s.offset && size == s.size && interchangeable(s.Type, p.load.Type):
			slots = append(slots, s)
		case at+size > s.offset:
			return nil, false
		}
	}
	return slots, 0 < len(slots) && len(slots) <= maxChoices && size <= p.scale
}

// pickable reports whether all picks from the object can become choices, and gain by that.
func (o *object) pickable() bool {
	return slices.ContainsFunc(o.picks, func(p pick) bool { return p.load.Type == ir.Ptr }) &&
		!slices.ContainsFunc(o.picks, func(p pick) bool { _, ok := o.choices(p); return !ok })
}

func (o *object) choose(r *ir.Rewriter, p pick) (chosen *ir.Value) {
	slots, _ := o.choices(p)
	for _, s := range slots {
		value := r.Convert(ir.Bitcast, p.load.Type, r.Get(&s.Var))
		if chosen != nil {
			value = r.Op(ir.Select, r.OpInt(ir.Eq, r.Map(p.index), (s.offset-p.offset)/p.scale), value, chosen)
		}
		chosen = value
	}
	return chosen
}
