package arraytest

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/kernel"
)

// anyView takes a random view of both an array and its model.
func anyView[T any](r *rand.Rand, a *array.Array[T], m Model[T]) (*array.Array[T], Model[T]) {
	rank, shape := len(m.Shape), slices.Clone(m.Shape)
	axis := r.IntN(max(rank, 1))
	switch kind := r.IntN(9); {
	case kind == 0 || rank == 0:
		axis = r.IntN(rank + 1)
		return a.Unsqueeze(axis), Model[T]{slices.Insert(shape, axis, 1), m.Data}
	case kind == 1:
		order := r.Perm(rank)
		return a.Transpose(order...), m.Transpose(order...)
	case kind == 2:
		return a.Flip(axis - rank), m.Slice(axis, shape[axis]-1, shape[axis], -1)
	case kind == 3:
		start, step := r.IntN(shape[axis]/2+1), 1+r.IntN(3)
		n := (shape[axis] - start + step - 1) / step
		if r.IntN(2) == 0 {
			return a.Slice(axis, shape[axis]-1-start, -1, -step), m.Slice(axis, shape[axis]-1-start, n, -step)
		}
		return a.Slice(axis, start, shape[axis], step), m.Slice(axis, start, n, step)
	case kind == 4 && shape[axis] > 0:
		i := r.IntN(shape[axis])
		return a.Index(axis, i), Model[T]{slices.Delete(shape, axis, axis+1), m.Slice(axis, i, 1, 1).Data}
	case kind == 5 && len(m.Data) < 500:
		shape = slices.Insert(shape, 0, 2)
		return a.Broadcast(shape...), m.Pick(shape, func(at []int) []int { return at })
	case kind == 6 && rank > 1:
		offset := r.IntN(5) - 2
		row, column := max(-offset, 0), max(offset, 0)
		n := max(0, min(shape[1]-row, shape[0]-column))
		return a.Diagonal(offset, 1, 0), m.Pick(append(shape[2:], n), func(at []int) []int {
			return append([]int{column + at[rank-2], row + at[rank-2]}, at[:rank-2]...)
		})
	case kind == 7:
		return a.Squeeze(), Model[T]{slices.DeleteFunc(shape, func(n int) bool { return n == 1 }), m.Data}
	}
	shape = []int{len(m.Data)}
	for range r.IntN(6) {
		if n := 2 + r.IntN(4); shape[0]%n == 0 {
			shape[0] /= n
			shape = append(shape, n)
		}
	}
	return a.Reshape(append([]int{-1}, shape[1:]...)...), Model[T]{shape, m.Data}
}

func TestNestedViews(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		for range 40 {
			m := Iota(Shape(r, 4, 300)...)
			a := Upload(dev, m)
			for range 6 {
				a, m = anyView(r, a, m)
				Check(t, a, m)
			}
		}
	})
}

func TestReshapeIsAViewWhereStridesAllow(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		a := array.Zeros[int](dev, 4, 6, 10)
		for _, c := range []struct {
			got  *array.Array[int]
			want []int
		}{
			{a.Slice(2, 0, 10, 2).Reshape(-1), []int{2}},
			{a.Slice(2, 0, 4, 1).Reshape(3, 8, 2, 2), []int{80, 10, 2, 1}},
			{a.Transpose().Reshape(5, 2, 6, 4), []int{2, 1, 10, 60}},
			{a.Flip(0).Flip(1).Reshape(24, 10), []int{-10, 1}},
			{a.Transpose().Reshape(60, 4), []int{4, 1}}, // a copy
		} {
			if !slices.Equal(c.got.Strides(), c.want) {
				t.Errorf("shape %v has the strides %v, want %v", c.got.Shape(), c.got.Strides(), c.want)
			}
		}
	})
}

func TestWriteAndItemThroughViews(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		a := array.Zeros[int](dev, 2, 3)
		if err := errors.Join(a.Index(1, 2).Flip(0).Write([]int{1, 2}), a.Index(0, 1).Slice(0, 0, 2, 1).Write([]int{3, 4})); err != nil {
			t.Fatal(err)
		}
		Check(t, a, Model[int]{[]int{2, 3}, []int{0, 0, 2, 3, 4, 1}})
		view := a.Transpose().Index(0, 1).Index(0, 1)
		runtime.GC() // a is dropped
		array.Zeros[int](dev, 2, 3)
		if got, err := view.Item(); got != 4 || err != nil {
			t.Errorf("got %v, %v; want 4", got, err)
		}
	})
}

