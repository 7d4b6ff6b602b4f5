package linalg_test

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/linalg"
	"github.com/gander-gpu/gander/num"
)

func read[T any](t *testing.T, x array.Expr[T]) []T {
	t.Helper()
	data, err := x.Read()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func wide[T linalg.Element](x T) complex128 {
	if small, ok := any(x).(interface{ Float64() float64 }); ok {
		return complex(small.Float64(), 0)
	} else if v := reflect.ValueOf(x); v.CanFloat() {
		return complex(v.Float(), 0)
	}
	return reflect.ValueOf(x).Complex()
}

func narrow[T linalg.Element](z complex128) (x T) {
	switch p := any(&x).(type) {
	case *num.Float16:
		*p = num.Convert[num.Float16](real(z))
	case *num.BFloat16:
		*p = num.Convert[num.BFloat16](real(z))
	case *num.Float8E4M3:
		*p = num.Convert[num.Float8E4M3](real(z))
	case *num.Float8E4M3FN:
		*p = num.Convert[num.Float8E4M3FN](real(z))
	case *num.Float8E5M2:
		*p = num.Convert[num.Float8E5M2](real(z))
	default:
		if v := reflect.ValueOf(p).Elem(); v.CanFloat() {
			v.SetFloat(real(z))
		} else {
			v.SetComplex(z)
		}
	}
	return x
}

// noise has the same elements whenever its shape is the same.
func noise[T linalg.Element](dev *gander.Device, shape ...int) *array.Array[T] {
	n, seed := 1, uint64(0)
	for _, size := range shape {
		n, seed = n*size, 1009*seed+uint64(size)
	}
	r, data := rand.New(rand.NewPCG(1, seed)), make([]T, n)
	for i := range data {
		data[i] = narrow[T](complex(2*r.Float64()-1, 2*r.Float64()-1))
	}
	return array.From(dev, data, shape...)
}

// factors makes the two sides of a product.
type factors[T any] func(dev *gander.Device) (a, b array.Expr[T])

// plain gives row-major factors. So do the other layouts, by way of other memory.
func plain[T linalg.Element](aShape, bShape []int) factors[T] {
	return func(dev *gander.Device) (a, b array.Expr[T]) {
		return noise[T](dev, aShape...), noise[T](dev, bShape...)
	}
}

func sized[T linalg.Element](m, k, n int) factors[T] { return plain[T]([]int{m, k}, []int{k, n}) }

func transposed[T linalg.Element](m, k, n int) factors[T] {
	return func(dev *gander.Device) (a, b array.Expr[T]) {
		return noise[T](dev, k, m).Transpose(1, 0), noise[T](dev, n, k).Transpose(1, 0)
	}
}

func scattered[T linalg.Element](m, k, n int) factors[T] {
	return func(dev *gander.Device) (a, b array.Expr[T]) {
		return noise[T](dev, m+1, 2*k).Slice(0, 1, m+1, 1).Slice(1, 1, 2*k, 2), noise[T](dev, k, n+3).Slice(1, 1, n+1, 1).Flip(0)
	}
}

func computed[T linalg.Element](m, k, n int) factors[T] {
	return func(dev *gander.Device) (a, b array.Expr[T]) {
		return array.Mul(noise[T](dev, m, k), noise[T](dev, k)), array.Sub(noise[T](dev, k, 1), noise[T](dev, n))
	}
}

// checkBound compares the product of two batches of matrices with one in complex128, by the bound in Method's comment.
func checkBound[T linalg.Element](t *testing.T, a, b array.Expr[T], c *array.Array[T], epsilon float64) []T {
	t.Helper()
	got, shape := read(t, c), c.Shape()
	batch, m, n, k := shape[:len(shape)-2], shape[len(shape)-2], shape[len(shape)-1], a.Shape()[len(a.Shape())-1]
	widened := func(x array.Expr[T], rows, columns int) (all []complex128) {
		for _, v := range read(t, x.Eval().Broadcast(slices.Concat(batch, []int{rows, columns})...)) {
			all = append(all, wide(v))
		}
		return all
	}
	left, right := widened(a, m, k), widened(b, k, n)
	for at, v := range got {
		var want complex128
		bound := 0.0
		for i := range k {
			term := left[at/n*k+i] * right[(at/n/m*k+i)*n+at%n]
			want, bound = want+term, bound+float64(k+2)*(epsilon+0x1p-53)*(math.Abs(real(term))+math.Abs(imag(term)))
		}
		if imag(want) != 0 {
			bound *= 2
		}
		low, high := wide(narrow[T](want-complex(bound, bound))), wide(narrow[T](want+complex(bound, bound)))
		if z := wide(v); cmplx.IsNaN(z) || real(z) < real(low) || real(z) > real(high) || imag(z) < imag(low) || imag(z) > imag(high) {
			t.Fatalf("element %d of %v is %v, want %v ± %.2g", at, shape, v, want, bound)
		}
	}
	return got
}

// exactly checks a product on each device, and that they all give the same bits.
func exactly[T linalg.Element](make factors[T], method ...linalg.Method) func(*testing.T) {
	return func(t *testing.T) {
		reference, err := gander.Open("go")
		if err != nil {
			t.Fatal(err)
		}
		epsilon := 0x1p-24
		if kind := reflect.TypeFor[T]().Kind(); kind == reflect.Float64 || kind == reflect.Complex128 {
			epsilon = 0x1p-53
		}
		a, b := make(reference)
		want := checkBound(t, a, b, linalg.MatMul(a, b, method...), epsilon)
		testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
			a, b := make(dev)
			for i, v := range read(t, linalg.MatMul(a, b, method...)) {
				if v != want[i] { //gander:novet as the bits are meant
					t.Fatalf("element %d is %v, and on the device go %v", i, v, want[i])
				}
			}
		})
	}
}

