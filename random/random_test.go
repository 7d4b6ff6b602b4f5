package random_test

import (
	"embed"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/arraytest"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
	"github.com/gander-gpu/gander/random"
)

//go:embed *_test.go
var source embed.FS

func init() { gander.Register(source) }

func open(t *testing.T, name string) *gander.Device {
	t.Helper()
	dev, err := gander.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := dev.Close(); err != nil {
			t.Error(err)
		}
	})
	return dev
}

func read[T any](t *testing.T, x array.Expr[T]) []T {
	t.Helper()
	data, err := x.Read()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// checkFill holds views of any layout, on any device, to a contiguous array on the device go.
func checkFill[T any](t *testing.T, dev *gander.Device, fill func(*random.Generator, *array.Array[T]) error) {
	t.Helper()
	r, reference := arraytest.Rand(t), open(t, "go")
	for _, shape := range [][]int{{1003}, {7, 5, 3}, {0, 3}} {
		want, got := array.Zeros[T](reference, shape...), array.Zeros[T](dev, shape...)
		if len(shape) > 1 {
			l := arraytest.RandomLayout(r, shape)
			got, _ = arraytest.View(array.Zeros[T](dev, l.Base...), l)
		}
		for _, a := range []*array.Array[T]{want, got} {
			if err := fill(random.New(5), a); err != nil {
				t.Fatal(err)
			}
		}
		arraytest.Check(t, got, arraytest.Model[T]{Shape: shape, Data: read(t, want)})
	}
}

func TestSameNumbersEverywhere(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		checkFill(t, dev, random.FillUniform[float32])
		checkFill(t, dev, random.FillUniform[float64])
		checkFill(t, dev, random.FillUniform[num.Float8E4M3])
		checkFill(t, dev, random.FillNormal[float32])
		checkFill(t, dev, random.FillNormal[float64])
		checkFill(t, dev, random.FillNormal[num.BFloat16])
		checkFill(t, dev, random.FillBits[int16])
		checkFill(t, dev, func(g *random.Generator, a *array.Array[int32]) error { return random.FillIntegers(g, a, -2e9, 1e9) })
		checkFill(t, dev, func(g *random.Generator, a *array.Array[uint64]) error { return random.FillIntegers(g, a, 5, 3<<62) })
		checkFill(t, dev, func(g *random.Generator, a *array.Array[bool]) error { return random.FillBernoulli(g, a, 0.3) })
		want := read(t, random.Permutation(random.New(5), open(t, "go"), 300))
		arraytest.Check(t, random.Permutation(random.New(5), dev, 300), arraytest.Model[int]{Shape: []int{300}, Data: want})
	})
}

// checkEven applies Pearson's test, at about six standard deviations, to bins that should be equally likely.
func checkEven[T any](t *testing.T, x array.Expr[T], bins int, bin func(T) float64) {
	t.Helper()
	data, counts := read(t, x), make([]float64, bins)
	for _, v := range data {
		counts[int(math.Floor(bin(v)))]++
	}
	expected, statistic := float64(len(data))/float64(bins), 0.0
	for _, n := range counts {
		statistic += (n - expected) * (n - expected) / expected
	}
	if statistic > float64(bins)+6*math.Sqrt(2*float64(bins)) {
		t.Errorf("%T: the counts %v are uneven", data, counts)
	}
}

const draws = 1 << 15

func checkUniform[T num.AnyFloat](t *testing.T, g *random.Generator, dev *gander.Device, bins int) {
	t.Helper()
	checkEven(t, random.Uniform[T](g, dev, draws), bins, func(x T) float64 { return num.Convert[float64](x) * float64(bins) })
}

func normalBin[T num.Float](x T) float64 { return 32 * math.Erfc(float64(x)/math.Sqrt2) }

func TestDistributions(t *testing.T) {
	g, dev := random.New(1), open(t, "")
	checkUniform[float64](t, g, dev, 100)
	checkUniform[float32](t, g, dev, 100)
	checkUniform[num.Float16](t, g, dev, 2048)
	checkUniform[num.BFloat16](t, g, dev, 256)
	checkUniform[num.Float8E4M3](t, g, dev, 16)
	checkUniform[num.Float8E4M3FN](t, g, dev, 16)
	checkUniform[num.Float8E5M2](t, g, dev, 8)
	checkEven(t, random.Normal[float64](g, dev, draws), 64, normalBin)
	pairs := random.Normal[float32](g, dev, draws, 2)
	checkEven(t, pairs, 64, normalBin)
	checkEven(t, array.Map2(pairs.Index(1, 0), pairs.Index(1, 1), func(x, y float32) [2]float32 { return [2]float32{x, y} }), 64,
		func(p [2]float32) float64 { return math.Floor(normalBin(p[0])/8)*8 + normalBin(p[1])/8 })
	checkEven(t, random.Bits[uint8](g, dev, draws), 256, num.Convert[float64, uint8])
	checkEven(t, random.Integers[int8](g, dev, -128, 127, draws), 255, func(x int8) float64 { return float64(x) + 128 })
	// Without a second draw, a multiple of 3 would be twice as likely in these.
	checkEven(t, random.Integers[uint32](g, dev, 0, 3<<30, draws), 3, func(x uint32) float64 { return float64(x % 3) })
	checkEven(t, random.Integers[uint64](g, dev, 0, 3<<62, draws), 3, func(x uint64) float64 { return float64(x % 3) })
	for _, p := range []float64{0, 0.01, 0.7, 1} {
		misses := len(slices.DeleteFunc(read(t, random.Bernoulli(g, dev, p, draws)), func(b bool) bool { return b }))
		if math.Abs(float64(misses)-draws*(1-p)) > 5*math.Sqrt(draws*p*(1-p)) {
			t.Errorf("with the probability %v, %d of %d are false", p, misses, draws)
		}
	}
}

