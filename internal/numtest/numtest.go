// Package numtest is what the tests of numbers share, on the host and on devices.
package numtest

import "github.com/gander-gpu/gander/num"

// Small is a small float with its methods, which a union of types does not bring along.
type Small[T any] interface {
	num.SmallFloat
	Add(T) T
	Sub(T) T
	Mul(T) T
	Div(T) T
	Min(T) T
	Max(T) T
	Neg() T
	Abs() T
	Sqrt() T
	Equal(T) bool
	Less(T) bool
	LessEqual(T) bool
	Compare(T) int
}
