package arraytest

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/num"
)

// outcome prints the shape and the elements of x, or its error.
func outcome[T any](x array.Expr[T]) string {
	data, err := x.Read()
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(x.Shape(), data)
}

type ranked struct {
	value float32
	index int32
}

func leftOnTies(a, b ranked) ranked {
	if b.value < a.value {
		return b
	}
	return a
}

//gander:fastmath
func fastMax(a, b float64) float64 { return max(a, b) }

func TestFoldCases(t *testing.T) {
	nan := math.NaN()
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		of := func(data ...float64) *array.Array[float64] { return array.From(dev, data) }
		table, none := of(1, 2, 3, 4, 5, 9).Reshape(2, 3), array.Zeros[float64](dev, 0, 3)
		flags, noFlags := array.From(dev, []bool{true, false, true, true}, 2, 2), array.Zeros[bool](dev, 0)
		halves := array.From(dev, slices.Repeat([]num.Float16{num.Convert[num.Float16](1)}, 3000))
		halfSteps := array.From(dev, []num.BFloat16{num.Convert[num.BFloat16](256), num.Convert[num.BFloat16](1), num.Convert[num.BFloat16](1)})
		ones, pairs := array.From(dev, slices.Repeat([]int32{1}, 20000)), array.From(dev, []ranked{{2, 0}, {1, 1}, {1, 2}, {1, 3}})
		freed := of(1, 2)
		freed.Free()
		for _, c := range [][3]string{
			{"Min of NaNs", outcome(array.Min(of(nan, nan))), "[] [NaN]"},
			{"Min of 1 and NaN", outcome(array.Min(of(1, nan))), "[] [NaN]"},
			{"fast max", outcome(array.Reduce(table, 0, fastMax, 1)), "[2] [3 9]"},
			{"ties", outcome(array.Reduce(pairs, ranked{9, -1}, leftOnTies)), "[] [{1 1}]"},
			{"scan from 10", outcome(array.Scan(ones, 10, num.Add[int32], 0).Index(0, 19999)), "[] [20010]"},
			{"kept axes", outcome(array.Sub(table, array.Mean(table, -1, array.KeepAxes))), "[2 3] [-1 0 1 -2 -1 3]"},
			{"all axes kept", outcome(array.Product(table, array.KeepAxes)), "[1 1] [1080]"},
			{"no axes", outcome(array.Sum(table.Index(0, 1).Index(0, 2))), "[] [9]"},
			{"SampleVariance", outcome(array.SampleVariance(table, 1)), "[2] [1 7]"},
			{"StdDev", outcome(array.StdDev(table, 0)), "[3] [1.5 1.5 3]"},
			{"Variance of Inf", outcome(array.Variance(of(math.Inf(1)))), "[] [NaN]"},
			{"Norm", outcome(array.Norm(of(3, 4, 3*0x1p900, 4*0x1p900, 3*0x1p-1074, 4*0x1p-1074).Reshape(3, 2), 1)), fmt.Sprint([]int{3}, []float64{5, 5 * 0x1p900, 5 * 0x1p-1074})},
			{"Any", outcome(array.Any(array.Not(flags), 1)), "[2] [true false]"},
			{"All", outcome(array.All(flags, 0)), "[2] [true false]"},
			{"Count", outcome(array.Count(flags)), "[] [3]"},
			{"ArgMax", outcome(array.ArgMax(table.Flip(1))), "[] [3]"},
			{"MinAt", outcome(array.MinAt(of(2, 0, num.Neg(0.0)))), "[] [{0 1}]"},
			{"complex Product", outcome(array.Product(array.From(dev, []complex64{1i, 2i}))), "[] [(-2+0i)]"},
			{"small Sum", outcome(array.Sum(halves)), "[] [3000]"},
			{"small Dot", outcome(array.Convert[int](array.Dot(halfSteps.Slice(0, 1, 3, 1), halfSteps.Index(0, 0)))), "[] [512]"},
			{"small CumSum", outcome(array.Convert[int](array.CumSum(halfSteps, 0))), "[3] [256 256 258]"},
			{"CumSum of -0", outcome(array.CumSum(of(num.Neg(0.0), 1), 0)), "[2] [-0 1]"},
			{"CumSumExclusive", outcome(array.CumSumExclusive(table, -1)), "[2 3] [0 1 3 0 4 9]"},
			{"CumProduct", outcome(array.CumProduct(table, 0)), "[2 3] [1 2 3 4 10 27]"},

			{"empty Sum", outcome(array.Sum(none, 0)), "[3] [0 0 0]"},
			{"empty Product", outcome(array.Product(none)), "[] [1]"},
			{"empty Mean", outcome(array.Mean(none)), "[] [NaN]"},
			{"empty Reduce", outcome(array.Reduce(none, 7, fastMax, 0)), "[3] [7 7 7]"},
			{"empty All", outcome(array.All(noFlags)), "[] [true]"},
			{"empty CumSum", outcome(array.CumSum(none, 0)), "[0 3] []"},
			{"no minima", outcome(array.Min(none, 1)), "[0] []"},

			{"Min of nothing", outcome(array.Min(none, 0)), "the shape [0 3] has none along the axes [0]"},
			{"ArgMin of nothing", outcome(array.ArgMin(none)), "the shape [0 3] has none along the axes [0 1]"},
			{"bad axis", outcome(array.Sum(table, 2)), "there is no axis 2 among 2 axes"},
			{"bad axis of a scan", outcome(array.CumSum(table, -3)), "there is no axis -3 among 2 axes"},
			{"repeated axis", outcome(array.ArgMax(table, 1, -1)), "axis 1 is given twice"},
			{"mismatch", outcome(array.Dot(table, of(1, 2))), "the shapes [2 3] and [2] do not broadcast"},
			{"freed", outcome(array.Min(freed)), "the array has been freed"},
			{"nil", outcome(array.ArgMin[int](nil)), "is nil"},
			{"nil op", outcome(array.Scan(table, 0, nil, 0)), "the function is nil"},
			{"no device", outcome(array.Sum(array.Scalar(1))), "the expression has no array"},
		} {
			if name, got, want := c[0], c[1], c[2]; got != want && (want[0] == '[' || !strings.Contains(got, want)) {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
	})
}

