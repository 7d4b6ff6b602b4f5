package array

import (
	"slices"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
)

// An Array is elements in a device's memory, or a view of some of them. T is a number, a boolean, or a
// struct or array of them. A kernel takes any array as a [View], and a contiguous one as a []T.
//
// The garbage collector frees the memory once an array and all its views are dropped; Free does so at once.
type Array[T any] struct {
	node[T]
}

type node[T any] = fuse.Of[T] // it hides the name of an embedded field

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
		n.Fail((*core.Device)(dev).Zero(n.Buffer))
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

// Shape gives the size of each axis.
func (a *Array[T]) Shape() []int { return slices.Clone(fuse.NodeOf(a).Shape) }

// Strides gives, for each axis, the distance in memory from an element to the next, counted in elements.
func (a *Array[T]) Strides() []int { return fuse.NodeOf(a).AppendStrides(nil) }

// Len gives the number of elements.
func (a *Array[T]) Len() int { return fuse.NodeOf(a).Len() }

// Device gives the device that holds the array, as the stream on which operations on it run.
func (a *Array[T]) Device() *gander.Device { return fuse.NodeOf(a).Device() }

// Contiguous reports whether the elements follow each other in memory, in row-major order.
func (a *Array[T]) Contiguous() bool { return fuse.NodeOf(a).Strides == nil }

// Eval copies the elements to a new contiguous array.
func (a *Array[T]) Eval() *Array[T] { return evaluate[T](fuse.NodeOf(a)) }

// Read waits for the work that writes the array, and copies its elements, in row-major order, to a new
// slice. A view that is not contiguous takes scratch memory of its size on the device.
func (a *Array[T]) Read() ([]T, error) { return read[T](fuse.NodeOf(a)) }

func read[T any](n *fuse.Node) ([]T, error) {
	data, err := readNew(n)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*T)(data), n.Len()), nil
}

// ReadInto is Read into the caller's slice, which must have the array's length.
func (a *Array[T]) ReadInto(data []T) error {
	return readInto(fuse.NodeOf(a), unsafe.Pointer(unsafe.SliceData(data)), len(data))
}

// Item is Read for an array of one element.
func (a *Array[T]) Item() (item T, err error) {
	err = readItem(fuse.NodeOf(a), unsafe.Pointer(&item))
	return item, err
}

// At reads one element. Each call waits for the device, so use Read for many.
func (a *Array[T]) At(coordinates ...int) (element T, err error) {
	err = readAt(fuse.NodeOf(a), unsafe.Pointer(&element), coordinates)
	return element, err
}

// Set writes one element. Each call is a transfer, so use Write or [Assign] for many.
func (a *Array[T]) Set(value T, coordinates ...int) error {
	return writeAt(fuse.NodeOf(a), unsafe.Pointer(&value), coordinates)
}

// Write replaces the array's elements, in row-major order, after the work that has been launched so far.
// The caller may change data as soon as Write returns. A view that is not contiguous takes scratch
// memory of its size on the device.
func (a *Array[T]) Write(data []T) error {
	return write(fuse.NodeOf(a), unsafe.Pointer(unsafe.SliceData(data)), len(data))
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

// Keep saves the array, and all its views, from the [gander.Device.Scope] in which it was made. It then
// belongs to the scope around that, if there is one. Keep returns the array.
func (a *Array[T]) Keep() *Array[T] {
	if n := fuse.NodeOf(a); n.Buffer != nil {
		n.Buffer.Keep()
	}
	return a
}
