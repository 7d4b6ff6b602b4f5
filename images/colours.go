package images

import (
	"image"
	"image/color"
)

// rowReader gives a function that reads the colours from x, y rightwards. For the standard types it
// allocates nothing, as At would for each pixel.
func rowReader(img image.Image, straight bool) func(row []colour, x, y int) {
	switch m := img.(type) {
	case *image.YCbCr:
		return func(row []colour, x, y int) { readYCbCr(m, row, x, y) }
	case *image.Paletted:
		palette := make([]colour, len(m.Palette))
		for i, c := range m.Palette {
			palette[i] = colourOf(c, straight)
		}
		return func(row []colour, x, y int) {
			for i, index := range m.Pix[m.PixOffset(x, y):][:len(row)] {
				row[i] = palette[index]
			}
		}
	}
	at := pixelReader(img, straight)
	return func(row []colour, x, y int) {
		for i := range row {
			row[i] = at(x+i, y)
		}
	}
}

func pixelReader(img image.Image, straight bool) func(x, y int) colour {
	if m, ok := img.(image.RGBA64Image); ok && !straight {
		return m.RGBA64At
	}
	switch m := img.(type) {
	case *image.NRGBA:
		return func(x, y int) colour { return widen(m.NRGBAAt(x, y)) }
	case *image.NRGBA64:
		return func(x, y int) colour { return colour(m.NRGBA64At(x, y)) }
	case *image.NYCbCrA:
		return func(x, y int) colour { return withAlpha(m.NYCbCrAAt(x, y)) }
	case *image.RGBA, *image.RGBA64, *image.Gray, *image.Gray16, *image.Alpha, *image.Alpha16, *image.CMYK:
		at := m.(image.RGBA64Image).RGBA64At
		return func(x, y int) colour { return unmultiply(at(x, y)) }
	}
	return func(x, y int) colour { return colourOf(img.At(x, y), straight) }
}

func colourOf(c color.Color, straight bool) colour {
	if !straight {
		return pack(c.RGBA())
	}
	switch c := c.(type) {
	case color.NRGBA:
		return widen(c)
	case color.NRGBA64:
		return colour(c)
	case color.NYCbCrA:
		return withAlpha(c)
	}
	return unmultiply(pack(c.RGBA()))
}

func pack(r, g, b, a uint32) colour {
	return colour{R: uint16(r), G: uint16(g), B: uint16(b), A: uint16(a)}
}

func widen(c color.NRGBA) colour {
	return pack(uint32(c.R)*0x101, uint32(c.G)*0x101, uint32(c.B)*0x101, uint32(c.A)*0x101)
}

func withAlpha(c color.NYCbCrA) colour {
	r, g, b, _ := c.YCbCr.RGBA()
	return pack(r, g, b, uint32(c.A)*0x101)
}

func unmultiply(c colour) colour {
	if c.A == 0xffff {
		return c
	}
	divide := func(v uint16) uint32 { return uint32(min(v, c.A)) * 0xffff / uint32(max(c.A, 1)) }
	return pack(divide(c.R), divide(c.G), divide(c.B), uint32(c.A))
}

// readYCbCr reads a row of a photograph, and finds its chroma once and not for each pixel.
func readYCbCr(m *image.YCbCr, row []colour, x, y int) {
	if x < 0 { // there, the runs that share their chroma are uneven
		for i := range row {
			row[i] = m.RGBA64At(x+i, y)
		}
		return
	}
	var shift uint // of x, to give the column of its chroma
	switch m.SubsampleRatio {
	case image.YCbCrSubsampleRatio422, image.YCbCrSubsampleRatio420:
		shift = 1
	case image.YCbCrSubsampleRatio411, image.YCbCrSubsampleRatio410:
		shift = 2
	}
	start := m.COffset(x, y) - x>>shift
	for i, luma := range m.Y[m.YOffset(x, y):][:len(row)] {
		chroma := start + (x+i)>>shift
		row[i] = pack(color.YCbCr{Y: luma, Cb: m.Cb[chroma], Cr: m.Cr[chroma]}.RGBA())
	}
}
