package intrinsic

// A target that lacks one of this file's operations compiles its body, so the bodies use no
// tables, loops or other optional operations.

// LeadingZeros32 counts the zero bits above the highest one bit of x: 32 for 0.
func LeadingZeros32(x uint32) uint32 { return leadingZeros32(x) }

// LeadingZeros64 counts the zero bits above the highest one bit of x: 64 for 0.
func LeadingZeros64(x uint64) uint64 { return leadingZeros64(x) }

// TrailingZeros32 counts the zero bits below the lowest one bit of x: 32 for 0.
func TrailingZeros32(x uint32) uint32 { return 32 - leadingZeros32((x-1)&^x) }

// TrailingZeros64 counts the zero bits below the lowest one bit of x: 64 for 0.
func TrailingZeros64(x uint64) uint64 { return 64 - leadingZeros64((x-1)&^x) }

// leadingZeros32 reads the position of the highest bit from the exponent of a float.
func leadingZeros32(x uint32) uint32 {
	// With no two adjacent ones, rounding cannot carry into the exponent. The half gives 0 the
	// exponent below that of 1. The top bit makes the float negative, and so the count too.
	f := float32(int32(x&^(x>>1))) + 0.5
	return uint32(max(127+31-int32(Float32bits(f)>>23), 0))
}

func leadingZeros64(x uint64) uint64 {
	word, skipped := uint32(x>>32), uint32(0)
	if word == 0 {
		word, skipped = uint32(x), 32
	}
	return uint64(skipped + leadingZeros32(word))
}

// Masks of the lower half of every field of 2, 4, 8 and 16 bits.
const (
	lowOf2  = 0x5555555555555555
	lowOf4  = 0x3333333333333333
	lowOf8  = 0x0f0f0f0f0f0f0f0f
	lowOf16 = 0x00ff00ff00ff00ff
)

// OnesCount32 counts the one bits of x.
func OnesCount32(x uint32) uint32 { return onesPerByte(x) * 0x01010101 >> 24 }

// OnesCount64 counts the one bits of x.
func OnesCount64(x uint64) uint64 {
	counts := onesPerByte(x)
	return uint64((uint32(counts) + uint32(counts>>32)) * 0x01010101 >> 24)
}

type word32or64 interface{ uint32 | uint64 }

// truncated cuts a 64-bit mask to the width of U.
func truncated[U word32or64](mask uint64) U { return U(mask) }

func onesPerByte[U word32or64](x U) U {
	x -= x >> 1 & truncated[U](lowOf2)
	x = x&truncated[U](lowOf4) + x>>2&truncated[U](lowOf4)
	return (x + x>>4) & truncated[U](lowOf8)
}

// Reverse32 returns the bits of x in the opposite order.
func Reverse32(x uint32) uint32 {
	x = reverseEach16(x)
	return x<<16 | x>>16
}

// Reverse64 returns the bits of x in the opposite order.
func Reverse64(x uint64) uint64 {
	x = swapHalves(reverseEach16(x), 16, 0x0000ffff0000ffff)
	return x<<32 | x>>32
}

func reverseEach16[U word32or64](x U) U {
	x = swapHalves(x, 1, lowOf2)
	x = swapHalves(x, 2, lowOf4)
	x = swapHalves(x, 4, lowOf8)
	return swapHalves(x, 8, lowOf16)
}

func swapHalves[U word32or64](x U, half uint, low uint64) U {
	return x&U(low)<<half | x>>half&U(low)
}

// MulHi32 returns the upper half of the 64-bit product of x and y.
func MulHi32(x, y uint32) uint32 { return uint32(uint64(x) * uint64(y) >> 32) }

// MulHiSigned32 returns the upper half of the 64-bit product of x and y.
func MulHiSigned32(x, y int32) int32 { return int32(int64(x) * int64(y) >> 32) }

// MulHi64 returns the upper half of the 128-bit product of x and y.
func MulHi64(x, y uint64) uint64 { return mulHi64(x, y) }

// MulHiSigned64 returns the upper half of the 128-bit product of x and y.
func MulHiSigned64(x, y int64) int64 {
	// Read as unsigned, a negative operand is too large by 2^64.
	return int64(mulHi64(uint64(x), uint64(y))) - x>>63&y - y>>63&x
}

func mulHi64(x, y uint64) uint64 {
	const low = 1<<32 - 1
	xHigh, xLow, yHigh, yLow := x>>32, x&low, y>>32, y&low
	first := xHigh*yLow + xLow*yLow>>32
	second := xLow*yHigh + first&low
	return xHigh*yHigh + first>>32 + second>>32
}
