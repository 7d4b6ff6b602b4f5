package main

import (
	"math"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/nn"
)

func init() {
	addOperation("softmax, last axis", func(in *inputs) harness.Trial {
		a := in.a()
		want := func(i int) float32 {
			total := 0.0
			for k := range in.columns {
				total += math.Exp(float64(aAt(i - i%in.columns + k)))
			}
			return float32(math.Exp(float64(aAt(i))) / total)
		}
		return harness.Timed(func() *array.Array[float32] { return nn.Softmax(a, 1) }, harness.Agrees(in.len(), 4, want, closeTo))
	})
}
