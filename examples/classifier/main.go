// Command classifier trains a small neural network to tell the arms of a spiral apart. It draws the loss
// and what the network has learnt, and saves the weights.
package main

import (
	"cmp"
	"embed"
	"flag"
	"fmt"
	"math"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/examples/internal/demo"
	"github.com/gander-gpu/gander/images"
	"github.com/gander-gpu/gander/nn"
	"github.com/gander-gpu/gander/num"
	"github.com/gander-gpu/gander/random"
	"github.com/gander-gpu/gander/safetensors"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

const arms, batchSize = 3, 256

// data is points in the plane, one to a row, and the arm of each.
type data struct {
	points tensor
	labels *array.Array[int]
}

// spiral draws n new points.
func spiral(g *random.Generator, dev *gander.Device, n int) data {
	labels := random.Integers(g, dev, 0, arms, n)
	radius := array.Map(random.Uniform[float32](g, dev, n), func(u float32) float32 { return 0.2 + 2*u })
	angle := array.Map3(labels, radius, random.Normal[float32](g, dev, n), func(arm int, r, noise float32) float32 {
		return 2*math.Pi/arms*float32(arm) + 3*r + 0.3*noise
	})
	return data{array.Stack(1, array.Mul(radius, array.Cos(angle)), array.Mul(radius, array.Sin(angle))), labels}
}

// train gives the loss of each step. It stays on the device until the end, so that no step waits for it.
func train(g *random.Generator, dev *gander.Device, net network, steps int) ([]float64, error) {
	losses := array.Zeros[float32](dev, steps)
	for step := range demo.Steps("step", steps) {
		err := dev.Scope(func() error { // it frees the step's temporaries
			return net.learn(spiral(g, dev, batchSize), losses.Index(0, step))
		})
		if err != nil {
			return nil, err
		}
	}
	return array.Convert[float64](losses).Read()
}

func accuracy(net network, test data) (float64, error) {
	right, err := array.Count(array.Equal(array.ArgMax(net.logits(test.points), 1), test.labels)).Item()
	return float64(right) / float64(test.labels.Len()), err
}

// drawPlane shows the probabilities of the arms as red, green and blue, with some points in white.
func drawPlane(dev *gander.Device, net network, sample data, path string) error {
	const size, reach = 400, 2.4
	ticks := array.Linspace[float32](dev, -reach, reach, size)
	plane := array.Stack(2, ticks.Broadcast(size, size), ticks.Unsqueeze(1).Broadcast(size, size)).Reshape(-1, 2)
	colours := array.Map(nn.Softmax(net.logits(plane), 1), func(p float32) float32 { return 0.15 + 0.55*p }).Eval()
	places := array.Map2(sample.points.Index(1, 0), sample.points.Index(1, 1), func(x, y float32) int {
		pixel := func(v float32) int { return int(num.Round((v + reach) / (2 * reach) * (size - 1))) }
		return pixel(y)*size + pixel(x)
	})
	if err := array.Scatter(colours, places, array.Scalar[float32](1), 0); err != nil {
		return err
	}
	picture, err := images.ToRGBA(colours.Reshape(size, size, arms).Flip(0))
	if err != nil {
		return err
	}
	return demo.SavePicture(path, picture)
}

func drawLoss(losses []float64, path string) error {
	curve := demo.Curve{Y: losses}
	for step := range losses {
		curve.X = append(curve.X, float64(step))
	}
	return demo.Chart{Title: "Loss on each new batch", XLabel: "step", YLabel: "cross-entropy", Curves: []demo.Curve{curve}}.Save(path)
}

func saveWeights(net network, path string) error {
	tensors := map[string]array.AnyExpr{}
	for i, l := range net {
		tensors[fmt.Sprint(i, ".weight")], tensors[fmt.Sprint(i, ".bias")] = l.weight.value, l.bias.value
	}
	if err := safetensors.Save(path, tensors, nil); err != nil {
		return err
	}
	fmt.Println("wrote", path)
	return nil
}

func run(dev *gander.Device, stem string, width, steps int) error {
	g := random.New(1)
	net := newNetwork(g, dev, 2, width, width, arms)
	losses, err := train(g, dev, net, steps)
	if err != nil {
		return err
	}
	test := spiral(g, dev, 4000)
	share, err := accuracy(net, test)
	if err != nil {
		return err
	}
	fmt.Printf("the loss went from %.3f to %.3f, and %.1f%% of new points get their arm\n", losses[0], losses[steps-1], 100*share)
	return cmp.Or(saveWeights(net, stem+".safetensors"), drawLoss(losses, stem+"-loss.svg"), drawPlane(dev, net, test, stem+".png"))
}

func main() {
	stem := flag.String("o", "classifier", "how the `names` of the three files begin")
	width := demo.Count("width", 64, "the `number` of units in each hidden layer")
	steps := demo.Count("steps", 600, "the `number` of batches")
	demo.Main(func(dev *gander.Device) error { return run(dev, *stem, *width, *steps) })
}
