package linalg_test

import (
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/linalg"
)

// solves checks the residuals of diagonally dominant systems, and that all devices agree.
func solves[T linalg.Field](shape []int, axis int, tolerance float64) func(*testing.T) {
	return func(t *testing.T) {
		var first []T
		testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
			all := noise[T](dev, append([]int{4}, shape...)...)
			lower, diagonal, upper, rhs := all.Index(0, 0), array.Add(all.Index(0, 1), array.Scalar[T](5)), all.Index(0, 2).Flip(axis), all.Index(0, 3)
			x := read(t, linalg.SolveTridiagonal(lower, diagonal, upper, rhs, axis))
			l, d, u, r := read(t, lower), read(t, diagonal), read(t, upper), read(t, rhs)
			along, step := (axis+len(shape))%len(shape), 1
			for _, size := range shape[along+1:] {
				step *= size
			}
			for at := range x {
				residual := wide(d[at])*wide(x[at]) - wide(r[at])
				if at/step%shape[along] > 0 {
					residual += wide(l[at]) * wide(x[at-step])
				}
				if at/step%shape[along] < shape[along]-1 {
					residual += wide(u[at]) * wide(x[at+step])
				}
				if !(cmplx.Abs(residual) < tolerance) {
					t.Fatalf("the residual at %d is %v", at, residual)
				}
			}
			if first == nil {
				first = x
			} else if !slices.Equal(x, first) {
				t.Error("the solution differs from that of the first device")
			}
		})
	}
}

func TestSolveTridiagonal(t *testing.T) {
	t.Run("one system", solves[float64]([]int{100}, 0, 1e-14))
	t.Run("one unknown", solves[float64]([]int{1, 5}, 0, 1e-14))
	t.Run("first axis", solves[float32]([]int{9, 70}, 0, 1e-6))
	t.Run("middle axis", solves[complex128]([]int{3, 7, 5}, 1, 1e-14))
	t.Run("last axis", solves[complex64]([]int{70, 37}, -1, 1e-6))
	t.Run("empty", solves[float32]([]int{0, 3}, 0, 0))
}

func TestTridiagonalIgnoresCorners(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		of := func(data ...float64) *array.Array[float64] { return array.From(dev, data) }
		x := read(t, linalg.SolveTridiagonal(of(math.NaN(), 1), of(2, 1.5), of(1, math.NaN()), of(4, 4), 0))
		if !slices.Equal(x, []float64{1, 2}) {
			t.Errorf("got %v, want [1 2]", x)
		}
	})
}

func TestZeroPivot(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		ones := array.Full(dev, 1.0, 2)
		err := linalg.SolveTridiagonal(ones, ones, ones, ones, 0).Err()
		if err == nil || !strings.Contains(err.Error(), "a pivot is zero") || dev.Sync() == nil {
			t.Errorf("got the error %v", err)
		}
	})
}
