package elementary_test

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"math/big"
	"testing"

	"github.com/gander-gpu/gander/internal/accuracy"
	"github.com/gander-gpu/gander/internal/bigmath"
)

func TestSamplesWithinOneUlp(t *testing.T) {
	forEach(t, func(t *testing.T, f accuracy.Function, format accuracy.Format) {
		if w := f.Measure(format, 300); w.Ulps >= 1 {
			t.Errorf("(%g, %g) is off by %.2f ulp", w.X, w.Y, w.Ulps)
		}
	})
}

// nearQuadrants holds arguments very close to multiples of π/2, and those at which the reduction changes.
var nearQuadrants = []float64{
	math.Pi / 4, math.Pi / 2, math.Pi, 3 * math.Pi / 2, 252.89820861816406, 52516.43359375, 0x1p17, 0x1p36, 1e22,
	16367173 * 0x1p72, 6381956970095103 * 0x1p797, 6411027962775774 * 0x1p-47,
}

// hardArguments lists the edges of ranges and of methods, and zeros. Each is tried with its neighbours.
var hardArguments = map[string][]float64{
	"Exp":     {88.72284, -87.33655, -103.97208, 709.782712893384, -708.3964185322641, -745.1332191019411, math.Ln2 / 2},
	"Exp2":    {128, -126, -149, -150, 1024, -1022, -1074, -1075, 0.5},
	"Expm1":   {88.72284, 709.782712893384, -17.32868, 17.32868, -37.42994775023705, 0x1p-25, 0x1p-54, math.Ln2 / 2},
	"Log":     {1, 0.75, 1.5, math.Sqrt2, math.Sqrt2 / 2, 0x1p-126, 0x1p-1022},
	"Log2":    {1, 2.0 / 3, 4.0 / 3, math.Sqrt2, 0x1p-126, 0x1p-1022},
	"Log10":   {1, 2.0 / 3, 4.0 / 3, math.Sqrt2, 10},
	"Log1p":   {-1, -0.25, 0.5, 0x1p-24, -0x1p-25, 0x1p24, 0x1p25, 0x1p-53, -0x1p-54, 0x1p53, 0x1.8p127},
	"Cbrt":    {0x1p-900, 0x1p900},
	"Sin":     nearQuadrants,
	"Cos":     nearQuadrants,
	"Tan":     nearQuadrants,
	"Asin":    {1, math.Sqrt2 / 2, 0x1p-28},
	"Acos":    {1, -1, math.Sqrt2 / 2},
	"Atan":    {1, math.Sqrt2 - 1, math.Sqrt2 + 1, 0x1p30, 0x1p60},
	"Sinh":    {89.415985, 710.4758600739439, 0x1p-28},
	"Cosh":    {89.415985, 710.4758600739439},
	"Tanh":    {1, 9.010913, 10, 19.061547465398498, 0x1p-28},
	"Asinh":   {0x1p-13, 0x1p-28, 0x1p30, 0x1p512},
	"Acosh":   {1, 0x1p30, 0x1p512},
	"Atanh":   {1, -1, 0x1p-13, 0x1p-28},
	"Erf":     {0.875, 3.9192059, 4, 5.921587195794507, 0x1p-126, 0x1p-1022},
	"Erfc":    {9.194549, 10.054195, 26.543258454250978, 27.226017111108366, -3.8325069},
	"Gamma":   {0x1p-60, 0.5, 1.5, 7.5, -7.5, -1, -38, -171, -180, 35.040096, 171.6243769563027, 0x1p-128, 0x1p-1024},
	"Lgamma":  {0x1p-60, 1, 2, 7.5, -1, -2.4570247382208006, -2.7476826467274127, -3.14358088834998, -8.000024800270682, 4.085003e36, 2.5599833278516383e305},
	"Erfinv":  {1, 0.784, 0x1p-28},
	"Erfcinv": {1, 2, 0.216, 0x1p-1022},
}

func TestHardArgumentsWithinOneUlp(t *testing.T) {
	forEach(t, func(t *testing.T, f accuracy.Function, format accuracy.Format) {
		for _, centre := range hardArguments[f.Name] {
			for step := -8; step <= 8; step++ {
				x := math.Float64frombits(math.Float64bits(centre) + uint64(step))
				if format == accuracy.Float32 {
					x = float64(math.Float32frombits(math.Float32bits(float32(centre)) + uint32(step)))
				}
				if !ordinary(x) {
					continue
				}
				if e := f.Error(format, x, 0); e >= 1 {
					t.Errorf("(%g) = %g, off by %.2f ulp", x, f.Call(format, x, 0), e)
				}
			}
		}
	})
}

