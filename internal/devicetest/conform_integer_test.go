package devicetest

import (
	"math"
	"slices"
	"testing"
	"unsafe"
)

// The conformance tests take each scalar operation through the three ways in which it is compiled:
// with loaded operands, with one constant, which invites rewriting, and with all constant, which
// the compiler evaluates itself. A list of constants is a function that calls visit with each, so
// that they are constants after inlining whether or not loops are unrolled.

func TestConformIntegers(t *testing.T) {
	for _, test := range []func(*testing.T){
		conformInteger[int8], conformInteger[int16], conformInteger[int32], conformInteger[int64],
		conformInteger[uint8], conformInteger[uint16], conformInteger[uint32], conformInteger[uint64],
	} {
		test(t)
	}
}

func conformInteger[T integer](t *testing.T) {
	t.Run(nameOf[T](), func(t *testing.T) {
		few := slices.Concat(integers[T](), nearPowersOfTwo[T](), anyMagnitude[T](1, 200))
		agree(t, "operators", integerPairs[T](), integerOperators[T])
		agree(t, "shifts", cross(few, mapped(span(0, 67), func(n int) uint64 { return uint64(n) })), shifts[T])
		agree(t, "conversions", manyIntegers[T](), convertAll[T])
		agree(t, "division by constants", dividends[T](), divideByConstants[T])
		agree(t, "shifts by constants", few, shiftByConstants[T])
		agree(t, "one constant", few, integerWithConstants[T])
		agree(t, "all constant", []T{0}, foldIntegers[T])
	})
}

func nearPowersOfTwo[T integer]() (values []T) {
	for p := T(1); p != 0; p <<= 1 {
		values = append(values, p-1, p, p+1, -p-1, -p, -p+1)
	}
	return values
}

// anyMagnitude returns random values whose lengths in bits are spread evenly.
func anyMagnitude[T integer](seed byte, n int) []T {
	return mapped(noise[pair[T, uint8]](seed, n), func(p pair[T, uint8]) T {
		return p.a >> (uintptr(p.b) % (8 * unsafe.Sizeof(p.a)))
	})
}

// manyIntegers returns every value of a type of up to 16 bits, and samples of a wider one.
func manyIntegers[T integer]() []T {
	if size := unsafe.Sizeof(T(0)); size <= 2 {
		return tabulate(1<<(8*size), func(i int) T { return T(i) })
	}
	values := slices.Concat(integers[T](), nearPowersOfTwo[T](), anyMagnitude[T](2, 2000))
	for p := T(1); p != 0; p <<= 1 { // around ties of the floats of 8, 24 and 53 bits
		for _, precision := range []int{8, 24, 53} {
			half := p >> precision
			values = append(values, p+half-1, p+half, p+half+1, p+3*half, -p-half-1, -p-half, -p-3*half)
		}
	}
	return values
}

// integerPairs returns every pair of an 8-bit type, and samples of a wider one.
func integerPairs[T integer]() []pair[T, T] {
	if unsafe.Sizeof(T(0)) == 1 {
		return square(manyIntegers[T]())
	}
	return slices.Concat(square(integers[T]()), zipped(manyIntegers[T](), anyMagnitude[T](3, 1<<16)))
}

// zipped pairs each a with the b at its index.
func zipped[A, B any](as []A, bs []B) []pair[A, B] {
	return tabulate(len(as), func(i int) pair[A, B] { return pair[A, B]{as[i], bs[i]} })
}

func visit4[T any](visit func(T), a, b, c, d T) {
	visit(a)
	visit(b)
	visit(c)
	visit(d)
}

// divisors lists powers of two, their neighbours, and numbers whose reciprocals need an extra bit
// or an extra shift. Narrow types take their low bits.
func divisors(visit func(int64)) {
	visit4(visit, 1, 2, 3, 4)
	visit4(visit, 5, 6, 7, 10)
	visit4(visit, 14, 19, 25, 127)
	visit4(visit, 128, 255, 641, 1000)
	visit4(visit, -1, -2, -3, -7)
	visit4(visit, -128, 1<<15-1, 1<<15, 1<<16+1)
	visit4(visit, 1e9+7, 1<<31-1, 1<<31, 1<<31+1)
	visit4(visit, 1<<32, 1<<32+1, 274177, 1e18)
	visit4(visit, 1<<62, math.MaxInt64, math.MinInt64, math.MinInt64+1)
}

// dividends adds the extreme multiples of each divisor, where an approximate reciprocal fails first.
func dividends[T integer]() []T {
	values := manyIntegers[T]()
	top := T(1) << (8*unsafe.Sizeof(T(0)) - 1)
	divisors(func(k int64) {
		for _, end := range []T{top - 1, top, ^T(0)} {
			if c := T(k); c != 0 {
				values = append(values, end/c*c-1, end/c*c, end/c*c+1, c-1, c, -c)
			}
		}
	})
	return values
}

func divideByConstants[T integer](x T) (r [36][2]T) {
	n := 0
	divisors(func(k int64) {
		if c := T(k); c != 0 {
			r[n] = [...]T{x / c, x % c}
		}
		n++
	})
	return r
}

func shiftByConstants[T integer](x T) (r [16][5]T) {
	n := 0
	visit := func(k uint64) {
		r[n] = [...]T{x << k, x >> k, x << k >> k, x >> k << k, x >> k >> 5}
		n++
	}
	visit4(visit, 0, 1, 3, 7)
	visit4(visit, 8, 15, 16, 27)
	visit4(visit, 31, 32, 33, 59)
	visit4(visit, 63, 64, 256, 1<<32)
	return r
}

// integerConstants lists the identities and absorbing values of the operators, and two plain values.
func integerConstants[T integer](visit func(T)) {
	top := T(1) << (8*unsafe.Sizeof(T(0)) - 1)
	visit4(visit, 0, 1, ^T(0), 2)
	visit4(visit, top, top-1, 100, ^T(6))
}

// integerRow holds every binary operator. The last element has a bit for each comparison.
func integerRow[T integer](a, b T) (r [14]T) {
	r = [...]T{a + b, a - b, a * b, a & b, a | b, a ^ b, a &^ b, min(a, b), max(a, b), a << uint8(b), a >> uint8(b), 13: T(orderMask(a, b))}
	if b != 0 {
		r[11], r[12] = a/b, a%b
	}
	return r
}

func orderMask[T number](a, b T) int {
	return bit(a == b) | bit(a != b)<<1 | bit(a < b)<<2 | bit(a <= b)<<3 | bit(a > b)<<4 | bit(a >= b)<<5
}

func integerWithConstants[T integer](x T) (r [9][2][14]T) {
	n := 0
	integerConstants(func(c T) {
		r[n] = [...][14]T{integerRow(x, c), integerRow(c, x)}
		n++
	})
	r[n] = [...][14]T{integerRow(x, x), integerRow(x, ^x)}
	return r
}

// foldIntegers gives a hash of the results for each pair of constants, to keep the kernel small.
func foldIntegers[T integer](T) (r pair[[64]trace, [8]conversions]) {
	n := 0
	integerConstants(func(a T) {
		r.b[n/8] = convertAll(a)
		integerConstants(func(b T) {
			for _, x := range integerRow(a, b) {
				r.a[n].note(int(x))
			}
			n++
		})
	})
	return r
}
