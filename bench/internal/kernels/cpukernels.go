package kernels

import (
	"math"

	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// These kernels are timed on the CPU only.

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

// tiledProduct gives each item one element of a tile that is as large as its group.
func tiledProduct(t kernel.Thread, n int, a, b, c []float32) {
	tileA, tileB := kernel.Shared[[side]float32](t, side), kernel.Shared[[side]float32](t, side)
	row, column := t.Index2()
	y, x := t.Local2()
	var sum float32
	for k := 0; k < n; k += side {
		tileA[y][x], tileB[y][x] = a[row*n+k+x], b[(k+y)*n+column]
		t.Barrier()
		for j := range side {
			sum += float32(tileA[y][j] * tileB[j][x])
		}
		t.Barrier()
	}
	c[row*n+column] = sum
}

func blurredByte(image []uint8, n, y, x int) uint8 {
	weights := [5]int32{1, 4, 6, 4, 1}
	var sum int32
	for dy, wy := range weights {
		row := min(max(y+dy-2, 0), n-1) * n
		for dx, wx := range weights {
			sum += wy * wx * int32(image[row+min(max(x+dx-2, 0), n-1)])
		}
	}
	return uint8(sum >> 8)
}

func blurBytes(t kernel.Thread, n int, src, dst []uint8) {
	y, x := t.Index2()
	dst[y*n+x] = blurredByte(src, n, y, x)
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

func reverse(t kernel.Thread, src, dst []float32) { dst[t.Index()] = src[len(src)-1-t.Index()] }

func scaleRows(t kernel.Thread, src, dst []float32) {
	_, x := t.Index2()
	dst[t.Index()] = src[t.Index()] * float32(x+1)
}

func sumItems(t kernel.Thread, src, sums []int32) {
	sum := kernel.GroupReduce(t, src[t.Index()], num.Add[int32])
	if t.Local() == 0 {
		sums[t.Group()] = sum
	}
}

func histogram(t kernel.Thread, rounds int, data []uint8, counts []int32) {
	own := kernel.Shared[int32](t, 256)
	for k := range rounds {
		kernel.AtomicAdd(&own[data[(t.Group()*rounds+k)*256+t.Local()]], 1)
	}
	t.Barrier()
	kernel.AtomicAdd(&counts[t.Local()], own[t.Local()])
}
