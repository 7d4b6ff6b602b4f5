// Package unregistered does not register its source.
package unregistered

import "github.com/gander-gpu/gander/kernel"

// A Point is a type.
type Point struct{ X, Y int }

// Sum is a method.
func (p Point) Sum() int { return p.X + p.Y }

// Double is a function.
func Double(x int) int { return 2 * x }

// Clear is a kernel.
func Clear(t kernel.Thread, x []int) { x[t.Index()] = 0 }
