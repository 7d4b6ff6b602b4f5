package compare

import (
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/gander-gpu/gander"
)

// An outcome is what a launch leaves: an error, a panic or its arrays.
type outcome struct {
	err    error
	panic  *gander.PanicError
	arrays []any // slices, by argument; nil for other arguments
}

func (o outcome) errorLine() string {
	const most = 400
	return fmt.Sprintf("error: %.*s", most, strings.Join(strings.Fields(o.err.Error()), " "))
}

// differsFrom describes in one line how o differs from want, or returns "".
func (o outcome) differsFrom(want outcome) string {
	if o.err != nil {
		return o.errorLine()
	}
	if got, want := describe(o.panic), describe(want.panic); got != want {
		return fmt.Sprintf("panic: got %s, want %s", got, want)
	}
	for arg, data := range want.arrays {
		if data == nil {
			continue
		}
		got, want := reflect.ValueOf(o.arrays[arg]), reflect.ValueOf(data)
		if got.Len() != want.Len() {
			return fmt.Sprintf("value: argument %d has %d elements, want %d", arg+1, got.Len(), want.Len())
		}
		for i := range want.Len() {
			if x, y := got.Index(i), want.Index(i); !same(x, y) {
				return fmt.Sprintf("value: argument %d, a %v, has %v at %d, want %v", arg+1, want.Type(), x, i, y)
			}
		}
	}
	return ""
}

func describe(p *gander.PanicError) string {
	if p == nil {
		return "none"
	}
	return fmt.Sprintf("%q at %s:%d in item %v", p.Message, p.File, p.Line, p.Item)
}

// same reports whether two values of one type have the same bits, but for padding and NaNs.
func same(x, y reflect.Value) bool {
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
		if !same(part(x, i), part(y, i)) {
			return false
		}
	}
	return true
}

func sameFloat(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}
