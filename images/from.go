package images

import (
	"fmt"
	"image"
	"image/color"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/upload"
)

// From copies an image of any type to a new contiguous array with the given channels.
// Like array.From it does not fail on the spot: its result carries the error.
//
// The colours are those that the models of package image/color give, except that those of a pixel that is
// not premultiplied stay exact in [NRGBA], however transparent it is.
func From[T Sample](dev *gander.Device, img image.Image, channels Channels) (a *array.Array[T]) {
	defer upload.Guard(&a, "images", img)
	if channels < Gray || channels > NRGBA {
		return upload.Failed[T](fmt.Errorf("images: the channels are %d, and must be Gray, RGB, RGBA or NRGBA", channels))
	}
	bounds := img.Bounds()
	shape := channels.shape(max(bounds.Dy(), 0), max(bounds.Dx(), 0))

	// Samples go to the device in 8 or 16 bits, and become floats there.
	if pix, stride := bytesOf(img, channels); pix != nil {
		return rescaled[T](upload.Rows(dev, shape, func(y int, row []uint8) {
			if channels == RGB {
				dropAlpha(row, pix[y*stride:][:4*shape[1]])
			} else {
				copy(row, pix[y*stride:][:len(row)])
			}
		}))
	}
	if white[T]() == 0xff {
		return rescaled[T](fromColours[uint8](dev, img, channels, shape, 8))
	}
	return rescaled[T](fromColours[uint16](dev, img, channels, shape, 0))
}

// rescaled gives a in another type, or a itself if it has that.
func rescaled[To, From Sample](a *array.Array[From]) *array.Array[To] {
	if same, ok := any(a).(*array.Array[To]); ok {
		return same
	}
	defer a.Free()
	return array.Map(a, rescale[To, From]).Eval()
}

// bytesOf gives an image's memory if that holds the channels as they are, perhaps with an alpha too many.
func bytesOf(img image.Image, channels Channels) (pix []uint8, stride int) {
	switch m := img.(type) {
	case *image.Gray:
		if channels == Gray {
			return m.Pix, m.Stride
		}
	case *image.RGBA:
		if channels == RGB || channels == RGBA || channels == NRGBA && m.Opaque() {
			return m.Pix, m.Stride
		}
	case *image.NRGBA:
		if channels == NRGBA || channels != Gray && m.Opaque() {
			return m.Pix, m.Stride
		}
	}
	return nil, 0
}

func dropAlpha(dst, src []uint8) {
	for ; len(dst) >= 3 && len(src) >= 4; dst, src = dst[3:], src[4:] {
		dst[0], dst[1], dst[2] = src[0], src[1], src[2]
	}
}

// fromColours reads an image as colours of 16 bits, and keeps what a shift leaves of each sample.
func fromColours[S uint8 | uint16](dev *gander.Device, img image.Image, channels Channels, shape []int, shift uint) *array.Array[S] {
	read, origin := rowReader(img, channels == NRGBA), img.Bounds().Min
	var colours []colour
	return upload.Rows(dev, shape, func(y int, row []S) {
		if colours == nil {
			colours = make([]colour, shape[1]) // only now is the width known to be possible
		}
		read(colours, origin.X, origin.Y+y)
		shift &= 15
		switch channels {
		case Gray:
			for x, c := range colours {
				row[x] = S(luminance(c) >> shift)
			}
		case RGB:
			for x, c := range colours {
				*(*[3]S)(row[3*x:]) = [3]S{S(c.R >> shift), S(c.G >> shift), S(c.B >> shift)}
			}
		default:
			for x, c := range colours {
				*(*[4]S)(row[4*x:]) = [4]S{S(c.R >> shift), S(c.G >> shift), S(c.B >> shift), S(c.A >> shift)}
			}
		}
	})
}

// colour is premultiplied or not, as its reader was asked.
type colour = color.RGBA64

// luminance weighs the channels as JPEG does, in 16 fractional bits that add up to 1.
func luminance(c colour) uint16 {
	const red, blue = 19595, 7471 // 0.299 and 0.114
	return uint16((red*uint32(c.R) + (1<<16-red-blue)*uint32(c.G) + blue*uint32(c.B) + 1<<15) >> 16)
}
