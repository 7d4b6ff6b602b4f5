package images

import "github.com/gander-gpu/gander/num"

// Sample is a type for one channel of a pixel.
type Sample interface {
	uint8 | uint16 | float32 | float64
}

// Channels says which samples a pixel has in an array.
type Channels int

// The channels are named as the colours of package image/color are.
const (
	Gray  Channels = iota + 1 // luminance, with no axis of its own; what is transparent is over black
	RGB                       // what is transparent is over black
	RGBA                      // colours are premultiplied by alpha, as filtering and blending need them
	NRGBA                     // colours are not premultiplied
)

func (c Channels) count() int {
	switch c {
	case Gray:
		return 1
	case RGB:
		return 3
	}
	return 4
}

func (c Channels) shape(height, width int) []int {
	if c == Gray {
		return []int{height, width}
	}
	return []int{height, width, c.count()}
}

// white is the largest sample.
func white[T Sample]() float32 {
	switch any(T(0)).(type) {
	case uint8:
		return 0xff
	case uint16:
		return 0xffff
	}
	return 1
}

// rescale gives the sample that stands for the same brightness. From uint16 to uint8 it drops the low byte,
// as package image/color does. A float is clamped and rounded to the nearest integer, and NaN becomes 0.
func rescale[To, From Sample](v From) To {
	from, to := white[From](), white[To]()
	switch {
	case from == to:
		return To(v)
	case to == 1:
		return To(v) / To(from)
	case from == 0xff:
		return To(uint16(v) * 0x101)
	case from == 0xffff:
		return To(uint16(v) >> 8)
	case v > 0:
		return To(num.RoundToEven(float32(min(v, 1)) * to))
	}
	return 0
}
