package harness

import (
	"embed"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// Inputs holds the arrays of one case, and frees them after it. Their elements are functions of the
// row-major index, so that a check needs no copy of them on the host.
type Inputs struct {
	Device *gander.Device
	made   []interface{ Free() }
}

// Tabulate makes an input of any type and shape.
func Tabulate[T any](in *Inputs, at func(i int) T, shape ...int) *array.Array[T] {
	return Keep(in, array.Map(array.Indices(in.Device, shape...), at).Eval())
}

// Keep makes an array one of the inputs.
func Keep[T any](in *Inputs, x *array.Array[T]) *array.Array[T] {
	in.made = append(in.made, x)
	return x
}

func (in *Inputs) free() {
	for _, x := range in.made {
		x.Free()
	}
}

// Scramble gives bits that look random.
func Scramble(i int) uint64 {
	x := uint64(i+1) * 0x9E3779B97F4A7C15
	x = (x ^ x>>32) * 0xD6E8FEB86659FD93
	return (x ^ x>>32) * 0xD6E8FEB86659FD93
}

// Uniform gives numbers that look uniform in [0, 1).
func Uniform(i int) float32 { return float32(Scramble(i)>>40) / (1 << 24) }
