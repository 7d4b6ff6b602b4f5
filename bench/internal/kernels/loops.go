package kernels

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gander-gpu/gander/bench/internal/harness"
)

// A loop makes the inputs of a case, and gives the function that does its work in plain Go on all cores.
// Most call the very function that the kernel's result is checked against.
type loop func() (run func())

var asLoops = harness.NewRole("loops", func(names []string) error {
	return harness.Serve(names, func(name string) (func() error, error) {
		run := cpuCases[slices.IndexFunc(cpuCases, func(c cpuCase) bool { return c.Name == name })].loop()
		return func() error { run(); return nil }, nil
	})
})

// inParallel calls f for 0 to n-1 on all cores, each taking the next number when it is free.
func inParallel(n int, f func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				f(i)
			}
		})
	}
	workers.Wait()
}

// inBlocks is inParallel for light work.
func inBlocks(n int, f func(from, to int)) {
	blocks := 8 * runtime.GOMAXPROCS(0)
	inParallel(blocks, func(i int) { f(n*i/blocks, n*(i+1)/blocks) })
}

func mandelbrotLoop(n int, limit int32) loop {
	return func() func() {
		steps, scale := make([]int32, n*n), 3/float32(n)
		return func() {
			inParallel(n, func(y int) {
				for x := range n {
					steps[y*n+x] = escapeTime(y, x, scale, limit)
				}
			})
		}
	}
}

func nbodyLoop(n int) loop {
	return func() func() {
		bodies, out := drawn(n, anyBody), make([]body, n)
		return func() { inParallel(n, func(i int) { out[i] = pull(bodies[i], bodies) }) }
	}
}

func blackScholesLoop(n int) loop {
	log := func(x float32) float32 { return float32(math.Log(float64(x))) }
	exp := func(x float32) float32 { return float32(math.Exp(float64(x))) }
	erf := func(x float32) float32 { return float32(math.Erf(float64(x))) }
	return func() func() {
		spot, strike, years := drawOptions(n)
		prices := make([]float32, n)
		return func() {
			inBlocks(n, func(from, to int) {
				for i := from; i < to; i++ {
					prices[i] = callPrice(spot[i], strike[i], years[i], log, exp, erf)
				}
			})
		}
	}
}

func productLoop(n int) loop {
	return func() func() {
		a, b, c := drawn(n*n, rand.Float32), drawn(n*n, rand.Float32), make([]float32, n*n)
		return func() {
			inParallel(n, func(i int) {
				row := c[i*n:][:n]
				clear(row)
				for k, s := range a[i*n:][:n] {
					for j, v := range b[k*n:][:n] {
						row[j] += float32(s * v)
					}
				}
			})
		}
	}
}

func blurLoop(n int) loop {
	return func() func() {
		image, out := drawn(n*n, anyByte), make([]uint8, n*n)
		return func() {
			inParallel(n, func(y int) {
				for x := range n {
					out[y*n+x] = blurredByte(image, n, y, x)
				}
			})
		}
	}
}

func collatzLoop(n int) loop {
	return func() func() {
		steps := make([]int32, n)
		return func() {
			inBlocks(n, func(from, to int) {
				for i := from; i < to; i++ {
					steps[i] = collatzSteps(uint64(i + 1))
				}
			})
		}
	}
}

func sumsLoop(n int) loop {
	return func() func() {
		xs, sums := drawn(n, rand.Int32), make([]int32, n/summed)
		return func() {
			inBlocks(len(sums), func(from, to int) {
				for i := from; i < to; i++ {
					sums[i] = sumOfGroup(xs, i)
				}
			})
		}
	}
}

func histogramLoop(n int) loop {
	const parts = 64
	return func() func() {
		data, counts := drawn(n, anyByte), make([]int32, 256)
		return func() {
			var own [parts][256]int32
			inParallel(parts, func(p int) { own[p] = countsOf(data[p*n/parts:][:n/parts]) })
			for i := range parts * 256 {
				counts[i%256] += own[i/256][i%256]
			}
		}
	}
}
