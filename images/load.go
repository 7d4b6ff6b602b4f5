package images

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // the formats that need no other module
	_ "image/jpeg"
	_ "image/png"
	"io"
	"os"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/datafile"
)

// maxPixels keeps a small file whose header lies from taking all memory, as Go's decoders trust it.
const maxPixels = 1 << 28

// Load reads a JPEG, PNG or GIF file, or one of any format that is registered with package image, as [From]
// converts it. A camera stores a picture as its sensor lay, and notes the way up in Exif data; Load turns
// a JPEG or PNG that way, as viewers do. It refuses more than 2^28 pixels.
func Load[T Sample](dev *gander.Device, path string, channels Channels) (_ *array.Array[T], err error) {
	defer func() { err = datafile.Failure("images: load", path, err) }()
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	return decode[T](dev, file, channels)
}

// Decode is [Load] from a stream, which it reads to its end.
func Decode[T Sample](dev *gander.Device, r io.Reader, channels Channels) (*array.Array[T], error) {
	if r == nil {
		return nil, errors.New("images: decode: the reader is nil")
	}
	a, err := decode[T](dev, r, channels)
	if err != nil {
		return nil, fmt.Errorf("images: decode: %w", err)
	}
	return a, nil
}

func decode[T Sample](dev *gander.Device, r io.Reader, channels Channels) (*array.Array[T], error) {
	// DecodeConfig would report a failure of the first read as an unknown format.
	var file bytes.Buffer
	if _, err := file.ReadFrom(io.LimitReader(r, 512)); err != nil {
		return nil, err
	}
	head := bytes.NewReader(bytes.Clone(file.Bytes()))
	config, _, err := image.DecodeConfig(io.MultiReader(head, io.TeeReader(r, &file)))
	switch {
	case errors.Is(err, image.ErrFormat):
		return nil, fmt.Errorf("%w: convert the file to JPEG, PNG or GIF, or import a decoder for it", err)
	case err != nil:
		return nil, err
	case config.Height > 0 && config.Width > maxPixels/config.Height:
		return nil, fmt.Errorf("the image claims %d × %d pixels, which is over the limit; if that is true, use image.Decode and From", config.Width, config.Height)
	}
	if _, err := file.ReadFrom(r); err != nil {
		return nil, err
	}
	img, _, err := image.Decode(bytes.NewReader(file.Bytes()))
	if err != nil {
		return nil, err
	}
	a := upright(From[T](dev, img, channels), orientation(file.Bytes()))
	if err := a.Err(); err != nil {
		return nil, err
	}
	return a, nil
}

// upright applies an Exif orientation, from 1 to 8. It gives a itself, or frees it.
func upright[T any](a *array.Array[T], orientation int) *array.Array[T] {
	if orientation == 1 {
		return a
	}
	defer a.Free()
	view := a
	if orientation >= 5 {
		view = view.Transpose([]int{1, 0, 2}[:max(2, len(a.Shape()))]...)
	}
	if o := orientation % 4; o == 2 || o == 3 {
		view = view.Flip(1)
	}
	if o := orientation % 4; o == 3 || o == 0 {
		view = view.Flip(0)
	}
	return view.Eval()
}
