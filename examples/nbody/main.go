// Command nbody lets two galaxies collide, with every star pulling on every other, and films it as a GIF.
package main

import (
	"embed"
	"flag"
	"fmt"
	"image"
	"math"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/examples/internal/demo"
	"github.com/gander-gpu/gander/images"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
	"github.com/gander-gpu/gander/random"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// The units make the constant of gravity 1.
const (
	dt            = 0.02
	stepsPerFrame = 8
	softening     = 0.15 // keeps close encounters finite
)

type vector struct{ X, Y, Z float32 }

func (a vector) plus(s float32, b vector) vector {
	return vector{a.X + s*b.X, a.Y + s*b.Y, a.Z + s*b.Z}
}

func (a vector) squared() float32 { return a.X*a.X + a.Y*a.Y + a.Z*a.Z }

type body struct {
	Position, Velocity vector
	Mass               float32
}

// star is body i of n. The first two are the galaxies' cores, and the others circle them by turns.
func star(i, n int, key random.Key) body {
	side := float32(1 - i%2*2)
	b := body{vector{-2.5 * side, -1.1 * side, 0}, vector{0.33 * side, -0.03 * side, 0}, 1}
	if i >= 2 {
		stream := key.Stream(i)
		r := 0.2 + 1.1*stream.Float32()
		sin, cos := num.Sincos(2 * math.Pi * stream.Float32())
		speed := r * num.Pow(r*r+softening*softening, -0.75) * num.Sqrt(1+0.1*r/1.3)
		b.Position = b.Position.plus(r, vector{cos, sin, 0.05 * stream.Normal32()})
		b.Velocity = b.Velocity.plus(speed, vector{-sin, cos, 0})
		b.Mass = 0.2 / float32(n)
	}
	return b
}

// drift moves a body for half a step.
func drift(b body) body {
	b.Position = b.Position.plus(dt/2, b.Velocity)
	return b
}

// kick changes one body's velocity by the pull of all, and lets it drift on.
//
//gander:fastmath
func kick(t kernel.Thread, next, now []body) {
	b := now[t.Index()]
	var pull vector
	for _, other := range now {
		d := other.Position.plus(-1, b.Position)
		inverse := 1 / float32(math.Sqrt(float64(d.squared()+softening*softening)))
		pull = pull.plus(other.Mass*inverse*inverse*inverse, d)
	}
	b.Velocity = b.Velocity.plus(dt, pull)
	next[t.Index()] = drift(b)
}

// advance takes leapfrog steps, which keep the energy from drifting.
func advance(dev *gander.Device, bodies *array.Array[body], steps int) error {
	for range steps {
		halfway := array.Map(bodies, drift).Eval()
		err := gander.Launch(dev, gander.Range(bodies.Len()), kick, bodies, halfway)
		if halfway.Free(); err != nil {
			return err
		}
	}
	return nil
}

// energy sums over all pairs, which broadcasting makes and no memory holds. The pair of a body with itself
// brings its kinetic energy.
func energy(bodies *array.Array[body]) (float32, error) {
	return array.Sum(array.Map2(bodies.Unsqueeze(1), bodies, func(a, b body) float32 {
		if a == b {
			return a.Mass * a.Velocity.squared() / 2
		}
		return -a.Mass * b.Mass / num.Sqrt(a.Position.plus(-1, b.Position).squared()+softening*softening) / 2
	})).Item()
}

// shine adds a body's light to the nine pixels around it.
func shine(t kernel.Thread, bodies []body, light array.View[int32]) {
	p, height, width := bodies[t.Index()].Position, light.Size(0), light.Size(1)
	scale := float32(width) / 10
	for i, brightness := range [9]int32{1, 2, 1, 2, 8, 2, 1, 2, 1} {
		y, x := height/2-int(num.Floor(p.Y*scale))+i/3-1, width/2+int(num.Floor(p.X*scale))+i%3-1
		if 0 <= y && y < height && 0 <= x && x < width {
			kernel.AtomicAdd(light.Ptr(y, x), brightness)
		}
	}
}

func photograph(dev *gander.Device, bodies *array.Array[body]) (*image.Gray, error) {
	light := array.Zeros[int32](dev, 400, 560)
	defer light.Free()
	if err := gander.Launch(dev, gander.Range(bodies.Len()), shine, bodies, light); err != nil {
		return nil, err
	}
	return images.ToGray(array.Map(light, func(v int32) float32 { return float32(v) / float32(v+7) }))
}

func run(dev *gander.Device, path string, n, frames int) error {
	bodies := array.Map3(array.Indices(dev, n), array.Scalar(n), array.Scalar(random.New(1).Key()), star).Eval()
	before, err := energy(bodies)
	if err != nil {
		return err
	}
	var film []*image.Paletted
	for range demo.Steps("frame", frames) {
		frame, err := photograph(dev, bodies)
		if err != nil {
			return err
		}
		film = append(film, demo.Glow(frame))
		if err := advance(dev, bodies, stepsPerFrame); err != nil {
			return err
		}
	}
	after, err := energy(bodies)
	if err != nil {
		return err
	}
	fmt.Printf("the energy went from %.5f to %.5f in %d steps\n", before, after, frames*stepsPerFrame)
	return demo.SaveFilm(path, film)
}

func main() {
	path := flag.String("o", "nbody.gif", "the GIF `file` to write")
	n := demo.Count("bodies", 4096, "the `number` of bodies")
	frames := demo.Count("frames", 120, "the `number` of frames")
	demo.Main(func(dev *gander.Device) error { return run(dev, *path, *n, *frames) })
}
