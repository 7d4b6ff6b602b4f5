package main

import (
	"embed"
	"math"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// The kernels write float32(a*b) + c, so that the plain Go loops give the same bits where Go fuses.

func escapeTime(y, x, side int, steps int32) int32 {
	scale := 3 / float32(side)
	cr, ci := float32(float32(x)*scale)-2, float32(float32(y)*scale)-1.5
	var zr, zi float32
	for n := range steps {
		rr, ii := float32(zr*zr), float32(zi*zi)
		if rr+ii > 4 {
			return n
		}
		zr, zi = rr-ii+cr, float32(2*zr*zi)+ci
	}
	return steps
}

func mandelbrot(t kernel.Thread, side int, steps int32, counts []int32) {
	y, x := t.Index2()
	counts[y*side+x] = escapeTime(y, x, side, steps)
}

type body struct{ x, y, z, mass float32 }

func pull(bodies []body, i int) (a [3]float32) {
	own := bodies[i]
	for _, b := range bodies {
		dx, dy, dz := b.x-own.x, b.y-own.y, b.z-own.z
		rr := float32(dx*dx) + float32(dy*dy) + float32(dz*dz) + 0.01
		f := b.mass / (rr * float32(math.Sqrt(float64(rr))))
		a[0] += float32(f * dx)
		a[1] += float32(f * dy)
		a[2] += float32(f * dz)
	}
	return a
}

func nbody(t kernel.Thread, bodies []body, accelerations [][3]float32) {
	accelerations[t.Index()] = pull(bodies, t.Index())
}

// callPrice takes its elementary functions as arguments, so that the plain loop can use package math's.
func callPrice(spot, strike, years float32, log, exp, erf func(float32) float32) float32 {
	const rate, volatility = 0.02, 0.3
	spread := volatility * float32(math.Sqrt(float64(years)))
	d1 := (log(spot/strike) + (rate+volatility*volatility/2)*years) / spread
	normal := func(d float32) float32 { return 0.5 + 0.5*erf(d*(1/math.Sqrt2)) }
	return spot*normal(d1) - strike*exp(-rate*years)*normal(d1-spread)
}

func blackScholes(t kernel.Thread, spot, strike, years, prices []float32) {
	i := t.Index()
	prices[i] = callPrice(spot[i], strike[i], years[i], num.Log[float32], num.Exp[float32], num.Erf[float32])
}

const tile = 16

func tiledProduct(t kernel.Thread, n int, a, b, c []float32) {
	tileA, tileB := kernel.Shared[[tile]float32](t, tile), kernel.Shared[[tile]float32](t, tile)
	row, column := t.Index2()
	y, x := t.Local2()
	var sum float32
	for k := 0; k < n; k += tile {
		tileA[y][x], tileB[y][x] = a[row*n+k+x], b[(k+y)*n+column]
		t.Barrier()
		for j := range tile {
			sum += float32(tileA[y][j] * tileB[j][x])
		}
		t.Barrier()
	}
	c[row*n+column] = sum
}

func blurred(image []uint8, side, y, x int) uint8 {
	weights := [5]int32{1, 4, 6, 4, 1}
	var sum int32
	for dy, wy := range weights {
		row := min(max(y+dy-2, 0), side-1) * side
		for dx, wx := range weights {
			sum += wy * wx * int32(image[row+min(max(x+dx-2, 0), side-1)])
		}
	}
	return uint8(sum >> 8)
}

func blur(t kernel.Thread, side int, src, dst []uint8) {
	y, x := t.Index2()
	dst[y*side+x] = blurred(src, side, y, x)
}

func collatzSteps(n uint64) (steps int32) {
	for ; n != 1; steps++ {
		if n%2 == 0 {
			n /= 2
		} else {
			n = 3*n + 1
		}
	}
	return steps
}

func collatz(t kernel.Thread, steps []int32) {
	steps[t.Index()] = collatzSteps(uint64(t.Index() + 1))
}

func saxpy(t kernel.Thread, a float32, x, y []float32) {
	i := t.Index()
	y[i] += float32(a * x[i])
}

func onFace(side, z, y, x int) bool {
	return z == 0 || y == 0 || x == 0 || z == side-1 || y == side-1 || x == side-1
}

func diffused(u []float64, side, i int) float64 {
	around := u[i-1] + u[i+1] + u[i-side] + u[i+side] + u[i-side*side] + u[i+side*side]
	return u[i] + float64(0.1*(around-float64(6*u[i])))
}

func stencil(t kernel.Thread, side int, u, next []float64) {
	z, y, x := t.Index3()
	if i := (z*side+y)*side + x; !onFace(side, z, y, x) {
		next[i] = diffused(u, side, i)
	}
}

func smoothed(u []float32, width, i int) float32 {
	return 0.25 * (u[i-1] + u[i+1] + u[i-width] + u[i+width])
}

func inside(height, width, y, x int) bool { return y > 0 && x > 0 && y < height-1 && x < width-1 }

func planeStencil(t kernel.Thread, u, next []float32) {
	y, x := t.Index2()
	if height, width := t.Size2(); inside(height, width, y, x) {
		next[t.Index()] = smoothed(u, width, t.Index())
	}
}

func mapEach[T any](t kernel.Thread, f func(T) T, src, dst []T) { dst[t.Index()] = f(src[t.Index()]) }

func reverse(t kernel.Thread, src, dst []float32) { dst[t.Index()] = src[len(src)-1-t.Index()] }

func scaleRows(t kernel.Thread, src, dst []float32) {
	_, x := t.Index2()
	dst[t.Index()] = src[t.Index()] * float32(x+1)
}

func groupSums(t kernel.Thread, src, sums []int32) {
	sum := kernel.GroupReduce(t, src[t.Index()], func(a, b int32) int32 { return a + b })
	if t.Local() == 0 {
		sums[t.Group()] = sum
	}
}

func histogram(t kernel.Thread, each int, data []uint8, counts []int32) {
	own := kernel.Shared[int32](t, 256)
	for k := range each {
		kernel.AtomicAdd(&own[data[(t.Group()*each+k)*256+t.Local()]], 1)
	}
	t.Barrier()
	kernel.AtomicAdd(&counts[t.Local()], own[t.Local()])
}
