package demo

import (
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gander-gpu/gander/internal/safefile"
)

// SavePicture writes a PNG or a JPEG file, as the path's extension says.
func SavePicture(path string, picture image.Image) error {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		encoder := png.Encoder{CompressionLevel: png.BestSpeed}
		return save(path, func(w io.Writer) error { return encoder.Encode(w, picture) })
	case ".jpg", ".jpeg":
		return save(path, func(w io.Writer) error { return jpeg.Encode(w, picture, &jpeg.Options{Quality: 92}) })
	}
	return fmt.Errorf("cannot write %s: its name must end in .png or .jpg", path)
}

// SaveFilm writes a GIF file that shows 25 frames a second.
func SaveFilm(path string, frames []*image.Paletted) error {
	film := &gif.GIF{Image: frames, Delay: slices.Repeat([]int{4}, len(frames))}
	return save(path, func(w io.Writer) error { return gif.EncodeAll(w, film) })
}

func save(path string, write func(io.Writer) error) error {
	if err := safefile.Write(path, write); err != nil {
		return err
	}
	fmt.Println("wrote", path)
	return nil
}

// Glow shows the levels of a grey picture as those of hot metal: black, purple, red, yellow and white.
func Glow(grey *image.Gray) *image.Paletted {
	stops := [][3]int{{0, 0, 8}, {70, 15, 110}, {190, 50, 85}, {248, 140, 20}, {252, 225, 90}, {255, 255, 240}}
	const span = 255 / 5 // levels from one stop to the next
	palette := make(color.Palette, 256)
	for level := range palette {
		i := min(level/span, len(stops)-2)
		mix := func(c int) uint8 { return uint8(stops[i][c] + (stops[i+1][c]-stops[i][c])*(level-i*span)/span) }
		palette[level] = color.RGBA{R: mix(0), G: mix(1), B: mix(2), A: 255}
	}
	return &image.Paletted{Pix: grey.Pix, Stride: grey.Stride, Rect: grey.Rect, Palette: palette}
}