// A result of one element has a copy in the host's memory, which must never be stale.
func TestItemOfAReduction(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		x := array.From(dev, []int{1, 2, 3})
		plain, assigned, written, freed := array.Sum(x), array.Sum(x), array.Sum(x), array.Sum(x)
		freed.Free()
		other := array.Sum(x.Slice(0, 0, 2, 1))
		if err := errors.Join(array.Assign(assigned, array.Scalar(7)), written.Write([]int{8})); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			if got := outcome(plain) + outcome(assigned) + outcome(written) + outcome(other); got != "[] [6][] [7][] [8][] [3]" {
				t.Errorf("got %s", got)
			}
		}
		if _, err := freed.Item(); err == nil {
			t.Error("a freed result has an item")
		}
	})
}

func TestPanicInAFold(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		// The zeros stop a whole tile, and a part of the next.
		data := slices.Repeat([]int32{1}, 30000)
		x := array.From(dev, data)
		clear(data[:9000])
		divisors := array.From(dev, data)
		for _, result := range []*array.Array[int32]{array.CumSum(array.Div(x, divisors), 0), array.Sum(array.Div(x, divisors))} {
			var panicked *gander.PanicError
			if err := result.Err(); !errors.As(err, &panicked) || !strings.Contains(panicked.Message, "divide by zero") {
				t.Errorf("got %v", err)
			}
		}
		if dev.Sync() == nil {
			t.Error("Sync reports no panic")
		}
		Check(t, array.Sum(array.Div(x, x)), Model[int32]{Data: []int32{30000}})
	})
}

func TestHugeFolds(t *testing.T) {
	testdevice.EachBackend(t, func(t *testing.T, b *testdevice.Backend) {
		if !b.Huge || testing.Short() {
			t.Skip("too slow here")
		}
		const n = 1<<32 + 1<<13 + 5
		odd := array.Map(array.Indices(b.Dev, n), func(i int) bool { return i&1 == 1 })
		Check(t, array.Count(odd), Model[int]{Data: []int{n / 2}})
		if b.Name != "cuda" {
			return // the rest takes a processor many seconds
		}
		last := array.Map(array.Indices(b.Dev, n), func(i int) uint8 { return uint8(i / (n - 1)) })
		Check(t, array.ArgMax(last), Model[int]{Data: []int{n - 1}})
		sums := array.CumSum(array.Map(last, func(v uint8) uint8 { return v + 1 }), 0)
		defer sums.Free()
		Check(t, sums.Slice(0, n-2, n, 1), Model[uint8]{[]int{2}, []uint8{4, 6}})
	})
}
