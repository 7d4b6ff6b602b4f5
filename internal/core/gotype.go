package core

import (
	"reflect"

	"github.com/gander-gpu/gander/internal/gotype"
)

// goType is a type of this binary, or one that a tool has found in source. The two kinds never meet.
type goType interface {
	String() string
	Kind() reflect.Kind
	Size() int64
	Align() int64
	Len() int
	Elem() goType
	Fields() []structField // none, if it is not a struct
	Signature() (params []goType, results int)
	AssignableTo(goType) bool
	ConvertibleTo(goType) bool // to a number or a boolean
	Is(reflect.Type) bool      // one of Gander's own, or a pointer to it
	Holds(elem goType) bool    // it points to an array on a device, with such elements
}

type structField struct {
	name     string
	embedded bool
	offset   int64
	typ      goType
}

type reflected struct{ reflect.Type }

// reflectOf gives nil for a type that is only described.
func reflectOf(t goType) reflect.Type {
	r, _ := t.(reflected)
	return r.Type
}

func (t reflected) Size() int64                 { return int64(t.Type.Size()) }
func (t reflected) Align() int64                { return int64(t.Type.Align()) }
func (t reflected) Elem() goType                { return reflected{t.Type.Elem()} }
func (t reflected) AssignableTo(u goType) bool  { return t.Type.AssignableTo(reflectOf(u)) }
func (t reflected) ConvertibleTo(u goType) bool { return t.Type.ConvertibleTo(reflectOf(u)) }
func (t reflected) Is(u reflect.Type) bool      { return t.Type == u }
func (t reflected) Holds(elem goType) bool {
	return t.Type == untypedArray || sliceElem(t.Type) == reflectOf(elem)
}

func (t reflected) Fields() (fields []structField) {
	if t.Kind() == reflect.Struct {
		for f := range t.Type.Fields() {
			fields = append(fields, structField{f.Name, f.Anonymous, int64(f.Offset), reflected{f.Type}})
		}
	}
	return fields
}

func (t reflected) Signature() (params []goType, results int) {
	for param := range t.Ins() {
		params = append(params, reflected{param})
	}
	return params, t.NumOut()
}

type described struct{ *gotype.Type }

func (t described) Kind() reflect.Kind { return t.Type.Kind }
func (t described) Len() int           { return t.Type.Len }
func (t described) Elem() goType       { return described{t.Type.Elem()} }

func (t described) Fields() (fields []structField) {
	if t.Kind() == reflect.Struct {
		offsets, _ := t.Offsets()
		for i, p := range t.Parts {
			fields = append(fields, structField{p.Field, p.Embedded, offsets[i], described{p.Type}})
		}
	}
	return fields
}

func (t described) Signature() (params []goType, results int) {
	for _, p := range t.Parts[:t.Len()] {
		params = append(params, described{p.Type})
	}
	return params, len(t.Parts) - t.Len()
}

func (t described) AssignableTo(other goType) bool {
	u := other.(described)
	return t.ID() == u.ID() || (t.Name == "" || u.Name == "") && t.Underlying().ID() == u.Underlying().ID()
}

func (t described) ConvertibleTo(u goType) bool {
	within := func(first, last reflect.Kind) bool {
		return first <= min(t.Kind(), u.Kind()) && max(t.Kind(), u.Kind()) <= last
	}
	return within(reflect.Bool, reflect.Bool) || within(reflect.Int, reflect.Float64) || within(reflect.Complex64, reflect.Complex128)
}

func (t described) Is(u reflect.Type) bool {
	if t.Kind() == reflect.Pointer && u.Kind() == reflect.Pointer {
		return t.Elem().Is(u.Elem())
	}
	return t.Package == u.PkgPath() && t.String() == u.String()
}

func (t described) Holds(elem goType) bool {
	return t.Type.Holds != nil && t.Type.Holds.ID() == elem.(described).ID()
}
