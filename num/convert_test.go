package num_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/gander-gpu/gander/internal/numtest"
	"github.com/gander-gpu/gander/num"
)

type (
	kelvin  float32
	parsecs float64
	offset  int16
	counter uint32
	serial  uint64
	phasor  complex64
)

// checkRounding checks Convert and Saturate of from, whose value is given as for layout.round.
func checkRounding[T numtest.Small[T], From num.Real](t *testing.T, s smallType[T], from From, x float64, side big.Accuracy) {
	if got, want := num.Convert[T](from).Float64(), s.round(x, side); !identical(got, want) {
		t.Fatalf("Convert[%T](%T(%v)) = %v, want %v", s.all[0], from, from, got, want)
	}
	want := s.round(min(max(x, -s.largest()), s.largest()), side)
	if got := num.Saturate[T](from).Float64(); !identical(got, want) {
		t.Fatalf("Saturate[%T](%T(%v)) = %v, want %v", s.all[0], from, from, got, want)
	}
}

func TestSmallFromFloats(t *testing.T) { eachSmallType(t, smallTests.testFromFloats) }

func (s smallType[T]) testFromFloats(t *testing.T) {
	inf := math.Inf(1)
	for _, edge := range s.boundaries() {
		for _, x := range []float64{edge, math.Nextafter(edge, inf), math.Nextafter(edge, -inf), edge * (1 + 0x1p-25)} {
			checkRounding(t, s, x, x, big.Exact)
		}
		edge := float32(edge)
		for _, x := range []float32{edge, math.Nextafter32(edge, float32(inf)), math.Nextafter32(edge, float32(-inf))} {
			checkRounding(t, s, x, float64(x), big.Exact)
		}
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		x, y := math.Float32frombits(random.Uint32()), math.Float64frombits(random.Uint64())
		checkRounding(t, s, kelvin(x), float64(x), big.Exact)
		checkRounding(t, s, parsecs(y), y, big.Exact)
	}
	for _, nan := range []uint64{0x7ff0000000000001, 1<<64 - 1} {
		checkRounding(t, s, math.Float64frombits(nan), math.NaN(), big.Exact)
		checkRounding(t, s, math.Float32frombits(uint32(nan)|0x7f800000), math.NaN(), big.Exact)
	}
}

func exactInteger[I num.Integer](i I) *big.Float {
	if i < 0 {
		return new(big.Float).SetInt64(int64(i))
	}
	return new(big.Float).SetUint64(uint64(i))
}

func checkIntegers[I num.Integer, T numtest.Small[T]](t *testing.T, s smallType[T], patterns []uint64) {
	for _, bits := range patterns {
		x, side := exactInteger(I(bits)).Float64()
		checkRounding(t, s, I(bits), x, side)
	}
}

func TestSmallFromIntegers(t *testing.T) { eachSmallType(t, smallTests.testFromIntegers) }

func (s smallType[T]) testFromIntegers(t *testing.T) {
	patterns := integerEdges()
	for _, edge := range s.boundaries() {
		if edge >= 1 && edge < 1<<64 && edge == math.Trunc(edge) {
			n := uint64(edge)
			patterns = append(patterns, n-1, n, n+1, -n-1, -n, -n+1)
		}
	}
	checkIntegers[int8](t, s, integerEdges())
	checkIntegers[uint8](t, s, integerEdges())
	checkIntegers[offset](t, s, integerEdges())
	checkIntegers[uint16](t, s, integerEdges())
	checkIntegers[int32](t, s, patterns)
	checkIntegers[counter](t, s, patterns)
	checkIntegers[int64](t, s, patterns)
	checkIntegers[uint64](t, s, patterns)
}

func TestSmallToOthers(t *testing.T) { eachSmallType(t, smallTests.testToOthers) }

func (s smallType[T]) testToOthers(t *testing.T) {
	for code, x := range s.all {
		v := s.value(code)
		checkRounding(t, halves, x, v, big.Exact)
		checkRounding(t, brains, x, v, big.Exact)
		checkRounding(t, e4m3s, x, v, big.Exact)
		checkRounding(t, e4m3fns, x, v, big.Exact)
		checkRounding(t, e5m2s, x, v, big.Exact)
		if !identical(float64(num.Convert[kelvin](x)), v) || !identical(num.Convert[float64](x), v) ||
			num.Convert[offset](x) != num.Convert[offset](v) || num.Convert[uint64](x) != num.Convert[uint64](v) ||
			num.Saturate[int8](x) != num.Saturate[int8](v) {
			t.Fatalf("%#x does not convert to Go's numbers as %v does", code, v)
		}
	}
}

// integerEdges returns the numbers around each power of two and its negative.
func integerEdges() []uint64 {
	var edges []uint64
	for shift := range 64 {
		n := uint64(1) << shift
		edges = append(edges, n-1, n, n+1, -n-1, -n, -n+1)
	}
	return edges
}

