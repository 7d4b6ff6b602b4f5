package elementary

import "github.com/gander-gpu/gander/internal/intrinsic"

const (
	sign32, sign64 = 1 << 31, 1 << 63

	// Adding a shifter to a much smaller number rounds it to an integer, which is
	// left in the low bits of the sum. That is far cheaper on a GPU than rounding
	// and converting.
	shifter32, shifter64 = 0x1.8p23, 0x1.8p52

	// Below these, an odd function of slope 1 rounds to its argument.
	tiny32, tiny64 = 0x1p-13, 0x1p-28
)

func fma32(x, y, z float32) float32 { return intrinsic.FMA32(x, y, z) }
func fma64(x, y, z float64) float64 { return intrinsic.FMA64(x, y, z) }
func abs32(x float32) float32       { return intrinsic.Abs32(x) }
func abs64(x float64) float64       { return intrinsic.Abs64(x) }
func sqrt64(x float64) float64      { return intrinsic.Sqrt64(x) }
func bits32(x float32) uint32       { return intrinsic.Float32bits(x) }
func bits64(x float64) uint64       { return intrinsic.Float64bits(x) }
func fromBits32(b uint32) float32   { return intrinsic.Float32frombits(b) }
func fromBits64(b uint64) float64   { return intrinsic.Float64frombits(b) }

func inf32() float32 { return fromBits32(0xff << 23) }
func inf64() float64 { return fromBits64(0x7ff << 52) }
func nan32() float32 { return fromBits32(0x1ff << 22) }
func nan64() float64 { return fromBits64(0xfff << 51) }

func signbit64(x float64) bool { return int64(bits64(x)) < 0 }
func isInteger(x float64) bool { return intrinsic.Trunc64(x) == x }

// isOdd reports whether x is an odd integer.
func isOdd(x float64) bool { return isInteger(x) && !isInteger(x*0.5) }

// mulSign32 returns x, negated if the sign bit of y is set.
func mulSign32(x, y float32) float32 { return fromBits32(bits32(x) ^ bits32(y)&sign32) }

// mulSign64 returns x, negated if the sign bit of y is set.
func mulSign64(x, y float64) float64 { return fromBits64(bits64(x) ^ bits64(y)&sign64) }

// nearest32 returns the integer nearest to x·y, which must be below 2^22 in
// magnitude, and the same integer in the low 22 bits of n.
func nearest32(x, y float32) (k float32, n uint32) {
	shifted := fma32(x, y, shifter32)
	return shifted - shifter32, bits32(shifted)
}

// nearest64 returns the integer nearest to x·y, which must be below 2^51 in
// magnitude, and its low 32 bits.
func nearest64(x, y float64) (k float64, n int32) {
	shifted := fma64(x, y, shifter64)
	return shifted - shifter64, int32(bits64(shifted))
}

// power32 returns 2^n, for n in [-126, 127]. It ignores all but the low 9 bits of n.
func power32(n uint32) float32 { return fromBits32(n<<23 + 127<<23) }

// power64 returns 2^n, for n in [-1022, 1023].
func power64(n int32) float64 { return fromBits64(uint64(uint32(n+1023)<<20) << 32) }

// scale32 returns x·2^n, for n in [-252, 254], rounding only a subnormal result.
// It ignores all but the low 10 bits of n.
func scale32(x float32, n uint32) float32 { return x * power32(n>>1) * power32(n-n>>1) }

// scale64 returns x·2^n, for n in [-2044, 2046], rounding only a subnormal result.
func scale64(x float64, n int32) float64 { return x * power64(n>>1) * power64(n-n>>1) }

// unlessTiny32 returns y, the value at x of an odd function of slope 1, or x
// itself where that is as good, and y may have suffered underflow or cancellation.
func unlessTiny32(y, x float32) float32 {
	if abs32(x) < tiny32 {
		return x
	}
	return y
}

// unlessTiny64 is [unlessTiny32] for float64.
func unlessTiny64(y, x float64) float64 {
	if abs64(x) < tiny64 {
		return x
	}
	return y
}
