package arraytest

import (
	"errors"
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

func sequence[T any](elements ...T) Model[T] { return Model[T]{[]int{len(elements)}, elements} }

func TestMaking(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		for _, shape := range [][]int{{}, {0, 3}, {5, 70}} {
			Check(t, array.Full(dev, mixed{true, 2, 3}, shape...), Map(Iota(shape...), func(int) mixed { return mixed{true, 2, 3} }))
			square := func(i int) int32 { return int32(i * i) }
			Check(t, array.FromFunc(dev, square, shape...), Map(Iota(shape...), square))
		}
		half := num.Convert[num.Float16, float64]
		Check(t, array.Identity[num.Float16](dev, 2).Reshape(4), Map(sequence(1.0, 0, 0, 1), half))
		Check(t, array.Identity[complex64](dev, 2).Reshape(4), sequence[complex64](1, 0, 0, 1))
		Check(t, array.Identity[uint8](dev, 1).Reshape(1), sequence[uint8](1))
		Check(t, array.Identity[int](dev, 0), Iota(0, 0))

		Check(t, array.Arange(dev, 0, 5, 1), Iota(5))
		Check(t, array.Arange(dev, 5, 0, 1), Iota(0))
		Check(t, array.Arange(dev, 7, -2, -3), sequence(7, 4, 1))
		Check(t, array.Arange(dev, math.MinInt, math.MaxInt, math.MaxInt), sequence(math.MinInt, -1, math.MaxInt-1))
		Check(t, array.Arange[int8](dev, 127, -128, -128), sequence[int8](127, -1))
		Check(t, array.Arange[uint64](dev, 1<<63, 1<<63+3, 2), sequence[uint64](1<<63, 1<<63+2))
		Check(t, array.Arange[float32](dev, 1, 0, -0.375), sequence[float32](1, 0.625, 0.25))

		Check(t, array.Linspace[float32](dev, 0, 1, 4), sequence[float32](0, 1.0/3, 2.0/3, 1))
		Check(t, array.Linspace[float64](dev, 0, 1, 50).Slice(0, 49, 50, 1), sequence(1.0)) // 49 * (1/49) is less
		Check(t, array.Linspace[num.Float16](dev, 2, -2, 3), Map(sequence(2.0, 0, -2), half))
		Check(t, array.Linspace[int](dev, 3, 9, 1), sequence(3))
		Check(t, array.Linspace[int](dev, 3, 9, 0), Iota(0))
	})
}

func TestMovingElements(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		other, err := gander.Open("go")
		if err != nil {
			t.Fatal(err)
		}
		for range 8 {
			m := Random(r, Shape(r, 3, 50), (*rand.Rand).Int)
			x, i := Scatter(r, dev, m), 0
			for at := range Coordinates(m.Shape) {
				got, err := x.At(at...)
				if got != m.Data[i] || errors.Join(err, x.Set(i, at...)) != nil {
					t.Fatalf("at %v of %v: got %d and %v, want %d", at, m.Shape, got, err, m.Data[i])
				}
				i++
			}
			data := make([]int, x.Len())
			if err := x.ReadInto(data); err != nil || !slices.Equal(data, Iota(m.Shape...).Data) {
				t.Fatalf("shape %v: got %v and %v", m.Shape, data, err)
			}
			Check(t, x.To(other), Iota(m.Shape...))
			Check(t, x.To(dev), Iota(m.Shape...))
		}
		long := make([]int, 1<<20+3)
		for i := range long {
			long[i] = i
		}
		if got, err := array.From(other, long).Slice(0, 1, len(long), 1).To(dev).Read(); !slices.Equal(got, long[1:]) {
			t.Error("an array of several parts arrived changed:", err)
		}
		if err := other.Close(); err != nil {
			t.Error(err)
		}
	})
}

