package gandertest_test

import (
	"fmt"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/gandertest"
)

// t stands for the parameter of a test function.
var t = new(testing.T)

func ExampleLaunch() {
	x, y := []float32{1, 2, 3}, []float32{10, 20, 30}
	gandertest.Launch(t, gander.Range(3), saxpy, float32(2), x, y)
	fmt.Println(y, t.Failed())
	// Output: [12 24 36] false
}

func ExampleArray() {
	sums := gandertest.Array(t, func(dev *gander.Device) array.Expr[float32] {
		return array.Sum(array.From(dev, []float32{1, 2, 3, 4, 5, 6}, 2, 3), 1)
	})
	fmt.Println(sums, t.Failed())
	// Output: [6 15] false
}
