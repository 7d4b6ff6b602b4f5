package array

import "github.com/gander-gpu/gander/num"

//go:generate go run ../internal/cmd/arraygen

// Where is the element of x where cond is true, and that of y elsewhere. Both are computed everywhere.
func Where[T any](cond Expr[bool], x, y Expr[T]) Expr[T] { return Map3(cond, x, y, choose[T]) }

// Convert is [num.Convert] of each element of x.
func Convert[To, From num.Real](x Expr[From]) Expr[To] { return Map(x, num.Convert[To, From]) }

// Saturate is [num.Saturate] of each element of x.
func Saturate[To, From num.Real](x Expr[From]) Expr[To] { return Map(x, num.Saturate[To, From]) }

// Clamp is each element of x, raised to low and then lowered to high. It is NaN where any of the three is.
func Clamp[T num.Real](x, low, high Expr[T]) Expr[T] { return Minimum(Maximum(x, low), high) }

// IsFinite tells of each element whether it is neither infinite nor NaN.
func IsFinite[T num.AnyFloat](x Expr[T]) Expr[bool] { return Map(x, isFinite[T]) }

// IsInf tells of each element whether it is an infinity, of either sign.
func IsInf[T num.AnyFloat](x Expr[T]) Expr[bool] { return Map(x, isInf[T]) }

// IsClose tells of each pair of elements whether |x - y| <= absolute + relative*|y|, in float64.
// An infinity is close only to itself, and NaN to nothing.
func IsClose[T num.AnyFloat](x, y Expr[T], relative, absolute float64) Expr[bool] {
	return Map4(x, y, Scalar(relative), Scalar(absolute), isClose[T])
}

// NotEqual is x != y for each pair of elements.
func NotEqual[T num.Number](x, y Expr[T]) Expr[bool] { return Not(Equal(x, y)) }

// Greater is x > y for each pair of elements.
func Greater[T num.Real](x, y Expr[T]) Expr[bool] { return Map2(x, y, greater[T]) }

// GreaterEqual is x >= y for each pair of elements.
func GreaterEqual[T num.Real](x, y Expr[T]) Expr[bool] { return Map2(x, y, greaterEqual[T]) }

// Rem is x % y for each pair of elements. It panics where y is 0.
func Rem[T num.Integer](x, y Expr[T]) Expr[T] { return Map2(x, y, rem[T]) }

// Not is !x for each element.
func Not(x Expr[bool]) Expr[bool] { return Map(x, not) }

// And is x && y for each pair of elements. Both are computed everywhere.
func And(x, y Expr[bool]) Expr[bool] { return Map2(x, y, and) }

// Or is x || y for each pair of elements. Both are computed everywhere.
func Or(x, y Expr[bool]) Expr[bool] { return Map2(x, y, or) }

func choose[T any](cond bool, x, y T) T {
	if cond {
		return x
	}
	return y
}

func isFinite[T num.AnyFloat](x T) bool { return !num.IsNaN(num.Sub(x, x)) }
func isInf[T num.AnyFloat](x T) bool    { return !isFinite(x) && !num.IsNaN(x) }

func isClose[T num.AnyFloat](x, y T, relative, absolute float64) bool {
	a, b := num.Convert[float64](x), num.Convert[float64](y)
	return a == b || isFinite(a) && isFinite(b) && num.Abs(a-b) <= absolute+float64(relative*num.Abs(b))
}

func greater[T num.Real](x, y T) bool      { return num.Less(y, x) }
func greaterEqual[T num.Real](x, y T) bool { return num.LessEqual(y, x) }
func rem[T num.Integer](x, y T) T          { return x % y }
func not(x bool) bool                      { return !x }
func and(x, y bool) bool                   { return x && y }
func or(x, y bool) bool                    { return x || y }
