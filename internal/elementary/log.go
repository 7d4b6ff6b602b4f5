package elementary

// The logarithms write x = 2^e·(1+f) with f near 0, so that log x = e·log 2 + log(1+f).

// Log32 returns the natural logarithm of x.
func Log32(x float32) float32 { return logSpecial32(logReduced32(logSplit32(x, 0.75)), x) }

// LogNormal32 returns the natural logarithm of a positive normal number, within 2 ulp, in half the steps of Log32.
func LogNormal32(x float32) float32 {
	e, field := octave32(x, 0.75, shifter32)
	f := fromBits32(bits32(x)-field) - 1
	return fma32(e, ln2, fma32(f*f, logPoly32(f), f))
}

// Log1p32 returns log(1+x).
func Log1p32(x float32) float32 {
	u := 1 + x
	e, field := octave32(u, 0.75, shifter32)
	// With s = 2^-e, f = x·s + s - 1 is exact until the 1 no longer counts.
	// Working with 4s keeps it a normal number.
	s4 := fromBits32(bits32(4) - field)
	f := fma32(0.25*x, s4, fma32(0.25, s4, -1))
	y := logSpecial32(logReduced32(e, f), u)
	if u == 1 {
		return x
	}
	return y
}

// Log2_32 returns the binary logarithm of x.
func Log2_32(x float32) float32 {
	e, f := logSplit32(x, 2.0/3)
	hi, lo := addLinear32(e, log2E, f)
	return logSpecial32(hi+fma32(f, log2Poly32(f), lo), x)
}

// Log10_32 returns the decimal logarithm of x.
func Log10_32(x float32) float32 {
	e, f := logSplit32(x, 0.7)
	hi, lo := addLinear32(float32(e*log10Of2Hi32), log10E, f)
	return logSpecial32(hi+fma32(f, log10Poly32(f), fma32(e, log10Of2Lo32, lo)), x)
}

// addLinear32 returns base + slope·f as hi + lo. The exponent of the sum must be no
// less than that of the product, which is what decides where the callers split x.
func addLinear32(base, slope, f float32) (hi, lo float32) {
	hi = fma32(slope, f, base)
	return hi, fma32(slope, f, base-hi)
}

// logSplit32 returns the e and f for which x = 2^e·(1+f) and low ≤ 1+f < 2·low.
func logSplit32(x, low float32) (e, f float32) {
	bias := float32(shifter32)
	if x < 0x1p-126 {
		x, bias = x*0x1p23, shifter32+23
	}
	e, field := octave32(x, low, bias)
	return e, fromBits32(bits32(x)-field) - 1
}

// octave32 finds the n for which low ≤ x/2^n < 2·low. It returns
// shifter32 + n - bias, and n in the position of an exponent field.
func octave32(x, low, bias float32) (e float32, field uint32) {
	n := uint32(int32(bits32(x)-bits32(low)) >> 23)
	return fromBits32(bits32(shifter32)+n) - bias, n << 23
}

// logReduced32 returns e·log 2 + log(1+f), for f in [-1/4, 1/2].
func logReduced32(e, f float32) float32 {
	hi := fma32(e, ln2Hi32, f)
	lo := fma32(e, ln2Lo32, fma32(e, ln2Hi32, -hi)+f)
	return hi + fma32(f*f, logPoly32(f), lo)
}

// logSpecial32 returns y if x is positive and finite, and else the logarithm of x.
func logSpecial32(y, x float32) float32 {
	if x == inf32() {
		y = x
	}
	if !(x > 0) {
		y = nan32()
	}
	if x == 0 {
		y = -inf32()
	}
	return y
}

// logShort returns the logarithm of a normal number, to about 37 bits.
func logShort(x float64) float64 {
	n, f := octave64(x)
	s := f / fma64(0.5, f, 1)
	z := s * s
	return fma64(float64(n), ln2, fma64(s*z, logPolyShort(z), s))
}

// Log64 returns the natural logarithm of x.
func Log64(x float64) float64 { return logSpecial64(logOf(x).round(), x) }

// Log2_64 returns the binary logarithm of x.
func Log2_64(x float64) float64 {
	return logSpecial64(logOf(x).mul(pair{log2E, log2ERest}).round(), x)
}

// Log10_64 returns the decimal logarithm of x.
func Log10_64(x float64) float64 {
	return logSpecial64(logOf(x).mul(pair{log10E, log10ERest}).round(), x)
}

// Log1p64 returns log(1+x).
func Log1p64(x float64) float64 {
	u := exactSum(1, x)
	y := logSpecial64(logOfPair(u, 0), u.hi)
	if abs64(x) < 0x1p-54 {
		return x
	}
	return y
}

// The float64 logarithms use log(1+f) = 2 atanh(s/2) = s + s³/12 + …, where s = f/(1 + f/2).

// logOf returns the logarithm of a positive finite x, to about 56 bits.
func logOf(x float64) pair {
	n, f := logSplit64(x)
	return logReduced64(n, logRatio(pair{f, 0}))
}

// logOfPair returns log(x·2^scale), where x.hi is a positive normal number.
func logOfPair(x pair, scale int32) float64 {
	n, f := octave64(x.hi)
	df := float64(x.lo * power64(max(-n, -1022)))
	return logReduced64(n+scale, logRatio(orderedSum(f, df))).round()
}

// logWide returns the logarithm of a positive finite x, to about 68 bits.
func logWide(x float64) pair {
	n, f := logSplit64(x)
	s := logRatio(pair{f, 0})
	return addOctaves(n, s.mul(logPolyWide(s.mul(s)))).normal()
}

// logSplit64 is [octave64] for any positive finite x.
func logSplit64(x float64) (n int32, f float64) {
	scaled := int32(0)
	if x < 0x1p-1022 {
		x, scaled = x*0x1p52, 52
	}
	n, f = octave64(x)
	return n - scaled, f
}

// octave64 returns the n and f for which the normal number x is 2^n·(1+f) and √½ < 1+f < √2, nearly.
func octave64(x float64) (n int32, f float64) {
	const low = 0x3fe6a09e // the upper half of √½
	n = (int32(bits64(x)>>32) - low) >> 20
	return n, fromBits64(bits64(x)-uint64(n)<<52) - 1
}

// logRatio returns f/(1 + f/2).
func logRatio(f pair) pair {
	half := 0.5 * f.hi
	inverse := 1 / fma64(0.5, f.hi, 1)
	s := float64(f.hi * inverse)
	rest := fma64(fma64(-0.5, s, 1), f.lo, fma64(-s, half, f.hi-s))
	return pair{s, float64(rest * inverse)}
}

// logReduced64 returns n·log 2 + 2 atanh(s/2).
func logReduced64(n int32, s pair) pair {
	z := s.hi * s.hi
	return addOctaves(n, pair{s.hi, fma64(z, fma64(s.hi, logPoly64(z), 0.25*s.lo), s.lo)})
}

// addOctaves returns n·log 2 + x, for |x| < 1/2.
func addOctaves(n int32, x pair) pair {
	e := float64(n)
	sum := orderedSum(float64(e*ln2Hi64), x.hi)
	return pair{sum.hi, fma64(e, ln2Lo64, sum.lo) + x.lo}
}

// logSpecial64 returns y if x is positive and finite, and else the logarithm of x.
func logSpecial64(y, x float64) float64 {
	if x == inf64() {
		y = x
	}
	if !(x > 0) {
		y = nan64()
	}
	if x == 0 {
		y = -inf64()
	}
	return y
}
