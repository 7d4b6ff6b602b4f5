package images

import (
	"cmp"
	"fmt"
	"image"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/fuse"
	"github.com/gander-gpu/gander/kernel"
)

// ToGray copies an array, view or expression of the shape height × width, or height × width × 1, to a new
// image. Floats are clamped to the range from 0 to 1 and rounded, and NaN becomes 0.
func ToGray[T Sample](x array.Expr[T]) (*image.Gray, error) {
	return to[uint8](x, Gray, func(r raster) *image.Gray { return (*image.Gray)(&r) })
}

// ToGray16 is [ToGray] for 16 bits.
func ToGray16[T Sample](x array.Expr[T]) (*image.Gray16, error) {
	return to[uint16](x, Gray, func(r raster) *image.Gray16 { return (*image.Gray16)(&r) })
}

// ToRGBA is [ToGray] for colours that are premultiplied by alpha. One that exceeds its alpha, as after
// sharpening, is lowered to that. The last axis has 4 channels, or 3 or 1 for an opaque image.
func ToRGBA[T Sample](x array.Expr[T]) (*image.RGBA, error) {
	return to[uint8](x, RGBA, func(r raster) *image.RGBA { return (*image.RGBA)(&r) })
}

// ToRGBA64 is [ToRGBA] for 16 bits a channel.
func ToRGBA64[T Sample](x array.Expr[T]) (*image.RGBA64, error) {
	return to[uint16](x, RGBA, func(r raster) *image.RGBA64 { return (*image.RGBA64)(&r) })
}

// ToNRGBA is [ToRGBA] for colours that are not premultiplied.
func ToNRGBA[T Sample](x array.Expr[T]) (*image.NRGBA, error) {
	return to[uint8](x, NRGBA, func(r raster) *image.NRGBA { return (*image.NRGBA)(&r) })
}

// ToNRGBA64 is [ToNRGBA] for 16 bits a channel.
func ToNRGBA64[T Sample](x array.Expr[T]) (*image.NRGBA64, error) {
	return to[uint16](x, NRGBA, func(r raster) *image.NRGBA64 { return (*image.NRGBA64)(&r) })
}

// raster has the fields of each of those types of image.
type raster struct {
	Pix    []uint8
	Stride int
	Rect   image.Rectangle
}

func to[S uint8 | uint16, T Sample, Image any](x array.Expr[T], channels Channels, wrap func(raster) *Image) (*Image, error) {
	n := fuse.NodeOf(x)
	if n.Err != nil {
		return nil, n.Err
	}
	depth := 0
	switch len(n.Shape) {
	case 2:
		depth = 1
	case 3:
		depth = n.Shape[2]
	}
	switch {
	case channels == Gray && depth != 1:
		return nil, fmt.Errorf("images: the shape %v is not height × width, as that of a grey image is", n.Shape)
	case depth != 1 && depth != 3 && depth != 4:
		return nil, fmt.Errorf("images: the shape %v is not height × width × 1, 3 or 4; if the channels come first, use Transpose(1, 2, 0)", n.Shape)
	}

	height, width := n.Shape[0], n.Shape[1]
	p := fuse.NewPlan(n.Shape, n)
	defer p.Close()
	p.SplitAt(1, 2)
	pixelSize := channels.count() * int(unsafe.Sizeof(S(0)))
	pix := new(array.Array[uint8])
	fuse.SetArray[uint8](fuse.Blank(pix), p.Device(), []int{height, width, pixelSize})
	defer pix.Free()
	if err := cmp.Or(p.Err(), pix.Err()); err != nil {
		return nil, err
	}
	if err := p.Launch(gander.Range(height, width), encode[S, T], p.Reader(0), p.Const(depth), p.Const(int(channels)), S(0), pix); err != nil {
		return nil, err
	}
	data, err := pix.Read()
	if err != nil {
		return nil, err
	}
	return wrap(raster{data, width * pixelSize, image.Rect(0, 0, width, height)}), nil
}

// encode writes one pixel as package image stores it, with samples of type S and their high bytes first.
// The parameter of that type is how the compiler learns it.
func encode[S uint8 | uint16, T Sample](t kernel.Thread, at func(y, x, channel int) T, depth, channels func() int, _ S, pix []uint8) {
	y, x := t.Index2()
	to := Channels(channels())
	alpha := ^S(0)
	if depth() == 4 {
		alpha = rescale[S](at(y, x, 3))
	}
	for c := range to.count() {
		v := alpha
		if c < 3 {
			v = rescale[S](at(y, x, min(c, depth()-1)))
		}
		if to == RGBA {
			v = min(v, alpha)
		}
		if i := t.Index()*to.count() + c; white[S]() == 0xff {
			pix[i] = uint8(v)
		} else {
			pix[2*i], pix[2*i+1] = uint8(uint16(v)>>8), uint8(v)
		}
	}
}
