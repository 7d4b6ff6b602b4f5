package elementary

// Erfinv64 returns the inverse error function of y.
func Erfinv64(y float64) float64 { return mulSign64(erfInverse(pair{abs64(y), 0}, 1-abs64(y)), y) }

// Erfcinv64 returns the inverse complementary error function of c.
func Erfcinv64(c float64) float64 {
	folded := min(c, 2-c)
	return mulSign64(erfInverse(orderedSum(1, -folded), folded), 1-c)
}

// erfInverse returns the x ≥ 0 for which erf x = y and erfc x = c. Both
// methods make a guess of some 34 bits, and take one Newton step.
func erfInverse(y pair, c float64) float64 {
	const erfAtPivot = 0.784
	switch {
	case c == 0:
		return inf64()
	case y.hi < tiny64: // scaled, lest the low half of the product underflow
		return pair{halfRootPi, halfRootPiRest}.times(y.hi*0x1p200).round() * 0x1p-200
	case y.hi < erfAtPivot:
		x := float64(y.hi * erfinvPoly(y.hi*y.hi))
		miss := erfPolyWide(exactProduct(x, x)).times(-x).add(y)
		return fma64(miss.round(), erfInverseSlope(x, 0), x)
	}
	root := sqrt64(-Log64(c))
	x := float64(root * erfcinvPoly(1/sqrt64(root)))
	m, n := erfcSplit(x)
	miss := m.plus(-float64(scale64(c, -n)))
	return fma64(miss.round(), erfInverseSlope(x, n), x)
}

// erfInverseSlope returns 2^n/erf'(x).
func erfInverseSlope(x float64, n int32) float64 {
	s, p := expShort(fma64(x, x, float64(n)*ln2))
	return halfRootPi * fma64(s, p, s)
}
