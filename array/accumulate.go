package array

import (
	"reflect"

	"github.com/gander-gpu/gander/num"
)

// Small floats accumulate in float32. A constraint that admits complex numbers rules out num.Convert,
// so the functions here switch on the type; a kernel keeps only the case that it takes.

func isSmall[T num.Number]() bool { return reflect.TypeFor[T]().Kind() == reflect.Struct }

// widen gives the value of a small float.
func widen[T num.Number](v T) float32 {
	switch v := any(v).(type) {
	case num.Float16:
		return v.Float32()
	case num.BFloat16:
		return v.Float32()
	case num.Float8E4M3:
		return v.Float32()
	case num.Float8E4M3FN:
		return v.Float32()
	}
	return any(v).(num.Float8E5M2).Float32()
}

// narrow rounds a total to a small float.
func narrow[T num.Number](total float32, _ int) (v T) {
	switch any(v).(type) {
	case num.Float16:
		return any(num.Convert[num.Float16](total)).(T)
	case num.BFloat16:
		return any(num.Convert[num.BFloat16](total)).(T)
	case num.Float8E4M3:
		return any(num.Convert[num.Float8E4M3](total)).(T)
	case num.Float8E4M3FN:
		return any(num.Convert[num.Float8E4M3FN](total)).(T)
	}
	return any(num.Convert[num.Float8E5M2](total)).(T)
}

// constant gives n as one of Go's own numbers.
func constant[T num.Number](n int) (v T) {
	if r := reflect.ValueOf(&v).Elem(); r.CanComplex() {
		r.SetComplex(complex(float64(n), 0))
	} else {
		r.Set(reflect.ValueOf(n).Convert(r.Type()))
	}
	return v
}
