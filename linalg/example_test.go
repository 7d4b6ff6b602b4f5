package linalg_test

import (
	"fmt"
	"log"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/linalg"
	"github.com/gander-gpu/gander/num"
)

func ExampleMatMul() {
	dev, err := gander.Open("")
	if err != nil {
		log.Fatal(err)
	}
	a := array.From(dev, []float32{1, 2, 3, 4, 5, 6}, 2, 3)
	fmt.Println(linalg.MatMul(a, a.Transpose(1, 0)).Read())

	half := array.Convert[num.BFloat16](a).Eval()
	fmt.Println(linalg.MatMul(half, half.Transpose(1, 0), linalg.Exact).Read())
	// Output:
	// [14 32 32 77] <nil>
	// [14 32 32 77] <nil>
}

func ExampleMatVec() {
	dev, err := gander.Open("")
	if err != nil {
		log.Fatal(err)
	}
	quarterTurn := array.From(dev, []float64{0, -1, 1, 0}, 2, 2)
	points := array.From(dev, []float64{1, 2, 3, 4, 5, 6}, 3, 2)
	fmt.Println(linalg.MatVec(quarterTurn, points).Read())
	// Output: [-2 1 -4 3 -6 5] <nil>
}

// Two rods, each held at zero at both ends, are heated evenly and at one point.
func ExampleSolveTridiagonal() {
	dev, err := gander.Open("")
	if err != nil {
		log.Fatal(err)
	}
	heat := array.From(dev, []float64{2, 2, 2, 4, 0, 0}, 2, 3)
	side, centre := array.Scalar(-1.0), array.Scalar(2.0)
	temperature, err := linalg.SolveTridiagonal(side, centre, side, heat, 1).Read()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", temperature)
	// Output: [3.0 4.0 3.0 3.0 2.0 1.0]
}
