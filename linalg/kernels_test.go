package linalg

import (
	"flag"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/foreign"
	"github.com/gander-gpu/gander/internal/cublas"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/num"
)

var allBlockings = flag.Bool("blockings", false, "test each blocking, which is slow to compile")

// digit is small enough that each product and sum of these tests is exact.
func digit[E num.AnyFloat](i int) E { return num.Convert[E](i*i%7 - 3) }

// testBlockings runs a kernel with each blocking, on matrices that end inside a block and inside a step.
func testBlockings[E num.AnyFloat, F num.Float](t *testing.T, choices []choice, kernel any) {
	for i, c := range choices {
		t.Run(fmt.Sprint(c.blocking), func(t *testing.T) {
			m, k, n := c.rows+8, (c.stages+1)*c.depth+8>>(i%4), c.columns+8>>(i%4)
			testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
				var ts temporaries
				defer ts.free()
				a, b := array.FromFunc(dev, digit[E], m, k), array.FromFunc(dev, digit[E], k, n)
				if i%2 == 1 {
					a = a.Reshape(k, m).Transpose(1, 0)
				}
				if i/2%2 == 1 {
					b = b.Reshape(n, k).Transpose(1, 0)
				}
				p := newProduct(a, b, []int{m, n}, &ts)
				if p.split(k); !p.fits(c.blocking) {
					t.Skip("it needs more shared memory")
				}
				out := array.Zeros[F](dev, m, n)
				got, err := failing(out, p.launchTiled(c.blocking, kernel, out)).Read()
				if err != nil {
					t.Fatal(err)
				}
				want, err := array.Dot(array.Convert[F](a.Unsqueeze(2)), array.Convert[F](b), 1).Read()
				if err != nil || !slices.Equal(got, want) {
					t.Errorf("the product is wrong, or %v", err)
				}
			})
		})
	}
}

func TestBlockings(t *testing.T) {
	if !*allBlockings {
		t.Skip("give the flag -blockings")
	}
	testBlockings[float32, float32](t, float32Blockings, multiplyBlocks[float32, float32])
	testBlockings[float64, float64](t, float64Blockings, multiplyBlocks[float64, float64])
	testBlockings[num.Float16, float32](t, tensorBlockings, multiplyTensors[num.Float16, float32])
}

func TestLayoutsForCuBLAS(t *testing.T) {
	dev, err := gander.Open("go")
	if err != nil {
		t.Fatal(err)
	}
	x := array.Zeros[float32](dev, 2, 3, 4, 5)
	for name, c := range map[string]struct {
		view *array.Array[float32]
		want cublas.Layout // the zero Layout for none
	}{
		"contiguous":        {x, cublas.Layout{Pitch: 5, Stride: 20}},
		"transposed":        {x.Transpose(0, 1, 3, 2), cublas.Layout{ByColumns: true, Pitch: 5, Stride: 20}},
		"some rows":         {x.Slice(2, 0, 4, 2), cublas.Layout{Pitch: 10, Stride: 20}},
		"heads":             {x.Index(0, 1).Transpose(1, 0, 2), cublas.Layout{Pitch: 20, Stride: 5}},
		"one for all":       {x.Index(0, 0).Index(0, 0).Broadcast(7, 4, 5), cublas.Layout{Pitch: 5}},
		"some columns":      {view: x.Slice(3, 0, 5, 2)},
		"flipped":           {view: x.Flip(2)},
		"flipped batch":     {view: x.Index(0, 0).Flip(0)},
		"two batch strides": {view: x.Transpose(1, 0, 2, 3)},
		"repeated rows":     {view: x.Slice(2, 0, 1, 1).Broadcast(2, 3, 4, 5)},
	} {
		shape := c.view.Shape()
		got, ok := factor[float32]{c.view, shape, [2]int{len(shape) - 2, len(shape) - 1}}.layout()
		if ok != (c.want != cublas.Layout{}) || ok && got != c.want {
			t.Errorf("%s: got %+v, %v; want %+v", name, got, ok, c.want)
		}
	}
}

func TestCuBLASGetsNoComplexNumbersThatOnlyGoCanAlign(t *testing.T) {
	dev, err := gander.Open("go")
	if err != nil {
		t.Fatal(err)
	}
	memory := make([]uint64, 3)
	for offset, want := range map[uintptr]bool{0: true, 12: false} {
		x := foreign.Wrap[complex64](dev, uintptr(unsafe.Pointer(&memory[0]))+offset, func() { runtime.KeepAlive(memory) }, 1, 1)
		if _, got := (factor[complex64]{x, x.Shape(), [2]int{0, 1}}).layout(); got != want || x.Err() != nil {
			t.Errorf("at offset %d: got %v and %v", offset, got, x.Err())
		}
	}
}
