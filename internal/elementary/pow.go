package elementary

// Pow32 returns x^y.
func Pow32(x, y float32) float32 {
	base, power := float64(x), float64(y)
	a := abs64(base)
	exponent := power * logSpecial64(logShort(a), a)
	s, p := expShort(min(max(exponent, -110), 110))
	return float32(powSpecial(fma64(s, p, s), base, power))
}

// Pow64 returns x^y.
func Pow64(x, y float64) float64 {
	const limit = 750 // past overflow and underflow
	a := abs64(x)
	log := logWide(a)
	log.hi = logSpecial64(log.hi, a)
	exponent := log.times(y)
	if abs64(exponent.hi) > limit {
		exponent = pair{mulSign64(limit, exponent.hi), 0}
	}
	m, n := expSplit(exponent.hi, exponent.lo)
	return powSpecial(scale64(m.hi, n), x, y)
}

// powSpecial returns x^y, given p = exp(y·log|x|).
func powSpecial(p, x, y float64) float64 {
	if y == 0 || x == 1 || x == -1 && isInteger(y) {
		p = 1
	}
	if isOdd(y) {
		p = mulSign64(p, x)
	}
	if x < 0 && x > -inf64() && !isInteger(y) {
		p = nan64()
	}
	return p
}

// Cbrt32 returns the cube root of x.
func Cbrt32(x float32) float32 {
	a := float64(abs32(x))
	inverse := refineInverseCbrt(guessInverseCbrt(a), a)
	return mulSign32(float32(cbrtFromInverse(inverse, a)), x)
}

// Cbrt64 returns the cube root of x.
func Cbrt64(x float64) float64 {
	a, undo := abs64(x), 1.0
	if a < 0x1p-900 {
		a, undo = a*0x1p300, 0x1p-100
	}
	if a > 0x1p900 {
		a, undo = a*0x1p-300, 0x1p100
	}
	inverse := refineInverseCbrt(refineInverseCbrt(guessInverseCbrt(a), a), a)
	return mulSign64(cbrtFromInverse(inverse, a)*undo, x)
}

// guessInverseCbrt returns a^(-1/3) within 3.5%, by treating the bits of a as its logarithm.
func guessInverseCbrt(a float64) float64 {
	const bias = 1023<<20*4/3 - 1<<20/15 // lowered to centre the error
	return fromBits64(uint64(bias-uint32(bits64(a)>>32)/3) << 32)
}

// refineInverseCbrt quadruples the good bits of y ≈ a^(-1/3), by the series of (1-h)^(-1/3).
func refineInverseCbrt(y, a float64) float64 {
	h := fma64(-a*y, y*y, 1)
	return fma64(y*h, fma64(fma64(14.0/81, h, 2.0/9), h, 1.0/3), y)
}

// cbrtFromInverse returns the cube root of a, given y ≈ a^(-1/3). Its Newton step nearly doubles the good bits.
func cbrtFromInverse(y, a float64) float64 {
	root := a * y * y
	square := exactProduct(root, root)
	miss := fma64(square.lo, root, fma64(square.hi, root, -a))
	root = fma64(miss, y*y*(-1.0/3), root)
	if a == 0 || a == inf64() {
		return a
	}
	return root
}

// Hypot32 returns √(x² + y²).
func Hypot32(x, y float32) float32 {
	a, b := float64(abs32(x)), float64(abs32(y))
	return float32(hypotSpecial(sqrt64(fma64(a, a, b*b)), a, b))
}

// Hypot64 returns √(x² + y²).
func Hypot64(x, y float64) float64 {
	a, b := abs64(x), abs64(y)
	far, near := max(a, b), min(a, b)
	s, undo := balance(far)
	far, near = far*s, near*s
	root := exactProduct(far, far).add(exactProduct(near, near)).sqrt()
	return hypotSpecial(root.round()*undo, a, b)
}

// hypotSpecial lets an infinite side win over a NaN.
func hypotSpecial(h, a, b float64) float64 {
	if a == inf64() || b == inf64() {
		return inf64()
	}
	return h
}

// balance returns a power of two that brings a positive number to where its
// square neither overflows nor loses bits as a pair, and the inverse of that power.
func balance(a float64) (s, undo float64) {
	s, undo = 1, 1
	if a < 0x1p-400 {
		s, undo = 0x1p700, 0x1p-700
	}
	if a > 0x1p400 {
		s, undo = 0x1p-700, 0x1p700
	}
	return s, undo
}
