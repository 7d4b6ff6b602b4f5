package gonum_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/gonum"
)

func Example() {
	dev, err := gander.Open("")
	if err != nil {
		log.Fatal(err)
	}
	x := gonum.FromMatrix(dev, mat.NewDense(2, 2, []float64{1, 10, 3, 30}))
	centred, err := gonum.ToDense(array.Sub(x, array.Mean(x, 0)))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mat.Formatted(centred))
	// Output:
	// ⎡ -1  -10⎤
	// ⎣  1   10⎦
}
