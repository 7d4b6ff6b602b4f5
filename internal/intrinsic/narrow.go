package intrinsic

// Conversions to and from floats of 16 and 8 bits. They round to nearest even and keep
// subnormals; a NaN becomes some NaN. A target that lacks one compiles its body.

const (
	sign32 = 1 << 31
	inf32  = 0xff << 23
)

// F16ToF32 returns the value of an IEEE half.
func F16ToF32(h uint16) float32 {
	magnitude := uint32(h) & 0x7fff
	bits := widenFinite(magnitude, 10, 15)
	if magnitude >= 0x7c00 {
		bits |= inf32
	}
	return Float32frombits(bits | uint32(h)<<16&sign32)
}

// E4M3FNToF32 returns the value of an E4M3FN byte.
func E4M3FNToF32(b uint8) float32 {
	magnitude := uint32(b) & 0x7f
	bits := widenFinite(magnitude, 3, 7)
	if magnitude == 0x7f {
		bits |= inf32
	}
	return Float32frombits(bits | uint32(b)<<24&sign32)
}

// F32ToF16 rounds x to an IEEE half. Overflow gives Inf.
func F32ToF16(x float32) uint16 {
	return uint16(narrowClamped(x, 10, 15, 0x7c00, 0x7fff) | Float32bits(x)>>16&0x8000)
}

// F32ToE4M3FNSat rounds x to E4M3FN. Overflow and Inf give the largest finite value.
func F32ToE4M3FNSat(x float32) uint8 {
	return uint8(narrowClamped(x, 3, 7, 0x7e, 0x7f) | Float32bits(x)>>24&0x80)
}

// F32ToE5M2Sat rounds x to E5M2. Overflow and Inf give the largest finite value.
func F32ToE5M2Sat(x float32) uint8 {
	return uint8(narrowClamped(x, 2, 15, 0x7b, 0x7f) | Float32bits(x)>>24&0x80)
}

// F32ToBF16 rounds x to a bfloat16. Overflow gives Inf.
func F32ToBF16(x float32) uint16 {
	rounded := shiftToEven(Float32bits(x), 16)
	if x != x {
		rounded = 0x7fff
	}
	return uint16(rounded)
}

// F64ToF16 rounds x to an IEEE half, once. Overflow gives Inf.
func F64ToF16(x float64) uint16 {
	// Folding the bits that float32 lacks into its last one makes the first conversion exact
	// throughout the range of a half, and cannot make a tie for the second.
	const dropped = 1<<29 - 1
	bits := Float64bits(x)
	odd := float32(Float64frombits((bits | (bits&dropped + dropped)) &^ dropped))
	return uint16(narrowClamped(odd, 10, 15, 0x7c00, 0x7fff) | uint32(bits>>48)&0x8000)
}

// widenFinite returns the float32 bits of a magnitude in a format with that many fraction bits
// and that bias. It does no arithmetic on subnormal floats, which is slow on many CPUs.
func widenFinite(magnitude, fraction, bias uint32) uint32 {
	bits := magnitude<<(23-fraction) + (127-bias)<<23
	if magnitude < 1<<fraction {
		// Read as the first normal binade, the value is too large by the smallest normal.
		bits = Float32bits(Float32frombits(bits+1<<23) - Float32frombits((128-bias)<<23))
	}
	return bits
}

// narrowClamped returns the code for the magnitude of x in a format with that many fraction bits
// and that bias: at most limit, or nan.
func narrowClamped(x float32, fraction, bias, limit, nan uint32) uint32 {
	magnitude := Float32bits(x) &^ sign32
	code := min(shiftToEven(magnitude-(127-bias)<<23, 23-fraction), limit)
	if magnitude < (128-bias)<<23 {
		// The last place of pivot is the format's smallest subnormal, so the sum does the rounding.
		pivot := (128 - bias + 23 - fraction) << 23
		code = Float32bits(Float32frombits(magnitude)+Float32frombits(pivot)) - pivot
	}
	if magnitude > inf32 {
		code = nan
	}
	return code
}

// shiftToEven divides x by 2^n, rounding to nearest even.
func shiftToEven(x, n uint32) uint32 { return (x + (1<<(n-1) - 1) + x>>n&1) >> n }
