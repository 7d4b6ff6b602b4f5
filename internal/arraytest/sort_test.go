package arraytest

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/num"
)

func memoryOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(*new(T))))
}

// anyKey draws any bits. Often it keeps only the sign, for a zero, or sets the exponent, for a NaN.
func anyKey[T num.Real](r *rand.Rand) T {
	var v [1]T
	memory, kind := memoryOf(v[:]), r.IntN(8)
	for i := range memory {
		memory[i] = uint8(r.Uint32())
	}
	switch top := len(memory) - 1; kind {
	case 0:
		clear(memory[:top])
		memory[top] &= 0x80
	case 1:
		memory[top] |= 0x7f
		memory[max(top-1, 0)] |= 0x70
	}
	return v[0]
}

// checkBits is Check that tells NaNs apart.
func checkBits[T num.Real](t *testing.T, got *array.Array[T], want Model[T]) {
	t.Helper()
	if data, _ := got.Read(); !slices.Equal(got.Shape(), want.Shape) || !bytes.Equal(memoryOf(data), memoryOf(want.Data)) || got.Err() != nil {
		Check(t, got, want)
		t.Fatalf("shape %v: the NaNs have other bits", want.Shape)
	}
}

// onAxis gives a model and an axis that is neither negative nor Flat, which mean the same as m and axis.
func onAxis[T any](m Model[T], axis int) (Model[T], int) {
	if axis == array.Flat {
		return Model[T]{[]int{len(m.Data)}, m.Data}, 0
	}
	return m, (axis + len(m.Shape)) % len(m.Shape)
}

func anyAxis(r *rand.Rand, shape []int) int {
	if len(shape) == 0 || r.IntN(4) == 0 {
		return array.Flat
	}
	return r.IntN(2*len(shape)) - len(shape)
}

// argSorted is the model of a stable sort's coordinates.
func argSorted[T any](m Model[T], axis int, compare func(a, b T) int) Model[int] {
	m, axis = onAxis(m, axis)
	places, inner := Iota(m.Shape...), len(Iota(m.Shape[axis+1:]...).Data)
	for start := range places.Data {
		if start/inner%m.Shape[axis] == 0 {
			line := Iota(m.Shape[axis]).Data
			slices.SortStableFunc(line, func(i, j int) int { return compare(m.Data[start+i*inner], m.Data[start+j*inner]) })
			for k, i := range line {
				places.Data[start+k*inner] = i
			}
		}
	}
	return places
}

func takenAlong[T any](m Model[T], places Model[int], axis int) Model[T] {
	m, axis = onAxis(m, axis)
	return m.Pick(places.Shape, func(at []int) []int {
		at[axis] = places.At(at...)
		return at
	})
}

func compareNumbers[T num.Real](a, b T) int {
	if x, y := num.Convert[float64](a), num.Convert[float64](b); x != y {
		return cmp.Compare(x, y)
	}
	return num.Compare(a, b) // integers that float64 rounds together
}

func checkSort[T num.Real](t *testing.T, dev *gander.Device, shapes ...[]int) {
	t.Helper()
	r := Rand(t)
	for _, shape := range shapes {
		m := Random(r, shape, anyKey[T])
		checkBits(t, array.Sort(Upload(dev, m)), takenAlong(m, argSorted(m, -1, compareNumbers), -1))
	}
}

func TestSortEachType(t *testing.T) {
	type celsius float32
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		short, long := []int{3, 40}, []int{2100}
		checkSort[int8](t, dev, short, long)
		checkSort[uint16](t, dev, long)
		checkSort[int](t, dev, long)
		checkSort[celsius](t, dev, long)
		checkSort[float64](t, dev, long, []int{2, 95})
		checkSort[num.Float16](t, dev, short, long)
		checkSort[num.BFloat16](t, dev, long)
		checkSort[num.Float8E4M3](t, dev, long)
		checkSort[num.Float8E4M3FN](t, dev, long)
		checkSort[num.Float8E5M2](t, dev, long)
	})
}

