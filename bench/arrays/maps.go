package main

import (
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/num"
)

func init() {
	addOperation("copy", copyOf)
	addOperation("x+x", func(in *inputs) harness.Trial {
		a := in.a()
		return harness.Timed(func() *array.Array[float32] { return array.Add(a, a).Eval() },
			harness.Equals(in.len(), func(i int) float32 { return aAt(i) + aAt(i) }))
	})
	addOperation("seven-step map", func(in *inputs) harness.Trial {
		a, b := in.a(), in.b()
		return harness.Timed(func() *array.Array[float32] { return array.Map2(a, b, sevenSteps).Eval() },
			harness.Equals(in.len(), func(i int) float32 { return sevenSteps(aAt(i), bAt(i)) }))
	})
	addOperation("transposed copy", func(in *inputs) harness.Trial {
		a := in.a()
		return harness.Timed(func() *array.Array[float32] { return a.Transpose().Eval() },
			harness.Equals(in.len(), func(i int) float32 { return aAt(i%in.rows*in.columns + i/in.rows) }))
	})
	addOperation("reversed copy", func(in *inputs) harness.Trial {
		a := in.a().Reshape(-1)
		return harness.Timed(func() *array.Array[float32] { return a.Flip(0).Eval() },
			harness.Equals(in.len(), func(i int) float32 { return aAt(in.len() - 1 - i) }))
	})
}

func copyOf(in *inputs) harness.Trial {
	return harness.Timed(in.a().Eval, harness.Equals(in.len(), aAt))
}

func sevenSteps(a, b float32) float32 {
	return float32(num.Sqrt(float32(a*a)+float32(b*b))*0.5) + num.Exp(-a)
}
