// Package shapes is a second registered package, for the device suite's kernels to call.
package shapes

import (
	"embed"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// Corners is a constant.
const Corners = 4

var primes = [...]int{2, 3, 5, 7, 11, 13}

// Prime reads a table that has the same name as one in the suite. It panics if i is out of range.
func Prime(i int) int { return primes[i] }

// A Rect is a generic type with hidden fields.
type Rect[T ~int32 | ~float64] struct{ w, h T }

// NewRect returns a rectangle of width w and height h.
func NewRect[T ~int32 | ~float64](w, h T) Rect[T] { return Rect[T]{w, h} }

// Area returns the area of r.
func (r Rect[T]) Area() T { return r.w * r.h }

// Stretch passes both sides of r through f.
func (r *Rect[T]) Stretch(f func(T) T) { r.w, r.h = f(r.w), f(r.h) }

// Areas is a kernel that stores the area of each rectangle.
func Areas(t kernel.Thread, rects []Rect[int32], areas []int32) {
	areas[t.Index()] = rects[t.Index()].Area()
}
