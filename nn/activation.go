//nolint:unconvert // converting a product keeps Go from fusing it with a sum
package nn

import (
	"math"
	"unsafe"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/elementary"
	"github.com/gander-gpu/gander/num"
)

// ReLU is max(x, 0). Like the other activations it is an expression, which runs inside whatever uses it.
func ReLU[T num.AnyFloat](x array.Expr[T]) array.Expr[T] {
	return activate[relu[float32], relu[float64]](x)
}

// ReLUGrad is the gradient of [ReLU]: 0 where x is 0 or less, and dy elsewhere.
func ReLUGrad[T num.AnyFloat](x, dy array.Expr[T]) array.Expr[T] {
	return activateGrad[relu[float32], relu[float64]](x, dy)
}

// Sigmoid is 1 / (1 + e^-x).
func Sigmoid[T num.AnyFloat](x array.Expr[T]) array.Expr[T] {
	return activate[sigmoid[float32], sigmoid[float64]](x)
}

// SigmoidGrad is the gradient of [Sigmoid].
func SigmoidGrad[T num.AnyFloat](x, dy array.Expr[T]) array.Expr[T] {
	return activateGrad[sigmoid[float32], sigmoid[float64]](x, dy)
}

// SiLU is x times its [Sigmoid], and 0 at -Inf.
func SiLU[T num.AnyFloat](x array.Expr[T]) array.Expr[T] {
	return activate[silu[float32], silu[float64]](x)
}

// SiLUGrad is the gradient of [SiLU].
func SiLUGrad[T num.AnyFloat](x, dy array.Expr[T]) array.Expr[T] {
	return activateGrad[silu[float32], silu[float64]](x, dy)
}

// GELU is x times the normal distribution function of x, and 0 at -Inf. It is not the approximation by tanh.
func GELU[T num.AnyFloat](x array.Expr[T]) array.Expr[T] {
	return activate[gelu[float32], gelu[float64]](x)
}

// GELUGrad is the gradient of [GELU].
func GELUGrad[T num.AnyFloat](x, dy array.Expr[T]) array.Expr[T] {
	return activateGrad[gelu[float32], gelu[float64]](x, dy)
}

// An activation is an empty struct that computes in F.
type activation[F num.Float] interface {
	Value(x F) F
	Gradient(x, dy F) F
}

func activate[Single activation[float32], Double activation[float64], T num.AnyFloat](x array.Expr[T]) array.Expr[T] {
	return array.Map2(x, array.Scalar(precisions[Single, Double]{}), valueOf[T, Single, Double])
}

func activateGrad[Single activation[float32], Double activation[float64], T num.AnyFloat](x, dy array.Expr[T]) array.Expr[T] {
	return array.Map3(x, dy, array.Scalar(precisions[Single, Double]{}), gradientOf[T, Single, Double])
}

// precisions is an argument, as a kernel's type arguments must show in its signature.
type precisions[Single, Double any] struct {
	single Single
	double Double
}

func valueOf[T num.AnyFloat, Single activation[float32], Double activation[float64]](x T, f precisions[Single, Double]) T {
	if isDouble[T]() {
		return num.Convert[T](f.double.Value(num.Convert[float64](x)))
	}
	return num.Convert[T](f.single.Value(num.Convert[float32](x)))
}

func gradientOf[T num.AnyFloat, Single activation[float32], Double activation[float64]](x, dy T, f precisions[Single, Double]) T {
	if isDouble[T]() {
		return num.Convert[T](f.double.Gradient(num.Convert[float64](x), num.Convert[float64](dy)))
	}
	return num.Convert[T](f.single.Gradient(num.Convert[float32](x), num.Convert[float32](dy)))
}

type relu[F num.Float] struct{}

func (relu[F]) Value(x F) F { return max(x, 0) }

func (relu[F]) Gradient(x, dy F) F {
	if x <= 0 {
		return 0
	}
	return dy
}

// logistic gives the sigmoids of x and of -x, each accurate however small it is.
func logistic[F num.Float](x F) (rising, falling F) {
	e := num.Exp(-num.Abs(x))
	large := 1 / (1 + e)
	small := F(e * large)
	if x < 0 {
		return small, large
	}
	return large, small
}

type sigmoid[F num.Float] struct{}

func (sigmoid[F]) Value(x F) F {
	rising, _ := logistic(x)
	return rising
}

func (sigmoid[F]) Gradient(x, dy F) F {
	rising, falling := logistic(x)
	return F(F(rising*falling) * dy)
}

// Beyond far, the factors of x below are exactly 0 or 1. Clamping x there keeps Inf from meeting 0.
const far = 1000

type silu[F num.Float] struct{}

func (silu[F]) Value(x F) F { return F(max(x, -far) * sigmoid[F]{}.Value(x)) }

func (silu[F]) Gradient(x, dy F) F {
	rising, falling := logistic(x)
	return F(F(rising*num.FMA(min(max(x, -far), far), falling, 1)) * dy)
}

type gelu[F num.Float] struct{}

func normalBelow[F num.Float](x F) F {
	if unsafe.Sizeof(x) == 4 {
		return F(elementary.NormalBelow32(float32(x)))
	}
	return F(0.5 * num.Erfc(F(x*(-1/math.Sqrt2))))
}

func (gelu[F]) Value(x F) F {
	if unsafe.Sizeof(x) == 4 {
		return F(elementary.GELU32(float32(x)))
	}
	return F(max(x, -far) * normalBelow(x))
}

func (gelu[F]) Gradient(x, dy F) F {
	x = min(max(x, -far), far)
	density := F(num.Exp(F(F(x*x)*-0.5)) * (1 / (math.Sqrt2 * math.SqrtPi)))
	return F(num.FMA(x, density, normalBelow(x)) * dy)
}
