package num_test

import (
	"cmp"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/gander-gpu/gander/internal/numtest"
	"github.com/gander-gpu/gander/num"
)

// A layout is the reference for a small float. It lists the format's values and rounds by searching
// them, so it shares nothing with the code under test.
type layout struct {
	width  int
	hasInf bool
	ladder []float64 // by code: the finite magnitudes, then the one that would come next
}

func newLayout(exponent, fraction int, hasInf bool) *layout {
	l := &layout{width: 1 + exponent + fraction, hasInf: hasInf}
	overflow := 1<<(exponent+fraction) - 1
	if hasInf {
		overflow = (1<<exponent - 1) << fraction
	}
	value, step := 0.0, math.Ldexp(1, 2-1<<(exponent-1)-fraction)
	for code := range overflow + 1 {
		l.ladder = append(l.ladder, value)
		if code>>fraction > 1 && code%(1<<fraction) == 0 {
			step *= 2
		}
		value += step
	}
	return l
}

func (l *layout) largest() float64 { return l.ladder[len(l.ladder)-2] }

func (l *layout) value(code int) float64 {
	sign, magnitude := float64(1-2*(code>>(l.width-1))), code%(1<<(l.width-1))
	switch overflow := len(l.ladder) - 1; {
	case magnitude < overflow:
		return sign * l.ladder[magnitude]
	case magnitude == overflow && l.hasInf:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// round rounds a number, given as the nearest float64 and the side on which that lies.
func (l *layout) round(x float64, side big.Accuracy) float64 {
	if x != x {
		return x
	}
	if math.Signbit(x) {
		return -l.round(-x, -side)
	}
	code, _ := slices.BinarySearch(l.ladder[:len(l.ladder)-1], x)
	if code > 0 {
		past := cmp.Or(cmp.Compare(x, (l.ladder[code-1]+l.ladder[code])/2), -int(side))
		if past < 0 || past == 0 && code%2 == 1 {
			code--
		}
	}
	return l.value(code)
}

// boundaries returns every value and every tie of the format, of both signs.
func (l *layout) boundaries() []float64 {
	var xs []float64
	for i, x := range l.ladder[1:] {
		tie := (l.ladder[i] + x) / 2
		xs = append(xs, x, -x, tie, -tie)
	}
	return append(xs, 0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN(), 1e300, -1e-300, 0x1p128)
}

// A smallType is a small float under test.
type smallType[T numtest.Small[T]] struct {
	*layout
	all []T // by code
}

func newSmallType[T numtest.Small[T], B uint8 | uint16](fromBits func(B) T, bits func(T) B, l *layout) smallType[T] {
	s := smallType[T]{layout: l}
	for code := range 1 << l.width {
		x := fromBits(B(code))
		if int(bits(x)) != code {
			panic("Bits does not undo FromBits")
		}
		s.all = append(s.all, x)
	}
	return s
}

type smallTests interface {
	testUnary(*testing.T)
	testBinary(*testing.T)
	testFromFloats(*testing.T)
	testFromIntegers(*testing.T)
	testToOthers(*testing.T)
	testString(*testing.T)
	testParse(*testing.T)
}

var (
	halves  = newSmallType(num.Float16FromBits, num.Float16.Bits, newLayout(5, 10, true))
	brains  = newSmallType(num.BFloat16FromBits, num.BFloat16.Bits, newLayout(8, 7, true))
	e4m3s   = newSmallType(num.Float8E4M3FromBits, num.Float8E4M3.Bits, newLayout(4, 3, true))
	e4m3fns = newSmallType(num.Float8E4M3FNFromBits, num.Float8E4M3FN.Bits, newLayout(4, 3, false))
	e5m2s   = newSmallType(num.Float8E5M2FromBits, num.Float8E5M2.Bits, newLayout(5, 2, true))
)

func eachSmallType(t *testing.T, test func(smallTests, *testing.T)) {
	for name, s := range map[string]smallTests{
		"Float16": halves, "BFloat16": brains, "E4M3": e4m3s, "E4M3FN": e4m3fns, "E5M2": e5m2s,
	} {
		t.Run(name, func(t *testing.T) { test(s, t) })
	}
}

// identical tells -0 from +0, and no NaN from another.
func identical(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || x != x && y != y
}

func TestSmallLayout(t *testing.T) {
	var types []reflect.Type
	for _, c := range []struct {
		x             any
		size          uintptr
		largest, want float64
	}{
		{num.Float16{}, 2, halves.largest(), 65504},
		{num.BFloat16{}, 2, brains.largest(), 0x1.fep127},
		{num.Float8E4M3{}, 1, e4m3s.largest(), 240},
		{num.Float8E4M3FN{}, 1, e4m3fns.largest(), 448},
		{num.Float8E5M2{}, 1, e5m2s.largest(), 57344},
	} {
		typ := reflect.TypeOf(c.x)
		if typ.Size() != c.size || uintptr(typ.Align()) != c.size || c.largest != c.want {
			t.Errorf("%v has size %d, alignment %d and largest value %v", typ, typ.Size(), typ.Align(), c.largest)
		}
		if slices.ContainsFunc(types, typ.ConvertibleTo) {
			t.Errorf("Go converts %v to another small float by its bits", typ)
		}
		types = append(types, typ)
	}
}

func TestSmallUnary(t *testing.T) { eachSmallType(t, smallTests.testUnary) }

func (s smallType[T]) testUnary(t *testing.T) {
	sign := len(s.all) / 2
	for code, x := range s.all {
		v := s.value(code)
		switch {
		case !identical(x.Float64(), v) || !identical(float64(x.Float32()), v):
			t.Fatalf("%#x is %v, want %v", code, x.Float64(), v)
		case x.IsNaN() != (v != v) || num.IsNaN(x) != (v != v) || x.IsInf() != math.IsInf(v, 0):
			t.Fatalf("%#x: IsNaN is %v and IsInf is %v", code, x.IsNaN(), x.IsInf())
		case x.Neg() != s.all[code^sign] || num.Neg(x) != x.Neg():
			t.Fatalf("Neg of %#x changes more than its sign", code)
		case x.Abs() != s.all[code&^sign] || num.Abs(x) != x.Abs():
			t.Fatalf("Abs of %#x changes more than its sign", code)
		case !identical(x.Sqrt().Float64(), s.round(math.Sqrt(v), big.Exact)):
			t.Fatalf("Sqrt of %v is %v", v, x.Sqrt().Float64())
		case num.Convert[T](x) != x:
			t.Fatalf("Convert to its own type changes %#x", code)
		}
	}
}

// pairs yields all pairs of 8-bit codes. Each 16-bit code gets a random partner and a nearby one.
func (l *layout) pairs(yield func(a, b int) bool) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 1 << 16 {
		if l.width == 8 {
			yield(i>>8, i&0xff)
			continue
		}
		yield(i, random.IntN(1<<16))
		yield(i, (i+random.IntN(1<<random.IntN(14)))%(1<<16)^random.IntN(2)<<15)
	}
}

func TestSmallBinary(t *testing.T) { eachSmallType(t, smallTests.testBinary) }

func (s smallType[T]) testBinary(t *testing.T) {
	operations := []struct {
		name            string
		method, generic func(x, y T) T
		wide            func(x, y float64) float64
		exact           func(z, x, y *big.Float) *big.Float
	}{
		{"Add", T.Add, num.Add[T], func(x, y float64) float64 { return x + y }, (*big.Float).Add},
		{"Sub", T.Sub, num.Sub[T], func(x, y float64) float64 { return x - y }, (*big.Float).Sub},
		{"Mul", T.Mul, num.Mul[T], func(x, y float64) float64 { return x * y }, (*big.Float).Mul},
		{"Div", T.Div, num.Div[T], func(x, y float64) float64 { return x / y }, (*big.Float).Quo},
		{"Min", T.Min, num.Min[T], func(x, y float64) float64 { return min(x, y) }, nil},
		{"Max", T.Max, num.Max[T], func(x, y float64) float64 { return max(x, y) }, nil},
	}
	var bigX, bigY, bigZ big.Float
	for a, b := range s.pairs {
		x, y, v, w := s.all[a], s.all[b], s.value(a), s.value(b)
		for _, op := range operations {
			wide, side := op.wide(v, w), big.Exact
			if op.exact != nil && wide == wide {
				side = op.exact(&bigZ, bigX.SetFloat64(v), bigY.SetFloat64(w)).Acc()
			}
			want, got, generic := s.round(wide, side), op.method(x, y).Float64(), op.generic(x, y).Float64()
			if !identical(got, want) || !identical(generic, want) {
				t.Fatalf("%s(%v, %v) is %v as a method and %v as a function, want %v", op.name, v, w, got, generic, want)
			}
		}
		want := [3]bool{v == w, v < w, v <= w}
		if [3]bool{x.Equal(y), x.Less(y), x.LessEqual(y)} != want || x.Compare(y) != cmp.Compare(v, w) ||
			[3]bool{num.Equal(x, y), num.Less(x, y), num.LessEqual(x, y)} != want || num.Compare(x, y) != x.Compare(y) {
			t.Fatalf("%v and %v compare wrongly", v, w)
		}
	}
}

func BenchmarkSmallAdd(b *testing.B) {
	b.Run("Float16", func(b *testing.B) { benchmarkAdd(b, halves.all, num.Float16.Add) })
	b.Run("BFloat16", func(b *testing.B) { benchmarkAdd(b, brains.all, num.BFloat16.Add) })
	b.Run("E4M3", func(b *testing.B) { benchmarkAdd(b, e4m3s.all, num.Float8E4M3.Add) })
	b.Run("E5M2", func(b *testing.B) { benchmarkAdd(b, e5m2s.all, num.Float8E5M2.Add) })
	b.Run("generic Float16", func(b *testing.B) { benchmarkAdd(b, halves.all, num.Add) })
	b.Run("generic float32", func(b *testing.B) { benchmarkAdd(b, make([]float32, 1<<16), num.Add) })
}

func benchmarkAdd[T any](b *testing.B, xs []T, add func(x, y T) T) {
	sums := make([]T, len(xs))
	b.SetBytes(int64(len(xs)) * int64(unsafe.Sizeof(xs[0])))
	for b.Loop() {
		for i, x := range xs {
			sums[i] = add(x, x)
		}
	}
}
