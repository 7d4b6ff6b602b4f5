package core

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/kernel"
)

// MaxArgSize is the most bytes that a kernel's arguments may take.
const MaxArgSize = 16 << 10

// eface is the layout of an interface value. Launch reads its arguments through it, and not through
// package reflect, so that they stay on the caller's stack.
type eface struct{ typ, data unsafe.Pointer }

func open(x *any) *eface { return (*eface)(unsafe.Pointer(x)) }

// hidden returns p without telling escape analysis. What it points to must not be kept if it may be on a stack.
func hidden(p unsafe.Pointer) unsafe.Pointer {
	address := uintptr(p)
	return *(*unsafe.Pointer)(unsafe.Pointer(&address))
}

func typeFor(word unsafe.Pointer) reflect.Type {
	var x any
	open(&x).typ = word
	return reflect.TypeOf(x)
}

// closure is a copy of what a function value points to. Of the functions that are accepted, those in
// generic code capture one word, a constant dictionary, and the others nothing.
type closure struct{ code, dictionary uintptr }

// funcValue makes a function of type t from a copy of its closure.
func funcValue(t reflect.Type, c closure) reflect.Value {
	p := &c
	return reflect.NewAt(t, unsafe.Pointer(&p)).Elem()
}

// funcID tells functions apart: instances of a generic one may share their code.
type funcID struct {
	code uintptr
	typ  unsafe.Pointer
}

// signature is a kernel's parameters, with the ways to fill them that its launches have used.
type signature struct {
	name    string
	typ     reflect.Type
	offsets []int64 // of the parameters after the Thread
	size    int64

	id      funcID
	packers []atomic.Pointer[packer] // for each parameter, a list with one for each type of argument
	recent  atomic.Pointer[program]
}

func newSignature(id funcID) (*signature, error) {
	t := typeFor(id.typ)
	s := &signature{name: path.Base(runtime.FuncForPC(id.code).Name()), typ: t, size: ir.FirstArg, id: id}
	if t.NumIn() == 0 || t.In(0) != reflect.TypeFor[kernel.Thread]() || t.NumOut() > 0 {
		return nil, fmt.Errorf("gander: %s is a %v; a kernel takes a kernel.Thread first, and returns nothing", s.name, t)
	}
	for i := 1; i < t.NumIn(); i++ {
		align := int64(t.In(i).Align())
		s.offsets = append(s.offsets, (s.size+align-1)/align*align)
		s.size = s.offsets[i-1] + int64(t.In(i).Size())
	}
	if s.size-ir.FirstArg > MaxArgSize {
		return nil, fmt.Errorf("gander: the arguments of %s take %d bytes, and at most %d fit a launch; put the large ones in arrays", s.name, s.size-ir.FirstArg, MaxArgSize)
	}
	s.size = (s.size + 7) &^ 7
	s.packers = make([]atomic.Pointer[packer], len(s.offsets))
	return s, nil
}

// packer copies an argument of one type into the block of arguments.
type packer struct {
	typ    unsafe.Pointer
	direct bool // an interface holds the argument itself, not its address
	moves  []move
	next   *packer
}

// move copies one part of an argument: plain bytes, an array, a function or a composite.
type move struct {
	kind     moveKind
	from, to int64
	size     int64
	typ      reflect.Type
}

type moveKind uint8

const (
	moveBytes moveKind = iota
	moveSlice
	moveView
	moveFunc
	moveComposite
)

func (s *signature) packer(i int, typ unsafe.Pointer) (*packer, error) {
	known := s.packers[i].Load()
	for p := known; p != nil; p = p.next {
		if p.typ == typ {
			return p, nil
		}
	}
	param, p := s.typ.In(i+1), &packer{typ: typ, next: known}
	if typ == nil {
		return nil, s.argumentError(i, fmt.Errorf("nil is given for a %v", param))
	}
	zero := reflect.Zero(typeFor(typ)).Interface()
	p.direct = open(&zero).data == nil
	if err := p.plan(typeFor(typ), param, 0, s.offsets[i]); err != nil {
		return nil, s.argumentError(i, err)
	}
	s.packers[i].Store(p) // which may drop one that was added meanwhile; it will be made again
	return p, nil
}

func (s *signature) argumentError(i int, err error) error {
	return fmt.Errorf("gander: argument %d of kernel %s: %w", i+1, s.name, err)
}

// plan adds the moves that make a param, at offset to, of the arg at offset from.
func (p *packer) plan(arg, param reflect.Type, from, to int64) error {
	switch kind := param.Kind(); {
	case isPlain(param) && arg.AssignableTo(param):
		p.moves = append(p.moves, move{from: from, to: to, size: int64(param.Size())})
	case isPlain(param) && kind != reflect.Struct && kind != reflect.Array && arg.ConvertibleTo(param):
		return fmt.Errorf("a %v is given for a %v; convert it", arg, param)
	case kind == reflect.Slice && (arg == untypedArray || sliceElem(arg) == param.Elem()):
		p.moves = append(p.moves, move{kind: moveSlice, from: from, to: to})
	case viewElem(param) != nil && (arg == untypedArray || sliceElem(arg) == viewElem(param)):
		p.moves = append(p.moves, move{kind: moveView, from: from, to: to})
	case viewElem(param) != nil:
		return fmt.Errorf("a %v is given for a %v, which takes a *array.Array[%v]", arg, param, viewElem(param))
	case kind == reflect.Func && arg.AssignableTo(param):
		p.moves = append(p.moves, move{kind: moveFunc, from: from, to: to, typ: arg})
	case kind == reflect.Func && arg == reflect.TypeFor[*Composite]():
		p.moves = append(p.moves, move{kind: moveComposite, from: from, to: to, typ: param})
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

func (p *packer) planArray(arg, param reflect.Type, from, to int64) error {
	if arg.Kind() != reflect.Array || arg.Len() != param.Len() {
		return fmt.Errorf("a %v is given for a %v, which takes an array of %d elements, with arrays on the device for its slices", arg, param, param.Len())
	}
	for i := range int64(param.Len()) {
		if err := p.plan(arg.Elem(), param.Elem(), from+i*int64(arg.Elem().Size()), to+i*int64(param.Elem().Size())); err != nil {
			return err
		}
	}
	return nil
}

func (p *packer) planStruct(arg, param reflect.Type, from, to int64) error {
	if arg.Kind() != reflect.Struct || arg.NumField() != param.NumField() {
		return fmt.Errorf("a %v is given for a %v, which takes a struct with the same fields, and arrays on the device for its slices", arg, param)
	}
	for i := range param.NumField() {
		want, given := param.Field(i), arg.Field(i)
		if given.Name != want.Name && (!given.Anonymous || !want.Anonymous) {
			var ok bool
			if given, ok = arg.FieldByName(want.Name); !ok || len(given.Index) > 1 {
				return fmt.Errorf("a %v is given for a %v, and has no field %s", arg, param, want.Name)
			}
		}
		if err := p.plan(given.Type, want.Type, from+int64(given.Offset), to+int64(want.Offset)); err != nil {
			return fmt.Errorf("field %s: %w", want.Name, err)
		}
	}
	return nil
}
