package math

// hasExponent reports whether x is finite and not zero.
func hasExponent(x float64) bool { return x != 0 && Abs(x) <= MaxFloat64 }

// split returns x as significand * 2^exp, with a significand in ±[1, 2), if x has an exponent.
func split(x float64) (significand float64, exp int) {
	bias := exponentBias
	if Abs(x) < 0x1p-1022 {
		x, bias = x*0x1p64, bias+64
	}
	bits := Float64bits(x)
	return Float64frombits(bits&^exponentMask | exponentBias<<fractionBits), int(bits&exponentMask>>fractionBits) - bias
}

// powerOfTwo returns 2^n, which must be a normal number.
func powerOfTwo(n int) float64 { return Float64frombits(uint64(n+exponentBias) << fractionBits) }

// Frexp returns x as frac * 2^exp, with frac in ±[½, 1). Zero, Inf and NaN give themselves and 0.
func Frexp(x float64) (frac float64, exp int) {
	if !hasExponent(x) {
		return x, 0
	}
	significand, exp := split(x)
	return significand / 2, exp + 1
}

// Ldexp returns frac * 2^exp, rounded once.
func Ldexp(frac float64, exp int) float64 {
	if !hasExponent(frac) {
		return frac
	}
	significand, own := split(frac)
	// Past ±1100 every result is Inf or zero. Of the two products only the second can round.
	exp = min(max(exp+own, -1100), 1100)
	return float64(significand * powerOfTwo(exp>>1) * powerOfTwo(exp-exp>>1))
}

// Ilogb returns the binary exponent of x: MinInt32 for zero, and MaxInt32 for Inf and NaN.
func Ilogb(x float64) int {
	if x == 0 {
		return MinInt32
	}
	if !hasExponent(x) {
		return MaxInt32
	}
	_, exp := split(x)
	return exp
}

// Logb returns the binary exponent of x: -Inf for zero, +Inf for Inf, and NaN for NaN.
func Logb(x float64) float64 {
	if x == 0 {
		return Inf(-1)
	}
	if !hasExponent(x) {
		return Abs(x)
	}
	_, exp := split(x)
	return float64(int32(exp))
}

// Go forms 10^n from two rounded factors, so the correctly rounded power would differ from it.
var (
	finePowers = [32]float64{
		1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
		1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22, 1e23, 1e24, 1e25, 1e26, 1e27, 1e28, 1e29, 1e30, 1e31,
	}
	coarsePowers = [20]float64{
		1e-320, 1e-288, 1e-256, 1e-224, 1e-192, 1e-160, 1e-128, 1e-96, 1e-64, 1e-32,
		1, 1e32, 1e64, 1e96, 1e128, 1e160, 1e192, 1e224, 1e256, 1e288,
	}
)

// Pow10 returns 10^n: 0 below n = -323, and +Inf above n = 308.
func Pow10(n int) float64 {
	switch {
	case n < -323:
		return 0
	case n > 308:
		return Inf(+1)
	case n < 0:
		return coarsePowers[10+n/32] / finePowers[-n&31]
	}
	return float64(coarsePowers[10+n/32] * finePowers[n&31])
}
