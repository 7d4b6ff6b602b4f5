package intrinsic

import "reflect"

// A Class is a family of Go's numeric types.
type Class uint8

// The classes. A named type has that of its underlying type.
const (
	NotNumeric Class = iota
	Signed
	Unsigned
	Floating
	Complex
)

// ClassOf returns the class of T. The compiler replaces the call by a constant: a type switch cannot
// see through a named type, and generic code that admits structs has no operator to probe it with.
func ClassOf[T any]() Class {
	switch kind := reflect.TypeFor[T]().Kind(); {
	case reflect.Int <= kind && kind <= reflect.Int64:
		return Signed
	case reflect.Uint <= kind && kind <= reflect.Uintptr:
		return Unsigned
	case kind == reflect.Float32 || kind == reflect.Float64:
		return Floating
	case kind == reflect.Complex64 || kind == reflect.Complex128:
		return Complex
	}
	return NotNumeric
}
