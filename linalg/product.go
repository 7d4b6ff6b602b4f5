package linalg

import (
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// The bands of a factor's plan, and so the parameters of the function by which a kernel reads it.
const (
	batchBand = iota
	rowBand
	columnBand
)

// reader gives an element of a batch of matrices.
type reader[E any] = func(batch, row, column int) E

// factor is one side of a product.
type factor[E any] struct {
	x     array.Expr[E]
	shape []int  // to which x is broadcast
	cuts  [2]int // the axes at which the bands of the rows and of the columns begin
}

func (f factor[E]) plan() *fuse.Plan {
	p := fuse.NewPlan(f.shape, fuse.NodeOf(f.x))
	p.SplitAt(f.cuts[:]...)
	return p
}

// fewReads is how often a kernel may compute or gather an element before evaluating it first is quicker.
const fewReads = 2

// settled is f for a kernel that reads each element the given number of times, along rows or columns.
func (f factor[E]) settled(ts *temporaries, reads int) factor[E] {
	return f.evaluatedUnless(ts, reads, rowBand, columnBand)
}

// inRows is [factor.settled] for a kernel that reads along rows.
func (f factor[E]) inRows(ts *temporaries, reads int) factor[E] {
	return f.evaluatedUnless(ts, reads, columnBand)
}

func (f factor[E]) evaluatedUnless(ts *temporaries, reads int, contiguous ...int) factor[E] {
	if reads <= fewReads {
		return f
	}
	p := f.plan()
	defer p.Close()
	if !fuse.NodeOf(f.x).IsArray() || !slices.ContainsFunc(contiguous, p.Contiguous) {
		f.x = temporary(ts, f.x.Eval())
	}
	return f
}

// converted is f with each element as convert gives it, unless they are Es already.
func converted[E, T any](f factor[T], convert func(T) E) factor[E] {
	x, ok := any(f.x).(array.Expr[E])
	if !ok {
		x = array.Map(f.x, convert)
	}
	return factor[E]{x, f.shape, f.cuts}
}

// sizes describes a batch of products of m×k by k×n matrices.
//
// The k terms of each sum are cut into parts. A kernel computes one plane of m×n sums for each part and batch.
type sizes struct {
	batches, m, n, k int
	partUnits        int // the length of a part, in units of partUnit terms
}

// partUnit is a multiple of the depth of every kernel's tiles.
const partUnit = 64

func (s sizes) parts() int { return ceil.Div(s.k, s.partUnits*partUnit) }

func (s sizes) planes() int { return s.parts() * s.batches }

// terms gives the batch of a plane, and the range of the terms in its sums.
//
//gander:unchecked
func (s sizes) terms(plane int) (batch, first, end int) {
	first = plane / s.batches * s.partUnits * partUnit
	return plane % s.batches, first, min(first+s.partUnits*partUnit, s.k)
}

// isTiny reports whether the matrices would leave most of any block empty.
func (s sizes) isTiny() bool { return s.m*s.n < 128 || s.k <= 8 && min(s.m, s.n) <= 8 }

// split cuts long sums into parts of at least shortest terms, if they are too few to keep a GPU busy.
// That decides the order of additions, so it must not look at the device.
func (s *sizes) split(shortest int) {
	const busySums, mostParts = 1 << 20, 1024
	parts := max(1, min(busySums/(s.batches*s.m*s.n), s.k/shortest, mostParts))
	s.partUnits = ceil.Div(ceil.Div(s.k, parts), partUnit)
}

// product is a multiplication that is about to be launched.
type product[E any] struct {
	sizes
	a, b factor[E]
	dev  *gander.Device
	ts   *temporaries
}

// newProduct takes matrices whose product has the given shape.
func newProduct[T any](a, b array.Expr[T], shape []int, ts *temporaries) product[T] {
	left, right := fuse.NodeOf(a), fuse.NodeOf(b)
	batch := batchOf(shape)
	rank, m, n, k := len(batch), last(shape, 2), last(shape, 1), last(left.Shape, 1)
	p := product[T]{
		sizes: sizes{batches: fuse.Count(batch), m: m, n: n, k: k},
		a:     factor[T]{a, slices.Concat(batch, []int{m, k}), [2]int{rank, rank + 1}},
		b:     factor[T]{b, slices.Concat(batch, []int{k, n}), [2]int{rank, rank + 1}},
		ts:    ts,
	}
	p.dev, _ = fuse.DeviceOf(left, right)
	if fuse.Count(batchOf(right.Shape)) == 1 { // all of a is one tall matrix
		p.batches, p.m, p.a.cuts[0] = 1, p.batches*m, 0
		p.b.shape = slices.Concat(slices.Repeat([]int{1}, rank), []int{k, n})
	}
	return p
}

// multiply computes a product that is not empty.
func multiply[T Element](p product[T], out *array.Array[T], how Method) error {
	if p.wantsVendor(how) {
		if done, err := multiplyInCuBLAS(&p, out); done {
			return err
		}
	}
	dev := (*core.Device)(p.dev)
	_, brain := any(out).(*array.Array[num.BFloat16])
	switch tensors := isSmall[T]() && how != Exact && !p.isTiny(); {
	case tensors && brain && dev.Has(ir.MultiplyBF16):
		return multiplyOnTensorCores[num.BFloat16](p, out)
	case tensors && !brain && dev.Has(ir.MultiplyF16):
		return multiplyOnTensorCores[num.Float16](p, out)
	case isDouble[T]():
		return multiplyExactly(asReal[float64](p), out)
	}
	return multiplyExactly(asReal[float32](p), out)
}

// asReal gives a product of real matrices with the same result. For complex numbers, that of
//
//	(x y) ( u v)
//	      (-v u)
//
// has the parts of (x+iy)(u+iv), and takes no more arithmetic.
func asReal[F num.Float, T Element](p product[T]) product[F] {
	if !isComplex[T]() {
		return product[F]{p.sizes, converted(p.a, widen[F, T]), converted(p.b, widen[F, T]), p.dev, p.ts}
	}
	batch := slices.Clip(batchOf(p.b.shape))
	a := factor[F]{
		array.Map2(inMemory(p.ts, p.a.x).Unsqueeze(-1), array.Indices(p.dev, 2), blockElement[F, T]),
		append(slices.Clip(p.a.shape), 2), p.a.cuts,
	}
	b := factor[F]{
		array.Map2(inMemory(p.ts, p.b.x).Unsqueeze(-1).Unsqueeze(-3), array.Indices(p.dev, 2, 1, 2), blockElement[F, T]),
		append(batch, p.k, 2, p.n, 2), [2]int{len(batch), len(batch) + 2},
	}
	p.n, p.k = 2*p.n, 2*p.k
	return product[F]{p.sizes, a, b, p.dev, p.ts}
}

// blockElement gives element i, in row-major order, of the 2×2 matrix that stands for a complex number.
func blockElement[F num.Float, T Element](z T, i int) F {
	re, im := partsOf[F](z)
	switch i {
	case 1:
		return im
	case 2:
		return -im
	}
	return re
}

// multiplyExactly adds the terms of each part in order, by fused multiply-adds that begin with +0.
// Its kernels differ only in how they bring the terms together.
func multiplyExactly[F num.Float, T Element](p product[F], out *array.Array[T]) error {
	p.split(256)
	return inParts(p, out, launchExact[F, T], launchExact[F, F])
}

func launchExact[F num.Float, T Element](p product[F], out *array.Array[T]) error {
	switch {
	case p.isTiny():
		return launchDirect(p, out)
	case (*core.Device)(p.dev).OnHost():
		return launchPanels(p, out)
	}
	return launchBlocks(p, out)
}

// inParts computes out with whole if the sums have one part. Otherwise it adds, in order, the planes that parts gives.
func inParts[F num.Float, E any, T Element](p product[E], out *array.Array[T],
	whole func(product[E], *array.Array[T]) error, parts func(product[E], *array.Array[F]) error,
) error {
	if p.parts() == 1 {
		return whole(p, out)
	}
	planes := temporary(p.ts, empty[F](p.dev, p.planes(), p.m, p.n))
	if err := fuse.NodeOf(planes).Err; err != nil {
		return err
	}
	if err := parts(p, planes); err != nil {
		return err
	}
	return gander.Launch(p.dev, gander.Range(p.batches*p.m*p.n), addParts[F, T], p.parts(), planes, out)
}

//gander:unchecked
func addParts[F num.Float, T Element](t kernel.Thread, parts int, planes []F, out []T) {
	sum := planes[t.Index()]
	for part := 1; part < parts; part++ {
		sum += planes[part*t.Size()+t.Index()]
	}
	put(out, t.Index(), sum)
}

// launch runs a kernel whose first parameters are the sizes and the readers of the two factors.
func (p product[E]) launch(a, b *fuse.Plan, grid gander.Grid, kernel any, args ...any) error {
	if err := b.Err(); err != nil {
		return err
	}
	return a.Launch(grid, kernel, append([]any{p.sizes, a.Reader(0), b.Reader(0)}, args...)...)
}
