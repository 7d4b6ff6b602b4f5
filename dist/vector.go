package dist

import (
	"cmp"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
)

// vector is the elements of a contiguous array, whatever their type.
type vector interface {
	Len() int
	Device() *gander.Device
	elemSize() int
	span() *core.Span
	// read and write copy n elements, from the one at start, between it and the host's memory.
	read(dst []byte, start, n int) error
	write(src []byte, start, n int) error
	assign(src vector) error
}

func byteSize(v vector) int { return v.Len() * v.elemSize() }

// operand is an array or an expression in the contiguous form in which it travels.
type operand[T any] struct {
	*array.Array[T] // of one axis
	shape           []int
	scratch         *array.Array[T] // behind that, if the original is not
	err             error
}

// outgoing is the elements of x.
func outgoing[T any](x array.Expr[T]) operand[T] {
	n := fuse.NodeOf(x)
	if n.Err != nil {
		return operand[T]{err: n.Err}
	}
	if a, ok := x.(*array.Array[T]); ok && a.Contiguous() {
		return flatten(a, nil)
	}
	scratch := x.Eval()
	return flatten(scratch, scratch)
}

// incoming is room for what is to be stored in dst.
func incoming[T any](dst *array.Array[T]) operand[T] {
	if err := fuse.NodeOf(dst).Writable(); err != nil {
		return operand[T]{err: err}
	}
	if dst.Contiguous() {
		return flatten(dst, nil)
	}
	o := fresh[T](dst.Device(), dst.Shape()...)
	o.err = cmp.Or(dst.Err(), o.err)
	return o
}

func fresh[T any](dev *gander.Device, shape ...int) operand[T] {
	scratch := array.Zeros[T](dev, shape...)
	return flatten(scratch, scratch)
}

func flatten[T any](a, scratch *array.Array[T]) operand[T] {
	return operand[T]{Array: a.Reshape(a.Len()), shape: a.Shape(), scratch: scratch, err: usable(a)}
}

// usable waits to learn whether a panic has spoiled an array. A graph cannot hold a call, as its replays
// would skip the agreement between the ranks.
func usable[T any](a *array.Array[T]) error {
	return cmp.Or(a.Err(), (*core.Device)(a.Device()).RefuseInRecording("exchange an array with other ranks"))
}

// store completes what incoming began.
func (o operand[T]) store(dst *array.Array[T]) error {
	if o.scratch == nil {
		return nil
	}
	return array.Assign(dst, o.scratch)
}

func (o operand[T]) release() { o.scratch.Free() }

// form gives what the ranks must agree on.
func (o operand[T]) form() string {
	t := reflect.TypeFor[T]()
	if t.Kind() == reflect.Struct { // two of one name may be declared in different places
		return fmt.Sprintf("%v %v (%d bytes each)", o.shape, t, t.Size())
	}
	return fmt.Sprint(o.shape, t)
}

func (operand[T]) elemSize() int      { return int(unsafe.Sizeof(*new(T))) }
func (o operand[T]) span() *core.Span { return &fuse.NodeOf(o.Array).Span }

func (o operand[T]) read(dst []byte, start, n int) error {
	return o.Slice(0, start, start+n, 1).ReadInto(elements[T](dst, n))
}

func (o operand[T]) write(src []byte, start, n int) error {
	return o.Slice(0, start, start+n, 1).Write(elements[T](src, n))
}

func (o operand[T]) assign(src vector) error { return array.Assign(o.Array, src.(operand[T]).Array) }

func elements[T any](memory []byte, n int) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), n)
}

// aligned makes bytes that can hold elements of any type.
func aligned(size int) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&make([]uint64, size/8+1)[0])), size)
}

// bytesOf gives the memory of a value that holds no pointers.
func bytesOf[T any](v *T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v)) }

// failed makes an array that carries err.
func failed[T any](err error) *array.Array[T] {
	a := new(array.Array[T])
	fuse.Blank(a).Fail(err)
	return a
}