// roughly checks a product that may run on tensor cores or in a vendor's library.
func roughly[T linalg.Element](make factors[T], method ...linalg.Method) func(*testing.T) {
	return func(t *testing.T) {
		testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
			a, b := make(dev)
			checkBound(t, a, b, linalg.MatMul(a, b, method...), 0x1p-22)
		})
	}
}

type named float32

func TestMatMul(t *testing.T) {
	for _, c := range []struct {
		name string
		test func(*testing.T)
	}{
		{"tiny", exactly(sized[float32](2, 3, 4))},
		{"whole tiles", exactly(sized[float32](64, 32, 64))},
		{"ragged", exactly(sized[float32](37, 45, 70))},
		{"transposed", exactly(transposed[float32](36, 20, 40))},
		{"scattered", exactly(scattered[float32](33, 19, 35))},
		{"computed", exactly(computed[float32](33, 19, 35))},
		{"long sums", exactly(sized[float32](3, 1100, 5))},
		{"long sums in tiles", exactly(sized[float32](17, 521, 19))},
		{"one column", exactly(plain[float32]([]int{2, 5, 70}, []int{70, 1}))},
		{"one row", exactly(plain[float32]([]int{1, 70}, []int{2, 70, 5}))},
		{"one term", exactly(sized[float32](5, 1, 6))},
		{"broadcast batches", exactly(plain[float32]([]int{2, 1, 17, 21}, []int{3, 21, 18}))},
		{"one right factor", exactly(plain[float32]([]int{2, 3, 2, 3}, []int{1, 1, 1, 3, 4}))},
		{"named", exactly(sized[named](2, 3, 4))},
		{"float64", exactly(sized[float64](34, 18, 38))},
		{"complex64", exactly(sized[complex64](19, 10, 17))},
		{"complex128", exactly(plain[complex128]([]int{2, 3, 300}, []int{2, 300, 2}))},
		{"exact BFloat16", exactly(sized[num.BFloat16](20, 30, 22), linalg.Exact)},
		{"exact Float8E5M2", exactly(sized[num.Float8E5M2](2, 3, 4), linalg.Exact)},
		{"BFloat16", roughly(sized[num.BFloat16](64, 128, 64))},
		{"long sums of Float16", roughly(sized[num.Float16](16, 2100, 8))},
		{"transposed Float16", roughly(transposed[num.Float16](24, 40, 72))},
		{"ragged BFloat16", roughly(scattered[num.BFloat16](17, 21, 19), linalg.Builtin)},
		{"Float8E4M3FN", roughly(plain[num.Float8E4M3FN]([]int{2, 16, 24}, []int{2, 24, 32}))},
		{"Float8E4M3", roughly(sized[num.Float8E4M3](2, 3, 4))},
		{"fast float32", roughly(plain[float32]([]int{2, 2, 3}, []int{2, 3, 4}), linalg.Fast)},
		{"fast transposed BFloat16", roughly(transposed[num.BFloat16](2, 3, 4), linalg.Fast)},
		{"fast scattered Float16", roughly(scattered[num.Float16](2, 3, 4), linalg.Fast)},
		{"fast computed float64", roughly(computed[float64](2, 3, 4), linalg.Fast)},
		{"fast complex64", roughly(plain[complex64]([]int{2, 3}, []int{2, 3, 4}), linalg.Fast)},
		{"fast complex128", roughly(plain[complex128]([]int{2, 2, 3}, []int{3, 4}), linalg.Fast)},
	} {
		t.Run(c.name, c.test)
	}
}

// TestSumsKeepFloat32 has sums that rise far beyond what 16 bits hold exactly, and come back.
func TestSumsKeepFloat32(t *testing.T) {
	const m, k, n = 16, 2048, 8
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		a := array.Full(dev, num.Convert[num.BFloat16](3), m, k)
		b := array.FromFunc(dev, func(i int) num.BFloat16 {
			if term := i / n; term >= k/2 {
				return num.Convert[num.BFloat16](-(k - 1 - term) % 251)
			} else if term > 0 {
				return num.Convert[num.BFloat16](term % 251)
			}
			return num.Convert[num.BFloat16](1)
		}, k, n)
		for _, method := range []linalg.Method{linalg.Fast, linalg.Builtin} {
			if got := read(t, linalg.MatMul(a, b, method)); slices.ContainsFunc(got, func(x num.BFloat16) bool { return x.Float32() != 3 }) {
				t.Errorf("method %d gives %v, want all 3", method, got)
			}
		}
	})
}

