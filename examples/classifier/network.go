package main

import (
	"cmp"
	"math"
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/linalg"
	"github.com/gander-gpu/gander/nn"
	"github.com/gander-gpu/gander/random"
)

type (
	tensor = *array.Array[float32]
	expr   = array.Expr[float32]
)

// A parameter is values to learn, with the running mean of their gradient.
type parameter struct{ value, momentum tensor }

func newParameter(value tensor) parameter {
	return parameter{value, array.Zeros[float32](value.Device(), value.Shape()...)}
}

// descend takes one step of gradient descent with momentum.
func (p parameter) descend(gradient tensor) error {
	const rate, memory = 0.1, 0.9
	if err := array.Assign(p.momentum, array.Map2(p.momentum, gradient, func(m, g float32) float32 { return memory*m + g })); err != nil {
		return err
	}
	return array.Assign(p.value, array.Map2(p.value, p.momentum, func(v, m float32) float32 { return v - rate*m }))
}

type layer struct{ weight, bias parameter }

// A network is dense layers, with GELU between them.
type network []layer

func newNetwork(g *random.Generator, dev *gander.Device, widths ...int) (net network) {
	for i, out := range widths[1:] {
		in := widths[i]
		weight := array.Mul(random.Normal[float32](g, dev, in, out), array.Scalar(float32(math.Sqrt(2/float64(in)))))
		net = append(net, layer{newParameter(weight.Eval()), newParameter(array.Zeros[float32](dev, out))})
	}
	return net
}

// forward gives each layer's input and output, with a row for each point. The last output is the logits.
func (net network) forward(points tensor) (inputs []tensor, outputs []expr) {
	x := points
	for i, l := range net {
		if i > 0 {
			x = nn.GELU(outputs[i-1]).Eval()
		}
		inputs, outputs = append(inputs, x), append(outputs, array.Add(linalg.MatMul(x, l.weight.value), l.bias.value))
	}
	return inputs, outputs
}

func (net network) logits(points tensor) expr {
	_, outputs := net.forward(points)
	return outputs[len(net)-1]
}

// learn takes one step down the mean cross-entropy of a batch, by backpropagation, and stores that in loss.
func (net network) learn(batch data, loss tensor) error {
	inputs, outputs := net.forward(batch.points)
	logits := outputs[len(net)-1]
	dy := nn.CrossEntropyGrad(logits, batch.labels, array.Scalar(1/float32(batch.labels.Len())), 1)
	err := array.Assign(loss, array.Mean(nn.CrossEntropy(logits, batch.labels, 1)))
	for i, l := range slices.Backward(net) {
		dWeight, dBias := linalg.MatMul(inputs[i].Transpose(), dy), array.Sum(dy, 0)
		if i > 0 {
			dy = nn.GELUGrad(outputs[i-1], linalg.MatMul(dy, l.weight.value.Transpose())).Eval()
		}
		err = cmp.Or(err, l.weight.descend(dWeight), l.bias.descend(dBias))
	}
	return err
}
