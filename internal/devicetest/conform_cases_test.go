package devicetest

import (
	"math"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/numtest"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// Each case in this file broke another GPU compiler. The results are literals; the rest of each
// case's kind is in the other conformance tests.

func TestCaseMinMax(t *testing.T) {
	caseMinMax[float32](t, 0x1p-149)
	caseMinMax[float64](t, 0x1p-1074)
	caseMinMax[num.Float16](t, 0x1p-24)
	caseMinMax[num.BFloat16](t, 0x1p-133)
	caseMinMax[num.Float8E4M3](t, 0x1p-9)
	caseMinMax[num.Float8E5M2](t, 0x1p-16)
}

func caseMinMax[T num.Real](t *testing.T, subnormal float64) {
	var inputs []pair[T, T]
	var want [][2]float64
	for _, row := range [][4]float64{ // two operands, their min and their max
		{nan, 1, nan, nan}, {nan, nan, nan, nan}, {nan, inf, nan, nan}, {-inf, nan, nan, nan},
		{0, negZero, negZero, 0}, {negZero, negZero, negZero, negZero}, {-5, negZero, -5, negZero},
		{inf, -inf, -inf, inf}, {subnormal, 0, 0, subnormal}, {-subnormal, -2 * subnormal, -2 * subnormal, -subnormal},
	} {
		a, b := num.Convert[T](row[0]), num.Convert[T](row[1])
		inputs = append(inputs, pair[T, T]{a, b}, pair[T, T]{b, a})
		want = append(want, [2]float64(row[2:]), [2]float64(row[2:]))
	}
	gives(t, nameOf[T](), inputs, want, minAndMax[T])
}

func minAndMax[T num.Real](p pair[T, T]) [2]float64 {
	return [...]float64{num.Convert[float64](num.Min(p.a, p.b)), num.Convert[float64](num.Max(p.a, p.b))}
}

func TestCaseSmallFloats(t *testing.T) {
	gives(t, "BFloat16 widens to its value", mapped([]uint16{0x3f80, 0xc049, 0x0001, 0x7f80}, num.BFloat16FromBits),
		[]float32{1, -3.140625, 0x1p-133, float32(inf)}, num.BFloat16.Float32)
	gives(t, "Float16 to E5M2", smallFrom[num.Float16](inf, -inf, 65504, 61408),
		mapped([]uint8{0x7c, 0xfc, 0x7c, 0x7b}, num.Float8E5M2FromBits), num.Convert[num.Float8E5M2, num.Float16])
	gives(t, "overflow of E4M3FN", []float32{448, 449, 464, 465, float32(inf)}, []float64{448, 448, 448, nan, nan},
		func(x float32) float64 { return num.Convert[num.Float8E4M3FN](x).Float64() })
	gives(t, "specials stay special in BFloat16", []uint8{0x78, 0xf8, 0x79, 0x7c, 0x7d, 0x7f},
		[][3]float64{{inf, 256, 32768}, {-inf, -256, -32768}, {nan, 288, 40960}, {nan, 384, inf}, {nan, 416, nan}, {nan, nan, nan}},
		func(b uint8) [3]float64 {
			return [...]float64{
				num.Convert[num.BFloat16](num.Float8E4M3FromBits(b)).Float64(),
				num.Convert[num.BFloat16](num.Float8E4M3FNFromBits(b)).Float64(),
				num.Convert[num.BFloat16](num.Float8E5M2FromBits(b)).Float64(),
			}
		})
	caseDoubling[num.Float16](t)
	caseDoubling[num.BFloat16](t)
	caseDoubling[num.Float8E4M3](t)
	caseDoubling[num.Float8E4M3FN](t)
	caseDoubling[num.Float8E5M2](t)
}

// caseDoubling stores each result as a T, next to those of other items.
func caseDoubling[T numtest.Small[T]](t *testing.T) {
	xs := tabulate(1003, func(i int) float64 { return float64(i%15-7) / 2 })
	twice := mapped(xs, func(x float64) float64 { return x + x })
	checkEach(t, "x + x of "+nameOf[T](), gander.Range(len(xs)), doubleEach[T], in(smallFrom[T](xs...)), out(smallFrom[T](twice...)))
}

func doubleEach[T numtest.Small[T]](t kernel.Thread, src, dst []T) {
	x := src[t.Index()]
	dst[t.Index()] = x.Add(x)
}

func chooseEach[T any](t kernel.Thread, first []bool, a, b, dst []T) {
	i := t.Index()
	x, y := a[i], b[i]
	if first[i] {
		y = x
	}
	dst[i] = y
}

func caseChoice[T any](t *testing.T, value func(i int) T) {
	first := []bool{true, false, false, true, true, true, false, true}
	values := tabulate(16, value)
	want := tabulate(8, func(i int) T { return values[i+8*bit(!first[i])] })
	checkEach(t, nameOf[T](), gander.Range(8).Group(4), chooseEach[T], in(first), in(values[:8]), in(values[8:]), out(want))
}

func TestCaseChoiceByBool(t *testing.T) {
	caseChoice(t, func(i int) complex128 { return complex(float64(i), -float64(i*i)) })
	caseChoice(t, func(i int) complex64 { return complex(float32(i), -float32(i*i)) })
	caseChoice(t, num.Convert[num.BFloat16, int])
	caseChoice(t, func(i int) pair[bool, complex128] { return pair[bool, complex128]{i%3 == 0, complex(1, float64(i))} })
}

func TestCaseComplexQuotient(t *testing.T) {
	const s, wide = 0x1p100, 0x1p1000
	gives(t, "complex64", []pair[complex64, complex64]{{3*s + 4i*s, 1i * s}, {3/s + 4i/s, 1i / s}}, []complex64{4 - 3i, 4 - 3i},
		func(p pair[complex64, complex64]) complex64 { return p.a / p.b })
	gives(t, "complex128", []pair[complex128, complex128]{{3*wide + 4i*wide, 1i * wide}}, []complex128{4 - 3i},
		func(p pair[complex128, complex128]) complex128 { return p.a / p.b })
}

func TestCaseIntegers(t *testing.T) {
	type operands = pair[int32, int32]
	gives(t, "division", []operands{{-7, 2}, {7, -2}, {math.MinInt32, -1}}, [][2]int32{{-3, -1}, {-3, 1}, {math.MinInt32, 0}},
		func(p operands) [2]int32 { return [...]int32{p.a / p.b, p.a % p.b} })
	gives(t, "long shifts", []pair[int64, int64]{{5, 64}, {-5, 64}, {-5, 1 << 32}}, [][2]int64{{0, 0}, {-1, 0}, {-1, 0}},
		func(p pair[int64, int64]) [2]int64 { return [...]int64{p.a >> p.b, p.a << p.b} })
	panics(t, "9 % 0", []int32{2, 0}, func(n int32) int32 { return 9 % n })
	panics(t, "5 << -1", []int64{1, -1}, func(n int64) int64 { return 5 << n })
}

func TestCaseRounding(t *testing.T) {
	gives(t, "subnormals are kept", []float32{0x1p-126}, []float32{0x1p-127}, func(x float32) float32 { return x / 2 })
	needReferenceGo(t)
	gives(t, "float32 rounds twice", []float32{1 + 0x1p-12}, []float32{0}, func(a float32) float32 { return a*a - (1 + 0x1p-11) })
	gives(t, "float64 rounds twice", []float64{1 + 0x1p-27}, []float64{0}, func(a float64) float64 { return a*a - (1 + 0x1p-26) })
}
