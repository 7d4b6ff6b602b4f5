package nn_test

import (
	"fmt"
	"log"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/nn"
)

func open() *gander.Device {
	dev, err := gander.Open("")
	if err != nil {
		log.Fatal(err)
	}
	return dev
}

func show(x array.Expr[float32]) {
	values, err := x.Read()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", values)
}

// A forward pass, and then the gradients in reverse order.
func Example() {
	const batch = 2
	dev := open()
	x, labels := array.From(dev, []float32{2, 0, -1, 1, 1, 0}, batch, 3), array.From(dev, []int32{0, 2})
	bias, scale, shift := array.Zeros[float32](dev, 3), array.From(dev, []float32{1, 1, 1}), array.Zeros[float32](dev, 3)

	hidden := nn.GELU(array.Add(x, bias))                  // an expression: nothing runs yet
	logits := nn.LayerNorm(hidden, scale, shift, -1, 1e-5) // one launch, with the sum and the GELU inside
	loss := array.Mean(nn.CrossEntropy(logits, labels, -1))

	dLogits := nn.CrossEntropyGrad(logits, labels, array.Scalar(1/float32(batch)), -1)
	dHidden, dScale, dShift := nn.LayerNormGrad(hidden, scale, dLogits, -1, 1e-5)
	dBias := array.Sum(nn.GELUGrad(array.Add(x, bias), dHidden), 0)

	for _, result := range []*array.Array[float32]{loss, dScale, dShift, dBias} {
		show(result)
	}
	// Output:
	// [1.545]
	// [0.029 0.134 0.632]
	// [0.139 0.289 -0.427]
	// [-0.001 0.005 0.001]
}

func ExampleSoftmax() {
	dev := open()
	defer func() { _ = dev.Close() }()

	scores := array.From(dev, []float32{1, 2, 3, 5, 5, 5}, 2, 3)
	cooled := array.Mul(scores, array.Scalar[float32](2)) // computed inside the softmax's kernel
	show(nn.Softmax(cooled, -1))
	// Output: [0.016 0.117 0.867 0.333 0.333 0.333]
}

func ExampleLayerNorm() {
	dev := open()
	defer func() { _ = dev.Close() }()

	x := array.From(dev, []float32{1, 2, 3, 1e6, 1e6 + 10, 1e6 + 20}, 2, 3)
	scale := array.From(dev, []float32{1, 1, 2})
	show(nn.LayerNorm(x, scale, array.Scalar[float32](10), -1, 1e-5))
	// Output: [8.775 10.000 12.449 8.775 10.000 12.449]
}

func ExampleCrossEntropy() {
	dev := open()
	defer func() { _ = dev.Close() }()

	logits := array.From(dev, []float32{2, 0, 0, 0, 0, 0}, 2, 3)
	labels := array.From(dev, []int32{0, 2})
	show(array.Mean(nn.CrossEntropy(logits, labels, -1)))
	show(nn.CrossEntropyGrad(logits, labels, array.Scalar[float32](1.0/2), -1))
	// Output:
	// [0.669]
	// [-0.107 0.053 0.053 0.167 0.167 -0.333]
}

func ExampleGELU() {
	dev := open()
	defer func() { _ = dev.Close() }()

	x, bias := array.From(dev, []float32{-2, -1, 0, 1}, 2, 2), array.From(dev, []float32{1, 1})
	show(nn.GELU(array.Add(x, bias))) // one launch
	// Output: [-0.159 0.000 0.841 1.954]
}
