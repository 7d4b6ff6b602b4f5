package foreign_test

import (
	"fmt"
	"log"
	"os"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/foreign"
)

func ExampleUse() {
	dev, err := gander.Open("go")
	if err != nil {
		log.Fatal(err)
	}
	x := array.Zeros[float32](dev, 4, 8)
	err = foreign.Use(dev, func(_ uintptr, addresses []uintptr) error {
		fmt.Println("the rows are", addresses[1]-addresses[0], "bytes apart")
		return nil // a library would be called here, with the stream and the addresses
	}, x.Slice(0, 0, 1, 1), x.Slice(0, 1, 2, 1))
	fmt.Println(err)
	// Output:
	// the rows are 32 bytes apart
	// <nil>
}

// The file scale.ptx comes from `nvcc -ptx`, of
//
//	extern "C" __global__ void scale(float *x, int n, float a)
func ExampleLoadPTX() {
	dev, err := gander.Open("cuda")
	if err != nil {
		log.Fatal(err)
	}
	ptx, err := os.ReadFile("scale.ptx")
	if err != nil {
		log.Fatal(err)
	}
	scale, err := foreign.LoadPTX(dev, string(ptx), "scale")
	if err != nil {
		log.Fatal(err)
	}
	x := array.From(dev, []float32{1, 2, 3})
	if err := scale.Launch(dev, gander.Range(x.Len()), 0, x, int32(x.Len()), float32(2)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(x)
}
