//nolint:unconvert // converting a product keeps Go from fusing it with a sum
package nn

import (
	"fmt"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/fold"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/num"
)

// LayerNorm gives (x - mean) / √(variance + epsilon) · scale + shift, with the mean and the
// [array.Variance] of the row. It stays accurate where the mean is large. A usual epsilon is 1e-5.
//
// The scale and the shift are broadcast to the shape of x, so for the last axis they are vectors. Either
// may be nil. A row whose sum of squares overflows gives NaN.
func LayerNorm[T num.AnyFloat](x, scale, shift array.Expr[T], axis int, epsilon float64) *array.Array[T] {
	return apply[layerNorm[float32], layerNorm[float64]](normOf(x, scale, shift, axis, epsilon))
}

// LayerNormGrad is the gradient of [LayerNorm], which does not depend on the shift. Both dscale and dshift
// have the shape of the scale, and are nil if that is.
func LayerNormGrad[T num.AnyFloat](x, scale, dy array.Expr[T], axis int, epsilon float64) (dx, dscale, dshift *array.Array[T]) {
	return normGrad[layerNormGrad[float32], layerNormGrad[float64]](x, scale, dy, axis, epsilon)
}

// RMSNorm is [LayerNorm] without the mean: x / √(mean of x² + epsilon) · scale + shift.
func RMSNorm[T num.AnyFloat](x, scale, shift array.Expr[T], axis int, epsilon float64) *array.Array[T] {
	return apply[rmsNorm[float32], rmsNorm[float64]](normOf(x, scale, shift, axis, epsilon))
}

// RMSNormGrad is [LayerNormGrad] for [RMSNorm].
func RMSNormGrad[T num.AnyFloat](x, scale, dy array.Expr[T], axis int, epsilon float64) (dx, dscale, dshift *array.Array[T]) {
	return normGrad[rmsNormGrad[float32], rmsNormGrad[float64]](x, scale, dy, axis, epsilon)
}

// absent reports whether an optional operand is nil, also as an array.
func absent[T any](x array.Expr[T]) bool { return x == nil || x == (*array.Array[T])(nil) }

func normOf[T num.AnyFloat](x, scale, shift array.Expr[T], axis int, epsilon float64) rows[T] {
	r := rowsOf(x, axis)
	if r.Epsilon = epsilon; r.err == nil && !(epsilon >= 0) {
		r.err = fmt.Errorf("gander: a norm's epsilon is %v, and must be 0 or more, such as 1e-5", epsilon)
	}
	if absent(scale) {
		scale = array.Scalar(num.Convert[T](1))
	}
	if r.A = r.operand("the scale", scale, r.X.Shape); !absent(shift) {
		r.B = r.operand("the shift", shift, r.X.Shape)
	}
	return r
}

func normGrad[Single fold.Normalizer[float32], Double fold.Normalizer[float64], T num.AnyFloat](x, scale, dy array.Expr[T], axis int, epsilon float64) (dx, dscale, dshift *array.Array[T]) {
	r := normOf(x, scale, nil, axis, epsilon).withGradient(dy)
	if absent(scale) {
		return apply[Single, Double](r), nil, nil
	}
	dx, both := new(array.Array[T]), new(array.Array[[2]T])
	defer both.Free()
	switch out, sums := fuse.Blank(dx), fuse.Blank(both); {
	case r.err != nil:
		out.Fail(r.err)
		sums.Fail(r.err)
	case isDouble[T]():
		fold.NormalizeAndSum[T, float64, Double](out, sums, r.Normalization, parameterTerms)
	default:
		fold.NormalizeAndSum[T, float32, Single](out, sums, r.Normalization, parameterTerms)
	}
	return dx, array.Map2(both, array.Scalar(false), half[T]).Eval(), array.Map2(both, array.Scalar(true), half[T]).Eval()
}

func parameterTerms[T num.AnyFloat, F num.Float](x, dy T, s fold.Summary[F]) [2]F {
	g := num.Convert[F](dy)
	return [2]F{F(g * standardized(num.Convert[F](x), s)), g}
}

func half[T any](p [2]T, second bool) T {
	if second {
		return p[1]
	}
	return p[0]
}

