package elementary

// The exponentials write x = k·log 2 + r with |r| ≤ log(2)/2, so that e^x = 2^k·e^r.
// Clamping x first keeps k small, and leaves overflow and underflow to the final scaling.

// Exp32 returns e^x.
func Exp32(x float32) float32 {
	x = min(max(x, -104), 89)
	k, n := nearest32(x, log2E)
	r := fma32(k, -ln2Lo32, fma32(k, -ln2Hi32, x))
	return scale32(expReduced32(r), n)
}

// Decay32 returns 2^64·e^(x-top) for x ≤ top, where a difference that is NaN counts as 0 and one below -128
// as -128. The factor keeps it from underflowing, and with the subtraction it costs two thirds of [Exp32].
func Decay32(x, top float32) float32 {
	const reach, shifter = 128, shifter32 + 64
	const slope = float32(-reach * log2E)
	const slopeRest = float32(-reach*log2E - float64(slope))
	u := saturate32(fma32(x, -1.0/reach, top*(1.0/reach)))
	shifted := fma32(u, slope, shifter)
	r := fma32(u, slopeRest, fma32(u, slope, shifter-shifted))
	return fromBits32(bits32(exp2Reduced32(r)) + bits32(shifted)<<23)
}

// saturate32 clamps x to [0, 1], and gives 0 for NaN.
func saturate32(x float32) float32 {
	raised := float32(0)
	if 0 < x {
		raised = x
	}
	if raised < 1 {
		return raised
	}
	return 1
}

// Exp2_32 returns 2^x.
func Exp2_32(x float32) float32 {
	x = min(max(x, -151), 129)
	shifted := x + shifter32
	return scale32(exp2Reduced32(x-(shifted-shifter32)), bits32(shifted))
}

// Expm1_32 returns e^x - 1.
func Expm1_32(x float32) float32 {
	clamped := min(max(x, -17.5), 89)
	k, n := nearest32(clamped, log2E)
	hi, lo := expm1Reduced32(fma32(k, -ln2Hi32, clamped), float32(k*-ln2Lo32))

	// Half the result is (s - 1/2) + s·(hi + lo), where s = 2^(k-1) cannot overflow.
	s := power32(n - 1)
	base := s - 0.5
	sum := fma32(s, hi, base)
	rest := fma32(s, hi, base-sum) + ((s - base) - 0.5)
	y := 2 * (sum + fma32(s, lo, rest))
	if abs32(x) < 0x1p-25 {
		return x
	}
	return y
}

func expReduced32(r float32) float32 { return fma32(fma32(expPoly32(r), r, 1), r, 1) }

// exp2Reduced32 returns 2^r for |r| ≤ 1/2.
func exp2Reduced32(r float32) float32 { return fma32(exp2Poly32(r), r, 1) }

// expm1Reduced32 returns e^(x+dx) - 1 as hi + lo, to about 28 bits, for |x+dx| ≤ log(2)/2.
// Unless dx is negligible, x must be a multiple of its ulp.
func expm1Reduced32(x, dx float32) (hi, lo float32) {
	r := x + dx
	dr := (x - r) + dx
	half := 0.5 * r
	hi = fma32(half, r, r)
	lo = fma32(half, r, r-hi) + fma32(dr, hi, dr)
	return hi, fma32(r*r*r, expm1Poly32(r), lo)
}

// expShort returns e^x as s·(1+p), where s is a power of two, for |x| < 700.
func expShort(x float64) (s, p float64) {
	k, n := nearest64(x, log2E)
	r := fma64(k, -ln2, x)
	return power64(n), fma64(r*r, expPolyShort(r), r)
}

// expm1Short returns e^x - 1 for |x| < 700.
func expm1Short(x float64) float64 {
	s, p := expShort(x)
	return fma64(s, p, s-1)
}

// Exp64 returns e^x.
func Exp64(x float64) float64 {
	m, n := expSplit(min(max(x, -746), 710), 0)
	return scale64(m.hi, n)
}

// Decay64 is [Exp64] for x ≤ 0, which spares it most of the clamping.
func Decay64(x float64) float64 {
	if x < -746 {
		x = -746
	}
	m, n := expSplit(x, 0)
	return scale64(m.hi, n)
}

// Exp2_64 returns 2^x.
func Exp2_64(x float64) float64 {
	x = min(max(x, -1076), 1025)
	k, n := nearest64(x, 1)
	return scale64(expReduced64(pair{ln2, ln2Rest}.times(x-k)).hi, n)
}

// Expm1_64 returns e^x - 1.
func Expm1_64(x float64) float64 {
	m, n := expSplit(min(max(x, -40), 710), 0)
	y := scale64(m.plus(-power64(max(-n, -1022))).round(), n)
	if abs64(x) < 0x1p-54 {
		return x
	}
	return y
}

// expSplit returns e^(x+dx) as m·2^n, for |x| < 1400 and |dx| < 2^-30.
func expSplit(x, dx float64) (m pair, n int32) {
	k, n := nearest64(x, log2E)
	return expReduced64(orderedSum(fma64(k, -ln2Hi64, x), fma64(k, -ln2Lo64, dx))), n
}

// expReduced64 returns e^r, normalised, for |r| ≤ log(2)/2. Less 1, it still has about 57 good bits.
func expReduced64(r pair) pair {
	x, half := r.hi, 0.5*r.hi
	hi := fma64(half, x, x)
	lo := fma64(half, x, x-hi) + fma64(r.lo, hi, r.lo)
	sum := orderedSum(1, hi)
	return orderedSum(sum.hi, fma64(x*x*x, expm1Poly64(x), sum.lo+lo))
}
