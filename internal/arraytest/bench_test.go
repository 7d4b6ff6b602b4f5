package arraytest

import (
	"testing"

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
