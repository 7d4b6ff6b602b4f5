package kernel

import (
	"fmt"
	"reflect"

	"github.com/gander-gpu/gander/internal/intrinsic"
)

// Printf formats as [fmt.Printf] does. The text is written when the host next waits for the device,
// ordered by launch and then by item.
//
// The format is a constant. The arguments are bools, numbers and strings; a named type prints as its
// underlying type, without its methods.
func Printf(t Thread, format string, args ...any) {
	// The compiler replaces calls of Printf, so only the go device runs this body.
	plain := make([]any, len(args))
	for i, arg := range args {
		plain[i] = underlying(arg)
	}
	intrinsic.Print(t.item, fmt.Sprintf(format, plain...))
}

var basicValues = [...]any{
	false, "", int(0), int8(0), int16(0), int32(0), int64(0),
	uint(0), uint8(0), uint16(0), uint32(0), uint64(0), uintptr(0),
	float32(0), float64(0), complex64(0), complex128(0),
}

func underlying(arg any) any {
	v := reflect.ValueOf(arg)
	for _, basic := range basicValues {
		if typ := reflect.TypeOf(basic); typ.Kind() == v.Kind() {
			return v.Convert(typ).Interface()
		}
	}
	return arg
}
