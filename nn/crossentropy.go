package nn

import (
	"fmt"
	"slices"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/fold"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/num"
)

// CrossEntropy gives each row's loss: minus the [LogSoftmax] of the logits at the row's label. The labels
// and the result have the shape of the logits without the axis; [array.Mean] makes one loss of them.
//
// A label that is negative, or not below the length of a row, is an error from reading the result and from Sync.
func CrossEntropy[T num.AnyFloat, I num.Integer](logits array.Expr[T], labels array.Expr[I], axis int) *array.Array[T] {
	r := rowsOf(logits, axis)
	if classes := classesOf(&r, labels); r.err == nil {
		chosen := array.GatherAlong(logits, classes, r.Axis)
		r.A, r.temporaries = fuse.NodeOf(chosen), append(r.temporaries, chosen)
	}
	return apply[crossEntropy[float32], crossEntropy[float64]](r)
}

// CrossEntropyGrad is the gradient of [CrossEntropy] with respect to the logits. For the mean loss of n
// rows, dy is the [array.Scalar] 1/n.
func CrossEntropyGrad[T num.AnyFloat, I num.Integer](logits array.Expr[T], labels array.Expr[I], dy array.Expr[T], axis int) *array.Array[T] {
	r := rowsOf(logits, axis)
	r.A = fuse.NodeOf(forEachRow(&r, "dy", dy))
	if classes := classesOf(&r, labels); r.err == nil {
		places := array.Coordinates(nil, r.Axis, r.X.Shape...)
		chosen := array.Map2(places, classes, oneIfEqual[T])
		r.B = fuse.NodeOf(chosen)
	}
	return apply[scaledSoftmax[float32], scaledSoftmax[float64]](r)
}

// classesOf gives the checked labels, with the axis of size 1.
func classesOf[T num.AnyFloat, I num.Integer](r *rows[T], labels array.Expr[I]) array.Expr[int] {
	if n := fuse.NodeOf(labels); r.err == nil && n.Err == nil && !slices.Equal(n.Shape, r.outerShape()) {
		r.err = fmt.Errorf("gander: the labels have the shape %v, and logits of the shape %v need %v: one class number for each row along axis %d",
			n.Shape, r.X.Shape, r.outerShape(), r.Axis)
	}
	if labels = forEachRow(r, "the labels", labels); r.err != nil {
		return nil
	}
	classes := array.Scalar(r.X.Shape[r.Axis])
	allAxes := array.Indices(nil, slices.Repeat([]int{1}, len(r.X.Shape))...) // the labels lack the rows' axis if that is the first
	return array.Map3(labels, classes, allAxes, checkedLabel[I])
}

func checkedLabel[I num.Integer](label I, classes, _ int) int {
	if uint64(label) >= uint64(classes) {
		panic(fmt.Sprintf("nn: label %d is out of range for %d classes, which count from 0", label, classes))
	}
	return int(label)
}

func oneIfEqual[T num.AnyFloat](a, b int) T {
	if a == b {
		return num.Convert[T](1)
	}
	return num.Convert[T](0)
}

// crossEntropy takes the logit of the label as A.
type crossEntropy[F num.Float] struct{ logSoftmax[F] }

func (crossEntropy[F]) Needs() fold.Needs { return logSumExp[F]{}.Needs() }

func (crossEntropy[F]) Result(e fold.Element[F], s fold.Summary[F]) F {
	return s.Sums[0] - below(e.A, s.Centre)
}
