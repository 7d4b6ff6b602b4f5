package array

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/num"
)

// Full makes an array whose elements are all v.
func Full[T any](dev *gander.Device, v T, shape ...int) *Array[T] {
	a := empty[T](dev, slices.Clone(shape))
	return a.failing(a.Fill(v))
}

// Fill sets every element to v.
func (a *Array[T]) Fill(v T) error { return Assign(a, Scalar(v)) }

// FromFunc makes an array whose elements are f of their row-major indices. The device calls f.
func FromFunc[T any](dev *gander.Device, f func(i int) T, shape ...int) *Array[T] {
	return made(dev, Map(Indices(dev, shape...), f))
}

// made evaluates an expression that has no array, and so cannot tell a nil device from none.
func made[T any](dev *gander.Device, x Expr[T]) *Array[T] {
	n := fuse.NodeOf(x)
	if n.Err != nil {
		return failed[T](n.Err)
	}
	a := empty[T](dev, n.Shape)
	return a.failing(Assign(a, x))
}

// Identity makes the n by n matrix with ones on its diagonal and zeros elsewhere.
func Identity[T num.Number](dev *gander.Device, n int) *Array[T] {
	a := Zeros[T](dev, n, n)
	return a.failing(a.Diagonal(0, 0, 1).Fill(unit[T]()))
}

// unit is the number 1, which has no literal that suits small floats and complex numbers alike.
func unit[T num.Number]() (one T) {
	switch v := reflect.ValueOf(&one).Elem(); v.Kind() {
	case reflect.Complex64, reflect.Complex128:
		v.SetComplex(1)
	case reflect.Struct:
		_ = any(&one).(encoding.TextUnmarshaler).UnmarshalText([]byte("1")) // every small float has it
	default:
		v.Set(reflect.ValueOf(1).Convert(v.Type()))
	}
	return one
}

// Arange makes the numbers start, start+step, ... up to but without stop, which are none if step leads
// away from stop. Floats are computed in float64, and as in NumPy their number is (stop-start)/step
// rounded up, so the last may round to stop; [Linspace] avoids that.
func Arange[T num.Integer | num.Float](dev *gander.Device, start, stop, step T) *Array[T] {
	var n uint64
	switch quotient := math.Ceil((float64(stop) - float64(start)) / float64(step)); {
	case step == 0 || math.IsNaN(quotient) || math.IsInf(float64(step), 0):
		return failed[T](fmt.Errorf("gander: the range from %v to %v by %v has no length", start, stop, step))
	case start == stop || (start < stop) != (step > 0):
	case isFloat[T]():
		n = uint64(max(1, min(quotient, 1<<63)))
	case step > 0: // the differences wrap to the right unsigned numbers
		n = (uint64(stop)-uint64(start)-1)/uint64(step) + 1
	default:
		n = (uint64(start)-uint64(stop)-1)/-uint64(step) + 1
	}
	if n > math.MaxInt {
		return failed[T](fmt.Errorf("gander: the range from %v to %v by %v is too large: its length overflows", start, stop, step))
	}
	return made(dev, Map3(Indices(dev, int(n)), Scalar(start), Scalar(step), term[T]))
}

func isFloat[T num.Integer | num.Float]() bool { return T(1)/2 != 0 }

func term[T num.Integer | num.Float](i int, start, step T) T {
	if isFloat[T]() {
		return T(float64(start) + float64(float64(i)*float64(step)))
	}
	return start + T(i)*step
}

// Linspace makes n evenly spaced numbers, the first start and, if there are several, the last stop.
// They are computed in float64, and converted by [num.Convert].
func Linspace[T num.Real](dev *gander.Device, start, stop float64, n int) *Array[T] {
	s := spacing{start: start, stop: start}
	if n > 1 {
		s = spacing{start, stop, (stop - start) / float64(n-1), n - 1}
	}
	return made(dev, Map2(Indices(dev, n), Scalar(s), spaced[T]))
}

type spacing struct {
	start, stop, step float64
	last              int
}

func spaced[T num.Real](i int, s spacing) T {
	x := term(i, s.start, s.step)
	if i == s.last {
		x = s.stop
	}
	return num.Convert[T](x)
}
