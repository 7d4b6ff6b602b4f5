package core

import (
	"fmt"
	"reflect"
)

// Slice is what a kernel's []T gets. An argument stands for one if it points to a struct that begins with it.
type Slice[T any] struct{ Span }

func (Slice[T]) elem() reflect.Type { return reflect.TypeFor[T]() }

// Span is a run of elements in a buffer, or the error that took its place.
type Span struct {
	Buffer *Buffer
	Offset int64 // in bytes
	Len    int
	Err    error
}

// sliceElem gives the element type of an argument type that stands for a slice, or nil.
func sliceElem(t reflect.Type) reflect.Type {
	if t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct || t.Elem().NumField() == 0 {
		return nil
	}
	first := t.Elem().Field(0).Type
	if s, ok := reflect.Zero(first).Interface().(interface{ elem() reflect.Type }); ok && first.Kind() == reflect.Struct {
		return s.elem()
	}
	return nil
}

// isPlain reports whether a type is made of numbers and booleans only.
func isPlain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() == 0 || isPlain(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !isPlain(field.Type) {
				return false
			}
		}
		return true
	}
	return reflect.Bool <= t.Kind() && t.Kind() <= reflect.Complex128
}

// CheckElement fails for a type that device memory cannot hold.
func CheckElement[T any]() error {
	if t := reflect.TypeFor[T](); !isPlain(t) {
		return fmt.Errorf("gander: a device cannot hold %v: its elements must be numbers, booleans, or structs and arrays of them", t)
	}
	return nil
}
