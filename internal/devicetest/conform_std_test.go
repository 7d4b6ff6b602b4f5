package devicetest

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"testing"
)

func TestConformBits(t *testing.T) {
	agree(t, "one operand", slices.Concat(manyIntegers[uint64](), mapped(span(0, 1<<16), spreadHalfword)), bitsOfWord)
	agree(t, "two operands", integerPairs[uint64](), bitsOfPair)
	agree(t, "constants", integers[uint64](), func(x uint64) (r [8][3]trace) {
		n := 0
		integerConstants(func(c int64) {
			k := uint64(c)
			counts, folded, mixed := bitsOfWord(k), bitsOfPair(pair[uint64, uint64]{^k, k}), bitsOfPair(pair[uint64, uint64]{x, k})
			noteWords(&r[n][0], counts.b[:])
			for _, count := range counts.a {
				r[n][0].note(int(count))
			}
			noteWords(&r[n][1], folded[:])
			noteWords(&r[n][2], mixed[:])
			n++
		})
		return r
	})
}

// spreadHalfword keeps i in the low 16 bits, and varies the others with it.
func spreadHalfword(i int) uint64 { return uint64(i) | uint64(i)<<(16+i%48) }

func noteWords(h *trace, words []uint64) {
	for _, w := range words {
		h.note(int(w ^ w>>32))
	}
}

func bitsOfWord(x uint64) (r pair[[20]uint8, [9]uint64]) {
	b, h, w, u := uint8(x), uint16(x), uint32(x), uint(x)
	for i, count := range [...]int{
		bits.LeadingZeros8(b), bits.LeadingZeros16(h), bits.LeadingZeros32(w), bits.LeadingZeros64(x), bits.LeadingZeros(u),
		bits.TrailingZeros8(b), bits.TrailingZeros16(h), bits.TrailingZeros32(w), bits.TrailingZeros64(x), bits.TrailingZeros(u),
		bits.OnesCount8(b), bits.OnesCount16(h), bits.OnesCount32(w), bits.OnesCount64(x), bits.OnesCount(u),
		bits.Len8(b), bits.Len16(h), bits.Len32(w), bits.Len64(x), bits.Len(u),
	} {
		r.a[i] = uint8(count)
	}
	r.b = [...]uint64{
		uint64(bits.Reverse8(b)), uint64(bits.Reverse16(h)), uint64(bits.Reverse32(w)), bits.Reverse64(x), uint64(bits.Reverse(u)),
		uint64(bits.ReverseBytes16(h)), uint64(bits.ReverseBytes32(w)), bits.ReverseBytes64(x), uint64(bits.ReverseBytes(u)),
	}
	return r
}

func bitsOfPair(p pair[uint64, uint64]) (r [32]uint64) {
	x, y, k := p.a, p.b, int(p.b)
	r = [32]uint64{
		uint64(bits.RotateLeft8(uint8(x), k)), uint64(bits.RotateLeft16(uint16(x), k)), uint64(bits.RotateLeft32(uint32(x), k)),
		bits.RotateLeft64(x, k), uint64(bits.RotateLeft(uint(x), k)),
	}
	*(*[9]uint64)(r[5:]) = doubleWords(uint32(x), uint32(y), bits.Add32, bits.Sub32, bits.Div32, bits.Mul32, bits.Rem32)
	*(*[9]uint64)(r[14:]) = doubleWords(x, y, bits.Add64, bits.Sub64, bits.Div64, bits.Mul64, bits.Rem64)
	*(*[9]uint64)(r[23:]) = doubleWords(uint(x), uint(y), bits.Add, bits.Sub, bits.Div, bits.Mul, bits.Rem)
	return r
}

func doubleWords[W uint | uint32 | uint64](
	x, y W, add, sub, div func(a, b, c W) (W, W), mul func(a, b W) (W, W), rem func(a, b, c W) W,
) (r [9]uint64) {
	set := func(a, b W) [2]uint64 { return [...]uint64{uint64(a), uint64(b)} }
	*(*[2]uint64)(r[0:]) = set(add(x, y, x>>1&1))
	*(*[2]uint64)(r[2:]) = set(sub(x, y, x>>2&1))
	*(*[2]uint64)(r[4:]) = set(mul(x, y))
	if y != 0 {
		*(*[2]uint64)(r[6:]) = set(div(x%y, ^x, y))
		r[8] = uint64(rem(x, x*y, y))
	}
	return r
}

