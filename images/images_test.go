package images_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/images"
	. "github.com/gander-gpu/gander/internal/filetest"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/npy"
)

// samples gives random images of each standard type.
func samples(r image.Rectangle) (all []image.Image) {
	rng := rand.NewChaCha8([32]byte{})
	noise := func(planes ...[]uint8) {
		for _, p := range planes {
			_, _ = rng.Read(p)
		}
	}
	source := image.NewNRGBA64(r)
	noise(source.Pix)
	source.SetNRGBA64(r.Min.X+2, r.Min.Y+2, color.NRGBA64{R: 0x1234, G: 0xffff})
	opaque := image.NewYCbCr(r, image.YCbCrSubsampleRatio444)
	noise(opaque.Y, opaque.Cb, opaque.Cr)
	palette := color.Palette{color.Gray{Y: 9}, color.NRGBA{R: 200, G: 99, A: 3}, color.RGBA{B: 50, A: 99}, color.NRGBA64{G: 999, A: 0x8000}}
	for _, from := range []image.Image{source, opaque} {
		for _, m := range []interface {
			image.Image
			Set(x, y int, c color.Color)
		}{
			image.NewRGBA(r), image.NewNRGBA(r), image.NewRGBA64(r), image.NewNRGBA64(r), image.NewGray(r), image.NewGray16(r),
			image.NewAlpha(r), image.NewAlpha16(r), image.NewCMYK(r), image.NewPaletted(r, palette),
		} {
			for i := range r.Dx() * r.Dy() {
				x, y := r.Min.X+i%r.Dx(), r.Min.Y+i/r.Dx()
				m.Set(x, y, from.At(x, y))
			}
			all = append(all, m)
		}
	}
	for ratio := range image.YCbCrSubsampleRatio410 + 1 {
		m := image.NewNYCbCrA(r, ratio)
		noise(m.Y, m.Cb, m.Cr, m.A)
		all = append(all, m, &m.YCbCr)
	}
	return all
}

// want gives the samples of a colour by way of package image/color.
func want(c color.Color, channels images.Channels) []uint16 {
	p, n := color.RGBA64Model.Convert(c).(color.RGBA64), color.NRGBA64Model.Convert(c).(color.NRGBA64)
	switch c := c.(type) {
	case color.NRGBA:
		n = color.NRGBA64{R: 257 * uint16(c.R), G: 257 * uint16(c.G), B: 257 * uint16(c.B), A: p.A}
	case color.NYCbCrA:
		n = color.NRGBA64Model.Convert(c.YCbCr).(color.NRGBA64)
		n.A = p.A
	}
	return map[images.Channels][]uint16{
		images.Gray: {color.Gray16Model.Convert(c).(color.Gray16).Y},
		images.RGB:  {p.R, p.G, p.B}, images.RGBA: {p.R, p.G, p.B, p.A}, images.NRGBA: {n.R, n.G, n.B, n.A},
	}[channels]
}

func checkFrom[T images.Sample](t *testing.T, dev *gander.Device, m image.Image, scale func(uint16) T) {
	t.Helper()
	r := m.Bounds()
	for channels, depth := range map[images.Channels][]int{images.Gray: nil, images.RGB: {3}, images.RGBA: {4}, images.NRGBA: {4}} {
		var all []T
		for i := range r.Dx() * r.Dy() {
			for _, v := range want(m.At(r.Min.X+i%r.Dx(), r.Min.Y+i/r.Dx()), channels) {
				all = append(all, scale(v))
			}
		}
		if Holds(t, images.From[T](dev, m, channels), all, append([]int{r.Dy(), r.Dx()}, depth...)...); t.Failed() {
			t.Fatalf("that was a %T of %v, with the channels %d", m, r, channels)
		}
	}
}

func TestFromEveryType(t *testing.T) {
	all := samples(image.Rect(-5, -3, 9, 4))
	for _, m := range all {
		sub := m.(interface {
			SubImage(image.Rectangle) image.Image
		}).SubImage
		all = append(all, sub(image.Rect(1, -1, 8, 4)), sub(image.Rectangle{}), struct{ image.Image }{m})
	}
	dev := Device(t, "go")
	for _, m := range all {
		checkFrom(t, dev, m, func(v uint16) uint8 { return uint8(v >> 8) })
		checkFrom(t, dev, m, func(v uint16) uint16 { return v })
	}
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		for _, m := range all[:6] {
			checkFrom(t, dev, m, func(v uint16) uint16 { return v })
			checkFrom(t, dev, m, func(v uint16) float32 { return float32(v) / 65535 })
			checkFrom(t, dev, m, func(v uint16) float64 { return float64(v) / 65535 })
		}
	})
}

func samePixels(t *testing.T, got, want []uint8) {
	t.Helper()
	if !bytes.Equal(got, want) {
		t.Errorf("the pixels are %v, want %v", got, want)
	}
}

func TestRoundTripsAreExact(t *testing.T) {
	all := samples(image.Rect(0, 0, 37, 9))
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		from := func(i int, c images.Channels) *array.Array[float32] { return images.From[float32](dev, all[i], c) }
		samePixels(t, Must(images.ToRGBA(from(0, images.RGBA)))(t).Pix, all[0].(*image.RGBA).Pix)
		samePixels(t, Must(images.ToNRGBA(from(1, images.NRGBA)))(t).Pix, all[1].(*image.NRGBA).Pix)
		samePixels(t, Must(images.ToRGBA64(from(2, images.RGBA)))(t).Pix, all[2].(*image.RGBA64).Pix)
		samePixels(t, Must(images.ToNRGBA64(from(3, images.NRGBA)))(t).Pix, all[3].(*image.NRGBA64).Pix)
		samePixels(t, Must(images.ToGray(from(4, images.Gray)))(t).Pix, all[4].(*image.Gray).Pix)
		samePixels(t, Must(images.ToGray16(from(5, images.Gray)))(t).Pix, all[5].(*image.Gray16).Pix)
	})
}

