package array

// A View is an array as a kernel sees it, with its shape and strides. A launch takes any [*Array] of up
// to 8 axes for a parameter of this type:
//
//	func transpose(t kernel.Thread, dst, src array.View[float32]) {
//		y, x := t.Index2()
//		dst.Set(src.At(x, y), y, x)
//	}
//
// Its methods take one coordinate for each axis, and panic if one is missing or out of range.
type View[T any] struct {
	// A launch knows the type by these fields, and fills them.
	data     []T
	geometry struct {
		Origin, Rank   int
		Shape, Strides [8]int
	}
}

// Rank gives the number of axes.
func (v View[T]) Rank() int { return v.geometry.Rank }

// Size gives the size of an axis, counted from 0.
func (v View[T]) Size(axis int) int {
	if uint(axis) >= uint(v.geometry.Rank) {
		panic("array.View: axis out of range")
	}
	return v.geometry.Shape[axis]
}

// At gives an element.
func (v View[T]) At(coordinates ...int) T { return *v.Ptr(coordinates...) }

// Set replaces an element.
func (v View[T]) Set(value T, coordinates ...int) { *v.Ptr(coordinates...) = value }

// Ptr gives the address of an element, as an atomic operation needs it.
func (v View[T]) Ptr(coordinates ...int) *T {
	if len(coordinates) != v.geometry.Rank {
		panic("array.View: the number of coordinates is not the number of axes")
	}
	i := v.geometry.Origin
	for axis, c := range coordinates {
		if uint(c) >= uint(v.geometry.Shape[axis]) {
			panic("array.View: coordinate out of range")
		}
		i += c * v.geometry.Strides[axis]
	}
	return elementAt(v.data, i)
}

// elementAt needs no check, as coordinates within the shape lead to an element.
//
//gander:unchecked
func elementAt[T any](data []T, i int) *T { return &data[i] }
