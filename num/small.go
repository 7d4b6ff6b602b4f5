package num

import "github.com/gander-gpu/gander/internal/intrinsic"

// This file holds all that differs between the small floats: the layout, the way to float32 and the
// way back. Their methods are the same for all, and come from one template.
//
// They compute in float32 and round again, which gives the correctly rounded result: for + - * /
// and square root it is enough that 24 bits are at least twice the narrower precision plus two
// (Figueroa, "When is double rounding innocuous?", 1995).
//
// Each struct starts with an empty field of its own, so that a conversion such as Float16(b) does not
// compile. No field can forbid == as well, as every type that lacks it has a pointer's alignment.

//go:generate go run ./internal/gensmall

// Float16 is IEEE 754's half precision: 5 exponent bits, 10 fraction bits, and at most 65504.
// Compare values with [Float16.Equal]: == compares encodings.
type Float16 struct {
	_    struct{ float16 struct{} }
	bits uint16
}

// BFloat16 is the upper half of a float32: 8 exponent bits and 7 fraction bits.
// Compare values with [BFloat16.Equal]: == compares encodings.
type BFloat16 struct {
	_    struct{ bfloat16 struct{} }
	bits uint16
}

// Float8E4M3 has 4 exponent bits, 3 fraction bits, IEEE's infinities and NaNs, and is at most 240.
// Compare values with [Float8E4M3.Equal]: == compares encodings.
type Float8E4M3 struct {
	_    struct{ e4m3 struct{} }
	bits uint8
}

// Float8E4M3FN has 4 exponent bits and 3 fraction bits, and is at most 448. It has no infinities, so
// overflow gives NaN. Compare values with [Float8E4M3FN.Equal]: == compares encodings.
type Float8E4M3FN struct {
	_    struct{ e4m3fn struct{} }
	bits uint8
}

// Float8E5M2 is the upper half of a [Float16]: 5 exponent bits, 2 fraction bits, and at most 57344.
// Compare values with [Float8E5M2.Equal]: == compares encodings.
type Float8E5M2 struct {
	_    struct{ e5m2 struct{} }
	bits uint8
}

// SmallFloat holds the floats of 16 and 8 bits.
type SmallFloat interface {
	Float16 | BFloat16 | Float8E4M3 | Float8E4M3FN | Float8E5M2
	Float32() float32
	Float64() float64
	IsNaN() bool
	IsInf() bool
	String() string
}

// Float32 returns the value of x, exactly.
func (x Float16) Float32() float32 { return intrinsic.F16ToF32(x.bits) }

// Float32 returns the value of x, exactly.
func (x BFloat16) Float32() float32 { return intrinsic.Float32frombits(uint32(x.bits) << 16) }

// Float32 returns the value of x, exactly.
func (x Float8E5M2) Float32() float32 { return intrinsic.F16ToF32(uint16(x.bits) << 8) }

// Float32 returns the value of x, exactly.
func (x Float8E4M3FN) Float32() float32 { return intrinsic.E4M3FNToF32(x.bits) }

// Float32 returns the value of x, exactly.
func (x Float8E4M3) Float32() float32 {
	f := intrinsic.E4M3FNToF32(x.bits)
	if intrinsic.Abs32(f) >= 256 { // the top binade holds Inf and the NaNs, as float32's does
		f = intrinsic.Float32frombits(intrinsic.Float32bits(f) | 0xff<<23)
	}
	return f
}

func roundFloat16(x float32) Float16 { return Float16{bits: intrinsic.F32ToF16(x)} }

func roundBFloat16(x float32) BFloat16 { return BFloat16{bits: intrinsic.F32ToBF16(x)} }

// Hardware has only saturating conversions to 8 bits, so overflow is put back afterwards.

func roundFloat8E5M2(x float32) Float8E5M2 {
	bits := intrinsic.F32ToE5M2Sat(x)
	if intrinsic.Abs32(x) >= 61440 { // halfway from 57344, which is odd, to 65536
		bits++
	}
	return Float8E5M2{bits: bits}
}

func roundFloat8E4M3FN(x float32) Float8E4M3FN {
	bits := intrinsic.F32ToE4M3FNSat(x)
	if intrinsic.Abs32(x) > 464 { // halfway from 448, which is even, to 480
		bits++
	}
	return Float8E4M3FN{bits: bits}
}

func roundFloat8E4M3(x float32) Float8E4M3 {
	bits := intrinsic.F32ToE4M3FNSat(x)
	if intrinsic.Abs32(x) >= 256 { // E4M3FN's code for 256 is that of Inf here
		bits &^= 7
	}
	return Float8E4M3{bits: bits}
}

// widenSmall returns the value of the small float x.
func widenSmall[T Number](x T) float32 {
	switch x := any(x).(type) {
	case Float16:
		return x.Float32()
	case BFloat16:
		return x.Float32()
	case Float8E4M3:
		return x.Float32()
	case Float8E4M3FN:
		return x.Float32()
	}
	return reinterpret[Float8E5M2](x).Float32()
}

// roundSmall rounds x to the small float T.
func roundSmall[T Number](x float32) T {
	var zero T
	switch any(zero).(type) {
	case Float16:
		return reinterpret[T](roundFloat16(x))
	case BFloat16:
		return reinterpret[T](roundBFloat16(x))
	case Float8E4M3:
		return reinterpret[T](roundFloat8E4M3(x))
	case Float8E4M3FN:
		return reinterpret[T](roundFloat8E4M3FN(x))
	}
	return reinterpret[T](roundFloat8E5M2(x))
}

// saturateSmall rounds x to the small float T, and at most to its largest finite value.
func saturateSmall[T Number](x float32) T {
	var zero T
	switch any(zero).(type) {
	case Float16:
		return roundSmall[T](clampMagnitude(x, 65504))
	case BFloat16:
		return roundSmall[T](clampMagnitude(x, 0x1.fep127))
	case Float8E4M3:
		return reinterpret[T](intrinsic.F32ToE4M3FNSat(clampMagnitude(x, 240)))
	case Float8E4M3FN:
		return reinterpret[T](intrinsic.F32ToE4M3FNSat(x))
	}
	return reinterpret[T](intrinsic.F32ToE5M2Sat(x))
}
