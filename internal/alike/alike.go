// Package alike compares results as Gander promises them: bit for bit, but for padding and the bits of NaNs.
package alike

import (
	"math"
	"reflect"
)

// Values reports whether two values of one type are the same.
func Values(x, y reflect.Value) bool {
	switch x.Kind() {
	case reflect.Float32, reflect.Float64:
		return sameFloat(x.Float(), y.Float())
	case reflect.Complex64, reflect.Complex128:
		return sameFloat(real(x.Complex()), real(y.Complex())) && sameFloat(imag(x.Complex()), imag(y.Complex()))
	case reflect.Struct:
		return sameParts(x, y, x.NumField(), reflect.Value.Field)
	case reflect.Array:
		return sameParts(x, y, x.Len(), reflect.Value.Index)
	}
	return x.Equal(y)
}

func sameParts(x, y reflect.Value, n int, part func(reflect.Value, int) reflect.Value) bool {
	for i := range n {
		if !Values(part(x, i), part(y, i)) {
			return false
		}
	}
	return true
}

func sameFloat(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}
