package arraytest

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/num"
)

func below(n int) func(*rand.Rand) int32 {
	return func(r *rand.Rand) int32 { return r.Int32N(int32(n)) }
}

func flagged(v mixed) bool { return v.flag }

func TestSelect(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		for k, shape := range [][]int{{}, {0, 3}, {8192}, Shape(r, 4, 9000), Shape(r, 4, 9000), {3, 5600}, {8193}} {
			share := []float64{1, 0.5, 0, 0.5, 0.9, 0.01, 1}[k]
			x, m := Draw(r, dev, shape, anyMixed)
			mask, chosen := Draw(r, dev, shape, func(r *rand.Rand) bool { return r.Float64() < share })
			places := slices.DeleteFunc(Iota(shape...).Data, func(i int) bool { return !chosen.Data[i] })
			Check(t, array.Find(mask), Model[int]{Data: []int{slices.Index(chosen.Data, true)}})
			Check(t, array.FindAll(mask), sequence(places...))
			Check(t, array.Select(x, mask), Map(sequence(places...), func(i int) mixed { return m.Data[i] }))
			Check(t, array.Filter(x, flagged), sequence(slices.DeleteFunc(m.Data, func(v mixed) bool { return !v.flag })...))
		}
	})
}

func TestSelectAndPanics(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		x := array.From(dev, []int32{5, 0, 4})
		Check(t, array.Select(array.Map(x, inverse), array.NotEqual(x, array.Scalar[int32](0))), sequence[int32](200, 250))
		failing := array.Filter(array.Indices(dev, 20000), func(i int) bool { return 9/(i-5000) == 0 })
		wantPanic(t, dev, failing.Err(), "runtime error: integer divide by zero")
	})
}

func TestUnique(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		for _, shape := range [][]int{{}, {0, 3}, {30, 40}} {
			m := Random(r, shape, anyKey[num.Float8E5M2])
			var want []num.Float8E5M2
			var counts []int
			for _, v := range takenAlong(m, argSorted(m, array.Flat, compareNumbers), array.Flat).Data {
				if len(want) == 0 || compareNumbers(want[len(want)-1], v) != 0 {
					want, counts = append(want, v), append(counts, 0)
				}
				counts[len(counts)-1]++
			}
			checkBits(t, array.Unique(Upload(dev, m)), sequence(want...))
			got, gotCounts := array.UniqueCounts(Upload(dev, m))
			checkBits(t, got, sequence(want...))
			Check(t, gotCounts, sequence(counts...))
		}
	})
}

func TestSearchSorted(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		for _, n := range []int{0, 1, 2, 7, 300} {
			list := Random(r, []int{n}, anyKey[float32])
			slices.SortFunc(list.Data, cmp.Compare)
			sorted := Scatter(r, dev, list)
			x, m := Draw(r, dev, Shape(r, 3, 500), anyKey[float32])
			count := func(most int) Model[int] {
				return Map(m, func(v float32) int {
					return len(slices.DeleteFunc(slices.Clone(list.Data), func(e float32) bool { return cmp.Compare(e, v) > most }))
				})
			}
			Check(t, array.SearchSorted(sorted, x), count(-1))
			Check(t, array.SearchSortedRight(sorted, x), count(0))
		}
		root := array.SearchSortedFunc(array.Indices(dev, 1<<31), array.Scalar(uint64(1e18)), func(i int, v uint64) int { return cmp.Compare(uint64(i*i), v) })
		Check(t, root, Model[int]{Data: []int{1e9}})
	})
}

// picked is the model of the row-major indices, in an array of the given shape, that Gather reads.
func picked(shape []int, indices Model[int32], axis int) Model[int] {
	all, axis := onAxis(Iota(shape...), axis)
	end := axis + len(indices.Shape)
	return all.Pick(slices.Concat(all.Shape[:axis], indices.Shape, all.Shape[axis+1:]), func(at []int) []int {
		return slices.Concat(at[:axis], []int{int(indices.At(at[axis:end]...))}, at[end:])
	})
}

