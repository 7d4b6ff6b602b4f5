//nolint:unconvert // converting a product keeps Go from fusing it with a sum
package nn

import (
	"math"
	"unsafe"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/elementary"
	"github.com/gander-gpu/gander/internal/fold"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/num"
)

// Softmax gives e^x over the sum of e^x in its row, without overflow.
//
// It gives 0 for -Inf, and shares the weight among a row's +Inf entries. A row that holds a NaN, or only
// -Inf, gives NaN.
func Softmax[T num.AnyFloat](x array.Expr[T], axis int) *array.Array[T] {
	return apply[softmax[float32], softmax[float64]](rowsOf(x, axis))
}

// SoftmaxGrad is the gradient of [Softmax].
func SoftmaxGrad[T num.AnyFloat](x, dy array.Expr[T], axis int) *array.Array[T] {
	return apply[softmaxGrad[float32], softmaxGrad[float64]](rowsOf(x, axis).withGradient(dy))
}

// LogSoftmax gives the logarithm of [Softmax], also where that is too small for T.
func LogSoftmax[T num.AnyFloat](x array.Expr[T], axis int) *array.Array[T] {
	return apply[logSoftmax[float32], logSoftmax[float64]](rowsOf(x, axis))
}

// LogSoftmaxGrad is the gradient of [LogSoftmax].
func LogSoftmaxGrad[T num.AnyFloat](x, dy array.Expr[T], axis int) *array.Array[T] {
	return apply[logSoftmaxGrad[float32], logSoftmaxGrad[float64]](rowsOf(x, axis).withGradient(dy))
}

// LogSumExp gives the logarithm of each row's sum of e^x, without overflow. The result lacks the axis.
// A row that is empty or only -Inf gives -Inf, and one that holds a NaN gives NaN.
func LogSumExp[T num.AnyFloat](x array.Expr[T], axis int) *array.Array[T] {
	return apply[logSumExp[float32], logSumExp[float64]](rowsOf(x, axis))
}

// LogSumExpGrad is the gradient of [LogSumExp].
func LogSumExpGrad[T num.AnyFloat](x, dy array.Expr[T], axis int) *array.Array[T] {
	r := rowsOf(x, axis)
	r.A = fuse.NodeOf(forEachRow(&r, "dy", dy))
	return apply[scaledSoftmax[float32], scaledSoftmax[float64]](r)
}

// below gives how far x is from the greatest of its row: 0 for that itself, even if it is infinite.
func below[F num.Float](x, top F) F {
	if x < top {
		return x - top
	}
	return 0
}

// weight gives e^(x-top) in units of [unit].
func weight[F num.Float](x, top F) F {
	if unsafe.Sizeof(x) == 4 {
		return F(elementary.Decay32(float32(x), float32(top)))
	}
	return F(elementary.Decay64(float64(below(x, top))))
}

// unit is what turns a weight into the exponential.
func unit[F num.Float]() F {
	if unsafe.Sizeof(F(0)) == 4 {
		return 0x1p-64
	}
	return 1
}

// exponentials is what the rules here share. Its sums are those of the weights w, of w·G, and of G.
type exponentials[F num.Float] struct{}

func (exponentials[F]) Terms(e fold.Element[F], top F) fold.Sums[F] {
	w := weight(e.X, top)
	return fold.Sums[F]{w, F(F(w*unit[F]()) * e.G), e.G}
}

func (exponentials[F]) Rebase(s fold.Sums[F], _, from, to F) fold.Sums[F] {
	factor := F(weight(from, to) * unit[F]())
	return fold.Sums[F]{F(s[0] * factor), F(s[1] * factor), s[2]}
}

// total is the sum of the weights, or NaN if the row has no softmax.
func total[F num.Float](s fold.Summary[F]) F {
	if s.Centre > F(math.Inf(-1)) {
		return s.Sums[0]
	}
	return F(math.NaN())
}

// Finish gives what turns a weight into a probability, the mean of G under those, and the sum of G.
func (exponentials[F]) Finish(s fold.Summary[F], _ fold.Constants[F]) fold.Sums[F] {
	scale := 1 / total(s)
	return fold.Sums[F]{scale, F(s.Sums[1] * F(scale*(1/unit[F]()))), s.Sums[2]}
}

func (exponentials[F]) Digest(x, top F) F { return weight(x, top) }

func probability[F num.Float](e fold.Element[F], s fold.Summary[F]) F {
	return F(e.X * s.Sums[0])
}

type softmax[F num.Float] struct{ exponentials[F] }

func (softmax[F]) Needs() fold.Needs { return fold.Needs{Centre: fold.Greatest, Sums: 1} }

func (softmax[F]) Result(e fold.Element[F], s fold.Summary[F]) F { return probability(e, s) }

// scaledSoftmax gives A times the softmax less B.
type scaledSoftmax[F num.Float] struct{ softmax[F] }

func (scaledSoftmax[F]) Result(e fold.Element[F], s fold.Summary[F]) F {
	return F(e.A * (probability(e, s) - e.B))
}

type softmaxGrad[F num.Float] struct{ exponentials[F] }

func (softmaxGrad[F]) Needs() fold.Needs {
	return fold.Needs{Centre: fold.Greatest, Sums: 2, Gradient: true}
}

func (softmaxGrad[F]) Result(e fold.Element[F], s fold.Summary[F]) F {
	return F(probability(e, s) * (e.G - s.Sums[1]))
}

type logSoftmaxGrad[F num.Float] struct{ exponentials[F] }

func (logSoftmaxGrad[F]) Needs() fold.Needs {
	return fold.Needs{Centre: fold.Greatest, Sums: 3, Gradient: true}
}

func (logSoftmaxGrad[F]) Result(e fold.Element[F], s fold.Summary[F]) F {
	return num.FMA(-probability(e, s), s.Sums[2], e.G)
}

type logSoftmax[F num.Float] struct{ softmax[F] }

func (logSoftmax[F]) Finish(s fold.Summary[F], _ fold.Constants[F]) fold.Sums[F] {
	return fold.Sums[F]{num.Log(F(total(s) * unit[F]()))}
}

func (logSoftmax[F]) Digest(x, top F) F { return below(x, top) }

func (logSoftmax[F]) Result(e fold.Element[F], s fold.Summary[F]) F { return e.X - s.Sums[0] }

type logSumExp[F num.Float] struct{ exponentials[F] }

func (logSumExp[F]) Needs() fold.Needs {
	return fold.Needs{Centre: fold.Greatest, Sums: 1, Reduces: true}
}

func (logSumExp[F]) Finish(s fold.Summary[F], _ fold.Constants[F]) fold.Sums[F] {
	return fold.Sums[F]{num.Log(F(s.Sums[0] * unit[F]()))}
}

func (logSumExp[F]) Result(_ fold.Element[F], s fold.Summary[F]) F { return s.Centre + s.Sums[0] }
