package devicetest

import (
	"math"
	"math/bits"
	"testing"
)

func indexWith[T integer](i T) int {
	a := [...]int{1, 2, 3, 4, 5}
	return a[:4][i]
}

func sliceWith[T integer](i T) int {
	a := [...]int{1, 2, 3, 4, 5}
	return len(a[:4][:i])
}

func quotient[T integer](p pair[T, T]) T  { return p.a / p.b }
func remainder[T integer](p pair[T, T]) T { return p.a % p.b }

func shiftBy[T integer](n T) [2]int64 {
	left := int64(5) << (n &^ 1)
	return [...]int64{left, -5 >> -(n & 1)}
}

func TestIndexPanics(t *testing.T) {
	// Some of these are in range in their low 32 bits.
	indices := []int{0, 2, 3, 4, 5, -1, 1 << 32, 1<<32 + 1, math.MaxInt, math.MinInt}
	panics(t, "int", indices, indexWith[int])
	panics(t, "int8", []int8{0, 3, 4, -1, -128}, indexWith[int8])
	panics(t, "int32", []int32{0, 3, 4, -1, math.MinInt32}, indexWith[int32])
	panics(t, "uint8", []uint8{0, 3, 4, 255}, indexWith[uint8])
	panics(t, "uint32", []uint32{0, 3, 4, math.MaxUint32}, indexWith[uint32])
	panics(t, "uint64", []uint64{0, 3, 4, 1 << 63, math.MaxUint64}, indexWith[uint64])
	panics(t, "a store", indices, func(i int) (a [3]int) {
		a[i] = 1
		return a
	})
	panics(t, "an unused load", indices, func(i int) int {
		var a [3]int
		_ = a[i]
		return i
	})
	panics(t, "an address", indices, func(i int) bool {
		var a [3]vec
		return &a[i].y == &a[0].y
	})
	panics(t, "a string", indices, func(i int) byte { return "abc"[i] })
	panics(t, "a table", indices, func(i int) int { return primes[i] })
	panics(t, "a constant index", span(0, 4), func(n int) int { return []int{1, 2, 3}[:n][1] })
	panics(t, "rows and columns", square(span(-1, 4)), func(p pair[int, int]) int {
		var m [2][3]int
		row := &m[p.a]
		return row[p.b]
	})
	panics(t, "late in a loop", span(0, 9), func(n int) (sum int) {
		a := [...]int{1, 2, 3, 4, 5}
		for i := range n {
			sum += a[i*(n-4)&7]
		}
		return sum
	})
	panics(t, "a remainder can be negative", span(-5, 5), func(i int) int { return primes[i%4] })
	panics(t, "a sum can wrap", []int8{0, 1, 126, 127}, func(i int8) int {
		if i >= 0 && i+2 < 4 {
			return primes[i+2]
		}
		return 0
	})
}

func TestSlicePanics(t *testing.T) {
	bounds := []int{0, 2, 4, 6, -1}
	panics(t, "low", span(-1, 7), func(i int) int { return len([]int{1, 2, 3, 4, 5}[:3][i:]) })
	panics(t, "high", span(-1, 7), sliceWith[int])
	panics(t, "high, unsigned", []uint64{0, 5, 6, 1 << 32, math.MaxUint64}, sliceWith[uint64])
	panics(t, "two bounds", square(bounds), func(p pair[int, int]) int { return len([]int{1, 2, 3, 4, 5}[p.a:p.b]) })
	panics(t, "two bounds of an array", square(bounds), func(p pair[int, int]) int {
		var a [5]int
		return len(a[p.a:p.b])
	})
	panics(t, "two bounds of a string", square(bounds), func(p pair[int, int]) int { return len("goose"[p.a:p.b]) })
	triples := cross([]int{0, 3, -1}, cross([]int{2, 4, -2}, []int{3, 6, -3}))
	panics(t, "three bounds", triples, func(p pair[int, pair[int, int]]) int {
		return cap([]int{1, 2, 3, 4, 5}[p.a:p.b.a:p.b.b])
	})
	panics(t, "three bounds of an array", triples, func(p pair[int, pair[int, int]]) int {
		var a [5]int
		return cap(a[p.a:p.b.a:p.b.b])
	})
	panics(t, "to an array", span(0, 5), func(n int) [3]int { return [3]int([]int{1, 2, 3, 4}[:n]) })
	panics(t, "to an array pointer", span(0, 5), func(n int) int { return (*[3]int)([]int{1, 2, 3, 4}[:n])[0] })
}

