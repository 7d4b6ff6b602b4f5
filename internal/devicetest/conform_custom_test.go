package devicetest

import (
	"math"
	"testing"
)

// A dual is a user's number type: a value and its derivative.
type dual struct{ value, slope float32 }

func (x dual) Add(y dual) dual { return dual{x.value + y.value, x.slope + y.slope} }

func (x dual) Mul(y dual) dual {
	return dual{float32(x.value * y.value), float32(x.slope*y.value) + float32(x.value*y.slope)}
}

// A fixedPoint has 16 fraction bits.
type fixedPoint int32

func (x fixedPoint) Add(y fixedPoint) fixedPoint { return x + y }
func (x fixedPoint) Mul(y fixedPoint) fixedPoint { return fixedPoint(int64(x) * int64(y) >> 16) }

// A tableFloat is a user's 8-bit float, with 3 exponent and 4 fraction bits, that decodes through a
// table. It saturates, and rounds ties away from zero.
type tableFloat uint8

var tableFloatValues = func() (values [256]float32) {
	for code := range 128 {
		exponent, fraction := code>>4, code&15
		if exponent > 0 {
			exponent, fraction = exponent-1, fraction+16
		}
		values[code] = float32(math.Ldexp(float64(fraction), exponent-6))
		values[code+128] = -values[code]
	}
	return values
}()

func roundTableFloat(x float32) tableFloat {
	bits := math.Float32bits(x)
	magnitude := bits &^ (1 << 31)
	code := min((magnitude+1<<18)>>19-124<<4, 127)
	if small := math.Float32frombits(magnitude); small < 0.25 {
		code = uint32(float32(small*64) + 0.5)
	}
	return tableFloat(code | bits>>24&0x80)
}

func (x tableFloat) Add(y tableFloat) tableFloat {
	return roundTableFloat(tableFloatValues[x] + tableFloatValues[y])
}

func (x tableFloat) Mul(y tableFloat) tableFloat {
	return roundTableFloat(tableFloatValues[x] * tableFloatValues[y])
}

type semiring[T any] interface {
	Add(T) T
	Mul(T) T
}

func ringOperations[T semiring[T]](p pair[T, T]) [4]T {
	horner := p.b
	for range 3 {
		horner = horner.Mul(p.a).Add(p.b)
	}
	return [...]T{p.a.Add(p.b), p.a.Mul(p.b), p.a.Add(p.a), horner}
}

func TestConformUserNumbers(t *testing.T) {
	duals := mapped(floatPairs[float32](), func(p pair[float32, float32]) dual { return dual{p.a, p.b} })
	codes := manyIntegers[tableFloat]()
	agree(t, "struct", zipped(duals[1:], duals), ringOperations[dual])
	agree(t, "named integer", integerPairs[fixedPoint](), ringOperations[fixedPoint])
	agree(t, "table", square(codes), ringOperations[tableFloat])
	gives(t, "table round trip", codes, codes, func(x tableFloat) tableFloat { return roundTableFloat(tableFloatValues[x]) })
	agree(t, "table at a constant index", codes, func(x tableFloat) tableFloat { return x.Mul(0x38).Add(tableFloat(0x91).Add(3)) })
}
