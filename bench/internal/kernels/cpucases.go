package kernels

import (
	"math/rand/v2"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/num"
)

// A cpuCase has a loop in plain Go that does the same work, and a twin of its name in peers.py.
type cpuCase struct {
	harness.Case
	loop loop
}

var cpuCases = []cpuCase{
	{harness.Case{Name: "Mandelbrot 2048", Prepare: mandelbrotOf(2048, 256)}, mandelbrotLoop(2048, 256)},
	{harness.Case{Name: "n-body 8192", Prepare: nbodyOf(8192)}, nbodyLoop(8192)},
	{harness.Case{Name: "Black-Scholes 2^22", Prepare: blackScholesOf(1 << 22)}, blackScholesLoop(1 << 22)},
	{harness.Case{Name: "tiled product 512", Prepare: tiledProductOf(512)}, productLoop(512)},
	{harness.Case{Name: "5x5 blur of bytes 2048", Prepare: byteBlurOf(2048)}, blurLoop(2048)},
	{harness.Case{Name: "Collatz 2^20", Prepare: collatzOf(1 << 20)}, collatzLoop(1 << 20)},
	{harness.Case{Name: "group sums 2^22", Prepare: itemSumsOf(1 << 22)}, sumsLoop(1 << 22)},
	{harness.Case{Name: "histogram of 2^24 bytes", Prepare: histogramOf(1 << 24)}, histogramLoop(1 << 24)},
}

// cpuStreaming gives the kernels that only memory should limit.
func cpuStreaming() []harness.Case {
	const bytes = 128 << 20 // of an array that no cache holds
	return []harness.Case{
		{Name: "saxpy 2^25", Prepare: saxpyOf(bytes / 4), Bytes: 3 * bytes},
		{Name: "stencil float64 256", Prepare: stencilOf(256, stencil[float64]), Bytes: 2 * bytes},
		{Name: "plane stencil 5600x6000", Prepare: planeStencilOf(5600, 6000), Bytes: 8 * 5600 * 6000},
		sizedMapOf("x+x uint8", bytes, twice[uint8], anyByte),
		sizedMapOf("conjugate complex64", bytes/8, num.Conj[complex64], func() complex64 { return complex(rand.Float32(), rand.Float32()) }),
		{Name: "reverse 2^25", Prepare: reverseOf(bytes / 4), Bytes: 2 * bytes},
		{Name: "rows of 3", Prepare: shortRowsOf(bytes / 16), Bytes: 2 * 12 * bytes / 16},
	}
}

func anyByte() uint8 { return uint8(rand.Uint32()) }

func drawOptions(n int) (spot, strike, years []float32) {
	between := func(low, high float32) []float32 {
		return drawn(n, func() float32 { return low + (high-low)*rand.Float32() })
	}
	return between(5, 30), between(1, 100), between(0.25, 10)
}

func blackScholesOf(n int) preparation {
	return func(in *harness.Inputs) harness.Trial {
		spot, strike, years := drawOptions(n)
		prices := zeros[float32](in, n)
		want := func(i int) float32 {
			return callPrice(spot[i], strike[i], years[i], num.Log[float32], num.Exp[float32], num.Erf[float32])
		}
		return launching(prices, want, gander.Range(n), blackScholes, from(in, spot), from(in, strike), from(in, years), prices)
	}
}

func tiledProductOf(n int) preparation {
	return func(in *harness.Inputs) harness.Trial {
		as, bs, c := drawn(n*n, rand.Float32), drawn(n*n, rand.Float32), zeros[float32](in, n, n)
		want := func(i int) float32 { return dot(as, bs, i/n, i%n, n) }
		return launching(c, want, gander.Range(n, n).Group(side, side), tiledProduct, n, from(in, as), from(in, bs), c)
	}
}

func byteBlurOf(n int) preparation {
	return func(in *harness.Inputs) harness.Trial {
		image, out := drawn(n*n, anyByte), zeros[uint8](in, n, n)
		want := func(i int) uint8 { return blurredByte(image, n, i/n, i%n) }
		return launching(out, want, gander.Range(n, n), blurBytes, n, from(in, image), out)
	}
}

func collatzOf(n int) preparation {
	return func(in *harness.Inputs) harness.Trial {
		steps := zeros[int32](in, n)
		return launching(steps, func(i int) int32 { return collatzSteps(uint64(i + 1)) }, gander.Range(n), collatz, steps)
	}
}

// summed is how many elements each sum has.
const summed = 256

func sumOfGroup(xs []int32, group int) (sum int32) {
	for _, v := range xs[group*summed:][:summed] {
		sum += v
	}
	return sum
}

func itemSumsOf(n int) preparation {
	return func(in *harness.Inputs) harness.Trial {
		xs, sums := drawn(n, rand.Int32), zeros[int32](in, n/summed)
		return launching(sums, func(i int) int32 { return sumOfGroup(xs, i) }, gander.Range(n).Group(summed), sumItems, from(in, xs), sums)
	}
}

func countsOf(data []uint8) (counts [256]int32) {
	for _, b := range data {
		counts[b]++
	}
	return counts
}

func histogramOf(n int) preparation {
	const rounds = 256
	return func(in *harness.Inputs) harness.Trial {
		data, counts := drawn(n, anyByte), zeros[int32](in, 256)
		want := countsOf(data)
		return launching(counts, func(i int) int32 { return want[i] }, gander.Range(n/rounds).Group(256), histogram, rounds, from(in, data), counts)
	}
}

// smoothedPlane gives the elements that planeStencil leaves in zeros.
func smoothedPlane(u []float32, width int) func(i int) float32 {
	return func(i int) float32 {
		if !inside(len(u)/width, width, i/width, i%width) {
			return 0
		}
		return smoothed(u, width, i)
	}
}

func planeStencilOf(height, width int) preparation {
	return func(in *harness.Inputs) harness.Trial {
		u, next := drawn(height*width, rand.Float32), zeros[float32](in, height, width)
		return launching(next, smoothedPlane(u, width), gander.Range(height, width), planeStencil, from(in, u), next)
	}
}

func reverseOf(n int) preparation {
	return func(in *harness.Inputs) harness.Trial {
		xs, out := drawn(n, rand.Float32), zeros[float32](in, n)
		return launching(out, func(i int) float32 { return xs[n-1-i] }, gander.Range(n), reverse, from(in, xs), out)
	}
}

func shortRowsOf(rows int) preparation {
	return func(in *harness.Inputs) harness.Trial {
		xs, out := drawn(3*rows, rand.Float32), zeros[float32](in, rows, 3)
		return launching(out, func(i int) float32 { return xs[i] * float32(i%3+1) }, gander.Range(rows, 3), scaleRows, from(in, xs), out)
	}
}
