package gotype

import (
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
)

// BasicKinds pairs the kinds of package reflect with the predeclared types of go/types.
var BasicKinds = map[reflect.Kind]types.BasicKind{
	reflect.Bool: types.Bool, reflect.String: types.String, reflect.UnsafePointer: types.UnsafePointer,
	reflect.Int: types.Int, reflect.Int8: types.Int8, reflect.Int16: types.Int16,
	reflect.Int32: types.Int32, reflect.Int64: types.Int64,
	reflect.Uint: types.Uint, reflect.Uint8: types.Uint8, reflect.Uint16: types.Uint16,
	reflect.Uint32: types.Uint32, reflect.Uint64: types.Uint64, reflect.Uintptr: types.Uintptr,
	reflect.Float32: types.Float32, reflect.Float64: types.Float64,
	reflect.Complex64: types.Complex64, reflect.Complex128: types.Complex128,
}

// Describer describes the types of one type checker.
type Describer struct {
	Fset *token.FileSet
	// Holds gives the type of the elements if t points to an array on a device, and else nil.
	Holds func(t *types.Pointer) types.Type
	// InGeneric reports whether a place is inside a generic function.
	InGeneric func(token.Pos) bool

	within  []*types.Named
	holding bool
}

// deepest bounds the defined types that lie within each other, as a tree spells out what they share.
const deepest = 12

// Position gives a place as the compiler's positions do, with the base name of its file.
func Position(fset *token.FileSet, pos token.Pos) token.Position {
	p := fset.Position(pos)
	return token.Position{Filename: filepath.Base(p.Filename), Line: p.Line, Column: p.Column}
}

// Describe describes t. Type parameters are those of the function in which t occurs.
func (d *Describer) Describe(t types.Type) *Type {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return &Type{Param: t.Index() + 1, Name: t.Obj().Name()}
	case *types.Named:
		return d.named(t, false)
	case *types.Basic:
		kind := kindOf(types.Default(t))
		return &Type{Kind: kind, Name: kind.String()}
	default:
		return d.structure(t)
	}
}

func (d *Describer) named(t *types.Named, pointedTo bool) *Type {
	if len(d.within) > deepest {
		return &Type{}
	}
	described := &Type{Kind: kindOf(t.Underlying()), Opaque: true}
	within := slices.ContainsFunc(d.within, func(outer *types.Named) bool { return types.Identical(outer, t) })
	if !pointedTo && !within && described.Kind != reflect.Interface {
		d.within = append(d.within, t)
		described = d.structure(t.Underlying())
		d.within = d.within[:len(d.within)-1]
	}
	obj := t.Obj()
	if described.Name = obj.Name(); obj.Pkg() == nil {
		return described
	}
	described.Package, described.PackageName = obj.Pkg().Path(), obj.Pkg().Name()
	if obj.Pkg().Scope().Lookup(obj.Name()) != obj {
		if d.InGeneric(obj.Pos()) { // each instance has its own, which no name tells apart
			return &Type{}
		}
		described.Local = Position(d.Fset, obj.Pos())
	}
	for arg := range t.TypeArgs().Types() {
		described.Args = append(described.Args, d.Describe(arg))
	}
	return described
}

func (d *Describer) structure(t types.Type) *Type {
	described := &Type{Kind: kindOf(t)}
	add := func(t types.Type) { described.Parts = append(described.Parts, Part{Type: d.Describe(t)}) }
	switch t := t.(type) {
	case *types.Pointer:
		if named, ok := types.Unalias(t.Elem()).(*types.Named); ok {
			described.Parts = []Part{{Type: d.named(named, true)}}
		} else {
			add(t.Elem())
		}
		if elem := d.Holds(t); elem != nil && !d.holding { // the elements may mention t
			d.holding = true
			described.Holds, d.holding = d.Describe(elem), false
		}
	case *types.Slice:
		add(t.Elem())
	case *types.Array:
		described.Len = int(t.Len())
		add(t.Elem())
	case *types.Chan:
		described.Len = int(t.Dir())
		add(t.Elem())
	case *types.Map:
		add(t.Key())
		add(t.Elem())
	case *types.Signature:
		described.Len, described.Variadic = t.Params().Len(), t.Variadic()
		for _, v := range slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()) {
			add(v.Type())
		}
	case *types.Struct:
		for i := range t.NumFields() {
			part := d.member(t.Field(i))
			part.Tag, part.Embedded = t.Tag(i), t.Field(i).Embedded()
			described.Parts = append(described.Parts, part)
		}
	case *types.Interface:
		for m := range t.Methods() {
			described.Parts = append(described.Parts, d.member(m))
		}
	}
	return described
}

func (d *Describer) member(obj types.Object) Part {
	part := Part{Type: d.Describe(obj.Type()), Field: obj.Name()}
	if !obj.Exported() && obj.Pkg() != nil {
		part.Owner = obj.Pkg().Path()
	}
	return part
}

func kindOf(t types.Type) reflect.Kind {
	switch t := t.(type) {
	case *types.Basic:
		for kind, basic := range BasicKinds {
			if basic == t.Kind() {
				return kind
			}
		}
	case *types.Pointer:
		return reflect.Pointer
	case *types.Slice:
		return reflect.Slice
	case *types.Array:
		return reflect.Array
	case *types.Chan:
		return reflect.Chan
	case *types.Map:
		return reflect.Map
	case *types.Signature:
		return reflect.Func
	case *types.Struct:
		return reflect.Struct
	case *types.Interface:
		return reflect.Interface
	}
	return reflect.Invalid
}