func TestGatherAndScatter(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		for range 10 {
			m := Random(r, Shape(r, 3, 200), below(1000))
			x, axis := Scatter(r, dev, m), anyAxis(r, m.Shape)
			lines, along := onAxis(m, axis)
			shape := Shape(r, 2, 30)
			if lines.Shape[along] == 0 {
				shape = []int{0}
			}
			indices, mi := Draw(r, dev, shape, below(max(1, lines.Shape[along])))
			places := picked(m.Shape, mi, axis)
			Check(t, array.Gather(array.Neg(x), indices, axis), Map(places, func(i int) int32 { return -m.Data[i] }))

			values, mv := Draw(r, dev, Narrower(r, places.Shape), below(1000))
			mv = mv.Pick(places.Shape, func(at []int) []int { return at })
			if err := cmp.Or(array.Scatter(x, indices, values, axis), array.ScatterAdd(x, indices, array.Neg(values), axis)); err != nil {
				t.Fatal(err)
			}
			for k, i := range places.Data {
				m.Data[i] = mv.Data[k]
			}
			for k, i := range places.Data {
				m.Data[i] -= mv.Data[k]
			}
			Check(t, x, m)
		}
	})
}

func TestScatterReadsItsInputsFirst(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		permutation := Rand(t).Perm(700)
		x, want := array.From(dev, permutation), make([]int, len(permutation))
		for i, p := range permutation {
			want[p] = permutation[len(want)-1-i]
		}
		if err := array.Scatter(x, x, x.Flip(0), 0); err != nil {
			t.Fatal(err)
		}
		Check(t, x, sequence(want...))
	})
}

func TestBadIndices(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		x, one := array.Zeros[float32](dev, 2, 3), array.Scalar[float32](1)
		wantPanic(t, dev, array.Gather(x, array.From(dev, []int8{0, -1, 3}), 1).Err(), "array: index -1 is out of range for an axis of size 3")
		wantPanic(t, dev, array.Gather(x.Slice(0, 0, 0, 1), array.Scalar(0), 0).Err(), "array: index 0 is out of range for an axis of size 0")
		wantPanic(t, dev, array.GatherAlong(x, array.From(dev, []uint64{1 << 63}, 1, 1), 0).Err(), "array: index 9223372036854775808 is out of range for an axis of size 2")
		for _, scatter := range []func(*array.Array[float32], array.Expr[int], array.Expr[float32], int) error{array.Scatter[float32, int], array.ScatterAdd[float32, int]} {
			dst := x.Eval()
			err := scatter(dst, array.From(dev, []int{5, 6}), one, array.Flat)
			wantPanic(t, dev, cmp.Or(err, dst.Err()), "array: index 6 is out of range for an axis of size 6")
		}
	})
}

func TestHistogram(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		for _, bins := range []int{0, 1, 49, 256, 9000} {
			x, m := Draw(r, dev, Shape(r, 3, 12000), func(r *rand.Rand) int32 { return r.Int32N(int32(49*bins+9)) - 4 })
			counts, wide := make([]int, bins), make([]int, bins)
			for _, v := range m.Data {
				if v >= 0 && int(v) < bins {
					counts[v]++
				}
				if v >= 0 && int(v) <= 49*bins && bins > 0 {
					wide[min(int(v)/49, bins-1)]++ // 49 times the nearest float64 to 1/49 is below 1
				}
			}
			if Check(t, array.BinCount(x, bins), sequence(counts...)); bins > 0 {
				Check(t, array.Histogram(x, bins, 0, float64(49*bins)), sequence(wide...))
			}
		}
		edges := array.From(dev, []float64{-1, 0, 0.5, 1, math.Nextafter(1, 2), math.NaN(), math.Inf(1), math.Inf(-1)})
		Check(t, array.Histogram(edges, 4, -1, 1), sequence(1, 0, 1, 2))
		Check(t, array.BinCount(array.Zeros[uint8](dev, 10001), 2), sequence(10001, 0))
		Check(t, array.BinCount(array.Zeros[uint8](dev, 0, 3), 2), sequence(0, 0))
	})
}

func secondErr[A, B any](_ *array.Array[A], b *array.Array[B]) error { return b.Err() }

