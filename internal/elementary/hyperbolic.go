package elementary

// Tanh32 returns the hyperbolic tangent of x.
func Tanh32(x float32) float32 {
	a := abs32(x)
	z := a * a
	y := fma32(a, z*tanhPoly32(z), a)

	// From 1 on, t = e^(-2a) is so small that 1 - 2t/(1+t) needs no division,
	// and t no second part of log 2.
	exponent := -2 * min(a, 10)
	k, n := nearest32(exponent, log2E)
	t := fromBits32(bits32(expReduced32(fma32(k, -ln2, exponent))) + n<<23)
	far := fma32(t, tanhFarPoly32(t), 1)
	if a >= 1 {
		y = far
	}
	return mulSign32(y, x)
}

// Sinh32 returns the hyperbolic sine of x.
func Sinh32(x float32) float32 {
	e := expm1Short(float64(min(abs32(x), 90)))
	return mulSign32(float32(0.5*(e+e/(e+1))), x)
}

// Cosh32 returns the hyperbolic cosine of x.
func Cosh32(x float32) float32 {
	s, p := expShort(float64(min(abs32(x), 90)))
	e := fma64(s, p, s)
	return float32(0.5 * (e + 1/e))
}

// Asinh32 returns the inverse hyperbolic sine of x.
func Asinh32(x float32) float32 {
	a := float64(abs32(x))
	y := logSpecial32(float32(logShort(a+sqrt64(fma64(a, a, 1)))), abs32(x))
	return unlessTiny32(mulSign32(y, x), x)
}

// Acosh32 returns the inverse hyperbolic cosine of x.
func Acosh32(x float32) float32 {
	w := float64(x)
	y := float32(logShort(w + sqrt64(fma64(w, w, -1))))
	if x == inf32() {
		y = x
	}
	if !(x >= 1) {
		y = nan32()
	}
	return y
}

// Atanh32 returns the inverse hyperbolic tangent of x.
func Atanh32(x float32) float32 {
	a := float64(abs32(x))
	y := float32(0.5 * logShort((1+a)/(1-a)))
	// At and beyond the poles, the special cases are those of -log(1 - |x|).
	return unlessTiny32(mulSign32(-logSpecial32(-y, 1-abs32(x)), x), x)
}

// Tanh64 returns the hyperbolic tangent of x.
func Tanh64(x float64) float64 {
	m, n := expSplit(2*min(abs64(x), 20), 0)
	unit := power64(-n)
	return unlessTiny64(mulSign64(m.plus(-unit).div(m.plus(unit)).round(), x), x)
}

// Sinh64 returns the hyperbolic sine of x.
func Sinh64(x float64) float64 { return unlessTiny64(mulSign64(expAverage(x, -1), x), x) }

// Cosh64 returns the hyperbolic cosine of x.
func Cosh64(x float64) float64 { return expAverage(x, 1) }

// expAverage returns (e^|x| + sign·e^-|x|)/2.
func expAverage(x, sign float64) float64 {
	m, n := expSplit(min(abs64(x), 711), 0)
	decay := pair{sign * power64(max(-2*n, -200)), 0}.div(m)
	return scale64(m.add(decay).round(), n-1)
}

// Past this, √(x² ± 1) is as good as x, and squaring may overflow.
const hugeLeg = 0x1p30

// Asinh64 returns the inverse hyperbolic sine of x.
func Asinh64(x float64) float64 {
	a := abs64(x)
	return unlessTiny64(mulSign64(logSpecial64(logWithRoot(a, 1), a), x), x)
}

// Acosh64 returns the inverse hyperbolic cosine of x.
func Acosh64(x float64) float64 {
	y := logWithRoot(x, -1)
	if x == inf64() {
		y = x
	}
	if !(x >= 1) {
		y = nan64()
	}
	return y
}

// logWithRoot returns log(a + √(a² + c)).
func logWithRoot(a, c float64) float64 {
	sum, scale := exactProduct(a, a).plus(c).normal().sqrt().plus(a), int32(0)
	if a > hugeLeg {
		sum, scale = pair{a, 0}, 1
	}
	return logOfPair(sum, scale)
}

// Atanh64 returns the inverse hyperbolic tangent of x.
func Atanh64(x float64) float64 {
	a := abs64(x)
	y := 0.5 * logOfPair(orderedSum(1, a).div(orderedSum(1, -a)).normal(), 0)
	// At and beyond the poles, the special cases are those of -log(1 - |x|).
	return unlessTiny64(mulSign64(-logSpecial64(-y, 1-a), x), x)
}