func TestTo(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		floats := array.From(dev, []float64{-1, math.NaN(), 0.4 / 255, 0.6 / 255, 1.5, math.Inf(1)}, 2, 3)
		turned := Must(images.ToGray(floats.Transpose()))(t)
		if samePixels(t, turned.Pix, []uint8{0, 1, 0, 255, 0, 255}); turned.Rect != image.Rect(0, 0, 2, 3) || turned.GrayAt(1, 2).Y != 255 {
			t.Errorf("the image is %v", turned)
		}
		x := array.From(dev, []uint8{10, 200, 30, 100}, 1, 1, 4)
		samePixels(t, Must(images.ToRGBA(x))(t).Pix, []uint8{10, 100, 30, 100})
		samePixels(t, Must(images.ToNRGBA(x))(t).Pix, []uint8{10, 200, 30, 100})
		samePixels(t, Must(images.ToRGBA(x.Slice(2, 0, 3, 1)))(t).Pix, []uint8{10, 200, 30, 255})
		samePixels(t, Must(images.ToRGBA64(array.Add(x.Index(2, 0), x.Index(2, 2))))(t).Pix, []uint8{40, 40, 40, 40, 40, 40, 255, 255})
		samePixels(t, Must(images.ToGray(array.From(dev, []uint16{0x12ff}, 1, 1, 1)))(t).Pix, []uint8{0x12})
		samePixels(t, Must(images.ToRGBA(array.Zeros[uint8](dev, 0, 5, 4)))(t).Pix, nil)
	})
}

func TestBadArguments(t *testing.T) {
	dev, r := Device(t, "go"), image.Rect(0, 0, 2, 2)
	for _, m := range []image.Image{nil, (*image.RGBA)(nil), &image.RGBA{Rect: r}, &image.RGBA{Pix: []uint8{1}, Stride: 8, Rect: r}, image.NewPaletted(r, nil)} {
		Fails(t, images.From[uint8](dev, m, images.RGBA).Err(), "nil or malformed")
	}
	Fails(t, images.From[uint8](dev, image.Black, images.RGBA).Err(), "too large")
	Fails(t, images.From[uint8](dev, image.Rect(0, 0, 1<<26, 1<<26), images.Gray).Err(), "memory")
	Fails(t, images.From[uint8](dev, r, 0).Err(), "must be Gray")
	for want, x := range map[string]array.Expr[uint8]{"nil": nil, "Transpose(1, 2, 0)": array.Zeros[uint8](dev, 3, 8, 8), "[4]": array.Zeros[uint8](dev, 4)} {
		_, err := images.ToRGBA(x)
		Fails(t, err, want)
	}
	_, err := images.ToGray(array.Zeros[uint8](dev, 2, 2, 3))
	Fails(t, err, "grey")

	var file bytes.Buffer
	Check(t, png.Encode(&file, r))
	huge := bytes.Clone(file.Bytes())
	copy(huge[16:], "\x00\x01\x00\x00\x00\x01\x00\x00")
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for want, data := range map[string][]byte{"65536 × 65536": huge, "convert the file": []byte("\x00\x00\x00\x18ftypheic"), "EOF": file.Bytes()[:file.Len()-5]} {
		_, err := images.Load[uint8](dev, File(t, data), images.RGB)
		Fails(t, err, want)
	}
	_, err = images.Decode[uint8](dev, iotest.ErrReader(errors.New("unplugged")), images.RGB)
	Fails(t, err, "unplugged")
}

func TestLoadTurnsAsPillowDoes(t *testing.T) {
	dev, dir := Device(t, "go"), t.TempDir()
	names := Python(t, "-c", `
import itertools, sys, numpy as np
from PIL import Image, ImageOps
pixels = np.kron(np.array([[0, 50, 100], [150, 200, 250]], "u1"), np.ones((8, 8), "u1"))
for orientation, extension in itertools.product(range(1, 9), ["jpg", "png"]):
    name, exif = f"{orientation}.{extension}", Image.Exif()
    exif[0x0112], exif[0x010F] = orientation, "Maker"
    Image.fromarray(pixels).convert("RGB").save(f"{sys.argv[1]}/{name}", exif=exif, quality=100)
    np.save(f"{sys.argv[1]}/{name}.npy", ImageOps.exif_transpose(Image.open(f"{sys.argv[1]}/{name}")))
    print(name)`, dir)
	for name := range strings.FieldsSeq(names) {
		want := Must(npy.Load[uint8](dev, filepath.Join(dir, name+".npy")))(t)
		Holds(t, Must(images.Load[uint8](dev, filepath.Join(dir, name), images.RGB))(t), Must(want.Read())(t), want.Shape()...)
		Holds(t, Must(images.Load[uint8](dev, filepath.Join(dir, name), images.Gray))(t), Must(want.Index(2, 0).Read())(t), want.Shape()[:2]...)
	}
}

// BenchmarkImages converts a megapixel, so its times in milliseconds are nanoseconds a pixel.
func BenchmarkImages(b *testing.B) {
	dev, all := Device(b, ""), samples(image.Rect(0, 0, 1000, 1000))
	for _, m := range append(all[:10], all[25]) {
		b.Run(fmt.Sprintf("from %T", m), func(b *testing.B) {
			for b.Loop() {
				images.From[float32](dev, m, images.RGBA).Free()
			}
		})
	}
	x := images.From[float32](dev, all[0], images.RGBA)
	b.Run("to *image.RGBA", func(b *testing.B) {
		for b.Loop() {
			Must(images.ToRGBA(x))(b)
		}
	})
}
