package fold

import (
	"slices"
	"unsafe"

	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/internal/lookback"
)

// Rule says how elements of type T combine, as totals of type A, into results of type R.
type Rule[T, A, R any] struct {
	Lift func(T) A
	Op   func(a, b A) A // associative
	// Finish is also told the number of elements in a column, which a reduction gets right only if it Commutes.
	Finish func(total A, n int) R
	// Init is the total of nothing. A scan begins with it, and a reduction does if Seeded.
	Init     A
	Seeded   bool
	Commutes bool // a reduction may change the order of operands
}

// Same is the Lift that does nothing.
func Same[T any](v T) T { return v }

// Total is the Finish that does nothing.
func Total[T any](total T, _ int) T { return total }

// Reduce makes out the totals of x over some axes, which are valid and ascend, and which out keeps with size 1.
func Reduce[T, A, R any](out, x *fuse.Node, rule Rule[T, A, R], axes []int) {
	shape := slices.Clone(x.Shape)
	for _, axis := range axes {
		shape[axis] = 1
	}
	p := begin[R](out, x, shape)
	if p == nil {
		return
	}
	defer p.Close()

	var room [8]int
	rows := room[:0]
	for _, axis := range axes {
		if x.Shape[axis] != 1 {
			rows = append(rows, axis)
		}
	}
	if rule.Commutes {
		p.SortAxes(rows)
	} else if cut := fastestAxis(p, rows) + 1; cut < len(rows) && x.Len() >= minTwoPasses {
		out.Free()
		reduceTwice(out, x, rule, rows[:cut], rows[cut:])
		return
	}
	pitch := 1
	if len(rows) > 0 {
		pitch = p.Stride(rows[len(rows)-1])
	}
	split(p, len(shape), rows, func(axis int) bool { return shorter(p.Stride(axis), pitch) })
	var echo *core.Echo
	if out.Len() == 1 {
		echo = (*core.Device)(p.Device()).TakeEcho(out.Buffer)
	}
	err := launchReduce(p, pitch, rule, echo)
	out.Buffer.AttachEcho(echo)
	if err == nil && x.Len() == 0 {
		nothing := new(fuse.Node)
		fuse.SetScalar(nothing, rule.Finish(rule.Init, 0))
		err = fuse.Assign(out, nothing)
	}
	out.Fail(err)
}

// begin makes out an array and plans to compute it from x. If it gives no plan, out carries the error.
func begin[R any](out, x *fuse.Node, shape []int) *fuse.Plan {
	if x.Err != nil || x.Device() == nil {
		out.Eval(x)
		return nil
	}
	fuse.SetArray[R](out, x.Device(), shape)
	p := fuse.NewPlan(x.Shape, x, out)
	if err := p.Err(); err != nil {
		p.Close()
		out.Fail(err)
		return nil
	}
	return p
}

// fastestAxis gives the position, among axes, of the last one that has the shortest stride.
func fastestAxis(p *fuse.Plan, axes []int) int {
	best := len(axes) - 1
	for k, axis := range slices.Backward(axes) {
		if least := p.Stride(axes[best]); least != 0 && shorter(p.Stride(axis), least) {
			best = k
		}
	}
	return best
}

// minTwoPasses is the number of elements from which reading them out of order costs more than a launch.
const minTwoPasses = 1 << 18

// reduceTwice serves operands whose order is not that of memory. It combines the inner axes first,
// which makes the fastest of the outer ones a column.
func reduceTwice[T, A, R any](out, x *fuse.Node, rule Rule[T, A, R], outer, inner []int) {
	part := new(fuse.Node)
	defer part.Free()
	Reduce(part, x, Rule[T, A, A]{Lift: rule.Lift, Op: rule.Op, Finish: Total[A]}, slices.Clone(inner))
	Reduce(out, part, Rule[A, A, R]{Same[A], rule.Op, rule.Finish, rule.Init, rule.Seeded, false}, slices.Clone(outer))
}

const (
	// looseSpan is the fewest narrow elements that are read as words wherever they begin.
	looseSpan = 8
	// maxSteps bounds the length of a serial sum, for its error's sake.
	maxSteps = 16
	// Items take up to fewSteps steps once there are tiles enough to occupy a large device, and more
	// once there are manyTiles, which end at nearly the same time.
	fewSteps               = 4
	enoughTiles, manyTiles = 1024, 8192
)

func launchReduce[T, A, R any](p *fuse.Plan, pitch int, rule Rule[T, A, R], echo *core.Echo) error {
	size, totalSize := p.ElemSize(), int(unsafe.Sizeof(rule.Init))
	vector := min(vectorOf(size), fitting(256, totalSize, maxSpan))
	want := appetite{
		elements: fitting(4*vectorBytes, size, 64), vector: vector, span: vector,
		cells: fitting(4096, totalSize, 512), fewest: 4, adjacent: fitting(sectorBytes, size, 16),
		shortRow: fewColumns, shortColumn: fewRows,
	}
	// Narrow elements leave few instructions for each, and joining lanes takes many.
	if want.steps = 1; size < 4 && p.Len(planeBand)*p.Len(rowBand)*p.Len(columnBand) >= enoughTiles*groupSize*want.elements*fewSteps {
		want.steps, want.adjacent = fewSteps, 2*want.adjacent
	}
	// Only the first plane's loose results can be stored as vectors, which matters if the columns are short.
	if size < wordBytes && (p.Len(planeBand) == 1 || p.Len(rowBand) > maxLoads) {
		want.loose = min(looseSpan, vector)
	}
	s := chooseTile(p, pitch, want)
	if !rule.Commutes && s.peers() > 1 {
		s.traits |= inOrder
	}

	of, bundles := s.divide(p, 1)
	steps := max(of.down, 1)
	if steps > fewSteps {
		most := max(1, min(bundles*of.down/enoughTiles, fewSteps), min(bundles*of.down/manyTiles, maxSteps))
		steps = ceil.Div(of.down, ceil.Div(of.down, most))
	}
	of, _ = s.divide(p, steps)

	counters, words := 0, 1
	for n := of.down; n > 1; counters += n {
		n = ceil.Div(n, s.fanIn())
	}
	if of.down > 1 {
		s.traits |= chained
		words += bundles*counters + ceil.Div(bundles*(of.down+counters)*s.cells()*totalSize, 8)
	}
	zeros := lookback.Borrow(p.Device(), words)
	defer zeros.Return()
	var echoWords any = zeros // an argument must be an array, even if it is not used
	if echo != nil {
		echoWords = echo
	}
	return p.Launch(grid(bundles*of.down), reduceTiles[T, A, R], s.constant(p), of, steps, rule,
		p.Reader(input), p.Writer(output), zeros, counters, bundles*counters, echoWords, echo != nil)
}
