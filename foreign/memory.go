package foreign

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
)

// Array is an [*array.Array] of any element type.
type Array interface {
	array.AnyExpr
	Contiguous() bool
}

// Wrap makes a contiguous array of device memory that other code owns, with no copy. That code's own work
// on it must be done, or have been put on the stream that [Use] gives. Gander never frees the memory: once
// the array is freed or dropped, and no work uses it, Gander calls release, if that is not nil.
// Memory that the card cannot reach is an error, and on "hip" so is any but the card's own.
func Wrap[T any](dev *gander.Device, address uintptr, release func(), shape ...int) *array.Array[T] {
	a := new(array.Array[T])
	fuse.SetWrapped[T](fuse.Blank(a), dev, address, slices.Clone(shape), release)
	return a
}

// Use calls other code with the address of each array, on a thread where the device's context is current.
// The stream is the driver's own handle for dev's (a CUstream or hipStream_t; 0 on the host). What call puts
// on it runs after the earlier work on those arrays and before the later, and may read and write them.
// Until call returns, its goroutine gets an error from any operation on an array of the device.
//
// An address stays valid until its array is freed or dropped, but Gander orders nothing else that uses it.
// A graph runs call again at each replay.
func Use(dev *gander.Device, call func(stream uintptr, addresses []uintptr) error, arrays ...Array) error {
	if call == nil {
		return errors.New("gander: the function is nil")
	}
	spans := make([]*core.Span, len(arrays))
	for i, a := range arrays {
		var err error
		if spans[i], err = spanOf(a); err != nil {
			return core.Within(fmt.Sprint("array ", i+1), err)
		}
	}
	return (*core.Device)(dev).Foreign("foreign call", spans, spans, func(stream uintptr, addresses []uintptr) error {
		return call(stream, slices.Clone(addresses[:len(spans)]))
	})
}

func spanOf(a Array) (*core.Span, error) {
	n := fuse.NodeOf(a)
	if n.Err == nil && n.Strides != nil {
		return nil, errors.New("the array is a view that is not contiguous; pass the copy that its Eval makes")
	}
	return &n.Span, n.Err
}
