package main

import (
	"math"
	"math/rand/v2"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
)

// benchmark is some work, as a kernel and as a plain Go loop on all cores.
type benchmark struct {
	name    string
	traffic int // the bytes that it must read and write, if memory is what limits it
	make    func() trial
}

var benchmarks = []benchmark{
	{name: "mandelbrot", make: mandelbrotTrial},
	{name: "nbody", make: nbodyTrial},
	{name: "blackscholes", make: blackScholesTrial},
	{name: "tiledproduct", make: productTrial},
	{name: "blur", make: blurTrial},
	{name: "collatz", make: collatzTrial},
	{name: "groupsums", make: groupSumsTrial},
	{name: "histogram", make: histogramTrial},
	{name: "saxpy", traffic: 3 * large, make: saxpyTrial},
	{name: "stencil 3-D", traffic: 2 * large, make: stencilTrial},
	{name: "stencil 2-D", traffic: 2 * 4 * planeHeight * planeWidth, make: planeStencilTrial},
	{name: "map uint8", traffic: 2 * large, make: func() trial {
		return mapTrial(large, func(r *rand.Rand) uint8 { return uint8(r.Uint32()) }, func(x uint8) uint8 { return x + x })
	}},
	{name: "map complex64", traffic: 2 * large, make: func() trial {
		draw := func(r *rand.Rand) complex64 { return complex(r.Float32(), r.Float32()) }
		return mapTrial(large/8, draw, func(z complex64) complex64 { return complex(real(z), -imag(z)) })
	}},
	{name: "reverse", traffic: 2 * large, make: reverseTrial},
	{name: "rows of 3", traffic: 2 * large / 4 * 3, make: shortRowsTrial},
}

// large is the size in bytes of an array that no cache holds.
const large = 128 << 20

func random[T any](n int, draw func(*rand.Rand) T) []T {
	r, data := rand.New(rand.NewPCG(1, uint64(n))), make([]T, n)
	for i := range data {
		data[i] = draw(r)
	}
	return data
}

func between(low, high float32) func(*rand.Rand) float32 {
	return func(r *rand.Rand) float32 { return low + (high-low)*r.Float32() }
}

func mandelbrotTrial() trial {
	const side, steps = 2048, 256
	want := make([]int32, side*side)
	return newTrial(want, func() {
		inParallel(side, func(y int) {
			for x := range side {
				want[y*side+x] = escapeTime(y, x, side, steps)
			}
		})
	}, func(dev *gander.Device, out *array.Array[int32]) func() error {
		return launcher(dev, gander.Range(side, side), mandelbrot, side, int32(steps), out)
	})
}

func nbodyTrial() trial {
	const n = 8192
	bodies := random(n, func(r *rand.Rand) body { return body{r.Float32(), r.Float32(), r.Float32(), r.Float32()} })
	want := make([][3]float32, n)
	return newTrial(want, func() {
		inParallel(n, func(i int) { want[i] = pull(bodies, i) })
	}, func(dev *gander.Device, out *array.Array[[3]float32]) func() error {
		return launcher(dev, gander.Range(n), nbody, array.From(dev, bodies), out)
	})
}

func blackScholesTrial() trial {
	const n = 1 << 22
	spot, strike, years := random(n, between(5, 30)), random(n+1, between(1, 100))[:n], random(n+2, between(0.25, 10))[:n]
	log := func(x float32) float32 { return float32(math.Log(float64(x))) }
	exp := func(x float32) float32 { return float32(math.Exp(float64(x))) }
	erf := func(x float32) float32 { return float32(math.Erf(float64(x))) }
	want := make([]float32, n)
	near := func(got, want float32) bool { return math.Abs(float64(got-want)) < 1e-4 }
	return newTrialFunc(want, near, func() {
		inBlocks(n, func(from, to int) {
			for i := from; i < to; i++ {
				want[i] = callPrice(spot[i], strike[i], years[i], log, exp, erf)
			}
		})
	}, func(dev *gander.Device, out *array.Array[float32]) func() error {
		return launcher(dev, gander.Range(n), blackScholes, array.From(dev, spot), array.From(dev, strike), array.From(dev, years), out)
	})
}

func productTrial() trial {
	const n = 512
	a, b, want := random(n*n, between(-1, 1)), random(n*n, between(0, 1)), make([]float32, n*n)
	return newTrial(want, func() {
		inParallel(n, func(i int) {
			row := want[i*n:][:n]
			clear(row)
			for k, s := range a[i*n:][:n] {
				for j, v := range b[k*n:][:n] {
					row[j] += float32(s * v)
				}
			}
		})
	}, func(dev *gander.Device, out *array.Array[float32]) func() error {
		return launcher(dev, gander.Range(n, n).Group(tile, tile), tiledProduct, n, array.From(dev, a), array.From(dev, b), out)
	})
}

func randomBytes(n int) []uint8 {
	return random(n, func(r *rand.Rand) uint8 { return uint8(r.Uint32()) })
}

