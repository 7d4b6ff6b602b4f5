package elementary

// Below erfPivot, erf is an odd polynomial. From there on, erfc is under 1/4,
// so that its errors shrink in 1 - erfc.
const erfPivot = 0.875

// Erf32 returns the error function of x.
func Erf32(x float32) float32 {
	a := abs32(x)
	y := fma32(a, erfPoly32(a*a), a)

	g := erfFarPoly32(min(a, 4) - erfPivot) // log₂(4 erfc a)
	shifted := g + shifter32
	far := fma32(-power32(bits32(shifted)-2), exp2Reduced32(g-(shifted-shifter32)), 1)
	if a >= erfPivot {
		y = far
	}
	return mulSign32(y, x)
}

// Erf64 returns the error function of x.
func Erf64(x float64) float64 {
	a := abs64(x)
	if a >= erfPivot {
		return mulSign64(1-erfcPositive64(a), x)
	}
	ratio := erfPolyWide(exactProduct(a, a))
	return mulSign64(fma64(a, (ratio.hi-1)+ratio.lo, a), x)
}

// With t = 1/(a + 3/2), erfc a = t·exp(-a² + 3t/2 - 9/16 + R(t)), where |R| < 1/20.
// The large terms of the exponent are added without error by first rounding t and
// a² to fixed-point grids. What those roundings lose joins R.

// erfcOrigin is the value of t around which R is expanded.
const erfcOrigin = 0.4375

// Erfc32 returns the complementary error function of x.
func Erfc32(x float32) float32 {
	a := min(abs32(x), 10.1)
	t := (1/(a+1.5) + 1) - 1
	miss := fma32(-t, a, fma32(-1.5, t, 1)) // the true t is t·(1 + miss)
	square := fma32(a, a, 128) - 128
	rest := erfcPoly32(fma32(t, miss, t-erfcOrigin))

	k, n := nearest32(fma32(1.5, t, -0.5625)-square+rest, log2E)
	large := fma32(1.5, t, fma32(k, -ln2Hi32, -0.5625)-square)
	small := fma32(miss, fma32(1.5, t, 1), fma32(k, -ln2Lo32, fma32(-a, a, square)))
	hi, lo := expm1Reduced32(large, small+rest)

	product := fma32(t, hi, t)
	y := float32(scale32(product+fma32(t, lo, fma32(t, hi, t-product)), n))
	if x < 0 {
		return 2 - y
	}
	return y
}

// NormalBelow32 returns the normal distribution function of x. It costs far less than [Erfc32], and its
// error is below 6 + x² ulps.
func NormalBelow32(x float32) float32 {
	_, y := normalTail32(x)
	if x > 0 {
		y = 1 - y
	}
	return y
}

// GELU32 returns x times [NormalBelow32], as accurately, and 0 at -Inf.
func GELU32(x float32) float32 {
	a, y := normalTail32(x)
	return fma32(-a, y, max(x, fromBits32(sign32)))
}

// normalTail32 returns |x|, cut off where the tail has underflowed, and the normal distribution's tail beyond
// that. The tail is a power of two whose exponent is one polynomial, which needs no division.
func normalTail32(x float32) (a, y float32) {
	const pivot, slope, shifter = 7, -log2E * 0x1.9884533d43651p-1, shifter32 + 64 // the number is √(2/π)
	a = min(abs32(x), 14.5)
	ratio := fma32(normalPoly32(a-pivot), a, slope)
	shifted := fma32(a, ratio, shifter)
	power := exp2Reduced32(fma32(a, ratio, shifter-shifted))
	return a, float32(fromBits32(bits32(power)+bits32(shifted)<<23) * 0x1p-65)
}

// Erfc64 returns the complementary error function of x.
func Erfc64(x float64) float64 {
	y := erfcPositive64(abs64(x))
	if x < 0 {
		return 2 - y
	}
	return y
}

func erfcPositive64(a float64) float64 {
	m, n := erfcSplit(min(a, 27.3))
	return float64(scale64(m.round(), n))
}

// erfcSplit returns erfc a as m·2^n, for a in [0, 27.3].
func erfcSplit(a float64) (m pair, n int32) {
	t := (1/(a+1.5) + 1) - 1
	miss := fma64(-t, a, fma64(-1.5, t, 1)) // the true t is t·(1 + miss)
	square := fma64(a, a, 1024) - 1024
	rest := erfcPoly64(fma64(t, miss, t-erfcOrigin))

	k, n := nearest64(fma64(1.5, t, -0.5625)-square+rest, log2E)
	large := fma64(1.5, t, fma64(k, -ln2Hi64, -0.5625)-square)
	small := fma64(miss, fma64(1.5, t, 1), fma64(k, -ln2Lo64, fma64(-a, a, square)))
	return expReduced64(orderedSum(large, small+rest)).times(t), n
}
