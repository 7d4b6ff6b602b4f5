package fold

import (
	"math"

	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/num"
)

// normalizeTwice is a reduction and a map.
func normalizeTwice[T num.AnyFloat, F num.Float, N Normalizer[F]](out *fuse.Node, by *byproducts, job Normalization, constants Constants[F]) error {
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
	if by == nil {
		by = new(byproducts)
		defer by.summaries.Free()
	}
	summaries := &by.summaries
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
	e.X = rule.Digest(e.X, s.Centre)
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
