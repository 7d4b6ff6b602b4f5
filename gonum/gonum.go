package gonum

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/internal/upload"
)

// FromMatrix copies a matrix of any kind to a new contiguous array with two axes.
// A dense one, a slice of one and their transposes are copied by rows, and others by their At method.
func FromMatrix(dev *gander.Device, m mat.Matrix) (a *array.Array[float64]) {
	defer upload.Guard(&a, "gonum", m)
	if t, ok := m.(mat.Transpose); ok {
		return transposed(FromMatrix(dev, t.Matrix))
	}
	if dense, ok := m.(*mat.Dense); ok {
		raw := dense.RawMatrix()
		return fromStrided(dev, raw.Data, raw.Rows, raw.Cols, raw.Stride)
	}
	rows, columns := m.Dims()
	return fromAt(dev, m.At, rows, columns)
}

// FromCMatrix is [FromMatrix] for a complex matrix.
func FromCMatrix(dev *gander.Device, m mat.CMatrix) (a *array.Array[complex128]) {
	defer upload.Guard(&a, "gonum", m)
	switch m := m.(type) {
	case mat.CTranspose:
		return transposed(FromCMatrix(dev, m.CMatrix))
	case mat.ConjTranspose:
		plain := FromCMatrix(dev, m.CMatrix)
		defer plain.Free()
		return array.Conj(plain.Transpose()).Eval()
	case *mat.CDense:
		raw := m.RawCMatrix()
		return fromStrided(dev, raw.Data, raw.Rows, raw.Cols, raw.Stride)
	}
	rows, columns := m.Dims()
	return fromAt(dev, m.At, rows, columns)
}

// FromVector copies a vector, such as a row or column of a matrix, to a new array with one axis.
func FromVector(dev *gander.Device, v mat.Vector) (a *array.Array[float64]) {
	defer upload.Guard(&a, "gonum", v)
	if dense, ok := v.(*mat.VecDense); ok && dense.RawVector().Inc == 1 {
		return array.From(dev, dense.RawVector().Data[:v.Len()])
	}
	return upload.Rows(dev, []int{v.Len()}, func(i int, row []float64) { row[0] = v.AtVec(i) })
}

func fromStrided[T any](dev *gander.Device, data []T, rows, columns, stride int) *array.Array[T] {
	if stride == columns {
		return array.From(dev, data[:rows*columns], rows, columns)
	}
	return upload.Rows(dev, []int{rows, columns}, func(i int, row []T) { copy(row, data[i*stride:][:columns]) })
}

func fromAt[T any](dev *gander.Device, at func(i, j int) T, rows, columns int) *array.Array[T] {
	return upload.Rows(dev, []int{rows, columns}, func(i int, row []T) {
		for j := range row {
			row[j] = at(i, j)
		}
	})
}

// transposed frees a.
func transposed[T any](a *array.Array[T]) *array.Array[T] {
	defer a.Free()
	return a.Transpose().Eval()
}

// ToDense copies an array, view or expression with two axes to a new matrix. With no elements it gives
// the empty matrix, as gonum has no shape such as 0×3.
func ToDense(x array.Expr[float64]) (*mat.Dense, error) {
	return to(x, 2, func(shape []int, data []float64) *mat.Dense { return mat.NewDense(shape[0], shape[1], data) })
}

// ToCDense is [ToDense] for complex numbers.
func ToCDense(x array.Expr[complex128]) (*mat.CDense, error) {
	return to(x, 2, func(shape []int, data []complex128) *mat.CDense { return mat.NewCDense(shape[0], shape[1], data) })
}

// ToVecDense is [ToDense] for one axis.
func ToVecDense(x array.Expr[float64]) (*mat.VecDense, error) {
	return to(x, 1, func(shape []int, data []float64) *mat.VecDense { return mat.NewVecDense(shape[0], data) })
}

func to[T, M any](x array.Expr[T], rank int, wrap func(shape []int, data []T) *M) (*M, error) {
	n := fuse.NodeOf(x)
	if n.Err != nil {
		return nil, n.Err
	}
	if len(n.Shape) != rank {
		return nil, fmt.Errorf("gander: the shape %v has %d axes, and a %T takes %d; reshape the array", n.Shape, len(n.Shape), new(M), rank)
	}
	data, err := x.Read()
	switch {
	case err != nil:
		return nil, err
	case len(data) == 0:
		return new(M), nil
	}
	return wrap(n.Shape, data), nil
}
