package linalg

import (
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/internal/intrinsic"
	"github.com/gander-gpu/gander/num"
)

// Element holds the types whose matrices can be multiplied: floats, small floats and complex numbers.
type Element interface {
	num.AnyFloat | ~complex64 | ~complex128
}

func sizeOf[T any]() int {
	var x T
	return int(unsafe.Sizeof(x))
}

func isSmall[T Element]() bool { return sizeOf[T]() < sizeOf[float32]() }

func isComplex[T Element]() bool { return intrinsic.ClassOf[T]() == intrinsic.Complex }

// isDouble reports whether a T is made of float64s.
func isDouble[T Element]() bool { return sizeOf[T]() == partsIn[T]()*sizeOf[float64]() }

// partsIn gives the number of real numbers in a T.
func partsIn[T Element]() int {
	if isComplex[T]() {
		return 2
	}
	return 1
}

// partsOf gives the real and imaginary parts of a complex number, which have the type F.
func partsOf[F num.Float, T Element](z T) (re, im F) {
	parts := (*[2]F)(unsafe.Pointer(&z))
	return parts[0], parts[1]
}

// widen gives a real number as the type F in which it is multiplied.
func widen[F num.Float, T Element](x T) F {
	if small, ok := any(x).(interface{ Float32() float32 }); ok && isSmall[T]() {
		return F(small.Float32())
	}
	return *(*F)(unsafe.Pointer(&x))
}

// put stores a sum as real number i of out, in which a complex number counts as two.
//
//gander:unchecked
func put[F num.Float, T Element](out []T, i int, sum F) {
	if !isSmall[T]() {
		unsafe.Slice((*F)(unsafe.Pointer(&out[0])), partsIn[T]()*len(out))[i] = sum
		return
	}
	switch p := any(&out[i]).(type) {
	case *num.Float16:
		*p = num.Convert[num.Float16](sum)
	case *num.BFloat16:
		*p = num.Convert[num.BFloat16](sum)
	case *num.Float8E4M3:
		*p = num.Convert[num.Float8E4M3](sum)
	case *num.Float8E4M3FN:
		*p = num.Convert[num.Float8E4M3FN](sum)
	case *num.Float8E5M2:
		*p = num.Convert[num.Float8E5M2](sum)
	}
}

// empty makes a contiguous array whose content is undefined. It keeps shape.
func empty[T any](dev *gander.Device, shape ...int) *array.Array[T] {
	a := new(array.Array[T])
	fuse.SetArray[T](fuse.Blank(a), dev, shape)
	return a
}

// failing frees a new array and makes it carry err, if that is not nil.
func failing[T any](a *array.Array[T], err error) *array.Array[T] {
	fuse.Blank(a).Fail(err)
	return a
}

func failed[T any](err error) *array.Array[T] { return failing(new(array.Array[T]), err) }

// temporaries are the arrays that one operation makes for itself.
type temporaries []*fuse.Node

func (ts *temporaries) free() {
	for _, n := range *ts {
		n.Free()
	}
}

// temporary adds a new array to ts.
func temporary[T any](ts *temporaries, a *array.Array[T]) *array.Array[T] {
	*ts = append(*ts, fuse.NodeOf(a))
	return a
}

// inMemory gives x if it is an array, and otherwise evaluates it.
func inMemory[T any](ts *temporaries, x array.Expr[T]) *array.Array[T] {
	if a, ok := x.(*array.Array[T]); ok {
		return a
	}
	return temporary(ts, x.Eval())
}
