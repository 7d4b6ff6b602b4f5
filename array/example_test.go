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

func ExampleConcatenate() {
	dev, err := gander.Open("")
	if err != nil {
		log.Fatal(err)
	}
	ramp := array.Linspace[float32](dev, 0, 1, 3)
	fmt.Println(array.Concatenate(0, array.Identity[float32](dev, 3), ramp.Unsqueeze(0)))
	// Output:
	// [[1.  0.  0. ]
	//  [0.  1.  0. ]
	//  [0.  0.  1. ]
	//  [0.  0.5 1. ]]
}

func ExampleArray_String() {
	dev, err := gander.Open("")
	if err != nil {
		log.Fatal(err)
	}
	squares := array.FromFunc(dev, func(i int) int { return i * i }, 2000)
	fmt.Println(squares)
	fmt.Printf("%#x\n", array.Pad(array.Roll(squares.Slice(0, 3, 6, 1), 1, 0), 0, [2]int{1, 0}))
	// Output:
	// [      0       1       4 ... 3988009 3992004 3996001]
	// [ 0x0 0x19  0x9 0x10]
}
