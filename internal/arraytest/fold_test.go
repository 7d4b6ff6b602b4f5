package arraytest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/num"
)

// reduced is f of the elements of m over some axes, in row-major order. With no axes it is over all.
func reduced[T, R any](m Model[T], axes []int, f func([]T) R) Model[R] {
	var kept, gone, shape []int
	for axis, size := range m.Shape {
		if len(axes) == 0 || slices.Contains(axes, axis) {
			gone = append(gone, axis)
		} else {
			kept, shape = append(kept, axis), append(shape, size)
		}
	}
	data, n := m.Transpose(append(kept, gone...)...).Data, 1
	for _, axis := range gone {
		n *= m.Shape[axis]
	}
	return Tabulate(shape, func([]int) R {
		column := data[:n]
		data = data[n:]
		return f(column)
	})
}

func folding[T any](init T, op func(a, b T) T) func([]T) T {
	return func(column []T) T {
		total := init
		for _, v := range column {
			total = op(total, v)
		}
		return total
	}
}

func scanned[T any](m Model[T], init T, op func(a, b T) T, axis int, inclusive bool) Model[T] {
	out, totals, step := Model[T]{m.Shape, slices.Clone(m.Data)}, slices.Clone(m.Data), 1
	for _, size := range m.Shape[axis+1:] {
		step *= size
	}
	for i, v := range m.Data {
		if out.Data[i] = init; i/step%m.Shape[axis] > 0 {
			out.Data[i] = totals[i-step]
		}
		if totals[i] = op(out.Data[i], v); inclusive {
			out.Data[i] = totals[i]
		}
	}
	return out
}

// affine is the map x -> a*x + b. Composing such maps is associative, and does not commute.
type affine[T num.Integer] struct{ a, b T }

// andThen panics if it is given an operand that does not come from anyAffine, such as zero.
func andThen[T num.Integer](f, g affine[T]) affine[T] {
	if f.a&g.a&1 == 0 {
		panic("an operand is made up")
	}
	return affine[T]{f.a * g.a, f.b*g.a + g.b}
}

func anyAffine[T num.Integer](r *rand.Rand) affine[T] {
	return affine[T]{T(r.Uint64()) | 1, T(r.Uint64())}
}

func checkFolds[T num.Integer](t *testing.T, x *array.Array[affine[T]], m Model[affine[T]], axes []int, inclusive bool) {
	t.Helper()
	init := affine[T]{3, 5}
	Check(t, array.Reduce(x, init, andThen[T], axes...), reduced(m, axes, folding(init, andThen[T])))
	if scan := array.ScanExclusive[affine[T]]; len(axes) == 1 {
		if inclusive {
			scan = array.Scan[affine[T]]
		}
		Check(t, scan(x, init, andThen[T], axes[0]), scanned(m, init, andThen[T], axes[0], inclusive))
	}
}

// foldLayouts have each kind of tile, most with ragged edges.
var foldLayouts = []struct {
	shape []int
	axis  int
}{
	{[]int{20001}, 0}, {[]int{2, 9000}, 1}, {[]int{20, 512}, 1},
	{[]int{1100, 3}, 1}, {[]int{70, 101}, 1}, {[]int{300, 24}, 1},
	{[]int{600, 40}, 0}, {[]int{9000, 3}, 0}, {[]int{700, 131}, 0},
	{[]int{5, 70, 6}, 1}, {[]int{3, 4400}, 0}, {[]int{3, 4401}, 0},
	{[]int{200, 5, 3}, 1}, {[]int{3, 300, 256}, 1}, {[]int{5000, 8}, 0},
	{[]int{5, 302, 3}, 1}, {[]int{8201, 2}, 0}, {[]int{9, 50, 4}, 1},
}