func blurTrial() trial {
	const side = 2048
	image, want := randomBytes(side*side), make([]uint8, side*side)
	return newTrial(want, func() {
		inParallel(side, func(y int) {
			for x := range side {
				want[y*side+x] = blurred(image, side, y, x)
			}
		})
	}, func(dev *gander.Device, out *array.Array[uint8]) func() error {
		return launcher(dev, gander.Range(side, side), blur, side, array.From(dev, image), out)
	})
}

func collatzTrial() trial {
	const n = 1 << 20
	want := make([]int32, n)
	return newTrial(want, func() {
		inBlocks(n, func(from, to int) {
			for i := from; i < to; i++ {
				want[i] = collatzSteps(uint64(i + 1))
			}
		})
	}, func(dev *gander.Device, out *array.Array[int32]) func() error {
		return launcher(dev, gander.Range(n), collatz, out)
	})
}

func groupSumsTrial() trial {
	const n, size = 1 << 22, 256
	data, want := random(n, (*rand.Rand).Int32), make([]int32, n/size)
	return newTrial(want, func() {
		inBlocks(n/size, func(from, to int) {
			for g := from; g < to; g++ {
				var sum int32
				for _, v := range data[g*size:][:size] {
					sum += v
				}
				want[g] = sum
			}
		})
	}, func(dev *gander.Device, out *array.Array[int32]) func() error {
		return launcher(dev, gander.Range(n).Group(size), groupSums, array.From(dev, data), out)
	})
}

func histogramTrial() trial {
	const n, each, parts = 1 << 24, 256, 64
	data, want := randomBytes(n), make([]int32, 256)
	return newTrial(want, func() {
		var counts [parts][256]int32
		inParallel(parts, func(p int) {
			for _, v := range data[p*n/parts:][:n/parts] {
				counts[p][v]++
			}
		})
		for i := range parts * 256 {
			want[i%256] += counts[i/256][i%256]
		}
	}, func(dev *gander.Device, out *array.Array[int32]) func() error {
		return launcher(dev, gander.Range(n/each).Group(256), histogram, each, array.From(dev, data), out)
	})
}

func saxpyTrial() trial {
	const n = large / 4
	x, want := random(n, between(0, 1)), make([]float32, n)
	return newTrial(want, func() {
		inBlocks(n, func(from, to int) {
			for i := from; i < to; i++ {
				want[i] += float32(2 * x[i])
			}
		})
	}, func(dev *gander.Device, out *array.Array[float32]) func() error {
		return launcher(dev, gander.Range(n), saxpy, float32(2), array.From(dev, x), out)
	})
}

func stencilTrial() trial {
	const side = 256
	u, want := random(side*side*side, (*rand.Rand).Float64), make([]float64, side*side*side)
	return newTrial(want, func() {
		inParallel(side, func(z int) {
			for i := range side * side {
				if !onFace(side, z, i/side, i%side) {
					want[z*side*side+i] = diffused(u, side, z*side*side+i)
				}
			}
		})
	}, func(dev *gander.Device, out *array.Array[float64]) func() error {
		return launcher(dev, gander.Range(side, side, side), stencil, side, array.From(dev, u), out)
	})
}

const planeHeight, planeWidth = 5600, 6000

func planeStencilTrial() trial {
	const height, width = planeHeight, planeWidth
	u := random(height*width, (*rand.Rand).Float32)
	return eachElement(len(u), func(i int) float32 {
		if !inside(height, width, i/width, i%width) {
			return 0
		}
		return smoothed(u, width, i)
	}, func(dev *gander.Device, out *array.Array[float32]) func() error {
		return launcher(dev, gander.Range(height, width), planeStencil, array.From(dev, u), out)
	})
}

// eachElement is a trial in which element i becomes f(i).
func eachElement[T comparable](n int, f func(i int) T, launch func(*gander.Device, *array.Array[T]) func() error) trial {
	want := make([]T, n)
	return newTrial(want, func() {
		inBlocks(n, func(from, to int) {
			for i := from; i < to; i++ {
				want[i] = f(i)
			}
		})
	}, launch)
}

func mapTrial[T comparable](n int, draw func(*rand.Rand) T, f func(T) T) trial {
	src := random(n, draw)
	return eachElement(n, func(i int) T { return f(src[i]) }, func(dev *gander.Device, out *array.Array[T]) func() error {
		return launcher(dev, gander.Range(n), mapEach[T], f, array.From(dev, src), out)
	})
}

func reverseTrial() trial {
	const n = large / 4
	src := random(n, between(0, 1))
	return eachElement(n, func(i int) float32 { return src[n-1-i] }, func(dev *gander.Device, out *array.Array[float32]) func() error {
		return launcher(dev, gander.Range(n), reverse, array.From(dev, src), out)
	})
}

func shortRowsTrial() trial {
	const rows = large / 16
	src := random(3*rows, between(0, 1))
	scaled := func(i int) float32 { return src[i] * float32(i%3+1) }
	return eachElement(3*rows, scaled, func(dev *gander.Device, out *array.Array[float32]) func() error {
		return launcher(dev, gander.Range(rows, 3), scaleRows, array.From(dev, src), out)
	})
}