// The convergents of 2^e/(π/2) give, for each exponent, an argument that cancels the most in its reduction.
func TestNearMultiplesOfHalfPi(t *testing.T) {
	forEach(t, func(t *testing.T, f accuracy.Function, format accuracy.Format) {
		if f.Name != "Sin" && f.Name != "Cos" && f.Name != "Tan" {
			return
		}
		for e := -52; e < 972; e += 1 + max(e, 0)/32 {
			x := nearestToMultiple(format, e)
			if !ordinary(x) {
				continue
			}
			if ulps := f.Error(format, x, 0); ulps >= 1 {
				t.Errorf("(%x) is off by %.2f ulp", x, ulps)
			}
		}
	})
}

// nearestToMultiple returns the m·2^e of the format that is nearest to a multiple of π/2.
func nearestToMultiple(format accuracy.Format, e int) float64 {
	const fractionBits = 256
	n := bigmath.New(2).Div(bigmath.WidePi()).Scale(e + fractionBits).Int()
	d := new(big.Int).Lsh(big.NewInt(1), fractionBits)
	limit := 0x1p53
	if format == accuracy.Float32 {
		limit = 0x1p24
	}
	previous, m := 0.0, 1.0
	for n.Mod(n, d); ; {
		n, d = d, n
		term, _ := new(big.Int).Div(n, d).Float64()
		n.Mod(n, d)
		next := math.FMA(term, m, previous)
		if next >= limit {
			return format.Round(math.Ldexp(m, e))
		}
		previous, m = m, next
	}
}

// digests pins every bit of many results. After a deliberate change to a function, measure its
// error again with the ulp command, and copy its new digest from the test's message.
var digests = map[string]uint32{
	"Exp": 0x9432fd7b, "Exp2": 0x3349e40e, "Expm1": 0x5508992d, "Log": 0x7f6e303d,
	"Log2": 0x4872e9da, "Log10": 0x7868b4f9, "Log1p": 0x1a0ce1e0, "Cbrt": 0x6db238e3,
	"Sin": 0xbc9b644b, "Cos": 0xcc4d3a2b, "Tan": 0xed9108f2, "Asin": 0xc25aa857,
	"Acos": 0x5f66b843, "Atan": 0x01ad9155, "Sinh": 0x6f246c20, "Cosh": 0xb5772e09,
	"Tanh": 0x14448864, "Asinh": 0xa0d3831b, "Acosh": 0x8948d3fd, "Atanh": 0x0becd1b6,
	"Erf": 0xbf158f29, "Erfc": 0x21d24be5, "Gamma": 0xb50190ab, "Lgamma": 0xe2151548,
	"Erfinv": 0x504e8b68, "Erfcinv": 0x17917f3a, "Pow": 0x40874d6b, "Hypot": 0x4c60ebd7,
	"Atan2": 0x2897a139,
}

// This fails on any processor or at any GOAMD64 level where Go computes other bits.
func TestSameBitsEverywhere(t *testing.T) {
	for _, f := range accuracy.Functions {
		digest := fnv.New32a()
		for _, format := range f.Formats() {
			for x, y := range f.Arguments(format, 20000) {
				result := f.Call(format, x, y)
				if math.IsNaN(result) {
					result = math.NaN()
				}
				digest.Write(binary.LittleEndian.AppendUint64(nil, math.Float64bits(result)))
			}
		}
		if got, want := digest.Sum32(), digests[f.Name]; got != want {
			t.Errorf("%s has digest %#08x, want %#08x", f.Name, got, want)
		}
	}
}

func BenchmarkFunctions(b *testing.B) {
	const count = 1 << 10
	for _, f := range accuracy.Functions {
		for _, format := range f.Formats() {
			b.Run(f.Name+"/"+format.Name, func(b *testing.B) {
				offset := 0.0
				if f.Name == "Acosh" {
					offset = 1
				}
				for i := 0; b.Loop(); i++ {
					f.Call(format, offset+float64(i%count+1)/count, 2.5)
				}
			})
		}
	}
}