func TestOrderAndSearchErrors(t *testing.T) {
	other, err := gander.Open("go")
	if err != nil {
		t.Fatal(err)
	}
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		x, list, long, foreign := array.Zeros[int](dev, 2, 3), array.Zeros[int](dev, 4), array.Zeros[int](dev, 3000), array.Zeros[int](other, 3)
		long.Free()
		for _, c := range []struct {
			err  error
			want string
		}{
			{array.Sort(x, 2).Err(), "no axis 2 among 2 axes"},
			{array.Sort(x, 0, 1).Err(), "at most one axis"},
			{array.Sort(array.Zeros[int](dev)).Err(), "no axis -1 among 0 axes"},
			{array.Sort(array.Scalar(1), array.Flat).Err(), "no device"},
			{array.Sort[int](nil).Err(), "is nil"},
			{array.Sort(long).Err(), "freed"},
			{array.ArgSort(long.Flip(0)).Err(), "freed"},
			{array.SortFunc(x, nil).Err(), "the comparison is nil"},
			{secondErr(array.SortByKey(x, list)), "[4] does not broadcast to [2 3]"},
			{secondErr(array.SortByKey(x, foreign)), "two devices"},
			{secondErr(array.TopK(x, 4)), "cannot take 4 elements from an axis of 3"},
			{secondErr(array.TopK(x, -1, 0)), "cannot take -1 elements from an axis of 2"},
			{secondErr(array.UniqueCounts(long)), "freed"},
			{array.Filter(x, nil).Err(), "the function is nil"},
			{array.Select(x, array.Less(list, list)).Err(), "[2 3] and [4] do not broadcast"},
			{array.Select(array.Indices(dev, 1<<40, 1), array.Zeros[bool](dev).Broadcast(1<<40)).Err(), "too large"},
			{array.FindAll(array.Less(long, long)).Err(), "freed"},
			{array.SearchSorted(x, list).Err(), "needs one axis to search, and the shape is [2 3]"},
			{array.SearchSorted(list, foreign).Err(), "two devices"},
			{array.Gather(x, list, -3).Err(), "no axis -3"},
			{array.Gather(long, list, 0).Err(), "freed"},
			{array.Gather(x, foreign, 0).Err(), "two devices"},
			{array.GatherAlong(x, list, 0).Err(), "need as many axes as the shape [2 3]"},
			{array.GatherAlong(x, list.Reshape(2, 2), 0).Err(), "[2 2] does not broadcast to [2 3]"},
			{array.Scatter(x, list, x, 0), "[2 3] does not broadcast to [4 3]"},
			{array.Scatter(list.Broadcast(2, 4), list, list, 1), "cannot write to a broadcast view"},
			{array.ScatterAdd(long, list, list, 0), "freed"},
			{array.ScatterAdd(nil, list, list, 0), "is nil"},
			{array.Histogram(x, 0, 0, 1).Err(), "cannot divide the range from 0 to 1 into 0 bins"},
			{array.Histogram(x, 3, 1, 1).Err(), "from 1 to 1"},
			{array.Histogram(x, 3, 0, math.Inf(1)).Err(), "from 0 to +Inf"},
			{array.BinCount(x, -1).Err(), "negative size"},
		} {
			if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
				t.Errorf("got %v, want an error with %q", c.err, c.want)
			}
		}
	})
}

func lowByte(i int) uint8   { return uint8(i) }
func everyThird(i int) bool { return i%3 == 0 }

func TestHugeOrderAndSearch(t *testing.T) {
	testdevice.EachBackend(t, func(t *testing.T, b *testdevice.Backend) {
		if b.Name != "cuda" || testing.Short() {
			t.Skip("it takes 25 GB, and a minute on a CPU")
		}
		const n, each = 1<<32 + 1<<13, 1<<24 + 1<<5
		indices := array.Indices(b.Dev, n)
		Check(t, array.Filter(indices, func(i int) bool { return i&(1<<31-1) == 7 }), sequence(7, 1<<31+7, 1<<32+7))
		x := array.Map(indices, lowByte)
		Check(t, array.BinCount(x, 2), sequence(each, each))
		sorted := array.Sort(x)
		defer sorted.Free()
		Check(t, array.SearchSorted(sorted, array.From(b.Dev, []uint8{1, 128, 255})), sequence(each, 128*each, 255*each))
		last := array.From(b.Dev, []int{n - each - 1, n - each, n - 1})
		if err := array.ScatterAdd(sorted, array.Scalar(n-1), array.Scalar[uint8](3), 0); err != nil {
			t.Fatal(err)
		}
		Check(t, array.Gather(sorted, last, 0), sequence[uint8](254, 255, 2))
		_, places := array.TopK(x, 2)
		Check(t, places, sequence(255, 511))

		thirds := array.FindAll(array.Map(indices, everyThird)) // more than the first room holds
		defer thirds.Free()
		Check(t, array.Count(array.Equal(thirds, array.Mul(array.Indices(b.Dev, n/3), array.Scalar(3)))), Model[int]{Data: []int{n / 3}})
	})
}
