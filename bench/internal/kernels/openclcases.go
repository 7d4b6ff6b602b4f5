package kernels

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/gander-gpu/gander/bench/internal/harness"
)

// An openCLCase has a twin in peers.cl.
type openCLCase struct {
	harness.Case
	twin func() openCLLaunch
}

// An openCLLaunch is a kernel that takes the sizes of its range, and then args. A slice among those stands
// for a buffer, and the last is the result, whose elements take 4 bytes.
type openCLLaunch struct {
	kernel        string
	rows, columns int
	args          []any
	want          func(i int) (bits uint32)
}

var openCLCases = []openCLCase{
	saxpyTwins(24), saxpyTwins(20), planeStencilTwins(4096), planeStencilTwins(1024), mandelbrotTwins(512, 256),
}

func saxpyTwins(power int) openCLCase {
	n := 1 << power
	return openCLCase{harness.Case{Name: fmt.Sprint("saxpy 2^", power), Prepare: saxpyOf(n)}, func() openCLLaunch {
		x, y := drawn(n, rand.Float32), drawn(n, rand.Float32)
		return openCLLaunch{"saxpy", 1, n, []any{float32(3), x, y}, func(i int) uint32 { return math.Float32bits(y[i] + float32(3*x[i])) }}
	}}
}

func planeStencilTwins(n int) openCLCase {
	return openCLCase{harness.Case{Name: fmt.Sprint("plane stencil ", n), Prepare: planeStencilOf(n, n)}, func() openCLLaunch {
		u := drawn(n*n, rand.Float32)
		want := smoothedPlane(u, n)
		return openCLLaunch{"planeStencil", n, n, []any{u, make([]float32, n*n)}, func(i int) uint32 { return math.Float32bits(want(i)) }}
	}}
}

func mandelbrotTwins(n int, limit int32) openCLCase {
	return openCLCase{harness.Case{Name: fmt.Sprint("Mandelbrot ", n), Prepare: mandelbrotOf(n, limit)}, func() openCLLaunch {
		scale := 3 / float32(n)
		want := func(i int) uint32 { return uint32(escapeTime(i/n, i%n, scale, limit)) }
		return openCLLaunch{"mandelbrot", n, n, []any{scale, limit, make([]int32, n*n)}, want}
	}}
}
