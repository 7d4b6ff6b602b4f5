// Command saxpy is the program of the README.
package main

import (
	"embed"
	"fmt"
	"log"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
)

//go:embed *.go
var source embed.FS // kernels compile from this at their first launch

func init() { gander.Register(source) }

func saxpy(t kernel.Thread, a float32, x, y []float32) {
	i := t.Index()
	y[i] += a * x[i]
}

func main() {
	dev, err := gander.Open("") // the fastest device that works
	if err != nil {
		log.Fatal(err)
	}
	x, y := array.From(dev, []float32{1, 2, 3}), array.From(dev, []float32{10, 20, 30})
	if err := gander.Launch(dev, gander.Range(3), saxpy, float32(2), x, y); err != nil {
		log.Fatal(err)
	}
	fmt.Println(y.Read()) // prints [12 24 36] <nil>
}
