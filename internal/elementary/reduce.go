package elementary

import "github.com/gander-gpu/gander/internal/intrinsic"

// The trigonometric functions write a = |x| as n·π/2 + r with |r| ≤ π/4, nearly.
// Only the low two bits of n count. An infinity or NaN makes r a NaN. After heavy
// cancellation, the low part of r may be many ulps of the high part.

// Up to these limits, three floats hold enough of π/2 for the arguments nearest to its multiples.
const hugeAngle32, hugeAngle64 = 0x1p17, 0x1p36

func reduce32(a float32) (n uint32, r, dr float32) {
	if a > hugeAngle32 {
		n, wide := reduceHuge(float64(a))
		r = float32(wide.hi)
		return n, r, float32(wide.hi - float64(r))
	}
	k, n := nearest32(a, twoOverPi)
	first := fma32(k, -halfPiHi32, a) // exact
	second := float32(k * -halfPiMid32)
	r = first + second
	dr = ((first - r) + second) + fma32(k, -halfPiMid32, -second)
	return n, r, fma32(k, -halfPiLo32, dr)
}

func reduce64(a float64) (n uint32, r pair) {
	if a > hugeAngle64 {
		return reduceHuge(a)
	}
	k, low := nearest64(a, twoOverPi)
	second := exactProduct(k, -halfPiMid64)
	r = orderedSum(fma64(k, -halfPiHi64, a), second.hi)
	return uint32(low), pair{r.hi, fma64(k, -halfPiLo64, r.lo+second.lo)}
}

// reduceHuge serves a ≥ 1. It multiplies by the 192 bits of 2/π that decide
// the product modulo 4 (Payne and Hanek, "Radian reduction for trigonometric functions").
func reduceHuge(a float64) (n uint32, r pair) {
	significand := bits64(a)&(1<<52-1) | 1<<52
	// As a = significand·2^e, bits of 2/π that weigh 2^(2-e) or more add multiples of 4.
	first := uint32(bits64(a)>>52) - 1075 - 2 + 64
	w0, w1, w2 := twoOverPiWord(first), twoOverPiWord(first+64), twoOverPiWord(first+128)

	// The product has 2 integer bits, and 126 of fraction, of which at most 62 cancel.
	middle := significand * w1
	low := middle + intrinsic.MulHi64(significand, w2)
	high := significand*w0 + intrinsic.MulHi64(significand, w1)
	if low < middle {
		high++
	}
	n = uint32((high + 1<<61) >> 62)

	// Read as signed, the fraction is the distance to the nearest integer.
	top := float64(int64(high<<2) >> 11)
	next := float64(int64(high&(1<<9-1)<<44 | low>>20))
	last := float64(int32(low & (1<<20 - 1)))
	turn := orderedSum(float64(top*0x1p-53), float64(next*0x1p-106))
	turn.lo = fma64(last, 0x1p-126, turn.lo)
	turn.lo = fma64(a, 0, turn.lo) // NaN for an infinity
	return n, turn.mul(pair{halfPiHi64, halfPiMid64}).normal()
}

// twoOverPiWord returns the 64 bits of twoOverPiBits from the given one on.
func twoOverPiWord(bit uint32) uint64 {
	const words = uint32(len(twoOverPiBits)) // the remainders only spare the bounds checks
	i, shift := bit/64, bit%64
	return twoOverPiBits[i%words]<<shift | twoOverPiBits[(i+1)%words]>>1>>(63-shift)
}
