package main

import (
	"bytes"
	"image/gif"
	"math"
	"os"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/filetest"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/random"
)

func TestTwoBodiesCircleAsKeplerSays(t *testing.T) {
	const steps = 150
	omega := math.Sqrt(2 / math.Pow(4+softening*softening, 1.5)) // of two unit masses that are 2 apart
	sin, cos := math.Sincos(omega * steps * dt)
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		v := float32(omega)
		bodies := array.From(dev, []body{{vector{1, 0, 0}, vector{0, 0, v}, 1}, {vector{-1, 0, 0}, vector{0, 0, -v}, 1}})
		filetest.Check(t, advance(dev, bodies, steps))
		got, want := filetest.Must(bodies.At(0))(t).Position, vector{float32(cos), 0, float32(sin)}
		if !(got.plus(-1, want).squared() < 1e-8) {
			t.Errorf("the first body is at %v, want %v", got, want)
		}
	})
}

func TestCollisionKeepsItsEnergy(t *testing.T) {
	const n = 50
	dev := filetest.Device(t, "")
	bodies := array.Map3(array.Indices(dev, n), array.Scalar(n), array.Scalar(random.New(1).Key()), star).Eval()
	before := filetest.Must(energy(bodies))(t)
	filetest.Check(t, advance(dev, bodies, 600))
	if after := filetest.Must(energy(bodies))(t); !(before < 0 && math.Abs(float64(after/before-1)) < 0.002) {
		t.Errorf("the energy went from %v to %v", before, after)
	}
}

func TestFilmMoves(t *testing.T) {
	path := filetest.File(t, nil)
	filetest.Check(t, run(filetest.Device(t, ""), path, 50, 2))
	frames := filetest.Must(gif.DecodeAll(bytes.NewReader(filetest.Must(os.ReadFile(path))(t))))(t).Image
	if len(frames) != 2 || bytes.Equal(frames[0].Pix, frames[1].Pix) || frames[0].ColorIndexAt(280+140, 200-61) < 128 {
		t.Errorf("the film should have 2 frames that differ, and show a core at 2.5, 1.1; it has %d", len(frames))
	}
}
