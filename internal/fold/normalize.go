package fold

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/num"
)

// Normalizer says how elements are mapped by what is known of their column: first its centre, and then
// some sums of terms about that centre. It computes in F, and its type is an empty struct.
type Normalizer[F num.Float] interface {
	Needs() Needs
	// Terms gives an element's part in the sums. Of X and the centre, only their difference matters.
	Terms(e Element[F], centre F) Sums[F]
	// Rebase turns the sums of n elements about one centre into those about another.
	Rebase(sums Sums[F], n, from, to F) Sums[F]
	// Finish replaces a column's sums by whatever Result has use for.
	Finish(s Summary[F], c Constants[F]) Sums[F]
	// Digest gives what Result needs of an X. What it has in common with Terms is computed once.
	Digest(x, centre F) F
	// Result gives the result of an element whose X has been digested.
	Result(e Element[F], s Summary[F]) F
}

// Needs is what a [Normalizer] uses.
type Needs struct {
	Centre   Centre
	Sums     int  // the first so many
	Gradient bool // an element's G
	Reduces  bool // a column has one result, whose element has only A and B
}

// Centre is a kind of centre of a column's X.
type Centre int

// The kinds of centre.
const (
	Zero     Centre = iota
	Greatest        // NaN if any is
	Mean            // but for rounding errors
)

// Element has the four inputs at one place.
type Element[F num.Float] struct{ X, G, A, B F }

// Sums is room for the sums of a column.
type Sums[F num.Float] [4]F

// Summary is what is known of a column.
type Summary[F num.Float] struct {
	Centre F
	Sums   Sums[F]
}

// Constants are the same for all columns.
type Constants[F num.Float] struct {
	Share   F // one over the length of a column
	Epsilon F
}

// Normalization is the operands of [Normalize].
type Normalization struct {
	// X has the shape. The others are broadcast to it, and may be nil if they are not used. G is expected
	// to be as large as X, and A and B to be small.
	X, G, A, B *fuse.Node
	Axis       int // a valid one
	Epsilon    float64
}

// Term gives an element's part in the gradients of A and B.
type Term[T num.AnyFloat, F num.Float] func(x, g T, s Summary[F]) [2]F

// Normalize makes out the results of the rule N along an axis, for operands whose elements have type T.
// If the rule reduces, out keeps the axis with size 1.
//
// Columns that fit a group take one launch, and are read once. Longer ones are read twice.
func Normalize[T num.AnyFloat, F num.Float, N Normalizer[F]](out *fuse.Node, job Normalization) {
	normalize[T, F, N](out, nil, job, noTerm)
}

func noTerm[T num.AnyFloat, F num.Float](_, _ T, _ Summary[F]) (none [2]F) { return none }

// NormalizeAndSum is [Normalize] that also makes sums, an array of [2]T in the shape of A: the sums of the
// terms along the axes over which A is broadcast. If it can, it adds them up as it goes.
func NormalizeAndSum[T num.AnyFloat, F num.Float, N Normalizer[F]](out, sums *fuse.Node, job Normalization, term Term[T, F]) {
	var by byproducts
	defer by.summaries.Free()
	defer by.parts.Free()
	if normalize[T, F, N](out, &by, job, term); out.Err != nil {
		sums.Fail(out.Err)
		return
	}
	terms, axes := &by.parts, []int{0}
	if by.parts.Shape == nil {
		terms, axes = new(fuse.Node), job.broadcastAxes()
		fuse.SetCall[[2]F](terms, core.FuncOf(term), job.X, job.G, &by.summaries)
	}
	Reduce(sums, terms, Rule[[2]F, [2]F, [2]T]{Lift: Same[[2]F], Op: addPairs[F], Finish: roundPair[T, F], Commutes: true}, axes)
	sums.Shape = slices.Clone(job.A.Shape)
}

// byproducts is what the sums of terms are found from. A normalization makes one of the two.
type byproducts struct {
	parts     fuse.Node // for each of some sets of columns, the sums in each row
	summaries fuse.Node // the finished ones, in which the axis has size 1
}

// broadcastAxes gives the axes along which A does not vary.
func (job Normalization) broadcastAxes() (axes []int) {
	for axis := range job.X.Shape {
		if own := axis - len(job.X.Shape) + len(job.A.Shape); own < 0 || job.A.Shape[own] == 1 {
			axes = append(axes, axis)
		}
	}
	return axes
}

func addPairs[F num.Float](a, b [2]F) [2]F { return [2]F{a[0] + b[0], a[1] + b[1]} }

func roundPair[T num.AnyFloat, F num.Float](p [2]F, _ int) [2]T {
	return [2]T{num.Convert[T](p[0]), num.Convert[T](p[1])}
}