func TestPermutationsAreEquallyLikely(t *testing.T) {
	g, dev, counts := random.New(1), open(t, ""), map[string]int{}
	for range 300 {
		counts[fmt.Sprint(read(t, random.Permutation(g, dev, 3)))]++
	}
	for _, order := range []string{"[0 1 2]", "[0 2 1]", "[1 0 2]", "[1 2 0]", "[2 0 1]", "[2 1 0]"} {
		if n := counts[order]; n < 25 || n > 75 || len(counts) != 6 {
			t.Errorf("the counts %v are uneven", counts)
		}
	}
}

func TestCallsDiffer(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		g, seen := random.New(0), map[float64]bool{}
		for _, g := range []*random.Generator{g, g, random.New(1)} {
			x := random.Uniform[float64](g, dev, 1000)
			read(t, array.Neg(x))
			for _, v := range read(t, x) {
				seen[v] = true
			}
		}
		if len(seen) != 3000 {
			t.Errorf("only %d of 3000 numbers differ", len(seen))
		}
	})
}

func mixture(key random.Key, id int) float64 {
	s := key.Stream(id)
	total := float64(s.Float32()) + float64(s.Normal32())
	for range s.IntN(5) {
		total += s.Float64() + s.Normal64()
	}
	return total
}

// Draws of different widths share blocks, and normal numbers come in pairs; none may depend on its neighbour.
func TestStreamsHaveIndependentDraws(t *testing.T) {
	const n = 100_000
	s := random.New(5).Key().Stream(1)
	uniform := func(x float64) float64 { return (x - 0.5) * math.Sqrt(12) }
	var means [7]float64
	var products [7][7]float64
	for range n {
		x := [...]float64{
			float64(s.Normal32()), uniform(float64(s.Float32())), float64(s.Normal32()), uniform(s.Float64()),
			s.Normal64(), uniform(float64(s.Float32())), s.Normal64(),
		}
		for i := range x {
			means[i] += x[i] / n
			for j := range x {
				products[i][j] += x[i] * x[j] / n
			}
		}
	}
	for i, row := range products {
		row[i]--
		for j, excess := range row {
			if max(math.Abs(excess), math.Abs(means[i])) > 0.02 { // over 4 standard errors
				t.Errorf("draw %d has the mean %v, and its covariance with draw %d is off by %v", i, means[i], j, excess)
			}
		}
	}
}

func drawMixtures(t kernel.Thread, key random.Key, out []float64) {
	out[t.Index()] = mixture(key, t.Index())
}

func TestStreamsInKernels(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		key, out := random.New(3).Key(), array.Zeros[float64](dev, 200)
		if err := gander.Launch(dev, gander.Range(200), drawMixtures, key, out); err != nil {
			t.Fatal(err)
		}
		want := arraytest.Map(arraytest.Iota(200), func(id int) float64 { return mixture(key, id) })
		arraytest.Check(t, out, want)
		arraytest.Check(t, array.Map2(array.Scalar(key), array.Indices(dev, 200), mixture), want)
	})
}

func TestErrors(t *testing.T) {
	g, dev := random.New(1), open(t, "go")
	freed := array.Zeros[float32](dev, 3)
	freed.Free()
	for want, err := range map[string]error{
		"generator is nil": random.Uniform[float32](nil, dev, 3).Err(),
		"device is nil":    random.Normal[float32](g, nil, 3).Err(),
		"negative":         random.Permutation(g, dev, -1).Err(),
		"overflows":        random.Bits[int](g, dev, 1<<40, 1<<40).Err(),
		"no integer":       random.Integers(g, dev, 3, 3, 1).Err(),
		"probability NaN":  random.Bernoulli(g, dev, math.NaN(), 1).Err(),
		"freed":            random.FillNormal(g, freed),
		"is nil, or":       random.FillNormal[float32](g, nil),
		"broadcast":        random.FillUniform(g, array.Zeros[float32](dev, 1).Broadcast(2)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}
