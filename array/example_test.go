package array_test

import (
	"fmt"
	"log"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
)

func ExampleAssign() {
	dev, err := gander.Open("")
	if err != nil {
		log.Fatal(err)
	}
	a := array.From(dev, []int{1, 2, 3, 4}, 2, 2)
	if err := array.Assign(a, array.Add(a, a.Transpose())); err != nil {
		log.Fatal(err)
	}
	fmt.Println(a.Read())
	// Output: [2 5 5 8] <nil>
}

func ExampleExpr() {
	dev, err := gander.Open("")
	if err != nil {
		log.Fatal(err)
	}
	x := array.From(dev, []float32{1, 2, 3})
	table := array.Add(array.Mul(x.Unsqueeze(1), x), array.Scalar(float32(0.5))) // nothing has run yet
	fmt.Println(table.Shape())
	fmt.Println(table.Read()) // one kernel
	// Output:
	// [3 3]
	// [1.5 2.5 3.5 2.5 4.5 6.5 3.5 6.5 9.5] <nil>
}