// normalize makes the byproducts too, unless they are nil.
func normalize[T num.AnyFloat, F num.Float, N Normalizer[F]](out *fuse.Node, by *byproducts, job Normalization, term Term[T, F]) {
	unused := new(fuse.Node)
	fuse.SetScalar(unused, *new(T))
	job.G, job.A, job.B = cmp.Or(job.G, unused), cmp.Or(job.A, unused), cmp.Or(job.B, unused)
	dev, err := fuse.DeviceOf(job.X, job.G, job.A, job.B)
	if err != nil {
		out.Fail(err)
		return
	}
	var rule N
	shape := job.X.Shape
	if rule.Needs().Reduces {
		shape = job.reducedShape()
	}
	fuse.SetArray[T](out, dev, shape)
	large, small := fuse.NewPlan(job.X.Shape, job.X, out, job.G), fuse.NewPlan(job.X.Shape, job.A, job.B, out)
	defer large.Close()
	defer small.Close()
	if err = cmp.Or(large.Err(), small.Err()); err == nil {
		constants := Constants[F]{1 / F(job.X.Shape[job.Axis]), F(job.Epsilon)}
		f := footprint{memory: sizeOf[T](), registers: sizeOf[F]()}
		if rule.Needs().Gradient {
			f.registers *= 2
		}
		switch l, fits := chooseLayout(large, job, rule.Needs(), f, by != nil); {
		case !fits:
			err = normalizeTwice[T, F, N](out, by, job, constants)
		case !rule.Needs().Reduces && scatters(large, job, f.memory):
			near := inOrderOf[T](large, shape)
			defer near.Free()
			detour := fuse.NewPlan(shape, job.X, near, job.G)
			defer detour.Close()
			if err = detour.Err(); err == nil {
				detour.SplitAs(large)
				err = cmp.Or(normalizeOnChip[T, F, N](detour, small, by, l, job, constants, term), fuse.Assign(out, near))
			}
		default:
			err = normalizeOnChip[T, F, N](large, small, by, l, job, constants, term)
		}
	}
	out.Fail(err)
}

// inOrderOf makes an array whose axes lie in memory in the order of the plan's.
func inOrderOf[T any](p *fuse.Plan, shape []int) *fuse.Node {
	n := new(fuse.Node)
	if fuse.SetArray[T](n, p.Device(), shape); n.Err != nil {
		return n
	}
	axes, strides, stride := make([]int, len(shape)), make([]int, len(shape)), 1
	for axis := range axes {
		axes[axis] = axis
	}
	p.SortAxes(axes)
	for _, axis := range slices.Backward(axes) {
		strides[axis], stride = stride, stride*shape[axis]
	}
	view := new(fuse.Node)
	view.SetView(n, 0, shape, strides)
	return view
}

// The operands of the two plans, besides input and output.
const (
	operandG           = 2
	operandA, operandB = 0, 1
)

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

func (job Normalization) reducedShape() []int {
	shape := slices.Clone(job.X.Shape)
	shape[job.Axis] = 1
	return shape
}

func normalizeOnChip[T num.AnyFloat, F num.Float, N Normalizer[F]](large, small *fuse.Plan, by *byproducts, l layout, job Normalization,
	constants Constants[F], term Term[T, F],
) error {
	small.SplitAs(large)
	of, groups := l.divide(large, 1)
	keep, writePart := small.Discard(), small.Discard()
	if groups = l.groups(groups); l.has(summing) {
		fuse.SetArray[[2]F](&by.parts, large.Device(), []int{groups * l.planes, of.rows})
		parts := fuse.NewPlan(by.parts.Shape, &by.parts)
		defer parts.Close()
		if err := parts.Err(); err != nil {
			return err
		}
		parts.SplitAt(1)
		writePart = parts.Writer(0)
	} else if by != nil {
		fuse.SetArray[Summary[F]](&by.summaries, large.Device(), job.reducedShape())
		kept := fuse.NewPlan(job.X.Shape, &by.summaries)
		defer kept.Close()
		if err := kept.Err(); err != nil {
			return err
		}
		kept.SplitAs(large)
		keep = kept.Writer(0)
	}
	if l.sweeps > 0 {
		large.SplitAt(0, len(job.X.Shape))
	}
	var rule N
	return large.Launch(gander.Range(groups*l.items()).Group(l.items()), normalizeTiles[T, F, N], l.constant(large), l.shelves(large), of, rule, constants,
		large.Reader(input), large.Reader(operandG), small.Reader(operandA), small.Reader(operandB), large.Writer(output), keep, term, writePart)
}
