package devicetest

import (
	"cmp"
	"math"
	"math/bits"
	"testing"
)

func TestBits(t *testing.T) {
	words := square(integers[uint64]())
	agree(t, "counting", integers[uint64](), func(x uint64) [4][5]int {
		b, h, w, u := uint8(x), uint16(x), uint32(x), uint(x)
		return [...][5]int{
			{bits.LeadingZeros8(b), bits.LeadingZeros16(h), bits.LeadingZeros32(w), bits.LeadingZeros64(x), bits.LeadingZeros(u)},
			{bits.TrailingZeros8(b), bits.TrailingZeros16(h), bits.TrailingZeros32(w), bits.TrailingZeros64(x), bits.TrailingZeros(u)},
			{bits.OnesCount8(b), bits.OnesCount16(h), bits.OnesCount32(w), bits.OnesCount64(x), bits.OnesCount(u)},
			{bits.Len8(b), bits.Len16(h), bits.Len32(w), bits.Len64(x), bits.Len(u)},
		}
	})
	agree(t, "permuting", cross(integers[uint64](), []int{0, 1, -1, 8, 31, 32, 70, -65}), func(p pair[uint64, int]) [11]uint64 {
		x, k := p.a, p.b
		b, h, w := uint8(x), uint16(x), uint32(x)
		return [...]uint64{
			uint64(bits.RotateLeft8(b, k)), uint64(bits.RotateLeft16(h, k)), uint64(bits.RotateLeft32(w, k)), bits.RotateLeft64(x, k),
			uint64(bits.Reverse8(b)), uint64(bits.Reverse16(h)), uint64(bits.Reverse32(w)), bits.Reverse64(x),
			uint64(bits.ReverseBytes16(h)), uint64(bits.ReverseBytes32(w)), bits.ReverseBytes64(x),
		}
	})
	agree(t, "64-bit arithmetic", words, func(p pair[uint64, uint64]) (r [9]uint64) {
		r[0], r[1] = bits.Add64(p.a, p.b, p.a&1)
		r[2], r[3] = bits.Sub64(p.a, p.b, p.b&1)
		r[4], r[5] = bits.Mul64(p.a, p.b)
		if p.b != 0 {
			r[6], r[7] = bits.Div64(p.a%p.b, ^p.a, p.b)
			r[8] = bits.Rem64(p.a, ^p.a, p.b)
		}
		return r
	})
	agree(t, "32-bit arithmetic", square(integers[uint32]()), func(p pair[uint32, uint32]) (r [9]uint32) {
		r[0], r[1] = bits.Add32(p.a, p.b, p.a&1)
		r[2], r[3] = bits.Sub32(p.a, p.b, p.b&1)
		r[4], r[5] = bits.Mul32(p.a, p.b)
		if p.b != 0 {
			r[6], r[7] = bits.Div32(p.a%p.b, ^p.a, p.b)
			r[8] = bits.Rem32(p.a, ^p.a, p.b)
		}
		return r
	})
}

func ordering[T cmp.Ordered](p pair[T, T]) pair[[2]int, T] {
	return pair[[2]int, T]{[...]int{cmp.Compare(p.a, p.b), bit(cmp.Less(p.a, p.b))}, cmp.Or(p.a, p.b)}
}

func TestCmp(t *testing.T) {
	agree(t, "int8", square(integers[int8]()), ordering[int8])
	agree(t, "uint64", square(integers[uint64]()), ordering[uint64])
	agree(t, "float32", square(floats[float32]()), ordering[float32])
}

func TestExactMath(t *testing.T) {
	values := floats[float64]()
	agree(t, "rounding", values, func(x float64) [7]float64 {
		return [...]float64{math.Floor(x), math.Ceil(x), math.Trunc(x), math.Round(x), math.RoundToEven(x), math.Abs(x), math.Sqrt(x)}
	})
	agree(t, "through float64", floats[float32](), func(x float32) [4]float32 {
		wide := float64(x)
		return [...]float32{float32(math.Sqrt(wide)), float32(math.Floor(wide)), float32(math.Abs(wide)), float32(1 / math.Sqrt(wide))}
	})
	agree(t, "classes", values, func(x float64) [6]bool {
		return [...]bool{math.IsNaN(x), math.IsInf(x, 0), math.IsInf(x, -1), math.Signbit(x), x == math.Inf(1), math.IsNaN(math.NaN())}
	})
	agree(t, "parts", values, func(x float64) (r [6]float64) {
		fraction, exponent := math.Frexp(x)
		r[0], r[1] = math.Modf(x)
		r[2], r[3], r[4], r[5] = fraction, float64(exponent), math.Logb(x), float64(math.Ilogb(x))
		return r
	})
	agree(t, "Ldexp", cross(values, []int{0, 1, -1, -53, 1000, -1074, 2100, -2100}), func(p pair[float64, int]) float64 {
		return math.Ldexp(p.a, p.b)
	})
	agree(t, "two operands", square(values), func(p pair[float64, float64]) [6]float64 {
		a, b := p.a, p.b
		return [...]float64{math.Max(a, b), math.Min(a, b), math.Dim(a, b), math.Copysign(a, b), math.Nextafter(a, b), math.FMA(a, b, -a)}
	})
	agree(t, "remainders", square(values), func(p pair[float64, float64]) [2]float64 {
		return [...]float64{math.Mod(p.a, p.b), math.Remainder(p.a, p.b)}
	})
	agree(t, "bit casts", noise[uint64](2, 50), func(b uint64) pair[float64, uint64] {
		return pair[float64, uint64]{math.Float64frombits(b), math.Float64bits(float64(b))}
	})
}
