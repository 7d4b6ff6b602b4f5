package devicetest

import (
	"math"
	"slices"
	"testing"
	"unsafe"
)

type (
	level   int16
	celsius float32
	weekday uint8
)

const (
	sunday weekday = iota
	monday
	_
	wednesday
)

func compareAll[T number](a, b T) [6]bool {
	return [...]bool{a == b, a != b, a < b, a <= b, a > b, a >= b}
}

func integerOperators[T integer](p pair[T, T]) pair[[16]T, [6]bool] {
	a, b := p.a, p.b
	var quotient, remainder T
	if b != 0 {
		quotient, remainder = a/b, a%b
	}
	c := a
	c += b
	c *= c
	c &^= b
	c--
	// The halved sums and products show whether a narrow result wrapped before it was used.
	values := [...]T{
		a + b, a - b, a * b, quotient, remainder, a & b, a | b, a ^ b, a &^ b, -a, ^a,
		min(a, b), max(a, b, 3), c, (a + b) / 2, (a * b) >> 1,
	}
	return pair[[16]T, [6]bool]{values, compareAll(a+1, b)}
}

func constantOperands[T integer](a T) [20]T {
	minusOne := ^T(0)
	return [...]T{
		a / 1, a / 2, a / 3, a / 7, a / 64, a / 127, a / minusOne, a / (minusOne - 6), a / (minusOne - 3),
		a % 1, a % 2, a % 10, a % 64, a % minusOne, 100 / (a | 1), a * 8, a * 9, 5 - a, a >> 3, a << 7, //nolint:staticcheck // the trivial cases are the point
	}
}

func shifts[T integer](p pair[T, uint64]) [8]T {
	a, n := p.a, p.b
	signed := int32(n) & math.MaxInt32
	return [...]T{a << n, a >> n, a << uint8(n), a >> uint8(n), a << signed, a >> signed, 5 << n, a << n >> n}
}

type conversions struct {
	i8  int8
	i16 int16
	i32 int32
	i64 int64
	u8  uint8
	u16 uint16
	u32 uint32
	u64 uint64
	f32 float32
	f64 float64
}

func convertAll[T number](x T) conversions {
	return conversions{
		int8(x), int16(x), int32(x), int64(x), uint8(x), uint16(x), uint32(x), uint64(x), float32(x), float64(x),
	}
}

func testInteger[T integer](t *testing.T) {
	t.Run(nameOf[T](), func(t *testing.T) {
		counts := []uint64{0, 1, 7, 8, 15, 16, 31, 32, 33, 63, 64, 65, 255, 256, 1 << 32, 1<<63 + 1}
		agree(t, "operators", square(integers[T]()), integerOperators[T])
		agree(t, "constant operands", integers[T](), constantOperands[T])
		agree(t, "shifts", cross(integers[T](), counts), shifts[T])
		agree(t, "conversions", integers[T](), convertAll[T])
	})
}

func TestIntegers(t *testing.T) {
	for _, test := range []func(*testing.T){
		testInteger[int8], testInteger[int16], testInteger[int32], testInteger[int64], testInteger[int],
		testInteger[uint8], testInteger[uint16], testInteger[uint32], testInteger[uint64], testInteger[uint],
		testInteger[uintptr], testInteger[level],
	} {
		test(t)
	}
	// Going through float64 would round these twice.
	agree(t, "rounding to float32", []int64{1<<60 + 1<<36 + 1, -(1<<60 + 1<<36 + 1), 1<<24 + 1}, convertAll[int64])
}

func floatOperators[T float](p pair[T, T]) pair[[10]T, [8]bool] {
	a, b := p.a, p.b
	c := a
	c++
	c /= b
	values := [...]T{a + b, a - b, a * b, a / b, -a, min(a, b), max(a, b), min(a, b, 1), T(a*b) + a, c} //nolint:unconvert // it forbids fusing
	less, atLeast := a < b, a >= b
	tests := [8]bool{6: !less, 7: !atLeast}
	*(*[6]bool)(tests[:]) = compareAll(a, b)
	return pair[[10]T, [8]bool]{values, tests}
}

// floatIdentities holds what an optimiser may not simplify, or only with care.
func floatIdentities[T float](a T) [16]T {
	var zero T
	same := a
	return [...]T{
		a + 0, a - 0, 0 - a, a * 0, a * 1, a * -1, a / 1, a / 2, a / 3, a / zero, a - same, a / same,
		min(a, 0), max(-zero, a), min(zero/zero, a), a + 1e10 - 1e10,
	}
}