func floatEdges() []float64 {
	edges := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), 1e300, -1e300, 1e-300, 3e9, 1e19}
	for exp := -1; exp <= 65; exp++ {
		p := math.Ldexp(1, exp)
		for _, x := range []float64{p, p - 0.5, p + 1, p * (1 - 0x1p-53), p * (1 - 0x1p-24), p * 1.5} {
			edges = append(edges, x, -x)
		}
	}
	return edges
}

func TestConvertToInteger(t *testing.T) {
	checkToInteger[int8](t, math.MinInt8, math.MaxInt8)
	checkToInteger[offset](t, math.MinInt16, math.MaxInt16)
	checkToInteger[int32](t, math.MinInt32, math.MaxInt32)
	checkToInteger[int64](t, math.MinInt64, math.MaxInt64)
	checkToInteger[uint8](t, 0, math.MaxUint8)
	checkToInteger[uint16](t, 0, math.MaxUint16)
	checkToInteger[counter](t, 0, math.MaxUint32)
	checkToInteger[serial](t, 0, math.MaxUint64)
}

func checkToInteger[To num.Integer](t *testing.T, least, greatest To) {
	saturated := func(exact *big.Float, converted To) To {
		switch {
		case exact.Cmp(exactInteger(least)) < 0:
			return least
		case exact.Cmp(exactInteger(greatest)) > 0:
			return greatest
		}
		return converted
	}
	for _, x := range floatEdges() {
		checkFloatToInteger(t, x, saturated)
		checkFloatToInteger(t, kelvin(x), saturated)
	}
	for _, n := range integerEdges() {
		checkIntegerToInteger(t, int8(n), saturated)
		checkIntegerToInteger(t, offset(n), saturated)
		checkIntegerToInteger(t, int32(n), saturated)
		checkIntegerToInteger(t, int64(n), saturated)
		checkIntegerToInteger(t, uint8(n), saturated)
		checkIntegerToInteger(t, uint16(n), saturated)
		checkIntegerToInteger(t, counter(n), saturated)
		checkIntegerToInteger(t, n, saturated)
	}
}

func checkFloatToInteger[To num.Integer, F ~float32 | ~float64](t *testing.T, x F, saturated func(*big.Float, To) To) {
	var want To
	if x == x {
		want = saturated(big.NewFloat(float64(x)), To(x))
	}
	if got := num.Saturate[To](x); got != want {
		t.Errorf("Saturate[%T](%T(%v)) = %v, want %v", got, x, x, got, want)
	}
	defined := runtime.GOARCH == "amd64" || float64(want) == math.Trunc(float64(x)) && x < 1<<63
	if got := num.Convert[To](x); defined && got != To(x) {
		t.Errorf("Convert[%T](%T(%v)) = %v, want %v", got, x, x, got, To(x))
	}
}

func checkIntegerToInteger[To, I num.Integer](t *testing.T, n I, saturated func(*big.Float, To) To) {
	if got, want := num.Saturate[To](n), saturated(exactInteger(n), To(n)); got != want {
		t.Errorf("Saturate[%T](%T(%v)) = %v, want %v", got, n, n, got, want)
	}
	if num.Convert[To](n) != To(n) || num.Convert[kelvin](n) != kelvin(n) || num.Convert[float64](n) != float64(n) {
		t.Errorf("Convert of %T(%v) to %T or a float differs from Go's conversion", n, n, To(n))
	}
}

func TestConvertRows(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range []struct {
		name      string
		got, want any
	}{
		{"Float16 +Inf to E5M2", num.Convert[num.Float8E5M2](num.Float16FromBits(0x7c00)).Bits(), uint8(0x7c)},
		{"449 to E4M3FN", num.Convert[num.Float8E4M3FN](449).Float64(), 448.0},
		{"Inf to E4M3FN", num.Convert[num.Float8E4M3FN](inf).Bits(), uint8(0x7f)},
		{"Inf to E4M3", num.Convert[num.Float8E4M3](inf).Bits(), uint8(0x78)},
		{"BFloat16 to float32", num.Convert[float32](num.BFloat16FromBits(0x4049)), float32(3.140625)},
		{"NaN to int32", num.Convert[int32](nan), int32(math.MinInt32)},
		{"Inf to int64", num.Convert[int64](inf), int64(math.MinInt64)},
		{"Inf to uint64", num.Convert[uint64](inf), uint64(1 << 63)},
		{"-1 to uint32", num.Convert[uint32](-1.0), uint32(math.MaxUint32)},
		{"3e9+5 to uint16", num.Convert[uint16](3e9 + 5), uint16(0)},
		{"1e300 to float32", num.Convert[float32](1e300), float32(inf)},
		{"1e300 saturated to float32", num.Saturate[float32](1e300), float32(math.MaxFloat32)},
		{"-Inf saturated to float64", num.Saturate[float64](float32(-inf)), -math.MaxFloat64},
		{"NaN saturated to float32", num.IsNaN(num.Saturate[float32](nan)), true},
	} {
		if c.got != c.want {
			t.Errorf("%s = %v, want %v", c.name, c.got, c.want)
		}
	}
}
