package gotype

import (
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strings"
)

// Type is a Go type. It is never changed once it is made.
type Type struct {
	// Kind is Invalid for a type parameter, and for a type that cannot be described.
	Kind reflect.Kind
	// Param is, for a type parameter, its position counted from 1.
	Param int

	// Name is that of a defined or predeclared type. A type that a function declares has a Local place.
	Name, Package, PackageName string
	Local                      token.Position
	Args                       []*Type

	// Parts holds the element, the key and the element, the fields, the methods, or the parameters and
	// then the results. They are left out of a defined type that is pointed to or lies within itself.
	Parts    []Part
	Opaque   bool
	Len      int // of an array; the number of a function's parameters; the types.ChanDir of a channel
	Variadic bool

	// Holds is, for a pointer to an array on a device, the type of its elements.
	Holds *Type
}

// Part is a type within another.
type Part struct {
	*Type
	Field    string // or the name of a method
	Owner    string // the package of a name that is not exported
	Tag      string
	Embedded bool
}

// Elem is the type of the elements, or of what a pointer points to.
func (t *Type) Elem() *Type { return t.Parts[len(t.Parts)-1].Type }

// Is reports whether t is a defined type, or an instance of it.
func (t *Type) Is(pkg, name string) bool { return t.Package == pkg && t.Name == name }

// Underlying is t without its name.
func (t *Type) Underlying() *Type {
	u := &Type{Kind: t.Kind, Parts: t.Parts, Len: t.Len, Variadic: t.Variadic, Holds: t.Holds}
	if t.isBasic() {
		u.Name = t.Kind.String()
	}
	return u
}

func (t *Type) isBasic() bool {
	return reflect.Bool <= t.Kind && t.Kind <= reflect.Complex128 || t.Kind == reflect.String || t.Kind == reflect.UnsafePointer
}

func (t *Type) contains(f func(*Type) bool) bool {
	inner := func(t *Type) bool { return t.contains(f) }
	return f(t) || slices.ContainsFunc(t.Args, inner) || slices.ContainsFunc(t.Parts, func(p Part) bool { return inner(p.Type) })
}

// Known reports whether t is described in full, and has no type parameter in it.
func (t *Type) Known() bool {
	return t != nil && !t.contains(func(t *Type) bool { return t.Kind == reflect.Invalid })
}

// Generic reports whether t has a type parameter in it.
func (t *Type) Generic() bool {
	return t != nil && t.contains(func(t *Type) bool { return t.Param > 0 })
}

// Bind gives t with args for its type parameters. With no args, it gives t.
func (t *Type) Bind(args []*Type) *Type {
	switch {
	case len(args) == 0 || !t.Generic():
		return t
	case t.Param > len(args):
		return &Type{}
	case t.Param > 0:
		return args[t.Param-1]
	}
	bound := *t
	bound.Args, bound.Parts, bound.Holds = BindAll(t.Args, args), slices.Clone(t.Parts), t.Holds.Bind(args)
	for i, p := range t.Parts {
		bound.Parts[i].Type = p.Bind(args)
	}
	return &bound
}

// BindAll binds each of a list of types.
func BindAll(list, args []*Type) []*Type {
	var bound []*Type
	for _, t := range list {
		bound = append(bound, t.Bind(args))
	}
	return bound
}

// String spells t as package reflect does.
func (t *Type) String() string { return t.spell(false) }

// ID is a text that two types share only if they are identical.
func (t *Type) ID() string { return t.spell(true) }

func (t *Type) spell(exact bool) string {
	var parts []string
	if t.Name == "" {
		for _, p := range t.Parts {
			parts = append(parts, p.spellPart(exact))
		}
	}
	switch {
	case t.Name != "":
		return t.spellName(exact)
	case t.Kind == reflect.Pointer:
		return "*" + parts[0]
	case t.Kind == reflect.Slice:
		return "[]" + parts[0]
	case t.Kind == reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len, parts[0])
	case t.Kind == reflect.Map:
		return fmt.Sprintf("map[%s]%s", parts[0], parts[1])
	case t.Kind == reflect.Chan:
		return [...]string{"chan ", "chan<- ", "<-chan "}[t.Len] + parts[0]
	case t.Kind == reflect.Func:
		return "func" + Signature(parts[:t.Len], parts[t.Len:], t.Variadic)
	case len(parts) == 0:
		return t.Kind.String() + " {}"
	}
	return fmt.Sprintf("%v { %s }", t.Kind, strings.Join(parts, "; "))
}

func (t *Type) spellName(exact bool) string {
	name := t.Name
	switch {
	case exact && t.Package != "":
		name = fmt.Sprintf("%s.%s@%v", t.Package, name, t.Local)
	case t.Package != "":
		name = t.PackageName + "." + name
	}
	if len(t.Args) == 0 {
		return name
	}
	var args []string
	for _, arg := range t.Args {
		args = append(args, arg.spell(exact))
	}
	return name + "[" + strings.Join(args, ",") + "]"
}

// Signature writes the lists of a function's type as Go's runtime does. It may change params.
func Signature(params, results []string, variadic bool) string {
	if last := len(params) - 1; variadic {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	text := "(" + strings.Join(params, ", ") + ")"
	switch len(results) {
	case 0:
		return text
	case 1:
		return text + " " + results[0]
	}
	return text + " (" + strings.Join(results, ", ") + ")"
}

func (p Part) spellPart(exact bool) string {
	text := p.spell(exact)
	if p.Field != "" && !p.Embedded {
		text = p.Field + " " + text
	}
	if p.Tag != "" {
		text += fmt.Sprintf(" %q", p.Tag)
	}
	if exact && p.Owner != "" {
		text = p.Owner + "." + text
	}
	return text
}
