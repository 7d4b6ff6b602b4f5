package main

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/images"
	"github.com/gander-gpu/gander/internal/filetest"
	"github.com/gander-gpu/gander/internal/testdevice"
)

func TestCosineDecaysAsTheEquationSays(t *testing.T) {
	const height, width, steps = 16, 24, 40
	ky, kx := math.Pi/height, 2*math.Pi/width
	mode := make([]float32, height*width)
	for i := range mode {
		mode[i] = float32(math.Cos(ky*(float64(i/width)+0.5)) * math.Cos(kx*(float64(i%width)+0.5)))
	}
	decay := math.Exp(-rate * (ky*ky + kx*kx) * steps)
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		plate := filetest.Must(diffuse(dev, array.From(dev, mode, height, width), steps))(t)
		for i, got := range filetest.Must(plate.Read())(t) {
			if want := decay * float64(mode[i]); !(math.Abs(float64(got)-want) < 0.003) {
				t.Fatalf("cell %d has %v, want %v", i, got, want)
			}
		}
	})
}

func TestPictureShowsTheCarpetFading(t *testing.T) {
	const size = 27
	dev, path := filetest.Device(t, ""), filepath.Join(t.TempDir(), "heat.png")
	filetest.Check(t, run(dev, path, size, 1000))
	picture := filetest.Must(images.Load[float32](dev, path, images.Gray))(t).Reshape(size, 4, size)
	if contrast := filetest.Must(array.StdDev(picture, 0, 2).Read())(t); contrast[0] < 0.4 || contrast[3] > 0.005 {
		t.Errorf("the stages have the contrasts %v", contrast)
	}
}
