// Command filter blurs or sharpens a JPEG, PNG or GIF file, and writes the result beside it.
package main

import (
	"cmp"
	"embed"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/examples/internal/demo"
	"github.com/gander-gpu/gander/images"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// convolve replaces each sample by a weighted sum of its neighbours, which lie dy rows and dx columns apart.
// Beyond the picture's edge, the edge goes on.
func convolve(t kernel.Thread, dst, src array.View[float32], weights []float32, dy, dx int) {
	channel, y, x := t.Index3()
	_, height, width := t.Size3()
	var sum float32
	for i, weight := range weights {
		k := i - len(weights)/2
		sum += weight * src.At(channel, min(max(y+k*dy, 0), height-1), min(max(x+k*dx, 0), width-1))
	}
	dst.Set(sum, channel, y, x)
}

// blur is a Gaussian blur of planes of samples. It is one pass along the rows, and one along the columns.
func blur(dev *gander.Device, planes *array.Array[float32], sigma float64) (*array.Array[float32], error) {
	reach := int(math.Ceil(3.5 * sigma))
	distances := array.Linspace[float32](dev, -float64(reach)/sigma, float64(reach)/sigma, 2*reach+1)
	bell := array.Map(distances, func(d float32) float32 { return num.Exp(-d * d / 2) })
	weights := array.Div(bell, array.Sum(bell)).Eval()

	shape := planes.Shape()
	rows, both := array.Zeros[float32](dev, shape...), array.Zeros[float32](dev, shape...)
	defer rows.Free()
	if err := gander.Launch(dev, gander.Range(shape...), convolve, rows, planes, weights, 0, 1); err != nil {
		return nil, err
	}
	return both, gander.Launch(dev, gander.Range(shape...), convolve, both, rows, weights, 1, 0)
}

func run(dev *gander.Device, in, out string, sigma float64, sharpen bool) error {
	if !(0.1 <= sigma && sigma <= 1000) {
		return fmt.Errorf("sigma is %v, and must be from 0.1 to 1000", sigma)
	}
	if sameFile(in, out) {
		return fmt.Errorf("%s is the input: give -o another name", out)
	}
	// Premultiplied by alpha, the colour of a transparent pixel cannot seep into its neighbours.
	pixels, err := images.Load[float32](dev, in, images.RGBA)
	if err != nil {
		return err
	}
	planes := pixels.Transpose(2, 0, 1).Eval()
	pixels.Free()

	result, err := blur(dev, planes, sigma)
	if err == nil && sharpen {
		err = array.Assign(result, array.Map2(planes, result, func(v, blurred float32) float32 { return v + (v - blurred) }))
	}
	if err != nil {
		return err
	}
	picture, err := images.ToRGBA(result.Transpose(1, 2, 0))
	if err != nil {
		return err
	}
	return demo.SavePicture(out, picture)
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// beside gives the default name of the result. A photograph stays a JPEG.
func beside(in string) string {
	ext := filepath.Ext(in)
	stem := strings.TrimSuffix(in, ext)
	if !strings.EqualFold(ext, ".jpg") && !strings.EqualFold(ext, ".jpeg") {
		ext = ".png"
	}
	return stem + "-filtered" + ext
}

func main() {
	out := flag.String("o", "", "the PNG or JPEG `file` to write (default: the picture's name with -filtered)")
	sigma := flag.Float64("sigma", 4, "the filter's width in `pixels`")
	sharpen := flag.Bool("sharpen", false, "sharpen, by adding the difference from the blurred picture")
	demo.Main(func(dev *gander.Device) error {
		return run(dev, flag.Arg(0), cmp.Or(*out, beside(flag.Arg(0))), *sigma, *sharpen)
	}, "PICTURE")
}
