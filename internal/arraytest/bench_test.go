package arraytest

import (
	"fmt"
	"testing"
	"time"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
)

// BenchmarkHost times all that an operation does before its kernel runs.
func BenchmarkHost(b *testing.B) {
	dev := testdevice.Idle(b)
	x, y := array.Zeros[float32](dev, 1000, 512), array.Zeros[float32](dev, 1000, 512)
	for _, c := range []struct {
		name string
		x    func() array.Expr[float32]
	}{
		{"add", func() array.Expr[float32] { return array.Add(x, y) }},
		{"transpose", func() array.Expr[float32] { return x.Transpose() }},
		{"seven steps", func() array.Expr[float32] {
			length := array.Sqrt(array.Add(array.Mul(x, x), array.Mul(y, y)))
			return array.Add(array.Mul(length, array.Scalar(float32(0.5))), array.Exp(array.Neg(x)))
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			if err := c.x().Eval().Err(); err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			for b.Loop() {
				c.x().Eval().Free()
			}
		})
	}
}

// BenchmarkTrees shows that the time for each step does not grow with a tree, once it is compiled.
func BenchmarkTrees(b *testing.B) {
	x := array.Zeros[float32](testdevice.Idle(b), 1000)
	for name, grow := range map[string]func(e array.Expr[float32]) array.Expr[float32]{
		"deep":    func(e array.Expr[float32]) array.Expr[float32] { return array.Add(e, x) },
		"shared":  func(e array.Expr[float32]) array.Expr[float32] { return array.Add(e, e) },
		"scalars": func(e array.Expr[float32]) array.Expr[float32] { return array.Add(e, array.Scalar(float32(1))) },
		"views":   func(e array.Expr[float32]) array.Expr[float32] { return array.Add(e, x.Flip(0)) },
	} {
		for _, steps := range []int{100, 1000, 10000, 100000} {
			b.Run(fmt.Sprint(name, "/", steps), func(b *testing.B) {
				evaluate := func() {
					var e array.Expr[float32] = x
					for range steps {
						e = grow(e)
					}
					result := e.Eval()
					if err := result.Err(); err != nil {
						b.Fatal(err)
					}
					result.Free()
				}
				start := time.Now()
				evaluate()
				first := time.Since(start)
				for b.Loop() {
					evaluate()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*steps), "ns/step")
				b.ReportMetric(first.Seconds()*1e3, "ms/first")
			})
		}
	}
}
