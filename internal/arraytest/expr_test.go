package arraytest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

func anyByte(r *rand.Rand) uint8         { return uint8(r.Uint32()) }
func anyHalf(r *rand.Rand) num.Float16   { return num.Convert[num.Float16](r.NormFloat64()) }
func anyComplex(r *rand.Rand) complex128 { return complex(r.NormFloat64(), r.NormFloat64()) }

func checkArithmetic[T num.Number](t *testing.T, dev *gander.Device, value func(*rand.Rand) T) {
	r := Rand(t)
	for range 8 {
		shape, s := Shape(r, 4, 6000), value(r)
		x, mx := Draw(r, dev, shape, value)
		y, my := Draw(r, dev, Narrower(r, shape), value)
		gap := array.Sub(x, y)
		Check(t, array.Add(array.Mul(gap, gap), array.Scalar(s)), Tabulate(shape, func(at []int) T {
			gap := num.Sub(mx.At(at...), my.At(at...))
			return num.Add(num.Mul(gap, gap), s)
		}))
	}
}

func TestExpressionsOfRandomViews(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		checkArithmetic(t, dev, anyByte)
		checkArithmetic(t, dev, anyHalf)
		checkArithmetic(t, dev, (*rand.Rand).Float32)
		checkArithmetic(t, dev, anyComplex)
	})
}

func checkPermutation[T any](t *testing.T, dev *gander.Device, shape, axes []int, value func(*rand.Rand) T) {
	t.Helper()
	m := Random(Rand(t), shape, value)
	Check(t, Upload(dev, m).Transpose(axes...), m.Transpose(axes...))
}

func TestPermutations(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		for _, c := range [][2][]int{
			{{80, 144}, {1, 0}},
			{{67, 65}, {1, 0}},
			{{1100, 3}, {1, 0}},
			{{3, 1100}, {1, 0}},
			{{35, 33, 3}, {1, 0, 2}},
			{{5, 7, 70}, {1, 2, 0}},
			{{3, 4, 10, 36}, {1, 0, 3, 2}},
			{{7, 6, 9, 8}, {3, 2, 1, 0}},
		} {
			t.Run(fmt.Sprint(c), func(t *testing.T) {
				checkPermutation(t, dev, c[0], c[1], anyByte)
				checkPermutation(t, dev, c[0], c[1], anyComplex)
			})
		}
	})
}

type mixed struct {
	flag  bool
	count int16
	value float64
}

func TestMaps(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r, shape := Rand(t), []int{60, 40}
		mx, my := Random(r, shape, (*rand.Rand).Float32), Random(r, shape, anyByte)
		x, y := Upload(dev, mx.Transpose(1, 0)).Transpose(), Upload(dev, my.Transpose(1, 0)).Transpose()
		root := array.Sqrt(array.Convert[float32](y))
		Check(t, array.Where(array.Greater(x, array.Scalar(float32(0.5))), array.Exp(x), root), Tabulate(shape, func(at []int) float32 {
			if v := mx.At(at...); v > 0.5 {
				return num.Exp(v)
			}
			return num.Sqrt(float32(my.At(at...)))
		}))

		f := func(v float32, b uint8, row int, s mixed) mixed {
			return mixed{s.flag, int16(b) + int16(row), float64(v) / s.value}
		}
		s := mixed{true, 1, 3}
		Check(t, array.Map4(x, y, array.Coordinates(dev, 0, shape...), array.Scalar(s), f),
			Tabulate(shape, func(at []int) mixed { return f(mx.At(at...), my.At(at...), at[0], s) }))

		type local struct{ i, v int }
		Check(t, array.MapIndexed(y, func(i int, v uint8) local { return local{i, int(v)} }),
			Map(Iota(shape...), func(i int) local { return local{i, int(my.Data[i])} }))

		type large [40]int
		wide := Random(r, []int{3, 2}, func(r *rand.Rand) large { return large{0: r.Int(), 39: r.Int()} })
		Check(t, array.Map2(Upload(dev, wide).Transpose(), array.Scalar(large{39: 5}), func(a, b large) int { return a[0] ^ b[39] }),
			Map(wide.Transpose(1, 0), func(a large) int { return a[0] ^ 5 }))
	})
}

func TestStridedMapsOfComplexNumbers(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		identity := func(z complex64) complex64 { return z }
		conjugate := func(z complex64) complex64 { return complex(real(z), -imag(z)) }
		m := Random(Rand(t), []int{3, 4, 5, 6}, func(r *rand.Rand) complex64 { return complex64(anyComplex(r)) })
		for _, axes := range [][]int{{3, 2, 1, 0}, {1, 3, 0, 2}} {
			x, want := Upload(dev, m).Transpose(axes...), m.Transpose(axes...)
			Check(t, array.Map(x, identity), want)
			Check(t, array.Conj(x), Map(want, conjugate))
			Check(t, array.Map(x, num.Conj[complex64]), Map(want, conjugate))
			Check(t, array.Map(x, conjugate), Map(want, conjugate))
		}
	})
}

func TestEmptyArrays(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		for _, shape := range [][]int{{0}, {0, 3}} {
			x := array.Zeros[int](dev, shape...)
			Check(t, array.Add(x.Flip(0), array.Zeros[int](dev, 1)), Iota(shape...))
			Check(t, x.Transpose().Reshape(-1), Iota(0))
			if err := array.Assign(x, x.Flip(-1)); err != nil {
				t.Error(err)
			}
		}
	})
}

