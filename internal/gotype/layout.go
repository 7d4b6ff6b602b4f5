package gotype

import (
	"reflect"

	"github.com/gander-gpu/gander/internal/ceil"
)

// word is the size of a pointer wherever Gander runs.
const word = 8

// Size is the number of bytes that a value takes.
func (t *Type) Size() int64 {
	switch t.Kind {
	case reflect.Bool, reflect.Int8, reflect.Uint8:
		return 1
	case reflect.Int16, reflect.Uint16:
		return 2
	case reflect.Int32, reflect.Uint32, reflect.Float32:
		return 4
	case reflect.Complex128, reflect.String, reflect.Interface:
		return 2 * word
	case reflect.Slice:
		return 3 * word
	case reflect.Array:
		return int64(t.Len) * t.Elem().Size()
	case reflect.Struct:
		_, end := t.Offsets()
		if end > 0 && t.Elem().Size() == 0 { // so that the last field's address lies inside the struct
			end++
		}
		return ceil.To(end, t.Align())
	}
	return word
}

// Align is the number of which a value's address is a multiple.
func (t *Type) Align() int64 {
	switch t.Kind {
	case reflect.Complex64:
		return 4
	case reflect.Array, reflect.Struct:
		align := int64(1)
		for _, p := range t.Parts {
			align = max(align, p.Align())
		}
		return align
	}
	return min(t.Size(), word)
}

// Offsets gives where each field of a struct begins, and where the last ends.
func (t *Type) Offsets() (offsets []int64, end int64) {
	for _, p := range t.Parts {
		end = ceil.To(end, p.Align())
		offsets, end = append(offsets, end), end+p.Size()
	}
	return offsets, end
}
