package array

import "github.com/gander-gpu/gander/internal/fuse"

// Components is the view, with one more axis at the end, of the parts of each element of a. An element must consist of
// Ts alone: it is a struct or array of them, however nested, or a complex number whose halves they are. So an array of
// struct{ R, G, B float32 } becomes an image, and Components[float64](z).Index(-1, 0) is the real part of z.
func Components[T, S any](a *Array[S]) *Array[T] {
	v := new(Array[T])
	fuse.SetComponents[T](fuse.Blank(v), fuse.NodeOf(a))
	return v
}
