// Command float8 defines an 8-bit float of its own in plain Go, and computes with arrays of it.
package main

import (
	"cmp"
	"embed"
	"fmt"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/examples/internal/demo"
	"github.com/gander-gpu/gander/num"
	"github.com/gander-gpu/gander/random"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// loss is the root mean square of what rounding changed, relative to that of the values.
func loss(exact, rounded array.Expr[float32]) *array.Array[float32] {
	return array.Div(array.Norm(array.Sub(rounded, exact)), array.Norm(exact)).Eval()
}

func through[T num.SmallFloat](x array.Expr[float32]) array.Expr[float32] {
	return array.Convert[float32](array.Convert[T](x))
}

func run(dev *gander.Device, n int) error {
	weights := random.Normal[float32](random.New(1), dev, n)
	small := array.Map(weights, Round).Eval() // a byte for each
	if err := small.Err(); err != nil {
		return err
	}
	few := min(n, 6)
	first := small.Slice(0, 0, few, 1)
	fmt.Printf("float32: %.4f\n", weights.Slice(0, 0, few, 1))
	fmt.Println("E3M4:   ", first)
	fmt.Println("doubled:", array.Map2(first, first, E3M4.Add).Eval())
	fmt.Println("sorted: ", array.SortFunc(first, func(a, b E3M4) int { return cmp.Compare(a.Float32(), b.Float32()) }))

	decoded := array.Map(small, E3M4.Float32) // it takes no memory: whatever uses it reads the bytes
	fmt.Printf("\nthe variance of %d weights is %.5f, and from their bytes %.5f\n", n, array.Variance(weights), array.Variance(decoded))
	fmt.Printf("rounding changes them by %.4f in E3M4, %.4f in E4M3FN and %.4f in E5M2\n",
		loss(weights, decoded), loss(weights, through[num.Float8E4M3FN](weights)), loss(weights, through[num.Float8E5M2](weights)))
	return dev.Sync()
}

func main() {
	n := demo.Count("n", 1<<24, "the `number` of weights")
	demo.Main(func(dev *gander.Device) error { return run(dev, *n) })
}
