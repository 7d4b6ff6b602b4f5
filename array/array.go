// Package array holds data on a device.
//
// Making an array cannot fail on the spot: an array that could not be made carries the error to its
// Read, Write and Err, and to any launch that it is given to.
package array

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
)

// An Array is elements in a device's memory, in row-major order. T is a number, a boolean, or a struct
// or array of them. A kernel takes it as a []T.
//
// The garbage collector frees an array that is dropped; Free does so at once.
type Array[T any] struct {
	data  core.Slice[T]
	shape []int
}

// From copies data to a new array. With no shape it has one dimension.
func From[T any](dev *gander.Device, data []T, shape ...int) *Array[T] {
	if len(shape) == 0 {
		shape = []int{len(data)}
	}
	a := empty[T](dev, shape)
	return a.failing(a.Write(data))
}

// Zeros makes an array of zeros. With no shape it has one element.
func Zeros[T any](dev *gander.Device, shape ...int) *Array[T] {
	a := empty[T](dev, shape)
	if a.data.Err != nil {
		return a
	}
	return a.failing(a.data.Buffer.Zero())
}

// empty makes an array whose content is undefined.
func empty[T any](dev *gander.Device, shape []int) *Array[T] {
	a := &Array[T]{shape: slices.Clone(shape)}
	size := int(unsafe.Sizeof(*new(T)))
	n, err := count(a.shape, size)
	if err == nil {
		err = core.CheckElement[T]()
	}
	if err == nil {
		a.data.Buffer, err = (*core.Device)(dev).Alloc(int64(n * size))
	}
	a.data.Len, a.data.Err = n, err
	return a
}

// count gives the number of elements in a shape.
func count(shape []int, size int) (int, error) {
	if slices.ContainsFunc(shape, func(n int) bool { return n < 0 }) {
		return 0, fmt.Errorf("gander: the shape %v has a negative size", shape)
	}
	if slices.Contains(shape, 0) {
		return 0, nil
	}
	total := 1
	for _, n := range shape {
		if total > math.MaxInt/max(size, 1)/n {
			return 0, fmt.Errorf("gander: the shape %v is too large: its size in bytes overflows", shape)
		}
		total *= n
	}
	return total, nil
}

// failing makes a new array carry err, if that is not nil.
func (a *Array[T]) failing(err error) *Array[T] {
	if err != nil {
		a.Free()
		a.data.Span = core.Span{Err: err}
	}
	return a
}

// check gives the error that an array was made with.
func (a *Array[T]) check() error {
	if a == nil || a.data.Buffer == nil && a.data.Err == nil {
		return errors.New("gander: the array is nil, or was not made by this package")
	}
	return a.data.Err
}

func bytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(*new(T))))
}

// Shape gives the size of each dimension.
func (a *Array[T]) Shape() []int {
	if a == nil {
		return nil
	}
	return slices.Clone(a.shape)
}

// Len gives the number of elements.
func (a *Array[T]) Len() int {
	if a == nil {
		return 0
	}
	return a.data.Len
}

// Read waits for the work that writes the array, and copies its elements to a new slice.
func (a *Array[T]) Read() ([]T, error) {
	if err := a.check(); err != nil {
		return nil, err
	}
	data := make([]T, a.data.Len)
	if err := a.data.Buffer.Read(bytesOf(data), a.data.Offset); err != nil {
		return nil, err
	}
	return data, nil
}

// Write replaces the array's elements, after the work that has been launched so far.
// The caller may change data as soon as Write returns.
func (a *Array[T]) Write(data []T) error {
	if err := a.check(); err != nil {
		return err
	}
	if len(data) != a.data.Len {
		return fmt.Errorf("gander: %d elements do not fill the shape %v", len(data), a.shape)
	}
	return a.data.Buffer.Write(a.data.Offset, bytesOf(data))
}

// Err gives the error that Read would, without copying anything.
func (a *Array[T]) Err() error {
	if err := a.check(); err != nil {
		return err
	}
	return a.data.Buffer.Err()
}

// Free gives the array's memory back to its device; work that has been launched is not disturbed.
// Using the array afterwards is an error, and freeing it again does nothing.
func (a *Array[T]) Free() {
	if a != nil && a.data.Buffer != nil {
		a.data.Buffer.Free()
	}
}
