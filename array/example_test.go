package array_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
)

func open() *gander.Device {
	dev, err := gander.Open("")
	if err != nil {
		log.Fatal(err)
	}
	return dev
}

func ExampleFrom() {
	x := array.From(open(), []int{1, 2, 3, 4, 5, 6}, 2, 3)
	fmt.Println(x)
	fmt.Println(x.Read())
	// Output:
	// [[1 2 3]
	//  [4 5 6]]
	// [1 2 3 4 5 6] <nil>
}

func ExampleZeros() {
	x := array.Zeros[float32](open(), 2, 3)
	fmt.Println(x.Shape(), x.Strides(), x.Len())
	// Output: [2 3] [3 1] 6
}

func ExampleArange() {
	fmt.Println(array.Arange(open(), 10, 0, -3))
	// Output: [10  7  4  1]
}

// The function captures no variables. What it needs of the host comes as an operand: see Scalar.
func ExampleMap() {
	x := array.From(open(), []int{1, 2, 3})
	fmt.Println(array.Map(x, func(v int) bool { return v%2 == 1 }).Read())
	// Output: [true false true] <nil>
}

func ExampleMap2() {
	dev := open()
	x, y := array.From(dev, []float32{1, 2, 3}), array.From(dev, []float32{1, 4, 6})
	gap := array.Map2(x, y, func(a, b float32) float32 { return (a - b) * (a - b) })
	total, err := array.Sum(gap).Item() // one launch, and no temporary array
	fmt.Println(total, err)
	// Output: 13 <nil>
}

func ExampleScalar() {
	x, limit := array.From(open(), []int{5, 20, 7}), 6
	excess := array.Map2(x, array.Scalar(limit), func(v, limit int) int { return max(v-limit, 0) })
	fmt.Println(excess.Read())
	// Output: [0 14 1] <nil>
}

func ExampleWhere() {
	x := array.From(open(), []float64{4, -1, 9})
	zero := array.Scalar(0.0)
	fmt.Println(array.Where(array.Less(x, zero), zero, array.Sqrt(x)).Read())
	// Output: [2 0 3] <nil>
}

// A view shares its array's memory, so writing to it changes the array.
func ExampleArray_Slice() {
	x := array.From(open(), []int{1, 2, 3, 4, 5})
	if err := x.Slice(0, 0, 5, 2).Fill(0); err != nil {
		log.Fatal(err)
	}
	fmt.Println(x)
	// Output: [0 2 0 4 0]
}

func ExampleArray_Transpose() {
	x := array.From(open(), []int{1, 2, 3, 4, 5, 6}, 2, 3).Transpose()
	fmt.Println(x.Shape(), x.Strides(), x.Contiguous())
	// Output: [3 2] [1 3] false
}

func ExampleArray_Reshape() {
	x := array.From(open(), []int{1, 2, 3, 4, 5, 6}).Reshape(-1, 2)
	fmt.Println(x.Shape(), x.Index(0, 2))
	// Output: [3 2] [5 6]
}

// An error goes with the result, through all that is made from it.
func ExampleArray_Err() {
	x := array.Zeros[int](open(), 6)
	fmt.Println(array.Sum(array.Neg(x.Reshape(4, 2))).Err())
	// Output: gander: cannot reshape [6] to [4 2]
}

func ExampleView() {
	dev := open()
	number := func(t kernel.Thread, dst array.View[int]) {
		y, x := t.Index2()
		dst.Set(t.Index(), y, x)
	}
	a := array.Zeros[int](dev, 2, 3)
	if err := gander.Launch(dev, gander.Range(3, 2), number, a.Transpose()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(a)
	// Output:
	// [[0 2 4]
	//  [1 3 5]]
}

func ExamplePinned() {
	ctx, dev := context.Background(), open()
	x := array.Zeros[int](dev, 3)
	p, err := array.NewPinned[int](dev, 3)
	if err != nil {
		log.Fatal(err)
	}
	err = errors.Join(
		p.Access(ctx, func(data []int) { copy(data, []int{1, 2, 3}) }),
		p.Upload(x),
		p.Download(array.Neg(x)),
		p.Access(ctx, func(data []int) { fmt.Println(data) }), // waits for both transfers
	)
	if err != nil {
		log.Fatal(err)
	}
	// Output: [-1 -2 -3]
}

func ExampleAssign() {
	dev := open()
	a := array.From(dev, []int{1, 2, 3, 4}, 2, 2)
	if err := array.Assign(a, array.Add(a, a.Transpose())); err != nil {
		log.Fatal(err)
	}
	fmt.Println(a.Read())
	// Output: [2 5 5 8] <nil>
}

func ExampleExpr() {
	dev := open()
	x := array.From(dev, []float32{1, 2, 3})
	table := array.Add(array.Mul(x.Unsqueeze(1), x), array.Scalar(float32(0.5))) // nothing has run yet
	fmt.Println(table.Shape())
	fmt.Println(table.Read()) // one kernel
	// Output:
	// [3 3]
	// [1.5 2.5 3.5 2.5 4.5 6.5 3.5 6.5 9.5] <nil>
}

func ExampleConcatenate() {
	dev := open()
	ramp := array.Linspace[float32](dev, 0, 1, 3)
	fmt.Println(array.Concatenate(0, array.Identity[float32](dev, 3), ramp.Unsqueeze(0)))
	// Output:
	// [[1.  0.  0. ]
	//  [0.  1.  0. ]
	//  [0.  0.  1. ]
	//  [0.  0.5 1. ]]
}

func ExampleArray_String() {
	dev := open()
	squares := array.FromFunc(dev, func(i int) int { return i * i }, 2000)
	fmt.Println(squares)
	fmt.Printf("%#x\n", array.Pad(array.Roll(squares.Slice(0, 3, 6, 1), 1, 0), 0, [2]int{1, 0}))
	// Output:
	// [      0       1       4 ... 3988009 3992004 3996001]
	// [ 0x0 0x19  0x9 0x10]
}
