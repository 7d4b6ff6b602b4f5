package intrinsic

// The compiler calls this file's functions where Go calls its runtime. They are compiled like
// any other code.

// ComplexDiv returns n / d: Smith's method, then the infinities and zeros of C99's Annex G.
func ComplexDiv(n, d complex128) complex128 {
	// The two cases of the method share their divisions, so lanes do not diverge.
	major, minor, p, q := imag(d), real(d), imag(n), real(n)
	realMajor := Abs64(real(d)) >= Abs64(imag(d))
	if realMajor {
		major, minor, p, q = minor, major, q, p
	}
	ratio := minor / major
	scale := major + float64(minor*ratio)
	minuend, subtrahend := float64(p*ratio), q
	if realMajor {
		minuend, subtrahend = subtrahend, minuend
	}
	re, im := (p+float64(q*ratio))/scale, (minuend-subtrahend)/scale
	if re != re && im != im {
		return rescueQuotient(n, d, complex(re, im))
	}
	return complex(re, im)
}

// rescueQuotient returns the limit that n / d has, or nan if it has none.
func rescueQuotient(n, d, nan complex128) complex128 {
	var size float64
	switch {
	case d == 0:
		size = withSignOf(infinity(), real(d))
		return complex(size*real(n), size*imag(n))
	case hasInf(n) && isFinite(d):
		n, size = direction(n), infinity()
	case hasInf(d) && isFinite(n):
		d = direction(d)
	default:
		return nan
	}
	re := float64(real(n)*real(d)) + float64(imag(n)*imag(d))
	im := float64(imag(n)*real(d)) - float64(real(n)*imag(d))
	return complex(size*re, size*im)
}

func infinity() float64 { return Float64frombits(0x7ff << 52) }

func hasInf(z complex128) bool { return Abs64(real(z)) == infinity() || Abs64(imag(z)) == infinity() }

func isFinite(z complex128) bool { return Abs64(real(z)) < infinity() && Abs64(imag(z)) < infinity() }

// direction keeps the signs of z, and makes its infinite parts 1 and the others 0.
func direction(z complex128) complex128 {
	var re, im float64
	if Abs64(real(z)) == infinity() {
		re = 1
	}
	if Abs64(imag(z)) == infinity() {
		im = 1
	}
	return complex(withSignOf(re, real(z)), withSignOf(im, imag(z)))
}

func withSignOf(magnitude, x float64) float64 {
	return Float64frombits(Float64bits(magnitude) | Float64bits(x)&(1<<63))
}

// CompareStrings returns -1, 0 or +1 as a sorts before, with or after b.
func CompareStrings(a, b string) int {
	difference := len(a) - len(b)
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			difference = int(a[i]) - int(b[i])
			break
		}
	}
	return min(max(difference, -1), 1)
}

// DecodeRune returns the rune at s[i] and the offset of the next, as range does: a byte that
// starts no valid UTF-8 sequence gives U+FFFD and is skipped alone.
func DecodeRune(s string, i int) (r rune, next int) {
	const invalid = '\uFFFD'
	lead := rune(s[i])
	var size int
	var least rune // smaller runes have a shorter encoding
	switch {
	case lead < 0x80:
		return lead, i + 1
	case lead>>5 == 0b110:
		size, least = 2, 1<<7
	case lead>>4 == 0b1110:
		size, least = 3, 1<<11
	case lead>>3 == 0b11110:
		size, least = 4, 1<<16
	}
	if size == 0 || size > len(s)-i {
		return invalid, i + 1
	}
	r = lead & (0x7f >> size)
	for j := i + 1; j < i+size; j++ {
		if s[j]>>6 != 0b10 {
			return invalid, i + 1
		}
		r = r<<6 | rune(s[j]&0x3f)
	}
	if surrogate := r>>11 == 0xd800>>11; surrogate || r < least || r > 0x10ffff {
		return invalid, i + 1
	}
	return r, i + size
}
