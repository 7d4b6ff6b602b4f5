// Library imports each package that needs no further module. Given a device's name, it runs kernels
// from the source that those packages embed. Given none, it does nothing with them.
package main

import (
	"cmp"
	"embed"
	"fmt"
	"log"
	"math"
	"math/bits"
	"math/cmplx"
	"os"
	"runtime"
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	_ "github.com/gander-gpu/gander/dist"
	_ "github.com/gander-gpu/gander/foreign"
	_ "github.com/gander-gpu/gander/gandertest"
	"github.com/gander-gpu/gander/images"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/linalg"
	"github.com/gander-gpu/gander/nn"
	_ "github.com/gander-gpu/gander/npy"
	"github.com/gander-gpu/gander/num"
	"github.com/gander-gpu/gander/random"
	_ "github.com/gander-gpu/gander/safetensors"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

func standard(t kernel.Thread, out []int) {
	i := t.Index()
	one := int(math.Round(cmplx.Abs(complex(num.Sin(float64(i)), num.Cos(float64(i))))))
	out[i] = one + bits.OnesCount(uint(i)) + slices.Max([]int{i, 2}) - max(cmp.Compare(i, 2), 0)
}

// stray panics inside package array, which must be told from this one wherever its source lay.
func stray(t kernel.Thread, v array.View[int]) { v.Set(0, t.Index()-1) }

func main() {
	if len(os.Args) < 2 {
		fmt.Println("goroutines:", runtime.NumGoroutine())
		return
	}
	dev, err := gander.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	out := array.Zeros[int](dev, 4)
	if err := gander.Launch(dev, gander.Range(4), standard, out); err != nil {
		log.Fatal(err)
	}
	show("kernel", out)
	show("array", array.CumSum(array.Sort(random.Permutation(random.New(1), dev, 4)), 0))
	square := array.From(dev, []float32{0, 1, 2, 3}, 2, 2)
	show("linalg", linalg.MatMul(square, square.Transpose()))
	show("nn", nn.Softmax(array.Zeros[float32](dev, 2), 0))
	picture, err := images.ToGray(square)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("images:", picture.At(1, 0), err)
	fmt.Println("panic:", gander.Launch(dev, gander.Range(1), stray, out), out.Err())
}

func show[T any](name string, x *array.Array[T]) {
	values, err := x.Read()
	fmt.Println(name+":", values, err)
}
