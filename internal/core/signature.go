package core

import (
	"path"
	"reflect"
	"runtime"
	"sync/atomic"
	"unsafe"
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
	parameters
	typ reflect.Type

	id      funcID
	packers []atomic.Pointer[packer] // for each parameter, a list with one for each type of argument
	recent  atomic.Pointer[program]
}

func newSignature(id funcID) (*signature, error) {
	t := typeFor(id.typ)
	params, err := newParameters(path.Base(runtime.FuncForPC(id.code).Name()), reflected{t})
	if err != nil {
		return nil, err
	}
	return &signature{parameters: params, typ: t, id: id, packers: make([]atomic.Pointer[packer], len(params.offsets))}, nil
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
	p := &packer{typ: typ, next: known}
	var arg goType
	if typ != nil {
		zero := reflect.Zero(typeFor(typ)).Interface()
		arg, p.direct = reflected{typeFor(typ)}, open(&zero).data == nil
	}
	if err := s.planArgument(p, i, arg); err != nil {
		return nil, err
	}
	s.packers[i].Store(p) // which may drop one that was added meanwhile; it will be made again
	return p, nil
}