func TestSortEachLength(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		checkSort[float32](t, dev, []int{0}, []int{0, 3}, []int{3, 0}, []int{0, 3000}, []int{1}, []int{400, 3}, []int{6}, []int{70, 33}, []int{2048}, []int{2, 2049})
		checkSort[uint8](t, dev, []int{4096}, []int{3, 7000})
	})
}

func TestSortPutsNaNsFirst(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		nan, negativeNaN := math.Float32frombits(0x7fc00000), math.Float32frombits(0xffc00000)
		for _, n := range []int{4, 200} {
			padding := slices.Repeat([]float32{3}, n-4)
			got := array.Sort(array.From(dev, append([]float32{2, nan, 1, negativeNaN}, padding...)))
			checkBits(t, got, Model[float32]{[]int{n}, append([]float32{nan, negativeNaN, 1, 2}, padding...)})
		}
	})
}

func TestSortRandomViews(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		for _, shape := range [][]int{Shape(r, 4, 900), Shape(r, 4, 900), Shape(r, 4, 900), {}, {2, 2100, 2}} {
			x, m := Draw(r, dev, shape, anyKey[int8])
			axis := anyAxis(r, shape)
			if len(m.Data) > 900 {
				axis = 1
			}
			negated := Map(m, num.Neg[int8])
			places := argSorted(negated, axis, cmp.Compare)
			checkBits(t, array.Sort(array.Neg(x), axis), takenAlong(negated, places, axis))
			got := array.ArgSort(array.Neg(x), axis)
			Check(t, got, places)
			Check(t, array.GatherAlong(x, got, axis), takenAlong(m, places, axis))
		}
	})
}

func anyMixed(r *rand.Rand) mixed { return mixed{r.IntN(2) == 0, int16(r.IntN(50)), r.Float64()} }

func byCount(a, b mixed) int { return int(b.count) - int(a.count) }

func byFirst(a, b [40]int64) int { return cmp.Compare(a[0], b[0]) }

func TestSortFunc(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		for _, shape := range [][]int{{5, 70}, {2500, 2}, {4200}} {
			m := Random(r, shape, anyMixed)
			x, places := Upload(dev, m), argSorted(m, 0, byCount)
			Check(t, array.SortFunc(x, byCount, 0), takenAlong(m, places, 0))
			if shape[0] != 2500 {
				Check(t, array.ArgSortFunc(x, byCount, 0), places)
			}
		}
		large := Random(r, []int{150}, func(r *rand.Rand) [40]int64 { return [40]int64{r.Int64N(9), 39: r.Int64()} })
		Check(t, array.SortFunc(Upload(dev, large), byFirst), takenAlong(large, argSorted(large, 0, byFirst), 0))
	})
}

func TestSortByKey(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		for _, shape := range [][]int{{4, 90}, {2, 2300}} {
			keys, values := Random(r, shape, anyKey[num.Float16]), Random(r, shape[1:], anyMixed)
			x, y, places := Upload(dev, keys), Upload(dev, values), argSorted(keys, -1, compareNumbers)
			check := func(gotKeys *array.Array[num.Float16], gotValues *array.Array[mixed]) {
				checkBits(t, gotKeys, takenAlong(keys, places, -1))
				Check(t, gotValues, Map(places, func(i int) mixed { return values.Data[i] }))
			}
			check(array.SortByKey(x, y))
			check(array.SortByKeyFunc(x, y, num.Compare[num.Float16]))
		}
	})
}

