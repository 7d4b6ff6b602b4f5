package fuse

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
)

// maxInputs is the most arguments that a function in an expression has.
const maxInputs = 4

type kind uint8

const (
	unset    kind = iota
	stored        // in a buffer
	position      // the sum of its coordinates times its strides
	scalar
	call
)

// Node is an array or an expression. One of its Set methods makes it, and then it never changes.
// If Err is not nil, the rest means nothing.
type Node struct {
	core.Span // only an array has a Buffer

	dev    *gander.Device // nil if the node is made of scalars alone
	elem   *element
	kind   kind
	arity  uint8
	height int32 // of the longest path to a leaf
	fn     core.Func
	inputs [maxInputs]*Node
	value  unsafe.Pointer // of a scalar
}

// Of is a Node whose elements have type T. A struct that embeds it first can be passed to a kernel as an array.
type Of[T any] struct {
	elementsOf[T] //nolint:unused // a launch finds it by reflection
	n             Node
}

type elementsOf[T any] = core.Elements[T] //nolint:unused // it hides the name of an embedded field

func (x *Of[T]) node() *Node { return &x.n }

// Source is a pointer to a struct that embeds an [Of].
type Source interface{ node() *Node }

var missing = &Node{Span: core.Span{Err: errors.New("gander: the array or expression is nil, or was not made by package array")}}

// NodeOf gives the node of x. For a nil or zero x, that is one with an error.
func NodeOf(x Source) *Node {
	if v := reflect.ValueOf(x); x == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return missing
	}
	if n := x.node(); n.kind != unset || n.Err != nil {
		return n
	}
	return missing
}

// Blank gives the node of a new x, to be set.
func Blank(x Source) *Node { return x.node() }

// Device is the device on which n is, or will be computed. It is nil if n is made of scalars alone.
func (n *Node) Device() *gander.Device { return n.dev }

// IsArray reports whether the elements of n are in memory.
func (n *Node) IsArray() bool { return n.kind == stored }

// Len is the number of elements.
func (n *Node) Len() int {
	if n.Err != nil {
		return 0
	}
	return Count(n.Shape)
}

// Fail makes a node that is being set carry err, if that is not nil. It frees the node's array.
func (n *Node) Fail(err error) {
	if err != nil {
		n.Free()
		*n = Node{Span: core.Span{Shape: n.Shape, Err: err}}
	}
}

// Free frees the buffer of an array.
func (n *Node) Free() {
	if n.Buffer != nil {
		n.Buffer.Free()
	}
}

// set begins a node, and reports whether all is well.
func (n *Node) set(k kind, dev *gander.Device, elem *element, shape []int) bool {
	n.kind, n.dev, n.elem, n.Shape = k, dev, elem, shape
	if n.Err = checkShape(shape, elem.size); n.Err == nil {
		n.Err = elem.err
	}
	return n.Err == nil
}

// SetArray makes n a new contiguous array whose content is undefined. It keeps shape.
func SetArray[T any](n *Node, dev *gander.Device, shape []int) {
	n.allocate(dev, elementOf[T](), shape)
}

// SetArrayLike is [SetArray] with the type and shape of another node, which has not failed.
func (n *Node) SetArrayLike(other *Node, dev *gander.Device) {
	n.allocate(dev, other.elem, other.Shape)
}

func (n *Node) allocate(dev *gander.Device, elem *element, shape []int) {
	if n.set(stored, dev, elem, shape) {
		n.Reach = Count(shape)
		n.Buffer, n.Err = (*core.Device)(dev).Alloc(int64(n.Reach * elem.size))
	}
}

// SetScalar makes n the value v, with no axes.
func SetScalar[T any](n *Node, v T) {
	n.set(scalar, nil, elementOf[T](), nil)
	n.value = unsafe.Pointer(&v)
}

// SetPosition makes n the ints that are the sum of their coordinates times strides, which are not
// negative. Nil strides give the row-major index. It keeps both slices, and dev may be nil.
func (n *Node) SetPosition(dev *gander.Device, shape, strides []int) {
	n.set(position, dev, elementOf[int](), shape)
	n.Strides = strides
}

