package elementary

// Sincos32 returns the sine and cosine of x.
func Sincos32(x float32) (sin, cos float32) {
	n, s, c := quadrant32(x)
	return mulSign32(turn32(n, s, c), x), turn32(n+1, s, c)
}

// Sin32 returns the sine of x.
func Sin32(x float32) float32 { return mulSign32(turn32(quadrant32(x)), x) }

// Cos32 returns the cosine of x.
func Cos32(x float32) float32 {
	n, s, c := quadrant32(x)
	return turn32(n+1, s, c)
}

// Tan32 returns the tangent of x.
func Tan32(x float32) float32 {
	n, hi, lo := reduce32(abs32(x))
	r := float64(hi) + float64(lo)
	z := r * r
	t := fma64(r*z, tanPolyShort(z), r)
	if n&1 != 0 {
		t = -1 / t
	}
	return mulSign32(float32(t), x)
}

// quadrant32 writes |x| as n·π/2 + r, and returns the sine and cosine of r.
func quadrant32(x float32) (n uint32, sin, cos float32) {
	n, r, dr := reduce32(abs32(x))
	z := r * r
	sin = r + fma32(z, fma32(r, sinPoly32(z), -0.5*dr), dr)

	half := -0.5 * r
	hi := fma32(half, r, 1)
	lo := fma32(-r, dr, fma32(half, r, 1-hi))
	return n, sin, hi + fma32(z*z, cosPoly32(z), lo)
}

// turn32 returns sin(n·π/2 + r), given the sine and cosine of r.
func turn32(n uint32, sin, cos float32) float32 {
	if n&1 != 0 {
		sin = cos
	}
	return mulSign32(sin, fromBits32(n<<30))
}

// Sincos64 returns the sine and cosine of x.
func Sincos64(x float64) (sin, cos float64) {
	n, s, c := quadrant64(x)
	return mulSign64(turn64(n, s, c), x), turn64(n+1, s, c)
}

// Sin64 returns the sine of x.
func Sin64(x float64) float64 { return mulSign64(turn64(quadrant64(x)), x) }

// Cos64 returns the cosine of x.
func Cos64(x float64) float64 {
	n, s, c := quadrant64(x)
	return turn64(n+1, s, c)
}

// Tan64 returns the tangent of x.
func Tan64(x float64) float64 {
	n, r := reduce64(abs64(x))
	r = r.normal()
	t := r.mul(tanPolyWide(r.mul(r)))
	if n&1 != 0 {
		t = pair{-1, 0}.div(t)
	}
	return unlessTiny64(mulSign64(t.round(), x), x)
}

// quadrant64 writes |x| as n·π/2 + r, and returns the sine and cosine of r.
func quadrant64(x float64) (n uint32, sin, cos float64) {
	n, reduced := reduce64(abs64(x))
	r, dr := reduced.hi, reduced.lo
	z := r * r
	sin = r + fma64(z, fma64(r, sinPoly64(z), -0.5*dr), dr)

	half := -0.5 * r
	hi := fma64(half, r, 1)
	lo := fma64(-r, dr, fma64(half, r, 1-hi))
	return n, sin, hi + fma64(z*z, cosPoly64(z), lo)
}

// turn64 returns sin(n·π/2 + r), given the sine and cosine of r.
func turn64(n uint32, sin, cos float64) float64 {
	if n&1 != 0 {
		sin = cos
	}
	return mulSign64(sin, fromBits64(uint64(n)<<62))
}
