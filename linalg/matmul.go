package linalg

import (
	"fmt"
	"slices"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/fuse"
)

// MatMul multiplies the matrices in the last two axes of a and b, of shapes m×k and k×n. The axes before
// those are broadcast. As in NumPy, an a with one axis is a row and such a b is a column, and the result
// lacks that axis. At most one [Method] may be given.
//
// Small floats are multiplied and added as float32, and each result is rounded once. Complex numbers are
// not conjugated. An expression that the product would compute many times is evaluated first.
func MatMul[T Element](a, b array.Expr[T], method ...Method) *array.Array[T] {
	how, err := oneMethod(method)
	if err != nil {
		return failed[T](err)
	}
	shape, err := productShape(fuse.NodeOf(a), fuse.NodeOf(b))
	if err != nil {
		return failed[T](err)
	}
	var ts temporaries
	defer ts.free()
	aShape, bShape := fuse.NodeOf(a).Shape, fuse.NodeOf(b).Shape
	switch {
	case len(aShape) == 1 && len(bShape) == 1:
		return array.Dot(a, b)
	case len(bShape) == 1:
		return array.Dot(a, inMemory(&ts, b), -1)
	case len(aShape) == 1:
		return array.Dot(inMemory(&ts, a).Unsqueeze(1), b, -2)
	}
	p := newProduct(a, b, shape, &ts)
	switch {
	case p.batches*p.m*p.n == 0 || p.k == 0:
		return array.Zeros[T](p.dev, shape...)
	case p.n == 1:
		column := inMemory(&ts, b).Squeeze(-1).Unsqueeze(-2)
		return array.Dot(a, column, -1, array.KeepAxes)
	case p.m == 1:
		row := inMemory(&ts, a).Squeeze(-2).Unsqueeze(-1)
		return array.Dot(row, b, -2, array.KeepAxes)
	}
	out := empty[T](p.dev, shape...)
	if err := fuse.NodeOf(out).Err; err != nil {
		return out
	}
	return failing(out, multiply(p, out, how))
}

// MatVec multiplies the m×k matrices in the last two axes of a by the vectors of k elements in the last
// axis of x. The other axes are broadcast. It takes a [Method] as [MatMul] does.
func MatVec[T Element](a, x array.Expr[T], method ...Method) *array.Array[T] {
	matrix, vector := fuse.NodeOf(a), fuse.NodeOf(x)
	if _, err := fuse.DeviceOf(matrix, vector); err != nil {
		return failed[T](err)
	}
	if len(matrix.Shape) < 2 || len(vector.Shape) < 1 || last(matrix.Shape, 1) != last(vector.Shape, 1) {
		return failed[T](fmt.Errorf("gander: MatVec needs matrices m×k and vectors of k elements, and the shapes are %v and %v", matrix.Shape, vector.Shape))
	}
	var ts temporaries
	defer ts.free()
	switch {
	case len(vector.Shape) == 1:
		return MatMul(a, x, method...)
	case len(matrix.Shape) == 2: // the vectors are the rows of one matrix
		return MatMul(x, inMemory(&ts, a).Transpose(1, 0), method...)
	}
	return MatMul(a, inMemory(&ts, x).Unsqueeze(-1), method...).Squeeze(-1)
}

// last gives the size of axis -i.
func last(shape []int, i int) int { return shape[len(shape)-i] }

// batchOf gives the axes before a matrix's own.
func batchOf(shape []int) []int { return shape[:max(len(shape)-2, 0)] }

// productShape checks the factors of a product. It gives the product's shape if both are matrices.
func productShape(a, b *fuse.Node) ([]int, error) {
	if _, err := fuse.DeviceOf(a, b); err != nil {
		return nil, err
	}
	refuse := func(format string, args ...any) ([]int, error) {
		return nil, fmt.Errorf("gander: cannot multiply matrices of the shapes %v and %v: %s", a.Shape, b.Shape, fmt.Sprintf(format, args...))
	}
	if len(a.Shape) == 0 || len(b.Shape) == 0 {
		return refuse("each needs an axis; scale by a number with array.Mul")
	}
	if columns, rows := last(a.Shape, 1), last(b.Shape, min(2, len(b.Shape))); columns != rows {
		return refuse("the first has %d columns and the second has %d rows", columns, rows)
	}
	if len(a.Shape) == 1 || len(b.Shape) == 1 {
		return nil, nil
	}
	batch, err := fuse.BroadcastShapes(batchOf(a.Shape), batchOf(b.Shape))
	if err != nil {
		return refuse("the axes before the last two do not broadcast")
	}
	return slices.Concat(batch, []int{last(a.Shape, 2), last(b.Shape, 1)}), nil
}
