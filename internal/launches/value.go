package launches

import (
	"reflect"
	"slices"

	"github.com/gander-gpu/gander/internal/gotype"
	"github.com/gander-gpu/gander/internal/source"
)

// value is what the source tells of a value of the host. It is never changed once it is made, and its
// fields are exported so that it can be stored as a fact.
type value struct {
	Op    op
	N     int64
	ID    string
	Type  *gotype.Type
	Place *source.Place
	Parts []*value
}

type op uint8

const (
	opUnknown  op = iota
	opNil         // an interface that holds nothing
	opInt         // N
	opFunc        // the function at Place
	opList        // a struct, array, slice or tuple of Parts, or the elements of a map
	opBoxed       // an interface that holds Parts[0], of the given Type
	opRange       // gander.Range of the list Parts[0]
	opGroup       // the grid Parts[0], with groups of the list Parts[1]
	opChoice      // one of Parts, with certainty N; choices with one ID go the same way
	opParam       // parameter N of the function ID
	opPart        // part N of Parts[0]
	opEach        // the choice, with this ID and N, among the parts of Parts[0]
	opAppended    // the list Parts[0], and then the list Parts[1]
)

// certainty says how sure it is that the program can make a launch just as it has been worked out.
type certainty int64

const (
	sure     certainty = iota
	mixed              // its kernel and its arguments may come from paths that exclude each other
	doubtful           // it may never be made, or is not to be judged
)

var unknown = &value{}

// build makes a value like v with other parts, and simplifies it.
func build(v value, parts ...*value) *value {
	v.Parts = parts
	switch v.Op {
	case opPart, opEach, opAppended:
		return v.opened()
	case opBoxed:
		if v.Type.Kind == reflect.Interface { // a type argument was one
			return parts[0]
		}
	case opChoice:
		if len(parts) == 1 && certainty(v.N) == sure {
			return parts[0]
		} else if !slices.ContainsFunc(parts, func(p *value) bool { return p.Op != opUnknown }) {
			return unknown
		}
	}
	return &v
}

// opened simplifies an operation that looks into a list.
func (v value) opened() *value {
	switch list := v.Parts[0]; {
	case list.Op == opChoice:
		var alternatives []*value
		for _, p := range list.Parts {
			alternatives = append(alternatives, build(v, append([]*value{p}, v.Parts[1:]...)...))
		}
		return build(*list, alternatives...)
	case list.Op == opUnknown, v.Op == opAppended && v.Parts[1].Op == opUnknown:
		return unknown
	case list.Op != opList:
	case v.Op == opEach:
		return build(value{Op: opChoice, ID: v.ID, N: v.N}, list.Parts...)
	case v.Op == opPart && v.N < int64(len(list.Parts)):
		return list.Parts[v.N]
	case v.Op == opPart:
		return unknown
	case v.Parts[1].Op == opList:
		return listOf(slices.Concat(list.Parts, v.Parts[1].Parts)...)
	}
	return &v
}

func listOf(parts ...*value) *value { return &value{Op: opList, Parts: parts} }

func (v *value) part(i int) *value { return build(value{Op: opPart, N: int64(i)}, v) }

func box(t *gotype.Type, v *value) *value { return build(value{Op: opBoxed, Type: t}, v) }

// rewrite gives v with replacements for the values for which replace has one, and args for its type parameters.
func (v *value) rewrite(args []*gotype.Type, replace func(*value) *value) *value {
	if other := replace(v); other != nil {
		return other
	}
	like := *v
	if like.Type = v.Type.Bind(args); v.Place != nil && len(args) > 0 {
		place := *v.Place
		place.Receiver, place.TypeArgs = place.Receiver.Bind(args), gotype.BindAll(place.TypeArgs, args)
		like.Place = &place
	}
	parts := make([]*value, len(v.Parts))
	for i, p := range v.Parts {
		parts[i] = p.rewrite(args, replace)
	}
	return build(like, parts...)
}

// find gives the first value in v, or v itself, that satisfies f.
func (v *value) find(f func(*value) bool) *value {
	if f(v) {
		return v
	}
	for _, p := range v.Parts {
		if found := p.find(f); found != nil {
			return found
		}
	}
	return nil
}

// mostValues bounds the size of a value, as one that is built of shared parts can double with each statement.
const mostValues = 1 << 13

// bounded gives v, or unknown if it is too large to follow.
func (v *value) bounded() *value {
	n := 0
	if v.find(func(*value) bool { n++; return n > mostValues }) != nil {
		return unknown
	}
	return v
}

// generic reports whether v itself, and not its parts, depends on a type parameter.
func (v *value) generic() bool {
	return v.Type.Generic() || v.Place != nil && (v.Place.Receiver.Generic() || slices.ContainsFunc(v.Place.TypeArgs, (*gotype.Type).Generic))
}

// needsCaller reports whether a parameter decides which functions and types v holds, or its shape.
// One that gives only a number does not count.
func (v *value) needsCaller() bool {
	switch v.Op {
	case opParam, opPart, opEach, opAppended:
		return true
	case opBoxed:
		return holdsFunc(v.Type) && v.Parts[0].needsCaller()
	case opRange:
		return v.Parts[0].Op != opList && v.Parts[0].needsCaller()
	case opGroup:
		return v.Parts[0].needsCaller()
	}
	return slices.ContainsFunc(v.Parts, (*value).needsCaller)
}

func holdsFunc(t *gotype.Type) bool {
	inner := func(p gotype.Part) bool { return holdsFunc(p.Type) }
	return t.Kind == reflect.Func || t.Param > 0 || (t.Kind == reflect.Struct || t.Kind == reflect.Array) && slices.ContainsFunc(t.Parts, inner)
}

// visit calls f for v, which has type t and lies at an offset, and then for its fields or elements,
// unless f returns false.
func (v *value) visit(t *gotype.Type, offset int64, f func(v *value, t *gotype.Type, offset int64) bool) {
	if !f(v, t, offset) {
		return
	}
	switch t.Kind {
	case reflect.Struct:
		offsets, _ := t.Offsets()
		for i, p := range t.Parts {
			v.part(i).visit(p.Type, offset+offsets[i], f)
		}
	case reflect.Array:
		for i, size := 0, t.Elem().Size(); i < t.Len && size > 0; i++ {
			v.part(i).visit(t.Elem(), offset+int64(i)*size, f)
		}
	}
}
