package num

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/intrinsic"
)

// These functions stand for Go's operators in code that is written once for Go's numbers and the
// small floats. In a kernel each costs what the operator or the method does. No two of them fuse.

// Add returns x + y.
func Add[T Number](x, y T) T { return operate(opAdd, x, y) }

// Sub returns x - y.
func Sub[T Number](x, y T) T { return operate(opSub, x, y) }

// Mul returns x * y.
func Mul[T Number](x, y T) T { return operate(opMul, x, y) }

// Div returns x / y. It panics if y is the integer 0.
func Div[T Number](x, y T) T { return operate(opDiv, x, y) }

// Neg returns -x.
func Neg[T Number](x T) T { return operate(opNeg, x, x) }

// Abs returns the magnitude of x. The least value of a signed integer wraps around to itself.
func Abs[T Real](x T) T { return operate(opAbs, x, x) }

// Min is the built-in min: NaN if either operand is NaN, and -0 below +0.
func Min[T Real](x, y T) T { return operate(opMin, x, y) }

// Max is the built-in max: NaN if either operand is NaN, and +0 above -0.
func Max[T Real](x, y T) T { return operate(opMax, x, y) }

// Equal reports whether x and y are the same number: -0 equals +0, and NaN equals nothing.
func Equal[T Number](x, y T) bool {
	if kindOf[T]() == kindSmall {
		return widenSmall(x) == widenSmall(y)
	}
	return x == y
}

// IsNaN reports whether x is a NaN, or has a part that is.
func IsNaN[T Number](x T) bool { return !Equal(x, x) }

// Less reports whether x < y. It is false if either is NaN.
func Less[T Real](x, y T) bool { return precedes(x, y, false) }

// LessEqual reports whether x <= y. It is false if either is NaN.
func LessEqual[T Real](x, y T) bool { return precedes(x, y, true) }

// Compare returns -1, 0 or +1 in the order of cmp.Compare: NaNs first, and -0 equal to +0.
func Compare[T Real](x, y T) int {
	order := 0
	if !IsNaN(y) && !LessEqual(y, x) {
		order = -1
	}
	if !IsNaN(x) && !LessEqual(x, y) {
		order = +1
	}
	return order
}

type operator uint8

const (
	opAdd operator = iota
	opSub
	opMul
	opDiv
	opMin
	opMax
	opNeg
	opAbs
)

// goReal holds the types that have Go's arithmetic and order.
type goReal interface{ Integer | float32 | float64 }

func operate[T Number](op operator, x, y T) T {
	switch kindOf[T]() {
	case kindSmall:
		return operateSmall(op, x, y)
	case kindFloat32:
		if op == opAbs {
			return reinterpret[T](intrinsic.Abs32(reinterpret[float32](x)))
		}
		return operateAs[float32](op, x, y)
	case kindFloat64:
		if op == opAbs {
			return reinterpret[T](intrinsic.Abs64(reinterpret[float64](x)))
		}
		return operateAs[float64](op, x, y)
	case kindInt8:
		return operateAs[int8](op, x, y)
	case kindInt16:
		return operateAs[int16](op, x, y)
	case kindInt32:
		return operateAs[int32](op, x, y)
	case kindInt64:
		return operateAs[int64](op, x, y)
	case kindUint8:
		return operateAs[uint8](op, x, y)
	case kindUint16:
		return operateAs[uint16](op, x, y)
	case kindUint32:
		return operateAs[uint32](op, x, y)
	case kindUint64:
		return operateAs[uint64](op, x, y)
	case kindComplex64:
		return reinterpret[T](operateComplex64(op, reinterpret[complex64](x), reinterpret[complex64](y)))
	}
	return reinterpret[T](operateComplex128(op, reinterpret[complex128](x), reinterpret[complex128](y)))
}

func operateAs[G goReal, T Number](op operator, x, y T) T {
	return reinterpret[T](operateReal(op, reinterpret[G](x), reinterpret[G](y)))
}

func operateReal[G goReal](op operator, x, y G) G {
	switch op {
	case opAdd:
		return x + y
	case opSub:
		return x - y
	case opMul:
		return G(x * y) //nolint:unconvert // the conversion forbids fusing
	case opDiv:
		return x / y
	case opMin:
		return min(x, y)
	case opMax:
		return max(x, y)
	}
	if op == opAbs && x >= 0 {
		return x
	}
	return -x
}

func operateSmall[T Number](op operator, x, y T) T {
	switch {
	case op != opNeg && op != opAbs:
		return roundSmall[T](operateReal(op, widenSmall(x), widenSmall(y)))
	case unsafe.Sizeof(x) == 2:
		return changeSign[uint16](op, x, 0x8000)
	}
	return changeSign[uint8](op, x, 0x80)
}

func changeSign[B uint8 | uint16, T Number](op operator, x T, sign B) T {
	if op == opAbs {
		return reinterpret[T](reinterpret[B](x) &^ sign)
	}
	return reinterpret[T](reinterpret[B](x) ^ sign)
}

func operateComplex64(op operator, x, y complex64) complex64 {
	switch op {
	case opAdd:
		return x + y
	case opSub:
		return x - y
	case opNeg:
		return -x
	}
	return complex64(operateComplex128(op, complex128(x), complex128(y)))
}

// operateComplex128 spells out products and quotients, which Go fuses on some processors.
func operateComplex128(op operator, x, y complex128) complex128 {
	switch op {
	case opAdd:
		return x + y
	case opSub:
		return x - y
	case opMul:
		a, b, c, d := real(x), imag(x), real(y), imag(y)
		return complex(float64(a*c)-float64(b*d), float64(a*d)+float64(b*c))
	case opDiv:
		return intrinsic.ComplexDiv(x, y)
	}
	return -x
}

func precedes[T Real](x, y T, orEqual bool) bool {
	switch kindOf[T]() {
	case kindSmall:
		return precedesAs[float32](widenSmall(x), widenSmall(y), orEqual)
	case kindFloat32:
		return precedesAs[float32](x, y, orEqual)
	case kindFloat64:
		return precedesAs[float64](x, y, orEqual)
	case kindInt8:
		return precedesAs[int8](x, y, orEqual)
	case kindInt16:
		return precedesAs[int16](x, y, orEqual)
	case kindInt32:
		return precedesAs[int32](x, y, orEqual)
	case kindInt64:
		return precedesAs[int64](x, y, orEqual)
	case kindUint8:
		return precedesAs[uint8](x, y, orEqual)
	case kindUint16:
		return precedesAs[uint16](x, y, orEqual)
	case kindUint32:
		return precedesAs[uint32](x, y, orEqual)
	}
	return precedesAs[uint64](x, y, orEqual)
}

func precedesAs[G goReal, T Real](x, y T, orEqual bool) bool {
	if orEqual {
		return reinterpret[G](x) <= reinterpret[G](y)
	}
	return reinterpret[G](x) < reinterpret[G](y)
}
