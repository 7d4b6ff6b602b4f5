package random_test

import (
	"fmt"
	"log"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/random"
)

func device() *gander.Device {
	dev, err := gander.Open("")
	if err != nil {
		log.Fatal(err)
	}
	return dev
}

func Example() {
	dev := device()
	g := random.New(42)
	fmt.Printf("%.4f\n", random.Uniform[float32](g, dev, 4))
	fmt.Printf("%.4f\n", random.Normal[float32](g, dev, 4))
	fmt.Println(random.Integers(g, dev, 1, 7, 10))
	// Output:
	// [0.0668 0.1758 0.5164 0.4583]
	// [-0.3903 -0.7218 -0.8673  1.3817]
	// [5 6 3 3 2 6 3 3 5 1]
}

func ExampleKey() {
	dev := device()
	throwsUntilSix := func(t kernel.Thread, key random.Key, throws []int) {
		s := key.Stream(t.Index())
		for six := false; !six; throws[t.Index()]++ {
			six = s.IntN(6) == 5
		}
	}
	throws := array.Zeros[int](dev, 8)
	if err := gander.Launch(dev, gander.Range(8), throwsUntilSix, random.New(42).Key(), throws); err != nil {
		log.Fatal(err)
	}
	fmt.Println(throws)
	// Output: [ 5  4  2  1 10  2  1  2]
}

// Two generators with one seed give the same numbers, on any device.
func ExampleUniform() {
	dev := device()
	fmt.Printf("%.4f\n", random.Uniform[float32](random.New(42), dev, 4))
	fmt.Printf("%.4f\n", random.Uniform[float32](random.New(42), dev, 4))
	// Output:
	// [0.0668 0.1758 0.5164 0.4583]
	// [0.0668 0.1758 0.5164 0.4583]
}

func ExampleNormal() {
	z := random.Normal[float32](random.New(1), device(), 10_000)
	heights := array.Map(z, func(z float32) float32 { return 170 + float32(8*z) })
	mean, err := array.Mean(heights).Item()
	fmt.Printf("%.0f %v\n", mean, err)
	// Output: 170 <nil>
}
