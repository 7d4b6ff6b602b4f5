package array_test

import (
	"cmp"
	"fmt"
	"log"

	"github.com/gander-gpu/gander/array"
)

func ExampleSort() {
	dev := open()
	x := array.From(dev, []float32{6, 1, 4, 5, 3, 2}, 2, 3)
	fmt.Println(array.Sort(x).Read())
	fmt.Println(array.Sort(x, 0).Read())
	fmt.Println(array.ArgSort(x, array.Flat).Read())
	// Output:
	// [1 4 6 2 3 5] <nil>
	// [5 1 2 6 3 4] <nil>
	// [1 5 4 2 3 0] <nil>
}

func ExampleSortFunc() {
	dev := open()
	type point struct{ X, Y int32 }
	points := array.From(dev, []point{{1, 9}, {2, 4}, {3, 9}, {4, 0}})
	fmt.Println(array.SortFunc(points, func(a, b point) int { return cmp.Compare(b.Y, a.Y) }).Read())
	// Output: [{1 9} {3 9} {2 4} {4 0}] <nil>
}

func ExampleFilter() {
	dev := open()
	x := array.From(dev, []int{1, 2, 3, 4, 5})
	fmt.Println(array.Filter(array.Mul(x, x), func(v int) bool { return v%2 == 1 }).Read())
	// Output: [1 9 25] <nil>
}

func ExampleScatterAdd() {
	dev := open()
	totals, accounts := array.Zeros[int](dev, 3), array.From(dev, []uint8{2, 0, 2})
	if err := array.ScatterAdd(totals, accounts, array.From(dev, []int{10, 20, 30}), 0); err != nil {
		log.Fatal(err)
	}
	fmt.Println(totals.Read())
	fmt.Println(array.Gather(totals, accounts, 0).Read())
	// Output:
	// [20 0 40] <nil>
	// [40 20 40] <nil>
}

func ExampleHistogram() {
	dev := open()
	x := array.From(dev, []float32{0, 0.1, 0.5, 1, 7})
	fmt.Println(array.Histogram(x, 4, 0, 1).Read())
	// Output: [2 0 1 1] <nil>
}

func ExampleGather() {
	dev := open()
	table := array.From(dev, []int{10, 11, 20, 21, 30, 31}, 3, 2)
	fmt.Println(array.Gather(table, array.From(dev, []uint8{2, 0}), 0))
	// Output:
	// [[30 31]
	//  [10 11]]
}

func ExampleTopK() {
	fmt.Println(array.TopK(array.From(open(), []float32{6, 1, 9, 4}), 2))
	// Output: [9. 6.] [2 0]
}