// SetCall makes n the result of f, which returns a T, for each element of its broadcast inputs.
func SetCall[T any](n *Node, f core.Func, inputs ...*Node) {
	var dev *gander.Device
	var shape []int
	var err error
	for i, in := range inputs {
		if err = in.Err; err == nil {
			shape, err = BroadcastShapes(shape, in.Shape)
		}
		if err == nil {
			dev, err = commonDevice(dev, in.dev)
		}
		if err != nil {
			n.Fail(err)
			return
		}
		n.inputs[i], n.height = in, max(n.height, in.height+1)
	}
	n.fn, n.arity = f, uint8(len(inputs))
	if n.set(call, dev, elementOf[T](), shape) && f == (core.Func{}) {
		n.Fail(errors.New("gander: the function is nil"))
	}
}

func commonDevice(a, b *gander.Device) (*gander.Device, error) {
	switch {
	case a == nil:
		return b, nil
	case b == nil || a == b:
		return a, nil
	}
	if stream, ok := core.Common((*core.Device)(a), (*core.Device)(b)); ok {
		return (*gander.Device)(stream), nil
	}
	return nil, fmt.Errorf("gander: the arrays are on two devices, opened as %s and as %s; copy one to the other's", a.Name(), b.Name())
}

// SetStream makes n the array of, with another stream of its device.
func (n *Node) SetStream(of *Node, stream *gander.Device) {
	if *n = *of; n.Err != nil {
		return
	}
	if _, ok := core.Common((*core.Device)(of.dev), (*core.Device)(stream)); ok {
		n.dev = stream
	} else {
		*n = Node{Span: core.Span{Err: fmt.Errorf("gander: On needs a stream of the array's device, %s; To copies to another device", of.dev.Name())}}
	}
}

// SetWrapped makes n a contiguous array in memory that other code owns. It keeps shape.
func SetWrapped[T any](n *Node, dev *gander.Device, address uintptr, shape []int, release func()) {
	if !n.set(stored, dev, elementOf[T](), shape) {
		return
	}
	if alignment := unsafe.Alignof(*new(T)); address == 0 || address%alignment != 0 {
		n.Err = fmt.Errorf("gander: the address %#x is nil, or not a multiple of %d as its elements need", address, alignment)
		return
	}
	n.Reach = Count(shape)
	n.Buffer, n.Err = (*core.Device)(dev).Wrap(address, int64(n.Reach*n.elem.size), release)
}

// SetView makes n a view of the array of. Its element with all coordinates 0 lies shift elements past
// that of the array. The caller sees to it that all its elements are the array's. It keeps both slices.
func (n *Node) SetView(of *Node, shift int, shape, strides []int) {
	if !n.set(stored, of.dev, of.elem, shape) {
		return
	}
	n.Buffer, n.Partial = of.Buffer, of.Partial || Count(shape) < Count(of.Shape)
	if slices.Contains(shape, 0) {
		return
	}
	n.Reach = 1
	contiguous := true
	for axis, size := range slices.Backward(shape) {
		contiguous = contiguous && (size == 1 || strides[axis] == n.Reach)
		n.Reach += (size - 1) * abs(strides[axis])
	}
	if !contiguous {
		n.Strides = strides
	}
	n.Offset = of.Offset + int64((of.Origin()+shift-n.Origin())*n.elem.size)
}

// Locate gives the place of an element of an array in its buffer, in bytes.
func (n *Node) Locate(coordinates []int) (int64, error) {
	if n.Err != nil {
		return 0, n.Err
	}
	var room [8]int
	i, inside := n.Origin(), len(coordinates) == len(n.Shape)
	for axis, stride := range n.AppendStrides(room[:0]) {
		if inside = inside && uint(coordinates[axis]) < uint(n.Shape[axis]); inside {
			i += coordinates[axis] * stride
		}
	}
	if !inside {
		return 0, fmt.Errorf("gander: the shape %v has no element at %v", n.Shape, slices.Clone(coordinates))
	}
	return n.Offset + int64(i*n.elem.size), nil
}

func abs(n int) int { return max(n, -n) }