func transposeView(t kernel.Thread, dst, src array.View[int]) {
	y, x := t.Index2()
	dst.Set(src.At(x, y)+src.Size(0)*src.Rank(), y, x)
}

func negate(t kernel.Thread, x []int) { x[t.Index()] = -x[t.Index()] }

func TestViewsInKernels(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		for range 10 {
			src, m := Draw(r, dev, []int{5, 7}, (*rand.Rand).Int)
			dst := Scatter(r, dev, Iota(7, 5))
			if err := gander.Launch(dev, gander.Range(7, 5), transposeView, dst, src); err != nil {
				t.Fatal(err)
			}
			Check(t, dst, Map(m.Transpose(1, 0), func(v int) int { return v + 10 }))
		}

		a := Upload(dev, Iota(2, 3))
		if err := gander.Launch(dev, gander.Range(3), negate, a.Index(0, 1)); err != nil {
			t.Fatal(err)
		}
		Check(t, a, Model[int]{[]int{2, 3}, []int{0, 1, 2, -3, -4, -5}})
		wantError(t, gander.Launch(dev, gander.Range(2), negate, a.Index(1, 0)), "not contiguous")
		for want, src := range map[string]*array.Array[int]{"coordinate out of range": a, "number of coordinates": a.Reshape(6)} {
			err := gander.Launch(dev, gander.Range(3, 3), transposeView, array.Zeros[int](dev, 3, 3), src)
			wantError(t, errors.Join(err, dev.Sync()), want)
		}
	})
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

func TestErrorsAreValues(t *testing.T) {
	testdevice.EachBackend(t, func(t *testing.T, b *testdevice.Backend) {
		other, err := gander.Open("go")
		if err != nil {
			t.Fatal(err)
		}
		a, freed, captured := array.Zeros[int](b.Dev, 2, 3), array.Zeros[int](b.Dev, 2, 3), len(t.Name())
		stale := freed.Transpose()
		freed.Free()
		for _, c := range []struct {
			x    array.Expr[int]
			want string
		}{
			{array.Neg(array.Add(a, a.Transpose())), "[2 3] and [3 2]"},
			{array.Add(a, array.Zeros[int](other, 3)), "two devices"},
			{array.Add(a, freed), "freed"},
			{stale, "freed"},
			{array.Add(a, nil), "nil"},
			{(*array.Array[int])(nil).Flip(0), "nil"},
			{new(array.Array[int]), "not made"},
			{array.Map[int, int](a, nil), "function is nil"},
			{array.Map(a, func(v int) int { return v + captured }), "captures"}, //gander:novet as the error is wanted
			{array.Scalar(1), "no device"},
			{array.Div(a, a), "divide by zero"},
			{a.Flip(2).Transpose(), "no axis 2"},
			{a.Transpose(0, 0), "twice"},
			{a.Transpose(0), "not a permutation"},
			{a.Slice(1, 0, 4, 1), "does not fit"},
			{a.Slice(1, 0, 3, 0), "does not fit"},
			{a.Index(0, 2), "out of range"},
			{a.Reshape(4, -1), "cannot reshape"},
			{a.Reshape(-1, -1), "cannot reshape"},
			{a.Reshape(1<<62, 4, 6), "cannot reshape"},
			{a.Squeeze(0), "not 1"},
			{a.Broadcast(3, 3), "does not broadcast"},
			{a.Broadcast(-1, 2, 3), "negative"},
			{a.Broadcast(1<<62, 2, 3), "overflows"},
			{array.Add(array.Indices(b.Dev, 1<<40), array.Indices(b.Dev, 1<<40, 1)), "overflows"},
		} {
			_, err := c.x.Read()
			wantError(t, err, c.want)
		}
		wantError(t, b.Dev.Sync(), "divide by zero")
		wantError(t, array.Assign(a.Broadcast(2, 2, 3), a), "broadcast view")
		wantError(t, array.Assign(a.Index(0, 0), a), "[2 3] does not broadcast to [3]")
		wantError(t, array.Assign(nil, a), "nil")
		_, err = a.Item()
		wantError(t, errors.Join(err, other.Close()), "one element")
	})
}