// Sizes that are multiplied with each other must not overflow, even where another is 0.
func TestVastEmptyArrays(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		for _, shape := range [][]int{{0, math.MaxInt, 1}, {1 << 32, 0, 1 << 32}, {0, 1<<56 + 1}} {
			if err := array.CumSum(array.Zeros[uint8](dev, shape...), 0).Err(); err == nil || !strings.Contains(err.Error(), "2^56") {
				t.Errorf("%v: got %v, want the limit", shape, err)
			}
		}
		Check(t, array.CumSum(array.Zeros[uint8](dev, 0, 1<<56, 1), 0), Model[uint8]{Shape: []int{0, 1 << 56, 1}})
	})
}

func TestLargeTrees(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		m := Iota(3)
		x := Upload(dev, m)
		var shared, deep, wide array.Expr[int] = x, x, x
		for range 60 {
			shared = array.Add(shared, shared)
		}
		Check(t, shared, Map(m, func(v int) int { return v << 60 }))
		for range 20000 {
			deep = array.Map2(deep, x, func(a, b int) int { return a + b })
		}
		Check(t, deep, Map(m, func(v int) int { return 20001 * v }))
		for i := range 1000 {
			wide = array.Add(array.Mul(x.Flip(0), array.Scalar(i)), wide)
		}
		Check(t, wide, Map(m, func(v int) int { return v + (2-v)*999*500 }))
	})
}

// TestAssignOverlaps stores an expression of two views of an array in a third.
func TestAssignOverlaps(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		for range 40 {
			shape := Shape(r, 3, 200)
			memory := Iota(1 << 15)
			base := Upload(dev, memory)
			draw := func() (*array.Array[int], Model[int]) {
				l, start := RandomLayout(r, shape), r.IntN(4)*r.IntN(50)
				view, places := View(base.Slice(0, start, start+fuse.Count(l.Base), 1).Reshape(l.Base...), l)
				return view, Map(places, func(i int) int { return start + i })
			}
			dst, to := draw()
			src, from := draw()
			if err := array.Assign(dst, array.Sub(dst, array.Add(src, src))); err != nil {
				t.Fatal(err)
			}
			for i, place := range to.Data {
				memory.Data[place] = place - 2*from.Data[i]
			}
			Check(t, base, memory)
		}
	})
}

func TestAddOwnTranspose(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		for _, n := range []int{2, 100} {
			a := Upload(dev, Iota(n, n))
			if err := array.Assign(a, array.Add(a, a.Transpose())); err != nil {
				t.Fatal(err)
			}
			Check(t, a, Tabulate([]int{n, n}, func(at []int) int { return (n + 1) * (at[0] + at[1]) }))
		}
	})
}

func TestSafeAssignmentsNeedNoCopy(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		a := array.Zeros[int](dev, 6, 6)
		for name, c := range map[string]struct {
			dst, src *array.Array[int]
			clobbers bool
		}{
			"itself":        {a, a, false},
			"same places":   {a.Transpose(), a.Transpose(), false},
			"other array":   {a, a.Eval(), false},
			"other rows":    {a.Slice(0, 0, 3, 1), a.Slice(0, 3, 6, 1), false},
			"other block":   {a.Slice(1, 0, 3, 1), a.Slice(1, 5, 2, -1), false},
			"interleaved":   {a.Slice(1, 1, 6, 2), a.Slice(1, 0, 6, 2), false},
			"shifted":       {a.Slice(1, 0, 3, 1), a.Slice(1, 2, 5, 1), true},
			"one's own row": {a, a.Index(0, 0), true},
		} {
			for _, src := range []array.Expr[int]{c.src, array.Neg(c.src)} {
				p := fuse.NewPlan(c.dst.Shape(), fuse.NodeOf(c.dst), fuse.NodeOf(src))
				if clobbers := p.Clobbers(0); clobbers != c.clobbers {
					t.Errorf("%s: Clobbers is %v", name, clobbers)
				}
				p.Close()
			}
		}
	})
}

// runningTotals is a consumer that reads and writes through a plan.
func runningTotals(t kernel.Thread, n int, at func(outer, middle, inner int) int, store func(outer, middle, inner, v int)) {
	outer, inner := t.Index2()
	total := 0
	for i := range n {
		total += at(outer, i, inner)
		store(outer, i, inner, total)
	}
}

func TestConsumerOfAPlan(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		for range 10 {
			shape := append(Shape(r, 3, 100), 3)
			axis := r.IntN(len(shape))
			x, m := Draw(r, dev, shape, (*rand.Rand).Int)
			dst := Scatter(r, dev, Iota(shape...))
			p := fuse.NewPlan(shape, fuse.NodeOf(array.Neg(x)), fuse.NodeOf(dst))
			p.SplitAt(axis, axis+1)
			if err := p.Launch(gander.Range(p.Len(0), p.Len(2)), runningTotals, p.Len(1), p.Reader(0), p.Writer(1)); err != nil {
				t.Fatal(err)
			}
			p.Close()
			Check(t, dst, Tabulate(shape, func(at []int) (total int) {
				for at = append([]int(nil), at...); at[axis] >= 0; at[axis]-- {
					total -= m.At(at...)
				}
				return total
			}))
		}
	})
}

func TestLayoutOfAPlan(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		x := array.Add(array.Zeros[int](dev, 4), array.Zeros[int](dev, 3, 4, 2).Transpose(2, 0, 1))
		p := fuse.NewPlan(x.Shape(), fuse.NodeOf(x))
		defer p.Close()
		axes := []int{0, 1, 2}
		p.SortAxes(axes)
		p.SplitAt(1)
		if got := fmt.Sprint(axes, p.Fastest(), p.Contiguous(0), p.Contiguous(1)); got != "[1 2 0] 0 true false" {
			t.Error("got", got)
		}
	})
}
