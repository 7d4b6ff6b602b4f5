package main

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"os"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/filetest"
	"github.com/gander-gpu/gander/internal/testdevice"
)

func filtered(t *testing.T, dev *gander.Device, file []byte, sigma float64, sharpen bool) image.Image {
	in := filetest.File(t, file)
	filetest.Check(t, run(dev, in, beside(in), sigma, sharpen))
	return filetest.Must(png.Decode(bytes.NewReader(filetest.Must(os.ReadFile(in + "-filtered.png"))(t))))(t)
}

// corner is a PNG file of 20 × 16 pixels with one colour from 9, 7 on, and another elsewhere.
func corner(t *testing.T, inside, outside color.NRGBA) []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, 20, 16))
	for i := range 20 * 16 {
		picture.SetNRGBA(i%20, i/20, outside)
	}
	draw.Draw(picture, image.Rect(9, 7, 20, 16), image.NewUniform(inside), image.Point{}, draw.Src)
	var file bytes.Buffer
	filetest.Check(t, png.Encode(&file, picture))
	return file.Bytes()
}

func TestBlurredCornerIsAProductOfErrorFunctions(t *testing.T) {
	const sigma = 2
	edge := func(d float64) float64 { return (1 + math.Erf(d/sigma/math.Sqrt2)) / 2 }
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		blurred := filtered(t, dev, corner(t, color.NRGBA{R: 255, A: 255}, color.NRGBA{G: 255}), sigma, false)
		sharpened := filtered(t, dev, corner(t, color.NRGBA{R: 160, A: 255}, color.NRGBA{R: 80, A: 255}), sigma, true)
		for i := range 20 * 16 {
			x, y := i%20, i/20
			share := edge(float64(x)-8.5) * edge(float64(y)-6.5)
			if c := blurred.At(x, y).(color.NRGBA); math.Abs(float64(c.A)-255*share) > 1.5 || c.G != 0 || c.A > 0 && c.R != 255 {
				t.Fatalf("blurred, pixel %d, %d is %v, and should be red with the alpha %.1f", x, y, c, 255*share)
			}
			want := 80 - 80*share
			if x >= 9 && y >= 7 {
				want += 160
			}
			if c := sharpened.At(x, y).(color.RGBA); math.Abs(float64(c.R)-want) > 1 {
				t.Fatalf("sharpened, pixel %d, %d is %v, and its red should be %.1f", x, y, c, want)
			}
		}
	})
}

func TestPortraitStaysUpright(t *testing.T) {
	var file bytes.Buffer
	filetest.Check(t, jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 16, 8)), nil))
	const turned = "\xff\xd8\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	if size := filtered(t, filetest.Device(t, "go"), append([]byte(turned), file.Bytes()[2:]...), 1, false).Bounds().Size(); size != image.Pt(8, 16) {
		t.Errorf("the size is %v", size)
	}
}

func TestInputIsNeverOverwritten(t *testing.T) {
	in := filetest.File(t, corner(t, color.NRGBA{}, color.NRGBA{}))
	filetest.Check(t, os.Link(in, in+".png"))
	for _, out := range []string{in, in + ".png"} {
		filetest.Fails(t, run(filetest.Device(t, "go"), in, out, 1, false), "is the input")
	}
}