func TestFoldLayouts(t *testing.T) {
	testdevice.EachBackend(t, func(t *testing.T, b *testdevice.Backend) {
		r := Rand(t)
		for i, c := range foldLayouts {
			if isAnothersTurn(b, i) {
				continue
			}
			t.Run(fmt.Sprint(c), func(t *testing.T) {
				m := Random(r, c.shape, anyAffine[uint16])
				checkFolds(t, Upload(b.Dev, m), m, []int{c.axis}, i%2 == 0)
				bytes := Random(r, c.shape, anyByte)
				Check(t, array.Sum(Upload(b.Dev, bytes), c.axis), reduced(bytes, []int{c.axis}, folding(0, num.Add[uint8])))
				Check(t, array.CumSum(Upload(b.Dev, bytes), c.axis), scanned(bytes, 0, num.Add[uint8], c.axis, true))
			})
		}
	})
}

// narrowLayouts have the blocks and tiles that only elements smaller than a word get.
var narrowLayouts = []struct {
	shape []int
	axis  int
}{
	{[]int{5501, 3}, 1}, {[]int{1, 3}, 1}, {[]int{171, 100}, 1}, {[]int{9, 50, 21}, 1},
	{[]int{3, 5001}, 1}, {[]int{2, 9001}, 1}, {[]int{35, 301}, 1}, {[]int{2, 2002, 3}, 1},
	{[]int{1030, 35}, 0}, {[]int{3, 4401}, 0}, {[]int{2, 37, 515}, 1},
	{[]int{20001}, 0}, {[]int{9001, 3}, 0}, {[]int{5, 1000}, 1}, {[]int{523, 131}, 0},
}

func TestNarrowFolds(t *testing.T) {
	testdevice.EachBackend(t, func(t *testing.T, b *testdevice.Backend) {
		r := Rand(t)
		for i, c := range narrowLayouts {
			if isAnothersTurn(b, i) {
				continue
			}
			t.Run(fmt.Sprint(c), func(t *testing.T) {
				m := Random(r, c.shape, anyAffine[uint8])
				checkFolds(t, Upload(b.Dev, m), m, []int{c.axis}, i%2 == 1)
			})
		}
	})
}

// isAnothersTurn shares layouts among the devices that every machine has, as compiling takes most of the time.
func isAnothersTurn(b *testdevice.Backend, layout int) bool {
	k := slices.Index([]string{"go", "interp", "avx512", "avx2"}, b.Name)
	return k >= 0 && (layout+k)%3 != 0
}

func someAxes(r *rand.Rand, rank int) []int {
	return r.Perm(rank)[:min(rank, []int{0, 1, 1, 1, 2, 3}[r.IntN(6)])]
}

func checkRandomFolds[T num.Integer](t *testing.T, dev *gander.Device, r *rand.Rand) {
	shape := Shape(r, 4, 5000)
	x, m := Draw(r, dev, shape, anyAffine[T])
	checkFolds(t, x, m, someAxes(r, len(shape)), r.IntN(2) == 0)

	y, n := Draw(r, dev, shape, func(r *rand.Rand) T { return T(r.Uint64()) })
	axes := someAxes(r, len(shape))
	Check(t, array.Dot(y, y, axes...), reduced(n, axes, folding(0, func(sum, v T) T { return sum + v*v })))
}

func TestFoldsOfRandomViews(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		for range 3 {
			checkRandomFolds[uint8](t, dev, r)
			checkRandomFolds[int64](t, dev, r)
		}
	})
}

func TestLargeFolds(t *testing.T) {
	testdevice.EachBackend(t, func(t *testing.T, b *testdevice.Backend) {
		if !b.Huge {
			t.Skip("too slow on this device")
		}
		r := Rand(t)
		m := Random(r, []int{8500, 36}, anyAffine[int64]) // trees of several levels
		x := Upload(b.Dev, m)
		checkFolds(t, x, m, []int{0}, true)
		checkFolds(t, x.Transpose(), m.Transpose(1, 0), nil, true) // two passes
	})
}

// matrix is larger than a vector, and its products do not commute.
type matrix [3][3]int64

