package array

import (
	"github.com/gander-gpu/gander/internal/fold"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/num"
)

// Scan gives, in the place of each element of x, the combination of init and the elements along an axis
// up to and including that one. The rules of [Reduce] hold for init, op and the brackets.
//
// This and every other scan is one launch, in which x is computed, once. Its scratch memory is two
// totals for every few hundred elements at most, and every few thousand along the last axis.
func Scan[T any](x Expr[T], init T, op func(a, b T) T, axis int) *Array[T] {
	return scanWith(x, init, op, axis, true)
}

// ScanExclusive is [Scan] without the element itself, so the first result is init.
func ScanExclusive[T any](x Expr[T], init T, op func(a, b T) T, axis int) *Array[T] {
	return scanWith(x, init, op, axis, false)
}

func scanWith[T any](x Expr[T], init T, op func(a, b T) T, axis int, inclusive bool) *Array[T] {
	if op == nil {
		return failed[T](errNilOp)
	}
	return scan(x, axis, inclusive, fold.Rule[T, T, T]{Lift: fold.Same[T], Op: op, Finish: fold.Total[T], Init: init})
}

// CumSum gives the running sums along an axis, each as accurate as a [Sum]. See [Scan].
func CumSum[T num.Number](x Expr[T], axis int) *Array[T] {
	// The sum of -0 and any number is that number, which is not so for +0.
	if isSmall[T]() {
		return scan(x, axis, true, widened[T](num.Add[float32], num.Neg(float32(0))))
	}
	return Scan(x, num.Neg(*new(T)), num.Add[T], axis)
}

// CumSumExclusive is [CumSum] without the element itself, so the first result is 0.
func CumSumExclusive[T num.Number](x Expr[T], axis int) *Array[T] {
	if isSmall[T]() {
		return scan(x, axis, false, widened[T](num.Add[float32], 0))
	}
	return ScanExclusive(x, *new(T), num.Add[T], axis)
}

// CumProduct gives the running products along an axis, as [CumSum] gives sums.
func CumProduct[T num.Number](x Expr[T], axis int) *Array[T] {
	if isSmall[T]() {
		return scan(x, axis, true, widened[T](num.Mul[float32], 1))
	}
	return Scan(x, constant[T](1), num.Mul[T], axis)
}

func scan[T, A any](x Expr[T], axis int, inclusive bool, rule fold.Rule[T, A, T]) *Array[T] {
	n := fuse.NodeOf(x)
	if n.Err != nil {
		return failed[T](n.Err)
	}
	axis, err := fuse.Axis(axis, len(n.Shape))
	if err != nil {
		return failed[T](err)
	}
	out := new(Array[T])
	fold.Scan(fuse.Blank(out), n, rule, axis, inclusive)
	return out
}
