package num

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/intrinsic"
)

// Integer holds Go's integers.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Real holds Go's integers and floats, and the small floats.
type Real interface {
	Integer | ~float32 | ~float64 | Float16 | BFloat16 | Float8E4M3 | Float8E4M3FN | Float8E5M2
}

// Number holds the [Real] types and Go's complex numbers.
type Number interface {
	Real | ~complex64 | ~complex128
}

// A constraint that admits structs has no operators. Generic code therefore switches on its type's
// kind, and reinterprets values as the Go type of that kind. A kernel keeps only the case it takes.
type numberKind uintptr

// A kind is a class plus a size in bytes.
const (
	signedKinds numberKind = (iota + 1) << 5
	unsignedKinds
	floatKinds
	complexKinds
	kindSmall

	kindInt8, kindUint8         = signedKinds + 1, unsignedKinds + 1
	kindInt16, kindUint16       = signedKinds + 2, unsignedKinds + 2
	kindInt32, kindUint32       = signedKinds + 4, unsignedKinds + 4
	kindInt64, kindUint64       = signedKinds + 8, unsignedKinds + 8
	kindFloat32, kindComplex64  = floatKinds + 4, complexKinds + 8
	kindFloat64, kindComplex128 = floatKinds + 8, complexKinds + 16
)

func kindOf[T Number]() numberKind {
	var x T
	size := numberKind(unsafe.Sizeof(x))
	switch any(x).(type) { // on the host, quicker than ClassOf
	case Float16, BFloat16, Float8E4M3, Float8E4M3FN, Float8E5M2:
		return kindSmall
	case float32, float64:
		return floatKinds + size
	case int, int8, int16, int32, int64:
		return signedKinds + size
	case uint, uint8, uint16, uint32, uint64, uintptr:
		return unsignedKinds + size
	case complex64, complex128:
		return complexKinds + size
	}
	switch intrinsic.ClassOf[T]() {
	case intrinsic.Signed:
		return signedKinds + size
	case intrinsic.Unsigned:
		return unsignedKinds + size
	case intrinsic.Floating:
		return floatKinds + size
	}
	return complexKinds + size
}

// reinterpret returns x as a type with the same layout.
func reinterpret[To, From Number](x From) (to To) {
	if unsafe.Sizeof(to) == unsafe.Sizeof(x) { // false only in the cases that a kind rules out
		to = *(*To)(unsafe.Pointer(&x))
	}
	return to
}
