package gandertest_test

import (
	"embed"
	"math"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

func saxpy(t kernel.Thread, a float32, x, y []float32) {
	i := t.Index()
	y[i] += a * x[i]
}

func negate(t kernel.Thread, x []float32) { x[t.Index()] = -x[t.Index()] }

type particle struct {
	alive bool
	wave  [2]complex64
	mass  num.Float16
}

type cloud struct {
	phase     int
	particles []particle
}

func conjugate(t kernel.Thread, c cloud) {
	z := &c.particles[t.Index()].wave[c.phase]
	*z = complex(real(*z), -imag(*z))
}

func lighten(t kernel.Thread, x []num.Float16) {
	x[t.Index()] = num.Convert[num.Float16](-x[t.Index()].Float32())
}

func transpose(t kernel.Thread, dst, src array.View[float32]) {
	y, x := t.Index2()
	dst.Set(-src.At(x, y), y, x)
}

func shift(t kernel.Thread, dst, src []int32) {
	for i := range dst {
		dst[i] = src[i] + 1
	}
}

func positive(t kernel.Thread, x []float32) {
	if -x[t.Index()] < 0 {
		panic("positive")
	}
}

func show(t kernel.Thread, x []float32) { kernel.Printf(t, "%v\n", -x[t.Index()]) }

func exponential(t kernel.Thread, x []float64) {
	sin, cos := math.Sincos(x[t.Index()])
	x[t.Index()] = -math.Exp(sin * cos)
}

//gander:fastmath
func hurry(t kernel.Thread, x, y []float32) {
	i := t.Index()
	y[i] = -(x[i] + y[i])
}

func total(t kernel.Thread, x, sum []float32) { kernel.AtomicAdd(&sum[0], x[t.Index()]) }

func count(t kernel.Thread, n []float32) { n[0] -= -n[0] - 1 }

func mirror(t kernel.Thread, x []float32) {
	tile := kernel.Shared[float32](t, 4)
	tile[t.Local()] = x[t.Index()]
	x[t.Index()] = -tile[3-t.Local()]
}

func ticket(t kernel.Thread, next []int32, x []float32) {
	i := kernel.AtomicAdd(&next[0], 1)
	x[i] = -x[i]
}

//gander:unchecked
func overrun(t kernel.Thread, x []float32) { x[1<<30] = 1 }

func allocate(t kernel.Thread, x []float32) { x[0] = append(x, 1)[1] } //gander:novet as the error is wanted
