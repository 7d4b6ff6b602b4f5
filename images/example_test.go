package images_test

import (
	"fmt"
	"image"
	"image/color"
	"log"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/images"
)

func Example() {
	dev, err := gander.Open("")
	if err != nil {
		log.Fatal(err)
	}
	photo := image.NewRGBA(image.Rect(0, 0, 640, 480))
	photo.Set(0, 0, color.RGBA{R: 255, G: 51, A: 255})

	pixels := images.From[float32](dev, photo, images.RGB)
	negative, err := images.ToRGBA(array.Sub(array.Scalar[float32](1), pixels))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pixels.Shape(), pixels.Index(0, 0).Index(0, 0), negative.At(0, 0))
	// Output: [480 640 3] [1.  0.2 0. ] {0 204 255 255}
}
