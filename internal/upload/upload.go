// Package upload makes arrays of data that the host holds in another form, without a whole copy there.
package upload

import (
	"fmt"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/fuse"
)

// bandSize is the most bytes that wait on the host, unless one row is larger. They fit a core's cache.
const bandSize = 1 << 20

// Rows makes an array. Fill computes the elements that have the coordinate i on its first axis.
func Rows[T any](dev *gander.Device, shape []int, fill func(i int, row []T)) *array.Array[T] {
	a := new(array.Array[T])
	fuse.SetArray[T](fuse.Blank(a), dev, shape)
	if a.Len() == 0 {
		return a
	}
	rows, width := shape[0], a.Len()/shape[0]
	step := min(rows, max(1, bandSize/(width*int(unsafe.Sizeof(*new(T))))))
	band := make([]T, step*width)
	for start := 0; start < rows; start += step {
		stop := min(start+step, rows)
		for i := range stop - start {
			fill(start+i, band[i*width:][:width])
		}
		if err := a.Slice(0, start, stop, 1).Write(band[:(stop-start)*width]); err != nil {
			a.Free()
			return Failed[T](err)
		}
	}
	return a
}

// Failed makes an array that carries err.
func Failed[T any](err error) *array.Array[T] {
	a := new(array.Array[T])
	fuse.Blank(a).Fail(err)
	return a
}

// Guard is deferred by a function that reads a user's value, such as an image. If that panics, as it
// does when it is nil or its slices are too short, the function's result carries an error instead.
func Guard[T any](result **array.Array[T], pkg string, value any) {
	if cause := recover(); cause != nil {
		*result = Failed[T](fmt.Errorf("%s: the %T is nil or malformed: %v", pkg, value, cause))
	}
}
