package devicetest

import (
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/gander-gpu/gander/internal/numtest"
	"github.com/gander-gpu/gander/num"
)

// allSmall returns every value of T, in the order of their encodings.
func allSmall[T num.SmallFloat]() []T {
	var x T
	if unsafe.Sizeof(x) == 1 {
		return mapped(manyIntegers[uint8](), func(b uint8) T { return *(*T)(unsafe.Pointer(&b)) })
	}
	return mapped(manyIntegers[uint16](), func(b uint16) T { return *(*T)(unsafe.Pointer(&b)) })
}

func smallBits[T num.SmallFloat](x T) uint16 {
	if unsafe.Sizeof(x) == 1 {
		return uint16(*(*uint8)(unsafe.Pointer(&x)))
	}
	return *(*uint16)(unsafe.Pointer(&x))
}

// smallCode is the encoding of x, with one code for all NaNs.
func smallCode[T num.SmallFloat](x T) uint16 {
	if x.IsNaN() {
		return math.MaxUint16
	}
	return smallBits(x)
}

func smallFrom[T num.SmallFloat](xs ...float64) []T { return mapped(xs, num.Convert[T, float64]) }

func specialSmall[T num.SmallFloat]() []T {
	all := allSmall[T]()
	return append(smallFrom[T](floats[float64]()...), all[1], all[len(all)/2+3], all[len(all)-1], num.Saturate[T](inf))
}

// smallPairs returns every pair of an 8-bit type. Each 16-bit value gets a partner, often a near one.
func smallPairs[T num.SmallFloat]() []pair[T, T] {
	all := allSmall[T]()
	if len(all) == 256 {
		return square(all)
	}
	changes := noise[[2]uint16](1, len(all))
	partners := tabulate(len(all), func(i int) T {
		const sign = 0x8000
		flipped, distance := changes[i][0], changes[i][1]%8
		return all[uint16(i)^flipped&sign^flipped&^sign>>distance]
	})
	return slices.Concat(square(specialSmall[T]()), zipped(all, partners))
}

func TestConformSmallFloats(t *testing.T) {
	conformSmall[num.Float16](t)
	conformSmall[num.BFloat16](t)
	conformSmall[num.Float8E4M3](t)
	conformSmall[num.Float8E4M3FN](t)
	conformSmall[num.Float8E5M2](t)
}

func conformSmall[T numtest.Small[T]](t *testing.T) {
	t.Run(nameOf[T](), func(t *testing.T) {
		agree(t, "one operand", allSmall[T](), smallOfOne[T])
		agree(t, "two operands", smallPairs[T](), smallOfTwo[T])
		agree(t, "constants", specialSmall[T](), smallWithConstants[T])
		agree(t, "generic operators", square(specialSmall[T]()), genericOperators[T])
		agree(t, "Convert", allSmall[T](), convertToAll[T])
		agree(t, "Saturate", allSmall[T](), saturateToAll[T])
		agree(t, "rounding", roundingEdges[T](), roundToSmall[T])
	})
}

func smallOfOne[T numtest.Small[T]](x T) pair[[5]uint16, float32] {
	classes := uint16(bit(x.IsNaN()) | bit(x.IsInf())<<1)
	return pair[[5]uint16, float32]{
		[...]uint16{smallBits(x.Neg()), smallBits(x.Abs()), smallCode(x.Sqrt()), smallCode(x.Add(x)), classes}, x.Float32(),
	}
}

func smallOfTwo[T numtest.Small[T]](p pair[T, T]) [8]uint16 {
	a, b := p.a, p.b
	order := bit(a.Equal(b)) | bit(a.Less(b))<<1 | bit(a.LessEqual(b))<<2 | a.Compare(b)<<3
	return [...]uint16{
		smallCode(a.Add(b)), smallCode(a.Sub(b)), smallCode(a.Mul(b)), smallCode(a.Div(b)), smallCode(a.Min(b)), smallCode(a.Max(b)),
		smallCode(a.Mul(b).Sub(a)), // the product is rounded to T first
		uint16(order),
	}
}

func smallWithConstants[T numtest.Small[T]](x T) (r [6][3][8]uint16) {
	n := 0
	visit := func(f float64) {
		c := num.Convert[T](f)
		r[n] = [...][8]uint16{smallOfTwo(pair[T, T]{x, c}), smallOfTwo(pair[T, T]{c, x}), smallOfTwo(pair[T, T]{num.Convert[T](3), c})}
		n++
	}
	visit4(visit, 0, 1, -0.1, 200)
	visit(math.Inf(-1))
	visit(math.NaN())
	return r
}

// A rounding is a number to be rounded to a T.
type rounding[T any] struct {
	wide   float64
	single float32
}

