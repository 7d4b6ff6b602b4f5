// Command heat lets a pattern of hot squares spread through an insulated plate, and draws four stages of it.
package main

import (
	"embed"
	"flag"
	"fmt"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/examples/internal/demo"
	"github.com/gander-gpu/gander/images"
	"github.com/gander-gpu/gander/kernel"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// rate is the diffusivity times the time step over the square of a cell's width. Above 1/4 the method is unstable.
const rate = 0.2

// step is one time step of ∂u/∂t = α∇²u. A cell on the edge is its own neighbour, so no heat crosses there.
func step(t kernel.Thread, next, now array.View[float32]) {
	y, x := t.Index2()
	height, width := t.Size2()
	above, below := now.At(max(y-1, 0), x), now.At(min(y+1, height-1), x)
	left, right := now.At(y, max(x-1, 0)), now.At(y, min(x+1, width-1))
	u := now.At(y, x)
	next.Set(u+rate*((above-u)+(below-u)+(left-u)+(right-u)), y, x)
}

// diffuse gives the plate as it is some steps later.
func diffuse(dev *gander.Device, plate *array.Array[float32], steps int) (*array.Array[float32], error) {
	now, next := plate.Eval(), plate.Eval()
	grid := gander.Range(plate.Shape()...)
	for range demo.Steps("step", steps) {
		if err := gander.Launch(dev, grid, step, next, now); err != nil {
			return nil, err
		}
		now, next = next, now
	}
	next.Free()
	return now, nil
}

// carpet is hot in the holes of Sierpiński's carpet. The small ones fade first.
func carpet(y, x, size int) float32 {
	for cells := 3; cells <= 81; cells *= 3 {
		if y*cells/size%3 == 1 && x*cells/size%3 == 1 {
			return 1
		}
	}
	return 0
}

func run(dev *gander.Device, path string, size, steps int) error {
	y, x := array.Coordinates(dev, 0, size, size), array.Coordinates(dev, 1, size, size)
	plate := array.Map3(y, x, array.Scalar(size), carpet).Eval()

	var stages []array.Expr[float32]
	done := 0
	for _, until := range []int{0, steps / 100, steps / 10, steps} {
		var err error
		if plate, err = diffuse(dev, plate, until-done); err != nil {
			return err
		}
		fmt.Printf("after %5d steps: mean %.6f, hottest %.3f, coldest %.3f\n", until, array.Mean(plate), array.Max(plate), array.Min(plate))
		stages, done = append(stages, plate), until
	}
	picture, err := images.ToGray(array.Concatenate(1, stages...))
	if err != nil {
		return err
	}
	return demo.SavePicture(path, demo.Glow(picture))
}

func main() {
	path := flag.String("o", "heat.png", "the `file` to write")
	size := demo.Count("size", 486, "the `number` of cells along a side")
	steps := demo.Count("steps", 5000, "the `number` of time steps")
	demo.Main(func(dev *gander.Device) error { return run(dev, *path, *size, *steps) })
}
