package opt

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// Space is a set of kinds of memory.
type Space uint8

// The kinds of memory.
const (
	Global    Space = 1 << iota // arrays, tables and the journal
	Shared                      // a group's
	Private                     // an item's
	Arguments                   // the launch's arguments
)

// Origins tells which objects each pointer may point into. An object is named by the instruction that
// gives its address. Pointers that are read out of the arguments, or out of arrays, have the Load as origin.
type Origins struct {
	of       [][]*ir.Value
	contents map[*ir.Value][]*ir.Value // of the pointers stored in an object
	changed  bool
	// rounds adds a loop's parameter to the origins of all that is reached through it, and so may be of an earlier round.
	rounds bool
}

// FindOrigins analyses a function, without regard to the order of its instructions.
func FindOrigins(f *ir.Func) *Origins { return findOrigins(f, false) }

func findOrigins(f *ir.Func, rounds bool) *Origins {
	o := &Origins{of: make([][]*ir.Value, f.Values), contents: map[*ir.Value][]*ir.Value{}, changed: true, rounds: rounds}
	var pointers []*ir.Value
	for v := range f.Body.All() {
		for _, list := range [][]*ir.Value{v.Params, {v}, v.Results} {
			for _, p := range list {
				if p.Type == ir.Ptr || p.Op == ir.Store && p.Args[1].Type == ir.Ptr {
					pointers = append(pointers, p)
				}
			}
		}
	}
	for o.changed {
		o.changed = false
		for _, v := range pointers {
			o.visit(v)
		}
	}
	return o
}

func (o *Origins) union(set, more []*ir.Value) []*ir.Value {
	if set == nil && more != nil {
		o.changed = true
		return slices.Clip(more)
	}
	for _, v := range more {
		if !slices.Contains(set, v) {
			set, o.changed = append(set, v), true
		}
	}
	return set
}

func (o *Origins) visit(v *ir.Value) {
	add := func(more ...*ir.Value) { o.of[v.ID] = o.union(o.of[v.ID], more) }
	switch v.Op {
	case ir.Field, ir.Index:
		add(o.Of(v.Args[0])...)
	case ir.Select:
		add(o.Of(v.Args[1])...)
		add(o.Of(v.Args[2])...)
	case ir.Param, ir.Result:
		for s := range v.Sources() {
			add(o.Of(s)...)
		}
		if o.rounds && v.Op == ir.Param {
			add(v)
		}
	case ir.Store:
		for _, object := range o.Of(v.Args[0]) {
			if object.Op != ir.Const && object.Op != ir.Param {
				o.contents[object] = o.union(o.contents[object], o.Of(v.Args[1]))
			}
		}
	case ir.Load:
		for _, object := range o.Of(v.Args[0]) {
			switch add(o.contents[object]...); object.Op {
			case ir.Local, ir.Const:
			case ir.Param:
				add(object)
			default:
				add(v)
			}
		}
	default:
		add(v)
	}
}

// Of lists the objects that p may point into. A Const among them stands for nil.
func (o *Origins) Of(p *ir.Value) []*ir.Value {
	if p.Op == ir.Const {
		return []*ir.Value{p}
	}
	return o.of[p.ID]
}

// MayBeNil reports whether p may be nil.
func (o *Origins) MayBeNil(p *ir.Value) bool {
	return slices.ContainsFunc(o.Of(p), func(object *ir.Value) bool { return object.Op == ir.Const })
}

// Space gives the kinds of memory that p may point into. A nil pointer counts as global.
func (o *Origins) Space(p *ir.Value) Space {
	var s Space
	for _, object := range o.Of(p) {
		switch object.Op {
		case ir.Const:
		case ir.Local:
			s |= Private
		case ir.Shared, ir.SharedBase:
			s |= Shared
		case ir.ArgBlock:
			s |= Arguments
		default:
			s |= Global
		}
	}
	return max(s, Global)
}