// roundingEdges returns each tie between two values of T, and the floats on both sides of it.
func roundingEdges[T num.SmallFloat]() []rounding[T] {
	edges := mapped(manyFloats[float64](1, 500), func(x float64) rounding[T] { return rounding[T]{x, float32(x)} })
	all := allSmall[T]()
	for i := 0; !all[i].IsInf() && !all[i].IsNaN(); i++ {
		x, sign := all[i].Float64(), float64(1-i&2)
		tie := (x + all[i+1].Float64()) / 2
		if !(tie < inf) { // the tie at which the format overflows
			tie = x + (x-all[i-1].Float64())/2
		}
		for _, towards := range []float64{0, sign * tie, sign * inf} {
			edges = append(edges, rounding[T]{math.Nextafter(sign*tie, towards), math.Nextafter32(float32(sign*tie), float32(towards))})
		}
	}
	return edges
}

func roundToSmall[T num.SmallFloat](x rounding[T]) [4]uint16 {
	return [...]uint16{
		smallCode(num.Convert[T](x.wide)), smallCode(num.Convert[T](x.single)),
		smallCode(num.Saturate[T](x.wide)), smallCode(num.Saturate[T](x.single)),
	}
}

// everyReal holds a number as each of the real types.
type everyReal struct {
	conversions
	small [5]uint16
}

func convertToAll[T num.Real](x T) everyReal {
	return everyReal{
		conversions{
			num.Convert[int8](x), num.Convert[int16](x), num.Convert[int32](x), num.Convert[int64](x),
			num.Convert[uint8](x), num.Convert[uint16](x), num.Convert[uint32](x), num.Convert[uint64](x),
			num.Convert[float32](x), num.Convert[float64](x),
		},
		[...]uint16{
			smallCode(num.Convert[num.Float16](x)), smallCode(num.Convert[num.BFloat16](x)), smallCode(num.Convert[num.Float8E4M3](x)),
			smallCode(num.Convert[num.Float8E4M3FN](x)), smallCode(num.Convert[num.Float8E5M2](x)),
		},
	}
}

func saturateToAll[T num.Real](x T) everyReal {
	return everyReal{
		conversions{
			num.Saturate[int8](x), num.Saturate[int16](x), num.Saturate[int32](x), num.Saturate[int64](x),
			num.Saturate[uint8](x), num.Saturate[uint16](x), num.Saturate[uint32](x), num.Saturate[uint64](x),
			num.Saturate[float32](x), num.Saturate[float64](x),
		},
		[...]uint16{
			smallCode(num.Saturate[num.Float16](x)), smallCode(num.Saturate[num.BFloat16](x)), smallCode(num.Saturate[num.Float8E4M3](x)),
			smallCode(num.Saturate[num.Float8E4M3FN](x)), smallCode(num.Saturate[num.Float8E5M2](x)),
		},
	}
}

// genericOperators gives each result as a float64 and an int64, which together tell any two apart.
func genericOperators[T num.Real](p pair[T, T]) (r pair[[8]pair[float64, int64], int]) {
	a, b := p.a, p.b
	divisor := b
	var zero T
	if isInteger := num.Convert[T](0.5) == zero; isInteger && b == zero { //gander:novet as only integers are to be equal
		divisor = num.Convert[T](1)
	}
	for i, x := range [...]T{
		num.Add(a, b), num.Sub(a, b), num.Mul(a, b), num.Div(a, divisor), num.Min(a, b), num.Max(a, b), num.Neg(a), num.Abs(a),
	} {
		r.a[i] = pair[float64, int64]{num.Convert[float64](x), num.Convert[int64](x)}
	}
	r.b = bit(num.Equal(a, b)) | bit(num.Less(a, b))<<1 | bit(num.LessEqual(a, b))<<2 | bit(num.IsNaN(a))<<3 | num.Compare(a, b)<<4
	return r
}

func TestConformGenericNumbers(t *testing.T) {
	for _, test := range []func(*testing.T){
		conformGenericInteger[int8], conformGenericInteger[level], conformGenericInteger[int32], conformGenericInteger[int64],
		conformGenericInteger[weekday], conformGenericInteger[uint16], conformGenericInteger[uint32], conformGenericInteger[uint64],
		conformGenericFloat[float32], conformGenericFloat[float64], conformGenericFloat[celsius],
	} {
		test(t)
	}
}

func conformGenericInteger[T integer](t *testing.T) {
	conformGeneric(t, integers[T](), manyIntegers[T]())
}

func conformGenericFloat[T float](t *testing.T) {
	conformGeneric(t, floats[T](), slices.Concat(manyFloats[T](1, 500), conversionEdges[T]()))
}

func conformGeneric[T num.Real](t *testing.T, few, many []T) {
	t.Run(nameOf[T](), func(t *testing.T) {
		agree(t, "operators", square(few), genericOperators[T])
		agree(t, "conversions", many, convertAndSaturate[T])
	})
}

func convertAndSaturate[T num.Real](x T) [2]everyReal {
	return [...]everyReal{convertToAll(x), saturateToAll(x)}
}