func TestJoining(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r, value := Rand(t), (*rand.Rand).Int32
		for range 6 {
			shape := append(Shape(r, 2, 40), 1+r.IntN(4))
			axis := r.IntN(len(shape))
			size, longer := shape[axis], slices.Clone(shape)
			longer[axis] += r.IntN(3)
			x, mx := Draw(r, dev, shape, value)
			y, my := Draw(r, dev, longer, value)

			longer[axis] += size
			Check(t, array.Concatenate(axis-len(shape), x, array.Neg(y)), Tabulate(longer, func(at []int) int32 {
				if at = slices.Clone(at); at[axis] < size {
					return mx.At(at...)
				}
				at[axis] -= size
				return -my.At(at...)
			}))
			Check(t, array.Stack(axis+1, x, array.Neg(x)), Tabulate(slices.Insert(slices.Clone(shape), axis+1, 2), func(at []int) int32 {
				return mx.At(slices.Delete(slices.Clone(at), axis+1, axis+2)...) * int32(1-2*at[axis+1])
			}))
			shift := r.IntN(100) - 50
			rolled := mx.Pick(shape, func(at []int) []int {
				at[axis] = (at[axis] - shift + 50*size) % size
				return at
			})
			Check(t, array.Roll(x, shift, axis), rolled)
			Check(t, array.Roll(array.Neg(x), shift, axis), Map(rolled, num.Neg))

			widths, padded := make([][2]int, len(shape)), slices.Clone(shape)
			for k := range widths {
				widths[k] = [2]int{r.IntN(3), r.IntN(3)}
				padded[k] += widths[k][0] + widths[k][1]
			}
			Check(t, array.Pad(x, -7, widths...), Tabulate(padded, func(at []int) int32 {
				at = slices.Clone(at)
				for k := range at {
					if at[k] -= widths[k][0]; at[k] < 0 || at[k] >= shape[k] {
						return -7
					}
				}
				return mx.At(at...)
			}))
		}
		Check(t, array.Pad(array.Zeros[int](dev, 0, 0), 4, [2]int{1, 0}), Model[int]{[]int{1, 1}, []int{4}})
		Check(t, array.Roll(array.Zeros[int](dev, 0, 3), 1, 0), Iota(0, 3))
	})
}

func TestErrorsOfMakingAndJoining(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		other, err := gander.Open("go")
		if err != nil {
			t.Fatal(err)
		}
		a, freed, vast := array.Zeros[int](dev, 2, 3), array.Zeros[int](dev, 2, 3), array.Zeros[int](dev, 0, 1<<56)
		freed.Free()
		spoiled := array.Div(a, a).Eval()
		wantError(t, dev.Sync(), "divide by zero")
		_, outside := a.At(2, 0)
		_, few := a.At(0)
		_, gone := freed.At(0, 0)
		for _, c := range []struct {
			err  error
			want string
		}{
			{array.Full(dev, 1, -1).Err(), "negative"},
			{array.Full(dev, "text", 1).Err(), "cannot hold string"},
			{array.FromFunc[int](dev, nil, 1).Err(), "function is nil"},
			{array.Identity[int](dev, 1<<40).Err(), "overflows"},
			{array.Arange(nil, 0, 1, 1).Err(), "device is nil"},
			{array.Arange(dev, 0, 1, 0).Err(), "no length"},
			{array.Arange(dev, 0, math.NaN(), 1).Err(), "no length"},
			{array.Arange(dev, 0, math.Inf(1), 1).Err(), "overflows"},
			{array.Arange(dev, math.MinInt, math.MaxInt, 1).Err(), "overflows"},
			{array.Linspace[int](dev, 0, 1, -1).Err(), "negative"},
			{outside, "[2 3] has no element at [2 0]"},
			{few, "no element at [0]"},
			{gone, "freed"},
			{a.Set(1, 0, -1), "no element"},
			{a.Broadcast(2, 2, 3).Set(1, 0, 0, 0), "broadcast view"},
			{a.ReadInto(nil), "does not match the shape [2 3]"},
			{a.To(nil).Err(), "device is nil"},
			{freed.To(other).Err(), "freed"},
			{spoiled.To(other).Err(), "divide by zero"},
			{spoiled.To(dev).Err(), "divide by zero"},
			{array.Concatenate[int](0).Err(), "no arrays"},
			{array.Concatenate(0, a, a.Transpose()).Err(), "[2 3] and [3 2]"},
			{array.Concatenate(0, a, a.Index(0, 0)).Err(), "[2 3] and [3]"},
			{array.Concatenate(2, a, a).Err(), "no axis 2"},
			{array.Concatenate(0, a, a.To(other)).Err(), "two devices"},
			{array.Concatenate(0, a, nil).Err(), "nil"},
			{array.Concatenate(0, a, freed).Err(), "freed"},
			{array.Concatenate(0, spoiled, a).Err(), "divide by zero"},
			{array.Concatenate(1, slices.Repeat([]array.Expr[int]{vast}, 256)...).Err(), "overflows"},
			{array.Stack(0, a, a.Transpose()).Err(), "[2 3] and [3 2]"},
			{array.Stack(-4, a).Err(), "no axis -4"},
			{array.Pad(a, 0).Err(), "one for each axis"},
			{array.Pad(a, 0, [2]int{1, -1}).Err(), "none negative"},
			{array.Pad(a, 0, [2]int{math.MaxInt, math.MaxInt}).Err(), "overflows"},
			{array.Roll(a, 1, 2).Err(), "no axis 2"},
			{array.Roll[int](nil, 1, 0).Err(), "nil"},
		} {
			wantError(t, c.err, c.want)
		}
		if err := other.Close(); err != nil {
			t.Error(err)
		}
	})
}

