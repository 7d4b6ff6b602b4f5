package array

import (
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
)

// An Expr is a recipe for the elements of an array; an [*Array] is the simplest. Making one computes
// nothing. It reads its arrays when it is evaluated, as a view does, and keeps them from the garbage
// collector. A part that it uses several times is computed once for each element.
//
// An expression is one kernel and takes no scratch memory, unless it has thousands of steps or several
// hundred arrays and scalars. Then it is evaluated in stretches, through temporary arrays.
type Expr[T any] interface {
	AnyExpr
	// Eval computes the elements into a new contiguous array.
	Eval() *Array[T]
	// Read computes the elements and copies them to a new slice, in row-major order.
	Read() ([]T, error)
}

// AnyExpr is an [Expr], and so an array or a view, of any element type. Only this package can make one.
type AnyExpr interface {
	// Shape gives the size of each axis.
	Shape() []int

	hasNode
}

type hasNode = fuse.Source // it keeps an internal name out of the documentation

// recipe is an expression that is not an array.
type recipe[T any] struct {
	_ struct{} // keeps a kernel from taking it for one
	node[T]
}

func (r *recipe[T]) Shape() []int       { return slices.Clone(fuse.NodeOf(r).Shape) }
func (r *recipe[T]) Eval() *Array[T]    { return evaluate[T](fuse.NodeOf(r)) }
func (r *recipe[T]) Read() ([]T, error) { return read[T](fuse.NodeOf(r)) }

func evaluate[T any](x *fuse.Node) *Array[T] {
	a := new(Array[T])
	fuse.Blank(a).Eval(x)
	return a
}

// failedExpr makes an expression that carries err.
func failedExpr[T any](err error) Expr[T] { return failed[T](err) }

func apply[R any](f core.Func, inputs ...*fuse.Node) Expr[R] {
	r := new(recipe[R])
	fuse.SetCall[R](fuse.Blank(r), f, inputs...)
	return r
}

// Scalar is the value v, with no axes, so that it broadcasts to any shape. It is an argument of the
// kernel: another value runs the same code.
func Scalar[T any](v T) Expr[T] {
	r := new(recipe[T])
	fuse.SetScalar(fuse.Blank(r), v)
	return r
}

// Map is f of each element of x.
func Map[A, R any](x Expr[A], f func(A) R) Expr[R] {
	return apply[R](core.FuncOf(f), fuse.NodeOf(x))
}

// Map2 is f of the corresponding elements of x and y, which are broadcast to one shape.
func Map2[A, B, R any](x Expr[A], y Expr[B], f func(A, B) R) Expr[R] {
	return apply[R](core.FuncOf(f), fuse.NodeOf(x), fuse.NodeOf(y))
}

// Map3 is [Map2] for three inputs.
func Map3[A, B, C, R any](x Expr[A], y Expr[B], z Expr[C], f func(A, B, C) R) Expr[R] {
	return apply[R](core.FuncOf(f), fuse.NodeOf(x), fuse.NodeOf(y), fuse.NodeOf(z))
}

// Map4 is [Map2] for four inputs.
func Map4[A, B, C, D, R any](x Expr[A], y Expr[B], z Expr[C], w Expr[D], f func(A, B, C, D) R) Expr[R] {
	return apply[R](core.FuncOf(f), fuse.NodeOf(x), fuse.NodeOf(y), fuse.NodeOf(z), fuse.NodeOf(w))
}

// MapIndexed is f of the row-major index and the value of each element of x.
func MapIndexed[A, R any](x Expr[A], f func(i int, v A) R) Expr[R] {
	n := fuse.NodeOf(x)
	if n.Err != nil {
		return failedExpr[R](n.Err)
	}
	return Map2(positions(nil, n.Shape, nil), x, f)
}

// Indices has, as each element of the given shape, its row-major index. It takes no memory.
func Indices(dev *gander.Device, shape ...int) Expr[int] {
	return positions(dev, slices.Clone(shape), nil)
}

// Coordinates has, as each element of the given shape, its coordinate on one axis. It takes no memory.
func Coordinates(dev *gander.Device, axis int, shape ...int) Expr[int] {
	axis, err := fuse.Axis(axis, len(shape))
	if err != nil {
		return failedExpr[int](err)
	}
	strides := make([]int, len(shape))
	strides[axis] = 1
	return positions(dev, slices.Clone(shape), strides)
}

func positions(dev *gander.Device, shape, strides []int) Expr[int] {
	r := new(recipe[int])
	fuse.Blank(r).SetPosition(dev, shape, strides)
	return r
}

// Assign stores x, broadcast to the shape of dst, in dst, which may be any view but a broadcast one.
//
// It acts as if all of x were read first. That takes scratch memory of the size of x only if x reads
// elements of dst at other places than their own, or cannot be shown not to.
// Like a launch, Assign may return before the work is done; a panic then comes from reading dst.
func Assign[T any](dst *Array[T], x Expr[T]) error {
	return fuse.Assign(fuse.NodeOf(dst), fuse.NodeOf(x))
}
