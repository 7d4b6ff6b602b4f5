package elementary

// Every inverse trigonometric function is the angle of a point. By symmetry, that
// is a multiple of π/4, plus or minus the arctangent of a ratio below tan(π/8).

const tanEighthPi = 0.41421356 // √2 - 1

// Atan32 returns the arctangent of x.
func Atan32(x float32) float32 {
	return mulSign32(angleShort(float64(min(abs32(x), 0x1p30)), 1), x)
}

// Asin32 returns the arcsine of x.
func Asin32(x float32) float32 {
	a := float64(abs32(x))
	return mulSign32(angleShort(a, sqrt64(fma64(-a, a, 1))), x)
}

// Acos32 returns the arccosine of x.
func Acos32(x float32) float32 {
	w := float64(x)
	return angleShort(sqrt64(fma64(-w, w, 1)), w)
}

// Atan2_32 returns the angle of the point (x, y).
func Atan2_32(y, x float32) float32 {
	rise, run := finitePoint(float64(y), float64(x))
	return mulSign32(angleShort(rise, mulSign64(run, float64(x))), y)
}

// angleShort returns the angle of a finite point other than the origin, with y ≥ 0.
func angleShort(y, x float64) float32 {
	near, far := y, abs64(x)
	steep := near > far
	if steep {
		near, far = far, near
	}
	diagonal := near > far*tanEighthPi
	if diagonal {
		near, far = near-far, near+far
	}
	t := near / far
	z := t * t
	eighths, sign := unfold(diagonal, steep, signbit64(x))
	return float32(fma64(eighths, halfPiHi64/2, sign*fma64(t*z, atanPolyShort(z), t)))
}

// Atan64 returns the arctangent of x.
func Atan64(x float64) float64 {
	return unlessTiny64(mulSign64(angle(pair{min(abs64(x), 0x1p60), 0}, pair{1, 0}, false), x), x)
}

// Asin64 returns the arcsine of x.
func Asin64(x float64) float64 {
	return unlessTiny64(mulSign64(angle(pair{abs64(x), 0}, otherLeg(x), false), x), x)
}

// Acos64 returns the arccosine of x.
func Acos64(x float64) float64 { return angle(otherLeg(x), pair{abs64(x), 0}, x < 0) }

// Atan2_64 returns the angle of the point (x, y).
func Atan2_64(y, x float64) float64 {
	rise, run := finitePoint(y, x)
	s, _ := balance(max(rise, run))
	a := angle(pair{float64(rise * s), 0}, pair{float64(run * s), 0}, signbit64(x))
	if a < tiny64 {
		a = rise / run // where the low half of a pair might underflow
	}
	return mulSign64(a, y)
}

// otherLeg returns √(1 - x²).
func otherLeg(x float64) pair { return exactProduct(x, -x).plus(1).normal().sqrt() }

// finitePoint returns |y| and |x|, or for an infinite point or the origin a
// finite point that has the angle defined for them.
func finitePoint(y, x float64) (rise, run float64) {
	rise, run = abs64(y), abs64(x)
	if max(rise, run) == inf64() {
		rise, run = indicator(rise == inf64()), indicator(run == inf64())
	}
	if rise == 0 && run == 0 {
		run = 1
	}
	return rise, run
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// angle returns the angle of the point (run, rise), or if left of (-run, rise).
// Neither is negative, and the larger is far from overflow and underflow.
func angle(rise, run pair, left bool) float64 {
	near, far := rise, run
	steep := near.hi > far.hi
	if steep {
		near, far = far, near
	}
	diagonal := near.hi > far.hi*tanEighthPi
	if diagonal {
		near, far = far.neg().add(near), far.add(near)
	}
	t := near.div(far)
	z := t.hi * t.hi
	rest := fma64(z, fma64(t.hi, atanPoly64(z), -t.lo), t.lo)

	eighths, sign := unfold(diagonal, steep, left)
	sum := orderedSum(float64(eighths*(halfPiHi64/2)), float64(sign*t.hi)) // π/2 ends in zero bits
	return sum.hi + fma64(sign, rest, fma64(eighths, halfPiMid64/2, sum.lo))
}

// unfold undoes the symmetries that turned a point's angle into t: it is eighths·π/4 + sign·t.
func unfold(diagonal, steep, left bool) (eighths, sign float64) {
	eighths, sign = indicator(diagonal), 1
	if steep {
		eighths, sign = 2-eighths, -sign
	}
	if left {
		eighths, sign = 4-eighths, -sign
	}
	return eighths, sign
}