// The finished sums of a norm, where z is the standardized x, and g is the gradient with respect to z.
const (
	factor = iota // z is (x - centre) · factor + offset
	offset
	meanG
	meanGZ
)

// inverseRoot gives NaN for squares that have overflowed, where 0 would make the row a plausible and wrong one.
func inverseRoot[F num.Float](meanSquare F) F { return num.FMA(meanSquare, 0, 1/num.Sqrt(meanSquare)) }

func standardized[F num.Float](x F, s fold.Summary[F]) F {
	return num.FMA(x-s.Centre, s.Sums[factor], s.Sums[offset])
}

func inputGradient[F num.Float](e fold.Element[F], s fold.Summary[F]) F {
	return F(num.FMA(-standardized(e.X, s), s.Sums[meanGZ], F(e.G*e.A)-s.Sums[meanG]) * s.Sums[factor])
}

// layerNorm sums d, d², g and g·d, where d is x less the centre. The centre is the mean only up to
// rounding, and the sum of d corrects it.
type layerNorm[F num.Float] struct{}

func (layerNorm[F]) Needs() fold.Needs { return fold.Needs{Centre: fold.Mean, Sums: 2} }

func (layerNorm[F]) Terms(e fold.Element[F], centre F) fold.Sums[F] {
	d, g := e.X-centre, F(e.G*e.A)
	return fold.Sums[F]{d, F(d * d), g, F(g * d)}
}

func (layerNorm[F]) Rebase(s fold.Sums[F], n, from, to F) fold.Sums[F] {
	step := from - to
	moved := num.FMA(n, step, s[0])
	return fold.Sums[F]{moved, num.FMA(step, s[0]+moved, s[1]), s[2], num.FMA(step, s[2], s[3])}
}

func (layerNorm[F]) Finish(s fold.Summary[F], c fold.Constants[F]) fold.Sums[F] {
	miss, g := F(s.Sums[0]*c.Share), F(s.Sums[2]*c.Share)
	f := inverseRoot(max(num.FMA(-miss, miss, F(s.Sums[1]*c.Share)), 0) + c.Epsilon)
	return fold.Sums[F]{factor: f, offset: F(-miss * f), meanG: g, meanGZ: F(num.FMA(-miss, g, F(s.Sums[3]*c.Share)) * f)}
}

func (layerNorm[F]) Digest(x, _ F) F { return x }

func (layerNorm[F]) Result(e fold.Element[F], s fold.Summary[F]) F {
	return num.FMA(standardized(e.X, s), e.A, e.B)
}

type layerNormGrad[F num.Float] struct{ layerNorm[F] }

func (layerNormGrad[F]) Needs() fold.Needs {
	return fold.Needs{Centre: fold.Mean, Sums: 4, Gradient: true}
}

func (layerNormGrad[F]) Result(e fold.Element[F], s fold.Summary[F]) F { return inputGradient(e, s) }

// rmsNorm sums x² and g·x.
type rmsNorm[F num.Float] struct{ layerNorm[F] }

func (rmsNorm[F]) Needs() fold.Needs { return fold.Needs{Sums: 1} }

func (rmsNorm[F]) Terms(e fold.Element[F], _ F) fold.Sums[F] {
	return fold.Sums[F]{F(e.X * e.X), F(F(e.G*e.A) * e.X)}
}

func (rmsNorm[F]) Finish(s fold.Summary[F], c fold.Constants[F]) fold.Sums[F] {
	f := inverseRoot(num.FMA(s.Sums[0], c.Share, c.Epsilon))
	return fold.Sums[F]{factor: f, meanGZ: F(F(s.Sums[1]*c.Share) * f)}
}

func (rmsNorm[F]) Result(e fold.Element[F], s fold.Summary[F]) F {
	return num.FMA(F(e.X*s.Sums[factor]), e.A, e.B)
}

type rmsNormGrad[F num.Float] struct{ rmsNorm[F] }

func (rmsNormGrad[F]) Needs() fold.Needs { return fold.Needs{Sums: 2, Gradient: true} }

func (rmsNormGrad[F]) Result(e fold.Element[F], s fold.Summary[F]) F { return inputGradient(e, s) }
