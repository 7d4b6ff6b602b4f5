package fold

import (
	"cmp"
	"math"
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
	// Result gives an element's result. What it has in common with Terms is computed once.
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
	// Summaries, unless it is nil, becomes the array of finished summaries, in which the axis has size 1.
	Summaries *fuse.Node
}

// Normalize makes out the results of the rule N along an axis, for operands whose elements have type T.
// If the rule reduces, out keeps the axis with size 1.
//
// Columns that fit a group's registers take one launch, and are read once. Longer ones are read twice.
func Normalize[T num.AnyFloat, F num.Float, N Normalizer[F]](out *fuse.Node, job Normalization) {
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
		if l, fits := chooseLayout(large, job, rule.Needs(), f); fits {
			err = normalizeOnChip[T, F, N](large, small, l, job, constants)
		} else {
			err = normalizeTwice[T, F, N](out, job, constants)
		}
	}
	out.Fail(err)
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

func normalizeOnChip[T num.AnyFloat, F num.Float, N Normalizer[F]](large, small *fuse.Plan, l layout, job Normalization, constants Constants[F]) error {
	small.SplitAs(large)
	keep := small.Discard()
	if job.Summaries != nil {
		fuse.SetArray[Summary[F]](job.Summaries, large.Device(), job.reducedShape())
		kept := fuse.NewPlan(job.X.Shape, job.Summaries)
		defer kept.Close()
		if err := kept.Err(); err != nil {
			return err
		}
		kept.SplitAs(large)
		keep = kept.Writer(0)
	}
	of, tiles := l.divide(large, 1)
	if l.sweeps > 0 {
		large.SplitAt(0, len(job.X.Shape))
	}
	var rule N
	return large.Launch(gander.Range(tiles*l.items()).Group(l.items()), normalizeTiles[T, F, N], l.constant(large), large.Const(l.sweeps), of, rule, constants,
		large.Reader(input), large.Reader(operandG), small.Reader(operandA), small.Reader(operandB), large.Writer(output), keep)
}

// normalizeTwice is a reduction and a map.
func normalizeTwice[T num.AnyFloat, F num.Float, N Normalizer[F]](out *fuse.Node, job Normalization, constants Constants[F]) error {
	var rule N
	var elements, parts, known, finished, results, given, ruleNode fuse.Node
	fuse.SetCall[Element[F]](&elements, core.FuncOf(elementOf[T, F]), job.X, job.G, job.A, job.B)
	nothing := part[F, N]{Summary: Summary[F]{Centre: identity[F](rule.Needs().Centre)}}
	Reduce(&parts, &elements, Rule[Element[F], part[F, N], part[F, N]]{
		Lift: partOf[F, N], Op: joinParts[F, N], Finish: Total[part[F, N]], Init: nothing, Commutes: true,
	}, []int{job.Axis})
	defer parts.Free()

	fuse.SetScalar(&known, constants)
	fuse.SetScalar(&ruleNode, rule)
	fuse.SetCall[Summary[F]](&finished, core.FuncOf(finishPart[F, N]), &parts, &known)
	summaries := job.Summaries
	if summaries == nil {
		summaries = new(fuse.Node)
		defer summaries.Free()
	}
	summaries.Eval(&finished)

	if rule.Needs().Reduces {
		fuse.SetCall[Element[F]](&given, core.FuncOf(elementOf[T, F]), job.A, job.A, job.A, job.B)
	} else {
		given = elements
	}
	fuse.SetCall[T](&results, core.FuncOf(resultOf[T, F, N]), &given, summaries, &ruleNode)
	return fuse.Assign(out, &results)
}

func elementOf[T num.AnyFloat, F num.Float](x, g, a, b T) Element[F] {
	return Element[F]{num.Convert[F](x), num.Convert[F](g), num.Convert[F](a), num.Convert[F](b)}
}

func resultOf[T num.AnyFloat, F num.Float, N Normalizer[F]](e Element[F], s Summary[F], rule N) T {
	return num.Convert[T](rule.Result(e, s))
}

// identity is what a centre's total starts from.
func identity[F num.Float](kind Centre) F {
	if kind == Greatest {
		return F(math.Inf(-1))
	}
	return 0
}

// part is the unfinished summary of n elements.
type part[F num.Float, N Normalizer[F]] struct {
	rule N
	n    F
	Summary[F]
}

func partOf[F num.Float, N Normalizer[F]](e Element[F]) (p part[F, N]) {
	if p.rule.Needs().Centre != Zero {
		p.Centre, e.X = e.X, 0
	}
	p.n, p.Sums = 1, p.rule.Terms(e, 0)
	return p
}

func joinParts[F num.Float, N Normalizer[F]](a, b part[F, N]) (p part[F, N]) {
	needs := p.rule.Needs()
	switch needs.Centre {
	case Greatest:
		if p.Centre = max(a.Centre, b.Centre); a.Centre < b.Centre {
			a, b = b, a
		}
		b.Sums = p.rule.Rebase(b.Sums, b.n, b.Centre, p.Centre)
	case Mean:
		p.n = a.n + b.n
		p.Centre = num.FMA(b.Centre-a.Centre, b.n/p.n, a.Centre)
		a.Sums, b.Sums = p.rule.Rebase(a.Sums, a.n, a.Centre, p.Centre), p.rule.Rebase(b.Sums, b.n, b.Centre, p.Centre)
	}
	for k := range needs.Sums {
		p.Sums[k] = a.Sums[k] + b.Sums[k]
	}
	return p
}

func finishPart[F num.Float, N Normalizer[F]](p part[F, N], c Constants[F]) Summary[F] {
	return Summary[F]{p.Centre, p.rule.Finish(p.Summary, c)}
}