// TestOrder pins the order of an exact product, and the sign of a sum that underflows before its last step ends.
func TestOrder(t *testing.T) {
	const m, k, n = 37, 45, 70
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		for _, scale := range []float32{1, 0x1p-80} {
			a, b := array.Mul(noise[float32](dev, m, k), array.Scalar(scale)).Eval(), array.Mul(noise[float32](dev, k, n), array.Scalar(scale)).Eval()
			left, right := read(t, a), read(t, b)
			for at, got := range read(t, linalg.MatMul(a, b)) {
				var want float32
				for i := range k {
					want = num.FMA(left[at/n*k+i], right[i*n+at%n], want)
				}
				if math.Float32bits(got) != math.Float32bits(want) {
					t.Fatalf("element %d is %v, want %v", at, got, want)
				}
			}
		}
	})
}

func TestInStreamsAndGraphs(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		stream, err := dev.NewStream()
		if err != nil {
			t.Fatal(err)
		}
		x := array.From(stream, []float32{1, 1, 0, 1}, 2, 2)
		square, err := stream.Record(func() error { return array.Assign(x, linalg.MatMul(x, array.Neg(x), linalg.Fast)) })
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(square.Replay(), square.Replay()); err != nil {
			t.Fatal(err)
		}
		if got := read(t, x); !slices.Equal(got, []float32{-1, -4, 0, -1}) {
			t.Errorf("got %v", got)
		}
		if err := stream.Close(); err != nil {
			t.Error(err)
		}
	})
}

func TestShapes(t *testing.T) {
	type operation = func(a, b array.Expr[float32], method ...linalg.Method) *array.Array[float32]
	matMul, matVec := linalg.MatMul[float32], linalg.MatVec[float32]
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		for _, c := range []struct {
			op   operation
			a, b []int
			want string
		}{
			{matMul, []int{2, 0}, []int{0, 2}, "[2 2] [0 0 0 0]"},
			{matMul, []int{0, 3}, []int{3, 2}, "[0 2] []"},
			{matMul, []int{0, 2, 2}, []int{2, 2}, "[0 2 2] []"},
			{matMul, []int{3}, []int{3}, "[] [5]"},
			{matMul, []int{0}, []int{0}, "[] [0]"},
			{matMul, []int{2, 3}, []int{3}, "[2] [5 14]"},
			{matMul, []int{2}, []int{2, 2, 3}, "[2 3] [3 4 5 9 10 11]"},
			{matVec, []int{2, 3}, []int{3}, "[2] [5 14]"},
			{matVec, []int{2, 0}, []int{0}, "[2] [0 0]"},
			{matVec, []int{3, 2}, []int{2, 2}, "[2 3] [1 3 5 3 13 23]"},
			{matVec, []int{2, 2, 2}, []int{2, 2}, "[2 2] [1 3 23 33]"},
		} {
			counting := func(shape []int) array.Expr[float32] {
				return array.Convert[float32](array.Indices(dev, shape...)).Eval()
			}
			result := c.op(counting(c.a), counting(c.b))
			if got := fmt.Sprint(result.Shape(), read(t, result)); got != c.want {
				t.Errorf("%v by %v is %s, want %s", c.a, c.b, got, c.want)
			}
		}
	})
}

func TestErrors(t *testing.T) {
	other, err := gander.Open("go")
	if err != nil {
		t.Fatal(err)
	}
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		zeros := func(shape ...int) *array.Array[float32] { return array.Zeros[float32](dev, shape...) }
		freed, square := zeros(2, 2), zeros(2, 2)
		freed.Free()
		for want, result := range map[string]*array.Array[float32]{
			"the first has 3 columns and the second has 2 rows": linalg.MatMul(zeros(2, 3), zeros(2, 3)),
			"the first has 3 columns and the second has 1 rows": linalg.MatMul(zeros(2, 3), zeros(1)),
			"the axes before the last two do not broadcast":     linalg.MatMul(zeros(2, 2, 2), zeros(3, 2, 2)),
			"each needs an axis":                                linalg.MatMul(square, array.Scalar[float32](2)),
			"is nil":                                            linalg.MatMul(square, nil),
			"freed":                                             linalg.MatMul(square, freed),
			"two devices":                                       linalg.MatMul(square, array.Zeros[float32](other, 2, 2)),
			"at most one of the methods":                        linalg.MatMul(square, square, linalg.Exact, linalg.Fast),
			"out of memory":                                     linalg.MatMul(zeros(2).Broadcast(1<<24, 2), zeros(2, 1).Broadcast(2, 1<<24)),
			"MatVec needs":                                      linalg.MatVec(square, zeros(3)),
			"one element for each unknown":                      linalg.SolveTridiagonal(zeros(2), zeros(3), zeros(2), zeros(3), 0),
			"no axis 2":                                         linalg.SolveTridiagonal(square, square, square, square, 2),
		} {
			if err := result.Err(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got the error %v, want one with %q", err, want)
			}
		}
	})
}
