package array

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/fuse"
)

// An Array is elements in a device's memory, or a view of some of them. T is a number, a boolean, or a
// struct or array of them. A kernel takes any array as a [View], and a contiguous one as a []T.
//
// The garbage collector frees the memory once an array and all its views are dropped; Free does so at once.
type Array[T any] struct {
	node[T] //nolint:unused // package fuse reaches it
}

type node[T any] = fuse.Of[T] //nolint:unused // it hides the name of an embedded field

// From copies data, in row-major order, to a new array. With no shape it has one axis.
func From[T any](dev *gander.Device, data []T, shape ...int) *Array[T] {
	if len(shape) == 0 {
		shape = []int{len(data)}
	}
	a := empty[T](dev, slices.Clone(shape))
	return a.failing(a.Write(data))
}

// Zeros makes an array of zeros. With no shape it has no axes, and one element.
func Zeros[T any](dev *gander.Device, shape ...int) *Array[T] {
	a := empty[T](dev, slices.Clone(shape))
	if n := fuse.NodeOf(a); n.Err == nil {
		n.Fail(n.Buffer.Zero())
	}
	return a
}

// empty makes a contiguous array whose content is undefined. It keeps shape.
func empty[T any](dev *gander.Device, shape []int) *Array[T] {
	a := new(Array[T])
	fuse.SetArray[T](fuse.Blank(a), dev, shape)
	return a
}

// failed makes an array that carries err.
func failed[T any](err error) *Array[T] { return new(Array[T]).failing(err) }

// failing frees a new array and makes it carry err, if that is not nil.
func (a *Array[T]) failing(err error) *Array[T] {
	fuse.Blank(a).Fail(err)
	return a
}

func bytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(*new(T))))
}

// Shape gives the size of each axis.
func (a *Array[T]) Shape() []int { return slices.Clone(fuse.NodeOf(a).Shape) }

// Strides gives, for each axis, the distance in memory from an element to the next, counted in elements.
func (a *Array[T]) Strides() []int { return fuse.NodeOf(a).AppendStrides(nil) }

// Len gives the number of elements.
func (a *Array[T]) Len() int { return fuse.NodeOf(a).Len() }

// Device gives the device that holds the array.
func (a *Array[T]) Device() *gander.Device { return fuse.NodeOf(a).Device() }

// Contiguous reports whether the elements follow each other in memory, in row-major order.
func (a *Array[T]) Contiguous() bool { return fuse.NodeOf(a).Strides == nil }

// Eval copies the elements to a new contiguous array.
func (a *Array[T]) Eval() *Array[T] { return evaluate[T](fuse.NodeOf(a)) }

// Read waits for the work that writes the array, and copies its elements, in row-major order, to a new
// slice. A view that is not contiguous takes scratch memory of its size on the device.
func (a *Array[T]) Read() ([]T, error) {
	n := fuse.NodeOf(a)
	if n.Err != nil {
		return nil, n.Err
	}
	if n.Strides != nil {
		return readOnce(a.Eval())
	}
	data := make([]T, n.Reach)
	if err := n.Buffer.Read(bytesOf(data), n.Offset); err != nil {
		return nil, err
	}
	return data, nil
}

// readOnce reads a temporary array, and frees it.
func readOnce[T any](a *Array[T]) ([]T, error) {
	defer a.Free()
	return a.Read()
}

// Item is Read for an array of one element.
func (a *Array[T]) Item() (T, error) {
	var item, zero [1]T
	n := fuse.NodeOf(a)
	if n.Err != nil {
		return zero[0], n.Err
	}
	if n.Len() != 1 {
		return zero[0], fmt.Errorf("gander: Item needs an array of one element, and the shape is %v", n.Shape)
	}
	if err := n.Buffer.Read(bytesOf(item[:]), n.Offset); err != nil {
		return zero[0], err
	}
	return item[0], nil
}

// Write replaces the array's elements, in row-major order, after the work that has been launched so far.
// The caller may change data as soon as Write returns. A view that is not contiguous takes scratch
// memory of its size on the device.
func (a *Array[T]) Write(data []T) error {
	n := fuse.NodeOf(a)
	if err := n.Writable(); err != nil {
		return err
	}
	if len(data) != n.Len() {
		return fmt.Errorf("gander: %d elements do not fill the shape %v", len(data), n.Shape)
	}
	if n.Strides == nil {
		return n.Buffer.Write(n.Offset, bytesOf(data))
	}
	uploaded := From(n.Device(), data, n.Shape...)
	defer uploaded.Free()
	return Assign(a, uploaded)
}

// Err gives the error that Read would, without copying anything.
func (a *Array[T]) Err() error {
	n := fuse.NodeOf(a)
	if n.Err != nil {
		return n.Err
	}
	return n.Buffer.Err()
}

// Free gives the memory of the array, which all its views share, back to its device; work that has been
// launched is not disturbed. Using any of them afterwards is an error, and freeing again does nothing.
func (a *Array[T]) Free() { fuse.NodeOf(a).Free() }
