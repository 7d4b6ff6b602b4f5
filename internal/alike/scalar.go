package alike

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/gander-gpu/gander/num"
)

// A scalar is a number, a boolean or a string in an element.
type scalar struct {
	path   string
	offset uintptr
	typ    reflect.Type
	digits int // binary ones, of a float; else 0
}

var smallFloats = map[reflect.Type]int{
	reflect.TypeFor[num.Float16](): 11, reflect.TypeFor[num.BFloat16](): 8,
	reflect.TypeFor[num.Float8E4M3](): 4, reflect.TypeFor[num.Float8E4M3FN](): 4, reflect.TypeFor[num.Float8E5M2](): 3,
}

// IsSmallFloat tells the structs of package num that are numbers.
func IsSmallFloat(t reflect.Type) bool { return smallFloats[t] > 0 }

func scalarsOf(t reflect.Type, path string, offset uintptr) (list []scalar) {
	switch kind := t.Kind(); {
	case kind == reflect.Float32:
		return []scalar{{path, offset, t, 24}}
	case kind == reflect.Float64:
		return []scalar{{path, offset, t, 53}}
	case kind == reflect.Complex64, kind == reflect.Complex128:
		part := reflect.TypeFor[float64]()
		if kind == reflect.Complex64 {
			part = reflect.TypeFor[float32]()
		}
		return append(scalarsOf(part, path+".real", offset), scalarsOf(part, path+".imag", offset+part.Size())...)
	case kind == reflect.Array:
		for i := range t.Len() {
			list = append(list, scalarsOf(t.Elem(), fmt.Sprintf("%s[%d]", path, i), offset+uintptr(i)*t.Elem().Size())...)
		}
		return list
	case kind == reflect.Struct && !IsSmallFloat(t):
		for field := range t.Fields() {
			if field.Name != "_" {
				list = append(list, scalarsOf(field.Type, path+"."+field.Name, offset+field.Offset)...)
			}
		}
		return list
	}
	return []scalar{{path, offset, t, smallFloats[t]}}
}

func (s scalar) value(element unsafe.Pointer) reflect.Value {
	return reflect.NewAt(s.typ, unsafe.Add(element, s.offset)).Elem()
}

func (s scalar) bits(element unsafe.Pointer) (bits uint64) {
	for i, b := range unsafe.Slice((*byte)(unsafe.Add(element, s.offset)), s.typ.Size()) {
		bits |= uint64(b) << (8 * i)
	}
	return bits
}

func (s scalar) identical(a, b unsafe.Pointer) bool {
	if s.typ.Kind() == reflect.String {
		return s.value(a).Equal(s.value(b))
	}
	return s.bits(a) == s.bits(b)
}

func (s scalar) float(element unsafe.Pointer) float64 {
	v := s.value(element)
	if v.CanFloat() {
		return v.Float()
	}
	return v.Interface().(interface{ Float64() float64 }).Float64()
}

func (s scalar) describe(element unsafe.Pointer) string {
	if s.typ.Kind() == reflect.String {
		return fmt.Sprintf("%q", s.value(element))
	}
	return fmt.Sprintf("%v (0x%0*x)", s.value(element), 2*s.typ.Size(), s.bits(element))
}
