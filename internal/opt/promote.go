package opt

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// slot is a part of a Local that is only ever read and written whole.
type slot struct {
	ir.Var
	offset, size int64
}

// object is a Local, with the slots into which it falls apart unless it is pinned to memory.
type object struct {
	slots  map[int64]*slot
	order  []*slot
	picks  []pick
	pinned bool
}

// promote turns the Locals that are reached only at constant offsets into variables, one for each
// field or element, and reports whether there were any.
// With picking it also takes those of pick.go, which must wait until no index can become a constant.
func promote(f *ir.Func, picking bool) (*ir.Func, bool) {
	objects := findObjects(f, picking)
	slotAt := func(p *ir.Value) (*ir.Value, *slot) {
		local, offset := p.Address()
		if o := objects[local]; o != nil {
			return local, o.slots[offset]
		}
		return nil, nil
	}
	if len(objects) == 0 {
		return f, false
	}

	// A construct carries the slots that it stores to, of objects from outside it.
	type use struct {
		construct *ir.Value
		slot      *slot
	}
	carried, noted, parents := map[*ir.Value][]*ir.Var{}, map[use]bool{}, f.Parents()
	for v := range f.Body.All() {
		if v.Op != ir.Store {
			continue
		}
		local, s := slotAt(v.Args[0])
		for c := parents[v.ID]; s != nil && c != parents[local.ID] && !noted[use{c, s}]; c = parents[c.ID] {
			carried[c], noted[use{c, s}] = append(carried[c], &s.Var), true
		}
	}

	r := ir.Rewriting(f)
	r.Carried = func(construct *ir.Value) []*ir.Var { return carried[construct] }
	r.Replace = func(v *ir.Value) bool {
		address := v
		if v.Op == ir.Load {
			address = v.Args[0]
		}
		if local, p, ok := indexedLocal(address); ok && objects[local] != nil {
			if p.load = v; v.Op == ir.Load {
				r.Set(v, objects[local].choose(r, p))
			}
			return true
		}
		switch {
		case v.Op == ir.Local || v.Op == ir.Field:
			local, _ := v.Address()
			return objects[local] != nil
		case v.Op != ir.Load && v.Op != ir.Store:
			return false
		}
		_, s := slotAt(v.Args[0])
		switch {
		case s == nil:
			return false
		case v.Op == ir.Load:
			r.Set(v, r.Convert(ir.Bitcast, v.Type, r.Get(&s.Var)))
		case s.Type == ir.I32:
			s.Value = r.OpInt(ir.And, r.Convert(ir.Bitcast, ir.I32, r.Map(v.Args[1])), 1<<(8*s.size)-1)
		default:
			s.Value = r.Convert(ir.Bitcast, s.Type, r.Map(v.Args[1]))
		}
		return true
	}
	r.Region(f.Body)
	// A second copy drops what was carried for nothing, so that the other passes do not see it.
	return ir.Rewrite(r.Finish(), nil), true
}

// findObjects gives the Locals that can be promoted.
func findObjects(f *ir.Func, picking bool) map[*ir.Value]*object {
	objects, live := map[*ir.Value]*object{}, f.Live()
	for v := range f.Body.All() {
		if !live[v.ID] {
			continue
		}
		if v.Op == ir.Local {
			objects[v] = &object{slots: map[int64]*slot{}}
		}
		for i, a := range v.Args {
			if a.Type != ir.Ptr {
				continue
			}
			local, offset := a.Address()
			indexed, p, isPick := indexedLocal(a)
			if isPick {
				local = indexed
			}
			switch o := objects[local]; {
			case o == nil, v.Op == ir.Field, v.Op == ir.Index && v.Imm != 0 && picking && !isPick:
			case isPick && v.Op == ir.Load && v.Type != ir.Void:
				p.load = v
				o.picks = append(o.picks, p)
			case isPick:
				o.pinned = true
			case v.Op == ir.Load && v.Type != ir.Void:
				o.access(offset, int64(v.Imm), v.Type)
			case v.Op == ir.Store && i == 0 && len(v.Args) == 2:
				o.access(offset, int64(v.Imm), v.Args[1].Type)
			case v.Op == ir.Break && !live[v.Target.Results[i].ID], v.Op == ir.Continue && !live[v.Target.Params[i].ID]:
			case v.Op == ir.Loop && !live[v.Params[i].ID]:
			default:
				o.pinned = true
			}
		}
	}
	for local, o := range objects {
		slices.SortFunc(o.order, func(a, b *slot) int { return int(a.offset - b.offset) })
		for i := 1; i < len(o.order); i++ {
			o.pinned = o.pinned || o.order[i-1].offset+o.order[i-1].size > o.order[i].offset
		}
		if o.pinned || len(o.picks) > 0 && !o.pickable() {
			delete(objects, local)
		}
	}
	return objects
}

func (o *object) access(offset, size int64, t ir.Type) {
	s := o.slots[offset]
	if s == nil {
		s = &slot{Var: ir.Var{Type: t}, offset: offset, size: size}
		o.slots[offset], o.order = s, append(o.order, s)
	}
	o.pinned = o.pinned || s.size != size || !interchangeable(s.Type, t)
}

// interchangeable reports whether a bit cast turns one type into another of its size.
func interchangeable(a, b ir.Type) bool {
	numbers := func(t ir.Type) bool { return t.IsInt() || t.IsFloat() }
	return a == b || numbers(a) && numbers(b)
}
