package linalg

import (
	"fmt"
	"math/bits"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// Field holds the types in which systems are solved.
type Field interface {
	~float32 | ~float64 | ~complex64 | ~complex128
}

// SolveTridiagonal gives the x for which, with i running along the axis,
//
//	lower[i]·x[i-1] + diagonal[i]·x[i] + upper[i]·x[i+1] = rhs[i]
//
// The four operands are broadcast to one shape, so a coefficient may be an [array.Scalar], and each
// position on the other axes is a system of its own. The first of lower and the last of upper are ignored.
//
// It eliminates without exchanging rows (the Thomas algorithm), which is stable for matrices that are
// diagonally dominant or positive definite. A zero pivot is an error, which comes from reading the result.
// Each system is one work item, so a GPU needs thousands of them. Scratch memory is twice the result,
// with the systems rounded up to whole groups.
func SolveTridiagonal[T Field](lower, diagonal, upper, rhs array.Expr[T], axis int) *array.Array[T] {
	operands := []*fuse.Node{fuse.NodeOf(lower), fuse.NodeOf(diagonal), fuse.NodeOf(upper), fuse.NodeOf(rhs)}
	dev, err := fuse.DeviceOf(operands...)
	if err != nil {
		return failed[T](err)
	}
	var shape []int
	for _, n := range operands {
		if shape, err = fuse.BroadcastShapes(shape, n.Shape); err != nil {
			return failed[T](fmt.Errorf("gander: the diagonals and right-hand side of a tridiagonal system have the shapes %v, %v, %v and %v, which do not broadcast; each needs one element for each unknown",
				operands[0].Shape, operands[1].Shape, operands[2].Shape, operands[3].Shape))
		}
	}
	if axis, err = fuse.Axis(axis, len(shape)); err != nil {
		return failed[T](err)
	}
	x := empty[T](dev, shape...)
	if x.Len() == 0 {
		return x
	}
	p := fuse.NewPlan(shape, append(operands, fuse.NodeOf(x))...)
	defer p.Close()
	others := make([]int, 0, len(shape))
	for other := range shape {
		if other != axis {
			others = append(others, other)
		}
	}
	p.Split(others, []int{axis})
	systems, n, run := p.Len(0), p.Len(1), 1
	if p.Fastest() == 1 {
		run = runBytes / sizeOf[T]()
	}
	group := min(systemsInGroup, 1<<bits.Len(uint(systems-1)))
	rows := empty[T](dev, ceil.Div(systems, group), n, 2, group)
	defer rows.Free()
	if err := fuse.NodeOf(rows).Err; err != nil {
		return failing(x, err)
	}
	return failing(x, p.Launch(gander.Range(systems).Group(group), solveTridiagonal[T],
		n, p.Const(run), p.Reader(0), p.Reader(1), p.Reader(2), p.Reader(3), rows, p.Writer(4)))
}

// systemsInGroup is small, so that few systems spread over many of a GPU's processors.
const systemsInGroup = 64

// runBytes is how much of each operand an item takes at once, where a system's rows are neighbours.
// Less would waste most of what a GPU's memory delivers.
const runBytes = 64

// equation is one row of a system.
type equation[T any] struct{ lower, diagonal, upper, rhs T }

// solveTridiagonal turns each row into x[i] + above·x[i+1] = right, and then goes back through the rows.
// It keeps them with a group's systems side by side, whatever the operands' layout.
//
//gander:unchecked
func solveTridiagonal[T Field](t kernel.Thread, n int, runLength func() int,
	lower, diagonal, upper, rhs func(system, i int) T, rows []T, store func(system, i int, x T),
) {
	const longestRun = runBytes / 4
	system, run := t.Index(), runLength()
	inRuns := n &^ (run - 1)
	read := func(i int) equation[T] {
		return equation[T]{lower(system, i), diagonal(system, i), upper(system, i), rhs(system, i)}
	}
	kept := func(i int) (above, right *T) {
		at := 2*(t.Group()*n+i)*t.GroupSize() + t.Local()
		return &rows[at], &rows[at+t.GroupSize()]
	}

	var above, right T
	singular := false
	eliminate := func(i int, e equation[T]) {
		if i == 0 {
			e.lower = 0
		}
		if i == n-1 {
			e.upper = 0
		}
		pivot := e.diagonal - num.Mul(e.lower, above)
		above, right, singular = num.Div(e.upper, pivot), num.Div(e.rhs-num.Mul(e.lower, right), pivot), singular || pivot == 0
		keptAbove, keptRight := kept(i)
		*keptAbove, *keptRight = above, right
	}
	for i := 0; i < inRuns; i += run {
		var equations [longestRun]equation[T]
		for j := range run {
			equations[j] = read(i + j)
		}
		for j := range run {
			eliminate(i+j, equations[j])
		}
	}
	for i := inRuns; i < n; i++ {
		eliminate(i, read(i))
	}
	if singular {
		panic("linalg.SolveTridiagonal: a pivot is zero: the system is singular, or needs its rows exchanged")
	}

	var x T
	substitute := func(i int) T {
		above, right := kept(i)
		x = *right - num.Mul(*above, x)
		return x
	}
	for i := n - 1; i >= inRuns; i-- {
		store(system, i, substitute(i))
	}
	for i := inRuns - run; i >= 0; i -= run {
		var unknowns [longestRun]T
		for j := run - 1; j >= 0; j-- {
			unknowns[j] = substitute(i + j)
		}
		for j := range run {
			store(system, i+j, unknowns[j])
		}
	}
}
