package selftest

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"reflect"

	"github.com/gander-gpu/gander/num"
)

// noise gives the same n random words on every run.
func noise(n int) []uint64 {
	source, words := rand.NewPCG(1, 2), make([]uint64, n)
	for i := range words {
		words[i] = source.Uint64()
	}
	return words
}

// integers gives the ends of every range, and numbers of every size.
func integers[T num.Integer]() []T {
	var values []T
	for _, bit := range []int{0, 1, 5, 6, 7, 8, 15, 16, 24, 31, 32, 53, 63} {
		power := T(uint64(1) << bit)
		values = append(values, power-1, power, -power, power+1)
	}
	for i, word := range noise(64) {
		values = append(values, T(int64(word)>>i))
	}
	return values
}

// floats gives the special values of every format, ties, and numbers of every size.
func floats[T num.AnyFloat]() []T {
	var values []T
	for _, x := range []float64{
		0, 0.5, 1, 1.5, 2.5, 3, 1 + 0x1p-12, 1 + 0x1p-11, 1 + 0x1p-8, 448, 65504, 65520, 0x1p31, 0x1p63, 0x1p-14, 0x1p-24, 0x1p-25,
		0x1p-126, 0x1p-149, 0x1p-1022, 0x1p-1074, math.MaxFloat32, math.MaxFloat64, math.Pi, math.Inf(1), math.NaN(),
	} {
		values = append(values, num.Convert[T](x), num.Convert[T](-x))
	}
	for _, word := range noise(40) {
		for _, x := range []float64{math.Float64frombits(word), float64(math.Float32frombits(uint32(word))), float64(int32(word)) / (1 << 27)} {
			values = append(values, num.Convert[T](x))
		}
	}
	return values
}

type integerResults[T any] struct {
	Sum, Difference, Product, Quotient, Remainder, Seventh, Left, Right, Min, Max T
	High                                                                          uint64
	Leading, Trailing, Ones                                                       int
	Float                                                                         float32
}

func integerOperations[T num.Integer](x, y T) integerResults[T] {
	r := integerResults[T]{
		Sum: x + y, Difference: x - y, Product: x * y, Seventh: x / 7, Left: x << uint8(y), Right: x >> uint8(y), Min: min(x, y), Max: max(x, y),
		Leading: bits.LeadingZeros64(uint64(x)), Trailing: bits.TrailingZeros32(uint32(x)), Ones: bits.OnesCount64(uint64(x)), Float: num.Convert[float32](x),
	}
	if r.High, _ = bits.Mul64(uint64(x), uint64(y)); y != 0 {
		r.Quotient, r.Remainder = x/y, x%y
	}
	return r
}

type floatResults[T any] struct {
	Sum, Difference, Product, Quotient, Unfused, Fused, Root, Min, Max, Floor, Even T
	Less, Equal                                                                     bool
	Int32                                                                           int32
	Int64                                                                           int64
}

func floatOperations[T float32 | float64](x, y T) floatResults[T] {
	return floatResults[T]{
		x + y, x - y, x * y, x / y, num.Sub(num.Mul(x, x), y), num.FMA(x, x, -y), num.Sqrt(x), min(x, y), max(x, y), num.Floor(x), num.RoundToEven(x),
		x < y, x == y, num.Convert[int32](x), num.Convert[int64](x),
	}
}

func smallOperations[T num.AnyFloat](x, y T) (r struct{ Sum, Product, Quotient, Min, Max float32 }) {
	wide := num.Convert[float32, T]
	r.Sum, r.Product, r.Quotient = wide(num.Add(x, y)), wide(num.Mul(x, y)), wide(num.Div(x, y))
	r.Min, r.Max = wide(num.Min(x, y)), wide(num.Max(x, y))
	return r
}

func narrowings[T float32 | float64](x, y T) (r struct{ Float32, Float16, BFloat16, E4M3FN, E5M2 float32 }) {
	x *= y
	r.Float32 = float32(x)
	r.Float16, r.BFloat16 = through[num.Float16](x), through[num.BFloat16](x)
	r.E4M3FN, r.E5M2 = through[num.Float8E4M3FN](x), through[num.Float8E5M2](x)
	return r
}

func through[Small, T num.AnyFloat](x T) float32 { return num.Convert[float32](num.Convert[Small](x)) }

func elementary[T float32 | float64](x, y T) (r struct{ Exp, Log, Sin, Tanh, Pow, Atan2 T }) {
	r.Exp, r.Log, r.Sin, r.Tanh, r.Pow, r.Atan2 = num.Exp(x), num.Log(x), num.Sin(x), num.Tanh(x), num.Pow(x, y), num.Atan2(x, y)
	return r
}

func complexOperations(x, y float64) (r struct{ Product, Chosen complex128 }) {
	a, b := complex(x, y), complex(y, 2)
	if r.Product, r.Chosen = num.Mul(a, b), a; x < y {
		r.Chosen = b
	}
	return r
}

// of names a case for one type.
func of[T any](name string) string { return name + " of " + reflect.TypeFor[T]().Name() }

func integerCase[T num.Integer]() Case {
	return paired(of[T]("arithmetic"), integers[T](), integerOperations[T])
}

func floatCases[T float32 | float64]() []Case {
	return []Case{
		paired(of[T]("arithmetic"), floats[T](), floatOperations[T]),
		paired(of[T]("narrowing"), floats[T](), narrowings[T]),
		paired(of[T]("elementary functions"), floats[T](), elementary[T]),
	}
}

func smallCase[T num.AnyFloat]() Case {
	return paired(of[T]("arithmetic"), floats[T](), smallOperations[T])
}

func numberCases() []Case {
	cases := []Case{integerCase[int8](), integerCase[uint16](), integerCase[int32](), integerCase[uint32](), integerCase[int64](), integerCase[uint64]()}
	cases = append(append(cases, floatCases[float32]()...), floatCases[float64]()...)
	return append(cases, smallCase[num.Float16](), smallCase[num.BFloat16](), smallCase[num.Float8E4M3FN](),
		paired(of[complex128]("arithmetic"), floats[float64](), complexOperations))
}
