package array

import (
	"math"
	"unsafe"

	"github.com/gander-gpu/gander/internal/fold"
	"github.com/gander-gpu/gander/num"
)

// The functions here compute in a type F, which is float64 for float64 and float32 for all others.
type working interface{ float32 | float64 }

func isDouble[T num.AnyFloat]() bool { return unsafe.Sizeof(*new(T)) == 8 }

// Mean is the [Sum] over axes divided by the number of elements, and NaN where there are none.
func Mean[T num.AnyFloat](x Expr[T], axes ...int) *Array[T] {
	if isDouble[T]() {
		return mean[float64](x, axes)
	}
	return mean[float32](x, axes)
}

func mean[F working, T num.AnyFloat](x Expr[T], axes []int) *Array[T] {
	return reduce(x, axes, fold.Rule[T, F, T]{Lift: num.Convert[F, T], Op: num.Add[F], Finish: average[T, F], Commutes: true})
}

func average[T num.AnyFloat, F working](sum F, n int) T { return num.Convert[T](sum / F(n)) }

// Variance is the mean square of the elements' distances from their [Mean], over axes, which are those
// of [Reduce]. It reads x once, and stays accurate where the mean is large and the distances are small.
func Variance[T num.AnyFloat](x Expr[T], axes ...int) *Array[T] {
	if isDouble[T]() {
		return dispersion(x, axes, variance[T, float64])
	}
	return dispersion(x, axes, variance[T, float32])
}

// SampleVariance is [Variance] with a divisor of one less than the number of elements.
func SampleVariance[T num.AnyFloat](x Expr[T], axes ...int) *Array[T] {
	if isDouble[T]() {
		return dispersion(x, axes, sampleVariance[T, float64])
	}
	return dispersion(x, axes, sampleVariance[T, float32])
}

// StdDev is the square root of the [Variance].
func StdDev[T num.AnyFloat](x Expr[T], axes ...int) *Array[T] {
	if isDouble[T]() {
		return dispersion(x, axes, deviation[T, float64])
	}
	return dispersion(x, axes, deviation[T, float32])
}

// moments describes n numbers. Their mean is pivot+offset, where pivot is one of them, so that what
// they have in common costs no digits. The sum of their squared distances from the mean is squares.
type moments[F working] struct{ n, pivot, offset, squares F }

func dispersion[T num.AnyFloat, F working](x Expr[T], axes []int, finish func(moments[F], int) T) *Array[T] {
	return reduce(x, axes, fold.Rule[T, moments[F], T]{Lift: momentsOf[T, F], Op: joinMoments[F], Finish: finish, Commutes: true})
}

func momentsOf[T num.AnyFloat, F working](v T) moments[F] {
	x := num.Convert[F](v)
	return moments[F]{n: 1, pivot: x, squares: x - x} // squares is NaN unless x is finite
}

// joinMoments is the update of Chan, Golub and LeVeque.
func joinMoments[F working](a, b moments[F]) moments[F] {
	n, gap := a.n+b.n, (b.pivot-a.pivot)+(b.offset-a.offset)
	shift := num.Mul(gap, b.n/n)
	return moments[F]{n, a.pivot, a.offset + shift, a.squares + b.squares + num.Mul(gap*shift, a.n)}
}

func variance[T num.AnyFloat, F working](m moments[F], n int) T { return average[T](m.squares, n) }

func sampleVariance[T num.AnyFloat, F working](m moments[F], n int) T {
	return average[T](m.squares, max(n-1, 0))
}

func deviation[T num.AnyFloat, F working](m moments[F], n int) T {
	return num.Convert[T](num.Sqrt(m.squares / F(n)))
}

// Norm is the square root of the sum of the elements' squares, over axes, which are those of [Reduce].
// It overflows or underflows only where the result does.
func Norm[T num.AnyFloat](x Expr[T], axes ...int) *Array[T] {
	if isDouble[T]() {
		return norm[float64](x, axes)
	}
	return norm[float32](x, axes)
}

func norm[F working, T num.AnyFloat](x Expr[T], axes []int) *Array[T] {
	return reduce(x, axes, fold.Rule[T, squares[F], T]{Lift: squaresOf[T, F], Op: addSquares[F], Finish: length[T, F], Commutes: true})
}

// squares is one sum of squares at three scales. Scaling by a power of two is exact, so any that has
// neither overflowed nor lost its terms to underflow is right.
type squares[F working] struct{ enlarged, plain, reduced F }

// scales gives a factor that makes the least subnormal's square a normal number, and the sum under
// which a plain one may have lost digits.
func scales[F working]() (factor, doubtful F) {
	wide := [...]float64{0x1p600, 0x1p-900}
	if unsafe.Sizeof(factor) == 4 {
		return 0x1p90, 0x1p-64
	}
	return F(wide[0]), F(wide[1])
}

func squaresOf[T num.AnyFloat, F working](v T) squares[F] {
	factor, _ := scales[F]()
	x := num.Convert[F](v)
	large, small := x*factor, x*(1/factor)
	return squares[F]{num.Mul(large, large), num.Mul(x, x), num.Mul(small, small)}
}

func addSquares[F working](a, b squares[F]) squares[F] {
	return squares[F]{a.enlarged + b.enlarged, a.plain + b.plain, a.reduced + b.reduced}
}

func length[T num.AnyFloat, F working](s squares[F], _ int) T {
	factor, doubtful := scales[F]()
	switch {
	case s.plain < doubtful:
		return num.Convert[T](num.Sqrt(s.enlarged) * (1 / factor))
	case math.IsInf(float64(s.plain), 1):
		return num.Convert[T](num.Sqrt(s.reduced) * factor)
	}
	return num.Convert[T](num.Sqrt(s.plain))
}