func times(a, b matrix) (c matrix) {
	for i := range 27 {
		c[i/9][i/3%3] += a[i/9][i%3] * b[i%3][i/3%3]
	}
	return c
}

func TestFoldsOfLargeElements(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		triangular := func(r *rand.Rand) matrix { return matrix{{1, r.Int64(), r.Int64()}, {0, 1, r.Int64()}, {0, 0, 1}} }
		r := Rand(t)
		m, init := Random(r, []int{1100}, triangular), triangular(r)
		Check(t, array.Reduce(Upload(dev, m), init, times), reduced(m, nil, folding(init, times)))
		Check(t, array.Scan(Upload(dev, m), init, times, 0), scanned(m, init, times, 0, true))
	})
}

func firstBest[T num.Real](better func(a, b T) bool) func([]T) array.Located[T] {
	return func(column []T) array.Located[T] {
		best := 0
		for i, v := range column {
			if !num.IsNaN(column[best]) && (num.IsNaN(v) || better(v, column[best])) {
				best = i
			}
		}
		return array.Located[T]{Value: column[best], Index: best}
	}
}

func TestExtremes(t *testing.T) {
	value := func(r *rand.Rand) float32 {
		if r.IntN(150) == 0 {
			return float32(math.NaN())
		}
		return []float32{0, num.Neg(float32(0)), float32(r.IntN(9)), float32(math.Inf(1))}[r.IntN(4)]
	}
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		for _, axes := range [][]int{{1}, {2, 0}} {
			x, m := Draw(r, dev, []int{5, 37, 9}, value)
			least, greatest := firstBest(num.Less[float32]), firstBest(func(a, b float32) bool { return a > b })
			Check(t, array.Min(x, axes...), reduced(m, axes, slices.Min[[]float32]))
			Check(t, array.Max(array.Neg(x), axes...), reduced(m, axes, func(c []float32) float32 { return -slices.Min(c) }))
			Check(t, array.ArgMin(x, axes...), reduced(m, axes, func(c []float32) int { return least(c).Index }))
			Check(t, array.MaxAt(x, axes...), reduced(m, axes, greatest))
		}
	})
}

func TestFloatFolds(t *testing.T) {
	m := Random(Rand(t), []int{3000, 5}, func(r *rand.Rand) float32 { return 1000 + r.Float32() })
	exact := Map(m, func(v float32) float64 { return float64(v) })
	sum := folding(0, num.Add[float64])
	variance := func(c []float64) float64 {
		mean := sum(c) / float64(len(c))
		return folding(0, func(total, v float64) float64 { return total + (v-mean)*(v-mean) })(c) / float64(len(c))
	}
	type floats = *array.Array[float32]
	for _, c := range []struct {
		name string
		got  func(x floats) floats
		want Model[float64]
	}{
		{"Sum", func(x floats) floats { return array.Sum(x) }, reduced(exact, nil, sum)},
		{"Mean", func(x floats) floats { return array.Mean(x, 0) }, reduced(exact, []int{0}, func(c []float64) float64 { return sum(c) / 3000 })},
		{"Variance", func(x floats) floats { return array.Variance(x) }, reduced(exact, nil, variance)},
		{"CumSum", func(x floats) floats { return array.CumSum(x, 0) }, scanned(exact, 0, num.Add[float64], 0, true)},
	} {
		t.Run(c.name, func(t *testing.T) {
			dev, err := gander.Open("go")
			if err != nil {
				t.Fatal(err)
			}
			reference, err := c.got(Upload(dev, m)).Read()
			if err != nil || dev.Close() != nil {
				t.Fatal(err)
			}
			for i, want := range c.want.Data {
				if math.Abs(float64(reference[i])-want) > 0x1p-21*want {
					t.Fatalf("element %d: got %v, want %v", i, reference[i], want)
				}
			}
			testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
				Check(t, c.got(Upload(dev, m)), Model[float32]{c.want.Shape, reference})
			})
		})
	}
}