func testDivisionPanics[T integer](t *testing.T) {
	operands := square([]T{0, 9})
	panics(t, nameOf[T]()+" quotient", operands, quotient[T])
	panics(t, nameOf[T]()+" remainder", operands, remainder[T])
}

func TestArithmeticPanics(t *testing.T) {
	testDivisionPanics[int8](t)
	testDivisionPanics[uint16](t)
	testDivisionPanics[int32](t)
	testDivisionPanics[uint32](t)
	testDivisionPanics[int64](t)
	testDivisionPanics[uint64](t)
	panics(t, "an unused quotient", span(-1, 2), func(x int) int {
		_ = 1 / x
		return x
	})
	panics(t, "a divisor known to be zero", span(0, 3), func(x int) int {
		zero := 0
		if x == 1 {
			return 9 % zero
		}
		return x
	})
	panics(t, "int8 shift", []int8{0, 64, 1, -2, -128}, shiftBy[int8])
	panics(t, "int64 shift", []int64{0, 64, 1 << 32, 1, -2, math.MinInt64}, shiftBy[int64])
	panics(t, "a count known to be negative", span(0, 3), func(x int) int {
		count := -1
		if x == 1 {
			return 5 << count
		}
		return x
	})
	panics(t, "bits.Div64", square([]uint64{0, 1, 2}), func(p pair[uint64, uint64]) uint64 {
		q, _ := bits.Div64(p.a, 5, p.b)
		return q
	})
}

func maybe[T any](v *T, present int) *T {
	if present == 0 {
		return nil
	}
	return v
}

func TestNilPanics(t *testing.T) {
	xs := span(0, 3)
	panics(t, "load", xs, func(x int) int { return *maybe(&x, x) })
	panics(t, "store", xs, func(x int) int {
		*maybe(&x, x) = 7
		return x
	})
	panics(t, "field", xs, func(x int) int32 { return maybe(&vec{z: 3}, x).z })
	panics(t, "address of a field", xs, func(x int) bool {
		p := &maybe(&vec{}, x).z
		return maybe(p, x-1) == nil
	})
	panics(t, "array", xs, func(x int) int { return maybe(&[3]int{1, 2, 3}, x)[x] })
	panics(t, "slice of an array", xs, func(x int) int { return len(maybe(&[3]int{}, x)[:]) })
	panics(t, "value receiver", xs, func(x int) int32 { return maybe(&vec{x: 2}, x).dot(vecOf(x)) })
	panics(t, "pointer receiver", xs, func(x int) (v vec) {
		maybe(&v, x).scale(2)
		return v
	})
	panics(t, "embedded pointer", xs, func(x int) int32 { return follower{vec: maybe(&vec{y: 4}, x)}.y })
	panics(t, "function", xs, func(x int) int { return [...]func(int) int{double, nil, negate}[x](4) })
	panics(t, "interface", xs, func(x int) int { return pickFigure(x).area() })
	panics(t, "slice", xs, func(x int) int { return [...][]int{{1}, nil, {2}}[x][0] })
}

func checked(x int) int {
	if x%3 == 2 {
		panic("not a multiple of three, nor one more")
	}
	return x / 3
}

func panicWith[T comparable](v T) T {
	var zero T
	if v != zero {
		panic(v)
	}
	return v
}

func TestOtherPanics(t *testing.T) {
	xs := span(0, 6)
	panics(t, "a constant string", xs, checked)
	panics(t, "a chosen string", xs, func(x int) int { return len(panicWith(word(x % 5))) })
	panics(t, "an int", []int{0, -7, math.MaxInt}, panicWith[int])
	panics(t, "a uint64", []uint64{0, math.MaxUint64}, panicWith[uint64])
	panics(t, "a float32", []float32{0, 0.1}, panicWith[float32])
	panics(t, "a bool", []bool{false, true}, panicWith[bool])
	panics(t, "in a closure in a loop", xs, func(x int) (sum int) {
		for i := range upTo(x) {
			func() { sum += checked(i) }()
		}
		return sum
	})
	panics(t, "an item's first panic counts", span(-2, 6), func(x int) int {
		a := primes[x]
		b := a / (x - 1)
		return checked(x) + b<<(2-x)
	})
	panics(t, "a panic ends an endless loop", xs, func(x int) int {
		for i := 0; x > 2; i++ {
			x += primes[i]
		}
		return x
	})
	panics(t, "type assertion", xs, func(x int) int { return int(pickFigure(x).(tile)) })
	panics(t, "an iterator that does not stop", xs, func(x int) (sum int) {
		deaf := func(yield func(int) bool) {
			yield(1)
			yield(2)
		}
		for i := range deaf {
			if sum += i; i == x {
				break
			}
		}
		return sum
	})
}
