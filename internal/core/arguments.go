package core

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/kernel"
)

// The rules for a launch's arguments are written on goType, so that tools apply the very same ones.

// parameters is where a kernel's parameters lie in the block of arguments.
type parameters struct {
	name    string
	params  []goType // after the Thread
	offsets []int64
	size    int64
}

func newParameters(name string, t goType) (parameters, error) {
	s := parameters{name: name, size: ir.FirstArg}
	params, results := t.Signature()
	if len(params) == 0 || !params[0].Is(reflect.TypeFor[kernel.Thread]()) || results > 0 {
		return s, fmt.Errorf("gander: %s is a %v; a kernel takes a kernel.Thread first, and returns nothing", name, t)
	}
	s.params = params[1:]
	for i, param := range s.params {
		align := param.Align()
		s.offsets = append(s.offsets, ceil.To(s.size, align))
		s.size = s.offsets[i] + param.Size()
	}
	if s.size-ir.FirstArg > MaxArgSize {
		return s, fmt.Errorf("gander: the arguments of %s take %d bytes, and at most %d fit a launch; put the large ones in arrays", name, s.size-ir.FirstArg, MaxArgSize)
	}
	s.size = (s.size + 7) &^ 7
	return s, nil
}

// notAKernel is the error for a kernel of type t, which may be nil, that is no function or a nil one.
func notAKernel(t fmt.Stringer) error {
	return fmt.Errorf("gander: the kernel must be a function that is not nil, and is a %v", t)
}

func (s *parameters) countError(given int) error {
	return fmt.Errorf("gander: kernel %s takes %d arguments after its kernel.Thread, and %d are given", s.name, len(s.params), given)
}

func (s *parameters) argumentError(i int, err error) error {
	return ArgumentError(s.name, i, err)
}

// planArgument adds to p the moves that make parameter i of an argument, whose type is nil if it is.
func (s *parameters) planArgument(p *packer, i int, arg goType) error {
	if arg == nil {
		return s.argumentError(i, fmt.Errorf("nil is given for a %v", s.params[i]))
	}
	if err := p.plan(arg, s.params[i], 0, s.offsets[i]); err != nil {
		return s.argumentError(i, err)
	}
	return nil
}

// plan adds the moves that make a param, at offset to, of the arg at offset from.
func (p *packer) plan(arg, param goType, from, to int64) error {
	switch kind := param.Kind(); {
	case isPlain(param) && arg.AssignableTo(param):
		p.moves = append(p.moves, move{from: from, to: to, size: param.Size()})
	case isPlain(param) && kind != reflect.Struct && kind != reflect.Array && arg.ConvertibleTo(param):
		return fmt.Errorf("a %v is given for a %v; convert it", arg, param)
	case kind == reflect.Slice && arg.Holds(param.Elem()):
		p.moves = append(p.moves, move{kind: moveSlice, from: from, to: to})
		return checkElement(param.Elem())
	case viewElem(param) != nil && arg.Holds(viewElem(param)):
		p.moves = append(p.moves, move{kind: moveView, from: from, to: to})
		return checkElement(viewElem(param))
	case viewElem(param) != nil:
		return fmt.Errorf("a %v is given for a %v, which takes a *array.Array[%v]", arg, param, viewElem(param))
	case kind == reflect.Func && arg.AssignableTo(param):
		p.moves = append(p.moves, move{kind: moveFunc, from: from, to: to, typ: reflectOf(arg)})
	case kind == reflect.Func && arg.Is(reflect.TypeFor[*Composite]()):
		p.moves = append(p.moves, move{kind: moveComposite, from: from, to: to, typ: reflectOf(param)})
	case kind == reflect.Slice && arg.Kind() == reflect.Slice:
		return fmt.Errorf("a %v is in the host's memory; copy it to the device with array.From, and pass that array", arg)
	case kind == reflect.Slice:
		return fmt.Errorf("a %v is given for a %v, which takes a *array.Array[%v]", arg, param, param.Elem())
	case isPlain(param) || kind == reflect.Func:
		return fmt.Errorf("a %v is given for a %v", arg, param)
	case kind == reflect.Array:
		return p.planArray(arg, param, from, to)
	case kind == reflect.Struct:
		return p.planStruct(arg, param, from, to)
	default:
		return fmt.Errorf("a %v cannot go to a device; kernels take numbers, booleans, slices, functions, and structs and arrays of them", param)
	}
	return nil
}

func (p *packer) planArray(arg, param goType, from, to int64) error {
	if arg.Kind() != reflect.Array || arg.Len() != param.Len() {
		return fmt.Errorf("a %v is given for a %v, which takes an array of %d elements, with arrays on the device for its slices", arg, param, param.Len())
	}
	for i := range int64(param.Len()) {
		if err := p.plan(arg.Elem(), param.Elem(), from+i*arg.Elem().Size(), to+i*param.Elem().Size()); err != nil {
			return err
		}
	}
	return nil
}

func (p *packer) planStruct(arg, param goType, from, to int64) error {
	wanted, fields := param.Fields(), arg.Fields()
	if arg.Kind() != reflect.Struct || len(fields) != len(wanted) {
		return fmt.Errorf("a %v is given for a %v, which takes a struct with the same fields, and arrays on the device for its slices", arg, param)
	}
	for i, want := range wanted {
		if fields[i].name != want.name && (!fields[i].embedded || !want.embedded) {
			if i = slices.IndexFunc(fields, func(f structField) bool { return f.name == want.name }); i < 0 {
				return fmt.Errorf("a %v is given for a %v, and has no field %s", arg, param, want.name)
			}
		}
		if err := p.plan(fields[i].typ, want.typ, from+fields[i].offset, to+want.offset); err != nil {
			return fmt.Errorf("field %s: %w", want.name, err)
		}
	}
	return nil
}

// viewElem gives the element type of a parameter type that is a view, or nil.
func viewElem(t goType) goType {
	if f := t.Fields(); len(f) == 2 && f[0].typ.Kind() == reflect.Slice && f[1].typ.Is(reflect.TypeFor[geometry]()) {
		return f[0].typ.Elem()
	}
	return nil
}

// isPlain reports whether a type is made of numbers and booleans only.
func isPlain(t goType) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() == 0 || isPlain(t.Elem())
	case reflect.Struct:
		return !slices.ContainsFunc(t.Fields(), func(f structField) bool { return !isPlain(f.typ) })
	}
	return reflect.Bool <= t.Kind() && t.Kind() <= reflect.Complex128
}

func checkElement(t goType) error {
	if isPlain(t) {
		return nil
	}
	path, part := foreignPart(t)
	var where, instead string
	if path != "" {
		where = fmt.Sprintf(", whose field %s has the type %v", path[1:], part)
	}
	switch part.Kind() {
	case reflect.Interface, reflect.Func:
		instead = "; store a number for the kind, and let the kernel choose by that"
	case reflect.Pointer:
		instead = "; store the value, or an index"
	case reflect.Slice:
		instead = "; use a fixed-size array, another axis, or a start and an end in a second array"
	}
	return fmt.Errorf("gander: a device cannot hold %v%s: its elements must be numbers, booleans, or structs and arrays of them%s", t, where, instead)
}

// foreignPart finds what keeps a type from being plain, and the selectors that lead there.
func foreignPart(t goType) (path string, part goType) {
	if t.Kind() == reflect.Array {
		return foreignPart(t.Elem())
	}
	for _, f := range t.Fields() {
		if !isPlain(f.typ) {
			path, part = foreignPart(f.typ)
			return "." + f.name + path, part
		}
	}
	return "", t
}
