package main

import (
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

var nearOne = 1 + 0x1p-27

func TestPictureIsWhatGoComputes(t *testing.T) {
	const width, height, limit = 120, 90, 60
	if a := nearOne; a*a-(1+0x1p-26) != 0 {
		t.Setenv("GANDER_DEVICE", "go") // this build of Go fuses a*b+c, and no other device does
	}
	path := filepath.Join(t.TempDir(), "set.png")
	if err := run(path, width, limit); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	picture, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	step, inside := 3.3/float64(width), 0
	for y := range height {
		for x := range width {
			r, g, b := shade(point(x, y, width, height), limit)
			if got, want := color.RGBAModel.Convert(picture.At(x, y)), (color.RGBA{r, g, b, 255}); got != want {
				t.Fatalf("pixel (%d, %d) is %v, want %v", x, y, got, want)
			}
			if r|g|b == 0 {
				inside++
			}
		}
	}
	if area := float64(inside) * step * step; area < 1.5 || area > 1.7 {
		t.Errorf("the set's area comes out as %.2f, and should be a little over 1.5", area)
	}
}