func TestConformBitsPanics(t *testing.T) {
	operands := square([]uint32{0, 1, 5})
	panics(t, "Div32", operands, func(p pair[uint32, uint32]) uint32 {
		quo, rem := bits.Div32(p.a, 7, p.b)
		return quo + rem
	})
	panics(t, "Div64", operands, func(p pair[uint32, uint32]) uint64 {
		quo, rem := bits.Div64(uint64(p.a), 7, uint64(p.b))
		return quo + rem
	})
	panics(t, "Rem64", operands, func(p pair[uint32, uint32]) uint64 { return bits.Rem64(uint64(p.a), 7, uint64(p.b)) })
}

func TestConformExactMath(t *testing.T) {
	halves := mapped(span(-40, 41), func(i int) float64 { return float64(i) / 4 })
	values := slices.Concat(manyFloats[float64](1, 1000), conversionEdges[float64](), halves)
	agree(t, "one operand", values, exactOfOne)
	agree(t, "two operands", slices.Concat(floatPairs[float64](), square(halves)), exactOfTwo)
	agree(t, "FMA", zipped(floatPairs[float64](), moderate[float64](6, 1<<13, 8)), func(p pair[pair[float64, float64], float64]) [3]float64 {
		a, b, c := p.a.a, p.a.b, p.b
		return [...]float64{math.FMA(a, b, c), math.FMA(a, c, b), math.FMA(a, b, -float64(a*b))}
	})
	agree(t, "Ldexp", zipped(values, noise[int16](7, len(values))), func(p pair[float64, int16]) [2]float64 {
		return [...]float64{math.Ldexp(p.a, int(p.b)>>4), math.Ldexp(p.a, int(p.b)>>10)}
	})
	agree(t, "Pow10", span(-330, 315), func(n int) float64 { return math.Pow10(n) })
	agree(t, "float32", floatPairs[float32](), func(p pair[float32, float32]) [8]float32 {
		x := float64(p.a)
		return [...]float32{
			math.Nextafter32(p.a, p.b), float32(math.Sqrt(x)), float32(math.Floor(x)), float32(math.Ceil(x)), float32(math.Trunc(x)),
			float32(math.Round(x)), float32(math.RoundToEven(x)), float32(math.FMA(x, float64(p.b), 1)),
		}
	})
	agree(t, "constants", floats[float64](), func(x float64) (r [12]pair[[15]float64, [7]float64]) {
		n := 0
		floatConstants(func(c float64) {
			r[n].a, r[n].b = exactOfOne(c), exactOfTwo(pair[float64, float64]{x, c})
			n++
		})
		return r
	})
}

func exactOfOne(x float64) [15]float64 {
	fraction, exponent := math.Frexp(x)
	whole, rest := math.Modf(x)
	classes := bit(math.IsNaN(x)) | bit(math.IsInf(x, 1))<<1 | bit(math.IsInf(x, -1))<<2 | bit(math.IsInf(x, 0))<<3
	return [...]float64{
		math.Abs(x), math.Sqrt(x), math.Floor(x), math.Ceil(x), math.Trunc(x), math.Round(x), math.RoundToEven(x), math.Logb(x),
		float64(math.Ilogb(x)), fraction, float64(exponent), whole, rest, float64(classes), float64(bit(math.Signbit(x))),
	}
}

func exactOfTwo(p pair[float64, float64]) [7]float64 {
	a, b := p.a, p.b
	return [...]float64{
		math.Max(a, b), math.Min(a, b), math.Dim(a, b), math.Copysign(a, b), math.Nextafter(a, b), math.Mod(a, b), math.Remainder(a, b),
	}
}

func TestConformSlices(t *testing.T) {
	rows := mapped(noise[[9]int8](1, 300), func(row [9]int8) [9]int8 {
		for i := range row {
			row[i] >>= 5
		}
		return row
	})
	agree(t, "searching and ordering", rows, func(row [9]int8) (h trace) {
		s, before := row[1:1+row[0]&7+1], row
		negative := func(x int8) bool { return x < 0 }
		h.note(slices.Index(s, 2)<<8 + slices.IndexFunc(s, negative))
		h.note(bit(slices.Contains(s, 1)) | bit(slices.ContainsFunc(s, negative))<<1 | bit(slices.IsSorted(s))<<2)
		h.note(int(slices.Min(s))<<8 + int(slices.Max(s)))
		slices.Reverse(s)
		slices.SortStableFunc(s, func(a, b int8) int { return cmp.Compare(a&1, b&1) })
		for i, x := range slices.Backward(s) {
			h.note(i * int(x))
		}
		slices.Sort(s)
		at, found := slices.BinarySearch(s, 0)
		h.note(at<<2 | bit(found)<<1 | bit(slices.Equal(row[:], before[:])))
		for i, x := range slices.All(s) {
			h.note(i + int(x))
		}
		for x := range slices.Values(s) {
			if h.note(int(x)) > 0 {
				break
			}
		}
		return h
	})
}
