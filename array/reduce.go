package array

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gander-gpu/gander/internal/fold"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/num"
)

// KeepAxes among the axes of a reduction leaves those axes in the result with size 1, so that it
// broadcasts against the input: Sub(x, Mean(x, 1, KeepAxes)) centres each row.
const KeepAxes = math.MinInt

// Reduce combines init and the elements of x over the given axes, or over all if none is given. The
// result lacks those axes, unless [KeepAxes] is among them.
//
// The function op must be associative, but need not commute: operands stay in row-major order, after
// init, which is used once for each result and is the result where there are no elements. The brackets
// depend only on shapes and strides, so floats give the same bits on every device and in every run.
//
// This and every other reduction is one launch, in which x is computed. Its scratch memory is one total
// for every 32 elements at most, and for every few thousand in a large array. Only a large view whose reduced
// axes are permuted takes Reduce, [MinAt] and their kin a second launch, with up to half as many totals as elements.
func Reduce[T any](x Expr[T], init T, op func(a, b T) T, axes ...int) *Array[T] {
	if op == nil {
		return failed[T](errNilOp)
	}
	return reduce(x, axes, fold.Rule[T, T, T]{Lift: fold.Same[T], Op: op, Finish: fold.Total[T], Init: init, Seeded: true})
}

var errNilOp = errors.New("gander: the function is nil")

// Sum adds the elements of x over axes, which are those of [Reduce]. Integers wrap around in their own
// type. Floats have an error like that of pairwise summation, and small floats are added as float32.
func Sum[T num.Number](x Expr[T], axes ...int) *Array[T] {
	if isSmall[T]() {
		return reduce(x, axes, widened[T](num.Add[float32], 0))
	}
	return reduce(x, axes, commuting(num.Add[T], *new(T)))
}

// Product multiplies the elements of x, as [Sum] adds them. That of no elements is 1.
func Product[T num.Number](x Expr[T], axes ...int) *Array[T] {
	if isSmall[T]() {
		return reduce(x, axes, widened[T](num.Mul[float32], 1))
	}
	return reduce(x, axes, commuting(num.Mul[T], constant[T](1)))
}

// Dot is the [Sum] of the products of x and y, which are broadcast to one shape. It conjugates neither.
// Small floats are multiplied as float32 too.
func Dot[T num.Number](x, y Expr[T], axes ...int) *Array[T] {
	if isSmall[T]() {
		return reduce(Map2(x, y, wideProduct[T]), axes, fold.Rule[float32, float32, T]{
			Lift: fold.Same[float32], Op: num.Add[float32], Finish: narrow[T], Commutes: true,
		})
	}
	return Sum(Mul(x, y), axes...)
}

func wideProduct[T num.Number](x, y T) float32 { return float32(widen(x) * widen(y)) }

// Min gives the least element over axes, which are those of [Reduce]. As with the built-in min, a NaN
// wins and -0 is below +0. The least of no elements is an error.
func Min[T num.Real](x Expr[T], axes ...int) *Array[T] {
	wide := num.Min[float32]
	return extreme(x, axes, num.Min[T], wide)
}

// Max is [Min] for the greatest element.
func Max[T num.Real](x Expr[T], axes ...int) *Array[T] {
	wide := num.Max[float32]
	return extreme(x, axes, num.Max[T], wide)
}

func extreme[T num.Real](x Expr[T], axes []int, pick func(a, b T) T, pickWide func(a, b float32) float32) *Array[T] {
	var room [8]int
	if _, err := extremeAxes(fuse.NodeOf(x), axes, room[:0]); err != nil {
		return failed[T](err)
	}
	if isSmall[T]() {
		return reduce(x, axes, widened[T](pickWide, 0))
	}
	return reduce(x, axes, commuting(pick, *new(T)))
}

// Any tells whether some element is true, over axes, which are those of [Reduce].
func Any(x Expr[bool], axes ...int) *Array[bool] { return reduce(x, axes, commuting(or, false)) }

// All tells whether no element is false, over axes, which are those of [Reduce].
func All(x Expr[bool], axes ...int) *Array[bool] { return reduce(x, axes, commuting(and, true)) }

// Count gives the number of true elements over axes, which are those of [Reduce].
func Count(x Expr[bool], axes ...int) *Array[int] {
	if fuse.NodeOf(x).Len() <= math.MaxInt32 {
		return count[int32](x, axes)
	}
	return count[int](x, axes)
}

// count adds in I, as a GPU takes two steps for 64 bits.
func count[I int32 | int](x Expr[bool], axes []int) *Array[int] {
	return reduce(x, axes, fold.Rule[bool, I, int]{
		Lift:     oneIfTrue[I],
		Op:       num.Add[I],
		Finish:   totalAsInt[I],
		Commutes: true,
	})
}

func oneIfTrue[I int32 | int](b bool) I { return choose[I](b, 1, 0) }

func totalAsInt[I int32 | int](total I, _ int) int { return int(total) }

// commuting is the rule of an operator that commutes, and whose result for no elements is empty.
func commuting[T any](op func(a, b T) T, empty T) fold.Rule[T, T, T] {
	return fold.Rule[T, T, T]{Lift: fold.Same[T], Op: op, Finish: fold.Total[T], Init: empty, Commutes: true}
}

// widened is commuting for small floats.
func widened[T num.Number](op func(a, b float32) float32, empty float32) fold.Rule[T, float32, T] {
	return fold.Rule[T, float32, T]{Lift: widen[T], Op: op, Finish: narrow[T], Init: empty, Commutes: true}
}

// reducedAxes appends the axes of a reduction of x to room, checked and ascending.
func reducedAxes(x *fuse.Node, axes, room []int) ([]int, error) {
	if x.Err != nil {
		return nil, x.Err
	}
	for _, axis := range axes {
		if axis != KeepAxes {
			room = append(room, axis)
		}
	}
	if len(room) == 0 {
		for axis := range x.Shape {
			room = append(room, axis)
		}
	}
	room, err := fuse.Axes(room[:0], room, len(x.Shape))
	slices.Sort(room)
	return room, err
}

// extremeAxes is reducedAxes that also fails if there is a result, and no element for it.
func extremeAxes(x *fuse.Node, axes, room []int) ([]int, error) {
	reduced, err := reducedAxes(x, axes, room)
	if err != nil || x.Len() > 0 {
		return reduced, err
	}
	for axis, size := range x.Shape {
		if size == 0 && !slices.Contains(reduced, axis) {
			return reduced, nil
		}
	}
	return nil, fmt.Errorf("gander: there is no least or greatest of no elements, and the shape %v has none along the axes %v", x.Shape, slices.Clone(reduced))
}

func reduce[T, A, R any](x Expr[T], axes []int, rule fold.Rule[T, A, R]) *Array[R] {
	var room [8]int
	reduced, err := reducedAxes(fuse.NodeOf(x), axes, room[:0])
	if err != nil {
		return failed[R](err)
	}
	out := new(Array[R])
	n := fuse.Blank(out)
	fold.Reduce(n, fuse.NodeOf(x), rule, reduced)
	if n.Err == nil && !slices.Contains(axes, KeepAxes) {
		for _, axis := range slices.Backward(reduced) {
			n.Shape = slices.Delete(n.Shape, axis, axis+1)
		}
	}
	return out
}
