package arraytest

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
)

// Rand gives a generator whose seed is the name of the test, so that each device gets other cases.
func Rand(t testing.TB) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(t.Name()))), 0))
}

// Shape draws a shape with up to maxRank axes and maxLen elements. Some have sizes of 1, and a few of 0.
func Shape(r *rand.Rand, maxRank, maxLen int) []int {
	shape := make([]int, r.IntN(maxRank+1))
	for k, axis := range r.Perm(len(shape)) {
		most := maxLen
		if k < len(shape)-1 {
			most = min(maxLen, 2<<r.IntN(6))
		}
		shape[axis] = 1 + r.IntN(most)
		maxLen /= shape[axis]
	}
	if len(shape) > 0 && r.IntN(20) == 0 {
		shape[r.IntN(len(shape))] = 0
	}
	return shape
}

// Random is a model with elements drawn by value.
func Random[T any](r *rand.Rand, shape []int, value func(*rand.Rand) T) Model[T] {
	return Tabulate(shape, func([]int) T { return value(r) })
}

// Upload copies a model to a contiguous array.
func Upload[T any](dev *gander.Device, m Model[T]) *array.Array[T] {
	return array.From(dev, m.Data).Reshape(m.Shape...)
}

// Layout is a way to hold an array as a view of a contiguous one.
type Layout struct {
	Base              []int // the shape of that one
	Order             []int // the view's axis k is the base's axis Order[k],
	Start, Stop, Step []int // sliced like this
}

// RandomLayout draws a layout for a shape: contiguous, or with its axes permuted, padded, stepped or flipped.
func RandomLayout(r *rand.Rand, shape []int) Layout {
	l := Layout{Base: make([]int, len(shape)), Order: r.Perm(len(shape))}
	if r.IntN(2) == 0 {
		slices.Sort(l.Order)
	}
	dense := r.IntN(3) == 0
	for k, n := range shape {
		before, after, step := 0, 0, 1
		if !dense && r.IntN(2) == 0 {
			before, after, step = r.IntN(3), r.IntN(3), []int{1, 1, -1, -1, 2, -2}[r.IntN(6)]
		}
		start, stop := before, before+n*max(step, -step)
		if l.Base[l.Order[k]] = stop + after; step < 0 {
			start, stop = stop-1, start-1
		}
		l.Start, l.Stop, l.Step = append(l.Start, start), append(l.Stop, stop), append(l.Step, step)
	}
	return l
}

// View gives the view of base that l describes, and for each of its elements the index in base.
func View[T any](base *array.Array[T], l Layout) (*array.Array[T], Model[int]) {
	view, places := base.Transpose(l.Order...), Iota(l.Base...).Transpose(l.Order...)
	for k, step := range l.Step {
		view, places = view.Slice(k, l.Start[k], l.Stop[k], step), places.Slice(k, l.Start[k], (l.Stop[k]-l.Start[k])/step, step)
	}
	return view, places
}

// Scatter copies a model to a view with a random layout. The memory between its elements is not zero,
// unless they all are.
func Scatter[T any](r *rand.Rand, dev *gander.Device, m Model[T]) *array.Array[T] {
	l := RandomLayout(r, m.Shape)
	base := array.Zeros[T](dev, l.Base...)
	view, places := View(base, l)
	if len(m.Data) == 0 {
		return view
	}
	data := Random(r, l.Base, func(r *rand.Rand) T { return m.Data[r.IntN(len(m.Data))] }).Data
	for i, place := range places.Data {
		data[place] = m.Data[i]
	}
	if base.Write(data) != nil {
		base.Free() // so that the view fails, too
	}
	return view
}

// Draw gives an array of the given shape with its model. It has a random layout, and may be a broadcast view.
func Draw[T any](r *rand.Rand, dev *gander.Device, shape []int, value func(*rand.Rand) T) (*array.Array[T], Model[T]) {
	own := shape
	if r.IntN(5) == 0 {
		own = Narrower(r, shape)
	}
	m := Random(r, own, value)
	return Scatter(r, dev, m).Broadcast(shape...), m.Pick(shape, func(at []int) []int { return at })
}

// Narrower draws a shape that broadcasts to the given one.
func Narrower(r *rand.Rand, shape []int) []int {
	own := slices.Clone(shape[r.IntN(len(shape)+1)/2:])
	for axis := range own {
		if r.IntN(3) == 0 {
			own[axis] = 1
		}
	}
	return own
}

// Check fails the test unless got has the shape and the elements of want. Floats must have the same
// bits, except that all NaNs are alike.
func Check[T any](t testing.TB, got array.Expr[T], want Model[T]) {
	t.Helper()
	data, err := got.Read()
	if err != nil {
		t.Fatalf("shape %v: %v", want.Shape, err)
	}
	if !slices.Equal(got.Shape(), want.Shape) || len(data) != len(want.Data) {
		t.Fatalf("got %d elements in the shape %v, want %d in %v", len(data), got.Shape(), len(want.Data), want.Shape)
	}
	for i := range data {
		if !same(reflect.ValueOf(&data[i]).Elem(), reflect.ValueOf(&want.Data[i]).Elem()) {
			t.Fatalf("shape %v, element %d: got %v, want %v", want.Shape, i, data[i], want.Data[i])
		}
	}
}

// same goes by the printed forms where == is wrong: they tell -0 from +0, and no NaN from another.
func same(a, b reflect.Value) bool {
	switch {
	case a.CanInt() || a.CanUint() || a.Kind() == reflect.Bool:
		return a.Equal(b)
	case a.CanFloat() && a.Float() != 0 && a.Equal(b):
		return true
	}
	return fmt.Sprint(a) == fmt.Sprint(b)
}
