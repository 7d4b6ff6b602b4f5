package num

import (
	"unsafe"

	"github.com/gander-gpu/gander/internal/intrinsic"
)

// Sqrt returns the square root of x, correctly rounded.
func Sqrt[T AnyFloat](x T) T { return unary(x, intrinsic.Sqrt32, intrinsic.Sqrt64) }

// Floor returns the greatest integer that is not above x.
func Floor[T AnyFloat](x T) T { return unary(x, intrinsic.Floor32, intrinsic.Floor64) }

// Ceil returns the least integer that is not below x.
func Ceil[T AnyFloat](x T) T { return unary(x, intrinsic.Ceil32, intrinsic.Ceil64) }

// Trunc rounds x to an integer, towards zero.
func Trunc[T AnyFloat](x T) T { return unary(x, intrinsic.Trunc32, intrinsic.Trunc64) }

// RoundToEven rounds x to the nearest integer, and ties to the even one.
func RoundToEven[T AnyFloat](x T) T { return unary(x, intrinsic.RoundEven32, intrinsic.RoundEven64) }

// Round rounds x to the nearest integer, and ties away from zero.
func Round[T AnyFloat](x T) T { return unary(x, round32, round64) }

// A whole half would carry the number just below ½ up to 1.

func round32(x float32) float32 { return intrinsic.Trunc32(x + Copysign(0.5-0x1p-25, x)) }

func round64(x float64) float64 { return intrinsic.Trunc64(x + Copysign(0.5-0x1p-54, x)) }

// FMA returns x*y + z, rounded once.
func FMA[T Float](x, y, z T) T {
	if isFloat64(x) {
		return T(intrinsic.FMA64(float64(x), float64(y), float64(z)))
	}
	return T(intrinsic.FMA32(float32(x), float32(y), float32(z)))
}

// Copysign returns x with the sign bit of sign.
func Copysign[T Float](x, sign T) T {
	if isFloat64(x) {
		magnitude := intrinsic.Float64bits(float64(x)) &^ (1 << 63)
		return T(intrinsic.Float64frombits(magnitude | intrinsic.Float64bits(float64(sign))&(1<<63)))
	}
	magnitude := intrinsic.Float32bits(float32(x)) &^ (1 << 31)
	return T(intrinsic.Float32frombits(magnitude | intrinsic.Float32bits(float32(sign))&(1<<31)))
}

// Conj returns the complex conjugate of z.
func Conj[T ~complex64 | ~complex128](z T) T {
	if unsafe.Sizeof(z) == 8 {
		c := complex64(z)
		return T(complex(real(c), -imag(c)))
	}
	c := complex128(z)
	return T(complex(real(c), -imag(c)))
}
