package main

import (
	"fmt"
	"math"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/random"
)

func init() {
	addOperation("uniform random", func(in *inputs) harness.Trial { return drawn(in, random.Uniform[float32], 0.5, 1.0/3) })
	addOperation("normal random", func(in *inputs) harness.Trial { return drawn(in, random.Normal[float32], 0, 1) })
}

// drawn checks the mean and the mean square of the last numbers.
func drawn(in *inputs, draw func(*random.Generator, *gander.Device, ...int) *array.Array[float32], mean, meanSquare float64) harness.Trial {
	g := random.New(1)
	return harness.Timed(func() *array.Array[float32] { return draw(g, in.Device, in.rows, in.columns) }, func(result *array.Array[float32]) error {
		const n = 1 << 18
		last, err := result.Reshape(in.len()).Slice(0, in.len()-n, in.len(), 1).Read()
		var first, second float64
		for _, x := range last {
			first, second = first+float64(x)/n, second+float64(x*x)/n
		}
		if err == nil && !(math.Abs(first-mean) < 0.01 && math.Abs(second/meanSquare-1) < 0.02) {
			err = fmt.Errorf("the mean is %v and the mean square %v", first, second)
		}
		return err
	})
}
