package arraytest

import (
	"testing"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
)

// BenchmarkFoldHost times all that a reduction or a scan does before its kernel runs.
func BenchmarkFoldHost(b *testing.B) {
	x := array.Zeros[float32](testdevice.Idle(b), 1000, 512)
	for _, c := range []struct {
		name string
		call func()
	}{
		{"sum", func() { array.Sum(x).Free() }},
		{"sum of rows", func() { array.Sum(x, 1).Free() }},
		{"argmin", func() { array.ArgMin(x).Free() }},
		{"running sum", func() { array.CumSum(x, 1).Free() }},
	} {
		b.Run(c.name, func(b *testing.B) {
			c.call()
			b.ReportAllocs()
			for b.Loop() {
				c.call()
			}
		})
	}
}