func testFloat[T float](t *testing.T) {
	t.Run(nameOf[T](), func(t *testing.T) {
		agree(t, "operators", square(floats[T]()), floatOperators[T])
		agree(t, "identities", floats[T](), floatIdentities[T])
		agree(t, "conversions", []T{0, 0.99, -0.99, 1.5, 2.5, 100.75, 127.9, 0x1p-140}, convertAll[T])
		t.Run("out of range", func(t *testing.T) {
			needReferenceGo(t)
			large := []T{128, 256, -129, 65536, 0x1p31, -0x1p31, 0x1p32, 0x1p63, -0x1p63, 0x1.8p63, 0x1p64, -1e30}
			agree(t, "conversions", slices.Concat(floats[T](), large), convertAll[T])
		})
	})
}

func TestFloats(t *testing.T) {
	testFloat[float32](t)
	testFloat[float64](t)
	testFloat[celsius](t)
	payloads := []uint32{0x7f800001, 0xffc12345, 0x7fa00000, 0x80000000, 1}
	gives(t, "copies keep a NaN's bits", payloads, payloads, func(b uint32) uint32 {
		var slots [2]float32
		slots[b&1] = math.Float32frombits(b)
		return math.Float32bits(slots[b&1])
	})
}

func complexOperators[C complex64 | complex128](p pair[C, C]) pair[[8]C, [2]bool] {
	a, b := p.a, p.b
	values := [...]C{a + b, a - b, a * b, a / b, -a, a * 2i, a / 2, C(complex64(a))}
	return pair[[8]C, [2]bool]{values, [...]bool{a == b, a != b}}
}

func TestComplex(t *testing.T) {
	needReferenceGo(t)
	parts := square([]float64{0, negZero, 1.1, -3, 0x1p100, inf, nan})
	wide := mapped(parts, func(p pair[float64, float64]) complex128 { return complex(p.a, p.b) })
	narrow := mapped(wide, func(z complex128) complex64 { return complex64(z) })
	agree(t, "complex64", square(narrow), complexOperators[complex64])
	agree(t, "complex128", square(wide), complexOperators[complex128])
	agree(t, "parts", narrow, func(z complex64) pair[complex64, complex128] {
		w := complex128(z)
		return pair[complex64, complex128]{complex(imag(z), real(z)), complex(real(w), -imag(w))}
	})
}

func TestBools(t *testing.T) {
	agree(t, "operators", square([]bool{false, true}), func(p pair[bool, bool]) [6]bool {
		return [...]bool{p.a && p.b, p.a || p.b, !p.a, p.a == p.b, p.a != p.b, p.a && !p.b || !p.a && p.b}
	})
}

func TestConstants(t *testing.T) {
	agree(t, "exact arithmetic", span(-3, 4), func(x int) pair[[4]int, [3]float64] {
		const huge = 1 << 100
		const third = 1.0 / 3
		f := float64(x)
		return pair[[4]int, [3]float64]{
			[...]int{huge >> 98 * x, x + 'a', x * 1e3, x + len([5]int{})},
			[...]float64{third * 3 * f, float64(float32(0.1)) * f, math.Pi / f},
		}
	})
	agree(t, "iota", []weekday{0, 1, 2, 3, 255}, func(d weekday) [3]bool {
		return [...]bool{d == sunday, d+1 == monday, d > wednesday}
	})
	agree(t, "a shifted constant takes its context's type", []uint{0, 6, 7, 8, 40}, func(n uint) [3]int64 {
		var small int8 = 1 << n
		return [...]int64{int64(small), 1 << n, int64(uint8(1) << n >> 1)}
	})
	agree(t, "sizes", span(0, 2), func(x int) [5]uintptr {
		var p padded
		return [...]uintptr{
			unsafe.Sizeof(p) + uintptr(x), unsafe.Alignof(p.z), unsafe.Offsetof(p.f), unsafe.Sizeof(x), unsafe.Sizeof([3]level{}),
		}
	})
	agree(t, "variables start at zero", span(0, 4), func(n int) (total int) {
		for i := range n {
			var x int
			var cells [4]int
			total += x + cells[i] + cells[0]
			x++
			cells[(i+x)%4] = 9
			total += cells[1]
		}
		return total
	})
}
