package core

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// Elements marks the types of arrays. An argument is an array of T if it points to a struct that
// begins with a Span, and whose first field embeds Elements[T].
type Elements[T any] struct{}

func (Elements[T]) elem() reflect.Type { return reflect.TypeFor[T]() }

// Span is the elements of an array, or the error that took their place. Its slices never change.
type Span struct {
	Buffer *Buffer
	Offset int64 // of the element with the lowest address, in bytes
	Reach  int   // the number of elements from there to the one with the highest, both included
	Shape  []int
	// Strides are in elements. They are nil if the array is contiguous, in row-major order.
	Strides []int
	Partial bool // the buffer has other elements too
	Err     error
}

// AppendStrides appends the stride of each axis to dst.
func (s *Span) AppendStrides(dst []int) []int {
	if s.Strides != nil {
		return append(dst, s.Strides...)
	}
	dst = append(dst, s.Shape...)
	own, step := dst[len(dst)-len(s.Shape):], 1
	for axis, n := range slices.Backward(own) {
		own[axis], step = step, step*n
	}
	return dst
}

// Origin is the place of the element whose coordinates are all 0, counted from the lowest.
func (s *Span) Origin() int {
	origin := 0
	for axis, stride := range s.Strides {
		origin -= min(stride, 0) * (s.Shape[axis] - 1)
	}
	return origin
}

// AlignedTo reports whether the array's lowest address is a multiple of n.
func (s *Span) AlignedTo(n int) bool { return (int64(s.Buffer.address)+s.Offset)%int64(n) == 0 }

// maxViewRank is the most axes that a view in a kernel has.
const maxViewRank = 8

// geometry is what follows the slice in a kernel's view of an array.
type geometry = struct {
	Origin, Rank   int
	Shape, Strides [maxViewRank]int
}

// packSlice gives an array to a slice parameter.
func (l *launch) packSlice(d *Device, array *Span, offset int64) error {
	if array != nil && array.Strides != nil {
		return errors.New("the array is a view that is not contiguous; pass the copy that its Eval makes, or take it as an array.View")
	}
	return l.packArray(d, array, offset)
}

// packView gives an array to a view parameter.
func (l *launch) packView(d *Device, array *Span, offset int64) error {
	if array == nil {
		return l.packArray(d, nil, offset)
	}
	s := *array // the array may be on a stack, which any call may move
	if len(s.Shape) > maxViewRank {
		return fmt.Errorf("the array has %d axes, and a View has at most %d", len(s.Shape), maxViewRank)
	}
	g := (*geometry)(unsafe.Pointer(&l.Args[offset+int64(unsafe.Sizeof([]byte{}))]))
	g.Origin, g.Rank = s.Origin(), copy(g.Shape[:], s.Shape)
	s.AppendStrides(g.Strides[:0])
	return l.packArray(d, &s, offset)
}

// sliceElem gives the element type of an argument type that stands for a slice, or nil.
func sliceElem(t reflect.Type) reflect.Type {
	if t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct || t.Elem().NumField() == 0 {
		return nil
	}
	first := t.Elem().Field(0).Type
	if s, ok := reflect.Zero(first).Interface().(interface{ elem() reflect.Type }); ok && first.Kind() == reflect.Struct {
		return s.elem()
	}
	return nil
}

// CheckElement fails for a type that device memory cannot hold.
func CheckElement[T any]() error { return checkElement(reflected{reflect.TypeFor[T]()}) }
