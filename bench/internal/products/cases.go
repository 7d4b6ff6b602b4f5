package products

import (
	"fmt"
	"math"
	"math/cmplx"
	"strings"
	"unsafe"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/linalg"
	"github.com/gander-gpu/gander/num"
)

// shape is batches products of m×k by k×n matrices.
type shape struct{ batches, m, k, n int }

func cube(n int) shape { return shape{1, n, n, n} }

func gpuCases() []harness.Case {
	cases := []harness.Case{
		product(float32s, cube(4096), "fast"), product(float32s, cube(4096), "transposed"),
		product(bfloat16s, cube(4096), "builtin"), product(bfloat16s, cube(4096), "builtin", "transposed"),
		product(float64s, cube(2048)), product(float64s, cube(2048), "fast"), product(complex64s, cube(2048)),
		tridiagonal(128, 1<<18, 0), tridiagonal(1<<18, 128, 1),
	}
	for _, s := range []shape{
		cube(4096), cube(2048), cube(1024), cube(1000), cube(256), cube(64),
		{1, 8192, 8192, 1}, {1, 16, 4096, 4096}, {1, 4096, 4096, 16}, {1, 64, 65536, 64}, {1, 65536, 64, 64}, {1, 1000000, 3, 3},
		{64, 512, 64, 512}, {1024, 64, 64, 64}, {16384, 16, 16, 16}, {262144, 4, 4, 4},
	} {
		cases = append(cases, product(float32s, s), product(bfloat16s, s))
	}
	return cases
}

func cpuCases() []harness.Case {
	cases := []harness.Case{
		product(float32s, cube(1024), "transposed"), product(float64s, cube(1024)), product(complex64s, cube(512)),
		tridiagonal(128, 1<<14, 0), tridiagonal(1<<14, 128, 1),
	}
	for _, s := range []shape{
		cube(3072), cube(1024), cube(1000), cube(256), cube(64),
		{1, 4096, 4096, 1}, {1, 16, 2048, 2048}, {1, 2048, 2048, 16}, {1, 64, 16384, 64}, {1, 1000000, 3, 3},
		{256, 64, 64, 64}, {65536, 4, 4, 4},
	} {
		cases = append(cases, product(float32s, s))
	}
	return cases
}

// element is a type with the inputs that a benchmark takes of it.
type element[T any] struct {
	name    string
	at      func(i int) T
	widen   func(T) complex128
	epsilon float64 // of a result, relative to the root of the sum of its terms' squares
}

func signed[T num.Real](i int) T { return num.Convert[T](float32(2*harness.Uniform(i)) - 1) }

func widenReal[T num.Real](x T) complex128 { return complex(num.Convert[float64](x), 0) }

var (
	float32s   = element[float32]{"float32", signed[float32], widenReal[float32], 1e-4}
	float64s   = element[float64]{"float64", signed[float64], widenReal[float64], 1e-12}
	bfloat16s  = element[num.BFloat16]{"bfloat16", signed[num.BFloat16], widenReal[num.BFloat16], 0x1p-5}
	complex64s = element[complex64]{
		"complex64",
		func(i int) complex64 { return complex(signed[float32](2*i), signed[float32](2*i+1)) },
		func(z complex64) complex128 { return complex128(z) },
		1e-4,
	}
)

// product has a name that the peers parse. With the option "transposed", the right factor is a transposed view.
func product[T linalg.Element](e element[T], s shape, options ...string) harness.Case {
	name := strings.Join(append([]string{e.name, fmt.Sprintf("%dx%dx%dx%d", s.batches, s.m, s.k, s.n)}, options...), " ")
	var method []linalg.Method
	for option, m := range map[string]linalg.Method{"fast": linalg.Fast, "builtin": linalg.Builtin} {
		if strings.Contains(name, option) {
			method = append(method, m)
		}
	}
	flops := 2 * float64(s.batches*s.m*s.k*s.n)
	if strings.HasPrefix(name, "complex") {
		flops *= 4
	}
	return harness.Case{Name: name, Flops: flops, Prepare: func(in *harness.Inputs) harness.Trial {
		a, b := harness.Tabulate(in, e.at, s.batches, s.m, s.k), harness.Tabulate(in, e.at, s.batches, s.k, s.n)
		rowStride, columnStride := s.n, 1
		if strings.Contains(name, "transposed") {
			b, rowStride, columnStride = b.Reshape(s.batches, s.n, s.k).Transpose(0, 2, 1), 1, s.k
		}
		return harness.Timed(func() *array.Array[T] { return linalg.MatMul(a, b, method...) }, func(c *array.Array[T]) error {
			for sample := range 64 {
				at := int(harness.Scramble(sample) % uint64(c.Len()))
				batch, i, j := at/s.n/s.m, at/s.n%s.m, at%s.n
				var want complex128
				squares := 0.0
				for k := range s.k {
					term := e.widen(e.at(at/s.n*s.k+k)) * e.widen(e.at(batch*s.k*s.n+k*rowStride+j*columnStride))
					want, squares = want+term, squares+real(term*cmplx.Conj(term))
				}
				if got, err := c.At(batch, i, j); err != nil {
					return err
				} else if !(cmplx.Abs(e.widen(got)-want) <= e.epsilon*math.Sqrt(squares)) {
					return fmt.Errorf("element %d is %v, and plain Go gives %v", at, got, want)
				}
			}
			return nil
		})
	}}
}

func dominant(i int) float32 { return 4 + harness.Uniform(i) }

// tridiagonal solves systems whose right-hand sides are the sums of their rows, so that all unknowns are 1.
func tridiagonal(rows, columns, axis int) harness.Case {
	const arrays = 5
	return harness.Case{
		Name:  fmt.Sprintf("tridiagonal %dx%d, axis %d", rows, columns, axis),
		Bytes: arrays * float64(rows*columns) * float64(unsafe.Sizeof(float32(0))),
		Prepare: func(in *harness.Inputs) harness.Trial {
			lower, upper := harness.Tabulate(in, harness.Uniform, rows, columns), harness.Tabulate(in, signed[float32], rows, columns)
			diagonal := harness.Tabulate(in, dominant, rows, columns)
			_, _ = lower.Index(axis, 0).Fill(0), upper.Index(axis, upper.Shape()[axis]-1).Fill(0) // an error would fail the check
			rhs := harness.Keep(in, array.Add(array.Add(lower, diagonal), upper).Eval())
			return harness.Timed(func() *array.Array[float32] { return linalg.SolveTridiagonal(lower, diagonal, upper, rhs, axis) },
				harness.Agrees(rows*columns, 256, func(int) float32 { return 1 }, func(got, want float32) bool { return num.Abs(got-want) < 1e-5 }))
		},
	}
}
