// Command mandelbrot draws the Mandelbrot set on the fastest device, and writes it as a PNG file.
package main

import (
	"embed"
	"flag"
	"fmt"
	"image"
	"image/png"
	"log"
	"os"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// shade is ordinary Go, and the host may call it too. It is dark inside the set, and outside goes
// round a palette with the number of steps that c takes to escape.
func shade(c complex128, limit int) (r, g, b uint8) {
	var z complex128
	for step := range limit {
		z = z*z + c
		if size := real(z)*real(z) + imag(z)*imag(z); size > 256 {
			smooth := float32(step) + 4 - num.Log2(num.Log2(float32(size)))
			wave := func(phase float32) uint8 { return uint8(127.5 + 127*num.Cos(num.Sqrt(smooth)+phase)) }
			return wave(1.6), wave(2.2), wave(2.8)
		}
	}
	return 0, 0, 0
}

func point(x, y, width, height int) complex128 {
	step := 3.3 / float64(width)
	return complex(float64(x-width*7/10)*step, float64(y-height/2)*step)
}

// draw is the kernel: it runs once for each pixel.
func draw(t kernel.Thread, limit int, pixels []uint8) {
	y, x := t.Index2()
	height, width := t.Size2()
	r, g, b := shade(point(x, y, width, height), limit)
	copy(pixels[4*t.Index():], []uint8{r, g, b, 255})
}

func render(dev *gander.Device, width, height, limit int) (*image.RGBA, error) {
	pixels := array.Zeros[uint8](dev, height, width, 4)
	defer pixels.Free()
	if err := gander.Launch(dev, gander.Range(height, width), draw, limit, pixels); err != nil {
		return nil, err
	}
	data, err := pixels.Read()
	return &image.RGBA{Pix: data, Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}, err
}

func run(path string, width, limit int) error {
	dev, err := gander.Open("")
	if err != nil {
		return err
	}
	start := time.Now()
	picture, err := render(dev, width, width*3/4, limit)
	if err != nil {
		return err
	}
	fmt.Printf("%v drew %v in %v, compiling included\n", dev, picture.Rect.Size(), time.Since(start).Round(100*time.Microsecond))

	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err := png.Encode(file, picture); err != nil {
		return err
	}
	fmt.Println("wrote", path)
	return file.Close()
}

func main() {
	path := flag.String("o", "mandelbrot.png", "the `file` to write")
	width := flag.Int("width", 1600, "the picture's width in pixels")
	limit := flag.Int("steps", 500, "the most steps for a pixel")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*path, *width, *limit); err != nil {
		log.Fatal(err)
	}
}