// The texts of numbers are those that NumPy 2.5 prints.
func TestPrinting(t *testing.T) {
	dev, err := gander.Open("go")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		x    any
		want string
	}{
		{array.Arange(dev, -10, 26, 7).Reshape(2, 3), "[[-10  -3   4]\n [ 11  18  25]]"},
		{array.Arange(dev, 0, 8, 1).Reshape(2, 2, 2), "[[[0 1]\n  [2 3]]\n\n [[4 5]\n  [6 7]]]"},
		{array.Arange(dev, 0, 2000, 1).Flip(0), "[1999 1998 1997 ...    2    1    0]"},
		{array.Arange(dev, 0, 1400, 1).Reshape(7, 200), `[[   0    1    2 ...  197  198  199]
 [ 200  201  202 ...  397  398  399]
 [ 400  401  402 ...  597  598  599]
 ...
 [ 800  801  802 ...  997  998  999]
 [1000 1001 1002 ... 1197 1198 1199]
 [1200 1201 1202 ... 1397 1398 1399]]`},
		{array.Full(dev, 7, 1).Broadcast(1 << 50), "[7 7 7 ... 7 7 7]"},
		{array.Arange(dev, 0, 1600, 100), "[   0  100  200  300  400  500  600  700  800  900 1000 1100 1200 1300\n 1400 1500]"},
		{array.From(dev, []float64{1, 2.5, -0.125, math.NaN(), math.Inf(-1)}), "[ 1.     2.5   -0.125    nan   -inf]"},
		{array.From(dev, []float32{0.1, 1.0 / 3}), "[0.1        0.33333334]"},
		{array.From(dev, []float64{1.0 / 3, 2}), "[0.33333333 2.        ]"},
		{array.From(dev, []float64{1e-5, 1.5, 1e100}), "[1.0e-005 1.5e+000 1.0e+100]"},
		{array.From(dev, []float32{0.1, 2000.5}), "[1.0000e-01 2.0005e+03]"},
		{array.From(dev, []float32{2e6}), "[2.e+06]"},
		{array.From(dev, []complex128{1 + 2i, -0.5 - 0.25i}), "[ 1. +2.j   -0.5-0.25j]"},
		{array.Linspace[num.Float16](dev, 0.1, 2.5, 2), "[0.1 2.5]"},
		{array.From(dev, []bool{true, false}), "[ true false]"},
		{array.Full(dev, mixed{true, 2, 0.5}, 1), "[{true 2 0.5}]"},
		{array.Full(dev, 2.5), "2.5"},
		{array.Zeros[int](dev, 0, 3), "[]"},
		{array.Zeros[int](dev, -1), "<gander: the shape [-1] has a negative size>"},
		{fmt.Sprintf("%.2f", array.From(dev, []float32{0.125, 10})), "[ 0.12 10.00]"},
		{array.Arange(dev, 0, 3, 1).String(), "[0 1 2]"},
	} {
		if got := fmt.Sprint(c.x); got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
	if err := dev.Close(); err != nil {
		t.Error(err)
	}
}