func TestTopK(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		for _, c := range []struct{ rows, n, k int }{{9, 30, 0}, {9, 30, 4}, {2, 2051, 5}, {1, 4500, 32}, {2, 2100, 33}, {3, 70, 40}} {
			m := Random(r, []int{c.n, c.rows}, anyKey[num.Float8E5M2])
			check := func(sign int, first func(array.Expr[num.Float8E5M2], int, ...int) (*array.Array[num.Float8E5M2], *array.Array[int])) {
				want := argSorted(m, 0, func(a, b num.Float8E5M2) int { return sign * compareNumbers(a, b) }).Slice(0, 0, c.k, 1)
				values, places := first(Upload(dev, m), c.k, 0)
				Check(t, places, want)
				checkBits(t, values, takenAlong(m, want, 0))
			}
			if check(-1, array.TopK); c.k < 10 {
				check(+1, array.BottomK)
			}
		}
	})
}

func inverse(v int32) int32 { return 1000 / v }

func wantPanic(t *testing.T, dev *gander.Device, err error, message string) {
	t.Helper()
	var panicked *gander.PanicError
	if !errors.As(err, &panicked) || panicked.Message != message {
		t.Errorf("got %v, want the panic %q", err, message)
	}
	if dev.Sync() == nil {
		t.Error("Sync does not report the panic")
	}
}

func TestSortSurvivesBadFunctions(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		const byZero = "runtime error: integer divide by zero"
		m := Tabulate([]int{2300}, func(at []int) int32 { return int32(at[0]*7%2300 - 70) })
		x := Upload(dev, m)
		wantPanic(t, dev, array.ArgSort(array.Map(x, inverse)).Err(), byZero)
		wantPanic(t, dev, array.Sort(array.Map(x.Slice(0, 0, 50, 1), inverse)).Err(), byZero)
		wantPanic(t, dev, array.SortFunc(x, func(a, b int32) int { return int(inverse(a) - inverse(b)) }).Err(), byZero)

		got, err := array.SortFunc(x, func(a, b int32) int { return int(a*b%3) - 1 }).Read()
		if err != nil || slices.Min(got) < -70 || slices.Max(got) >= 2230 {
			t.Errorf("a comparison that is no order gives elements that x lacks, or the error %v", err)
		}
	})
}

func scrambled(i int) uint32 { return uint32(uint64(i) * 0x9E3779B97F4A7C15 >> 44) }

// TestSortLarge reaches the largest tiles, and on a GPU many tiles at once.
func TestSortLarge(t *testing.T) {
	testdevice.EachBackend(t, func(t *testing.T, b *testdevice.Backend) {
		if !b.Huge {
			t.Skip("the device is too slow")
		}
		keys := array.Map(array.Indices(b.Dev, 1<<21+77), scrambled)
		places, err := array.ArgSort(keys).Read()
		sorted, otherErr := array.Sort(keys.Eval()).Read()
		if err != nil || otherErr != nil {
			t.Fatal(err, otherErr)
		}
		for k, i := range places {
			if i < 0 || i >= len(places) || sorted[k] != scrambled(i) || k > 0 && cmp.Or(cmp.Compare(sorted[k-1], sorted[k]), places[k-1]-i) >= 0 {
				t.Fatalf("place %d has the key %d and the index %d", k, sorted[k], i)
			}
		}
	})
}

// TestSortOnManyCores has rows that the host splits among goroutines, and by their highest digits.
func TestSortOnManyCores(t *testing.T) {
	testdevice.EachBackend(t, func(t *testing.T, b *testdevice.Backend) {
		if b.Name != "go" && b.Name != "cuda" {
			t.Skip("the device is slow, or sorts as go does")
		}
		r := Rand(t)
		checkSort[float32](t, b.Dev, []int{70_000}, []int{3, 24_000})
		checkSort[int8](t, b.Dev, []int{70_000})
		for _, value := range []func(*rand.Rand) float64{anyKey[float64], (*rand.Rand).NormFloat64, func(*rand.Rand) float64 { return math.NaN() }} {
			m := Random(r, []int{66_000}, value)
			want := argSorted(m, 0, func(a, b float64) int { return cmp.Compare(b, a) })
			values, places := array.TopK(Upload(b.Dev, m), len(m.Data))
			Check(t, places, want)
			checkBits(t, values, takenAlong(m, want, 0))
		}
	})
}
