package array_test

import (
	"fmt"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/num"
)

func ExampleSum() {
	dev := open()
	x := array.From(dev, []float32{1, 1, 2, 1, 3, 4}, 2, 3)
	fmt.Println(array.Sum(array.Mul(x, x)).Item()) // the squares are never stored
	fmt.Println(array.Sum(x, 0).Read())
	fmt.Println(array.Div(x, array.Sum(x, 1, array.KeepAxes)).Read())
	// Output:
	// 32 <nil>
	// [2 4 6] <nil>
	// [0.25 0.25 0.5 0.125 0.375 0.5] <nil>
}

func ExampleArgMin() {
	dev := open()
	x := array.From(dev, []int{5, 2, 2, 7, 8, 1}, 2, 3)
	fmt.Println(array.ArgMin(x, 1).Read())
	fmt.Println(array.MinAt(x).Item())
	// Output:
	// [1 2] <nil>
	// {1 5} <nil>
}

func ExampleScan() {
	dev := open()
	x := array.From(dev, []int{3, 1, 4, 1, 5})
	fmt.Println(array.Scan(x, 0, num.Max[int], 0).Read())
	// Output: [3 3 4 4 5] <nil>
}

func ExampleReduce() {
	gcd := func(a, b int) int {
		for b != 0 {
			a, b = b, a%b
		}
		return a
	}
	x := array.From(open(), []int{12, 18, 30, 7, 14, 21}, 2, 3)
	fmt.Println(array.Reduce(x, 0, gcd, 1).Read())
	// Output: [6 7] <nil>
}

func ExampleMax() {
	x := array.From(open(), []int{5, 2, 2, 7, 8, 1}, 2, 3)
	fmt.Println(array.Max(x, 0).Read())
	// Output: [7 8 2] <nil>
}

func ExampleMean() {
	x := array.From(open(), []float32{1, 2, 6})
	fmt.Println(array.Mean(x).Item())
	// Output: 3 <nil>
}

func ExampleCumSum() {
	x := array.From(open(), []int{3, 1, 4, 1, 5})
	fmt.Println(array.CumSum(x, 0).Read())
	fmt.Println(array.CumSumExclusive(x, 0).Read())
	// Output:
	// [3 4 8 9 14] <nil>
	// [0 3 4 8 9] <nil>
}
