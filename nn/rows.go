package nn

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/fold"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/num"
)

func isDouble[T num.AnyFloat]() bool { return unsafe.Sizeof(*new(T)) == 8 }

// rows is an operation along an axis that is being prepared. It keeps its first error.
type rows[T num.AnyFloat] struct {
	fold.Normalization
	temporaries []interface{ Free() }
	err         error
}

func rowsOf[T num.AnyFloat](x array.Expr[T], axis int) rows[T] {
	var r rows[T]
	if r.X = fuse.NodeOf(x); r.X.Err == nil {
		r.Axis, r.err = fuse.Axis(axis, len(r.X.Shape))
	}
	r.err = cmp.Or(r.X.Err, r.err)
	return r
}

// operand gives the node of x, which must broadcast to a shape.
func (r *rows[T]) operand(name string, x fuse.Source, shape []int) *fuse.Node {
	n := fuse.NodeOf(x)
	if r.err = cmp.Or(r.err, n.Err); r.err == nil && !fuse.BroadcastsTo(n.Shape, shape) {
		r.err = fmt.Errorf("gander: the shape %v of %s does not broadcast to %v", n.Shape, name, shape)
	}
	return n
}

// withGradient adds a gradient that has an element for each of x.
func (r rows[T]) withGradient(dy array.Expr[T]) rows[T] {
	r.G = r.operand("dy", dy, r.X.Shape)
	return r
}

// outerShape is the shape of x without the axis.
func (r *rows[T]) outerShape() []int {
	return slices.Delete(slices.Clone(r.X.Shape), r.Axis, r.Axis+1)
}

// forEachRow makes an operand with one element for each row broadcast along the rows.
func forEachRow[V any, T num.AnyFloat](r *rows[T], name string, v array.Expr[V]) array.Expr[V] {
	if r.err != nil {
		return v
	}
	n, after := r.operand(name, v, r.outerShape()), len(r.X.Shape)-1-r.Axis
	if r.err != nil || len(n.Shape) <= after {
		return v
	}
	stored, ok := v.(*array.Array[V])
	if !ok {
		stored = v.Eval()
		r.temporaries = append(r.temporaries, stored)
	}
	return stored.Unsqueeze(len(n.Shape) - after)
}

// apply runs a rule, which is given in both precisions.
func apply[Single fold.Normalizer[float32], Double fold.Normalizer[float64], T num.AnyFloat](r rows[T]) *array.Array[T] {
	out := new(array.Array[T])
	n := fuse.Blank(out)
	switch {
	case r.err != nil:
		n.Fail(r.err)
	case isDouble[T]():
		fold.Normalize[T, float64, Double](n, r.Normalization)
	default:
		fold.Normalize[T, float32, Single](n, r.Normalization)
	}
	for _, a := range r.temporaries {
		a.Free()
	}
	if (*new(Single)).Needs().Reduces && n.Err == nil {
		n.Shape = r.outerShape()
	}
	return out
}
