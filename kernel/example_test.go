package kernel_test

import (
	"embed"
	"fmt"
	"log"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// show launches a kernel over in and prints the n elements of its output.
func show(grid gander.Grid, k func(t kernel.Thread, in, out []int32), in []int32, n int) {
	dev, err := gander.Open("")
	if err != nil {
		log.Fatal(err)
	}
	out := array.Zeros[int32](dev, n)
	if err := gander.Launch(dev, grid, k, array.From(dev, in), out); err != nil {
		log.Fatal(err)
	}
	result, err := out.Read()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result)
	if err := dev.Close(); err != nil {
		log.Fatal(err)
	}
}

func ExampleThread_Index2() {
	transpose := func(t kernel.Thread, in, out []int32) {
		y, x := t.Index2()
		rows, columns := t.Size2()
		out[x*rows+y] = in[y*columns+x]
	}
	show(gander.Range(2, 3), transpose, []int32{1, 2, 3, 4, 5, 6}, 6)
	// Output: [1 4 2 5 3 6]
}

func ExampleShared() {
	reverseGroups := func(t kernel.Thread, in, out []int32) {
		tile := kernel.Shared[int32](t, t.GroupSize())
		tile[t.Local()] = in[t.Index()]
		t.Barrier()
		out[t.Index()] = tile[len(tile)-1-t.Local()]
	}
	show(gander.Range(6).Group(3), reverseGroups, []int32{1, 2, 3, 4, 5, 6}, 6)
	// Output: [3 2 1 6 5 4]
}

func ExampleShuffleUp() {
	differences := func(t kernel.Thread, in, out []int32) {
		v := in[t.Index()]
		out[t.Index()] = v - kernel.ShuffleUp(t, v, 1) // lane 0 gets its own v
	}
	show(gander.Range(5), differences, []int32{1, 4, 9, 16, 25}, 5)
	// Output: [0 3 5 7 9]
}

func ExampleGroupReduce() {
	rowMaxima := func(t kernel.Thread, in, out []int32) {
		largest := kernel.GroupReduce(t, in[t.Index()], func(a, b int32) int32 { return max(a, b) })
		if t.Local() == 0 {
			out[t.Group()] = largest
		}
	}
	show(gander.Range(6).Group(3), rowMaxima, []int32{3, 1, 4, 1, 5, 9}, 2)
	// Output: [4 9]
}

func ExampleGroupScanExclusive() {
	keepPositive := func(t kernel.Thread, in, out []int32) {
		v := in[t.Index()]
		if v <= 0 {
			return // and take no part in the scan
		}
		out[kernel.GroupScanExclusive(t, 1, 0, func(a, b int) int { return a + b })] = v
	}
	show(gander.Range(6), keepPositive, []int32{3, -1, 4, -1, -5, 9}, 3)
	// Output: [3 4 9]
}

func ExampleAtomicAdd() {
	histogram := func(t kernel.Thread, values, counts []int32) {
		kernel.AtomicAdd(&counts[values[t.Index()]], 1)
	}
	show(gander.Range(6), histogram, []int32{2, 0, 2, 1, 2, 0}, 3)
	// Output: [2 1 3]
}

func ExamplePrintf() {
	square := func(t kernel.Thread, in, out []int32) {
		i := t.Index()
		out[i] = in[i] * in[i]
		kernel.Printf(t, "item %d read %d\n", i, in[i])
	}
	show(gander.Range(2), square, []int32{5, 7}, 2)
	// Output:
	// item 0 read 5
	// item 1 read 7
	// [25 49]
}
