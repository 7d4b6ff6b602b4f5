package gander_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
)

func saxpy(t kernel.Thread, a float32, x, y []float32) {
	i := t.Index()
	y[i] += a * x[i]
}

func open() *gander.Device {
	dev, err := gander.Open("")
	if err != nil {
		log.Fatal(err)
	}
	return dev
}

func ExampleOpen() {
	dev, err := gander.Open("go") // or "", for the fastest device
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(dev.Name(), dev.Close())
	// Output: go <nil>
}

func ExampleRange() {
	dev := open()
	label := func(t kernel.Thread, out []int) {
		y, x := t.Index2()
		out[t.Index()] = 10*y + x
	}
	out := array.Zeros[int](dev, 2, 3)
	if err := gander.Launch(dev, gander.Range(2, 3), label, out); err != nil {
		log.Fatal(err)
	}
	fmt.Println(out)
	// Output:
	// [[ 0  1  2]
	//  [10 11 12]]
}

func ExampleGrid_Group() {
	const height, width = 20, 40
	dev := open()
	countItems := func(t kernel.Thread, counts []int) { kernel.AtomicAdd(&counts[t.Group()], 1) }
	counts := array.Zeros[int](dev, 2, 3)
	grid := gander.Range(height, width).Group(16, 16)
	if err := gander.Launch(dev, grid, countItems, counts); err != nil {
		log.Fatal(err)
	}
	fmt.Println(counts)
	// Output:
	// [[256 256 128]
	//  [ 64  64  32]]
}

func ExampleLaunch() {
	dev := open()
	x, y := array.From(dev, []float32{1, 2, 3}), array.From(dev, []float32{10, 20, 30})
	if err := gander.Launch(dev, gander.Range(3), saxpy, float32(2), x, y); err != nil {
		log.Fatal(err)
	}
	fmt.Println(y.Read())
	// Output: [12 24 36] <nil>
}

// One generic struct serves as both the parameter, with slices, and the argument, with arrays.
func ExampleLaunch_struct() {
	dev := open()
	heights := array.From(dev, []float64{1, 2})
	raise := func(t kernel.Thread, c column[[]float64]) { c.Heights[t.Index()] += c.Step }
	if err := gander.Launch(dev, gander.Range(2), raise, column[*array.Array[float64]]{0.5, heights}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(heights.Read())
	// Output: [1.5 2.5] <nil>
}

type column[S any] struct {
	Step    float64
	Heights S
}

func ExamplePanicError() {
	dev := open()
	x, y := array.Zeros[float32](dev, 3), array.Zeros[float32](dev, 5)
	if err := gander.Launch(dev, gander.Range(5), saxpy, float32(2), x, y); err != nil {
		log.Fatal(err)
	}
	if p, ok := errors.AsType[*gander.PanicError](dev.Sync()); ok {
		fmt.Println(p.Kernel, p.Item, p.Message)
	}
	// Output: saxpy 3 runtime error: index out of range [3] with length 3
}

func ExampleCompileError() {
	count := func(t kernel.Thread) {
		seen := map[int]bool{} //gander:novet as the error is wanted
		seen[t.Index()] = true
	}
	if e, ok := errors.AsType[*gander.CompileError](gander.Launch(open(), gander.Range(1), count)); ok {
		fmt.Println(e.Reason)
	}
	// Output: kernel ExampleCompileError.func1 cannot use a map: it needs Go's runtime; use a slice or an array
}
