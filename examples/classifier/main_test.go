package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/filetest"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/random"
	"github.com/gander-gpu/gander/safetensors"
)

// reference is the network in plain float64: a weight and a bias for each layer, by turns.
type reference [][]float64

func (r reference) logits(x ...float64) []float64 {
	for i := 0; i < len(r); i += 2 {
		y := slices.Clone(r[i+1])
		for k, weight := range r[i] {
			v := x[k/len(y)]
			if i > 0 {
				v *= (1 + math.Erf(v/math.Sqrt2)) / 2
			}
			y[k%len(y)] += weight * v
		}
		x = y
	}
	return x
}

func (r reference) loss(points []float64, labels []int) (mean float64) {
	for i, label := range labels {
		z := r.logits(points[2*i], points[2*i+1])
		mean += (math.Log(math.Exp(z[0])+math.Exp(z[1])+math.Exp(z[2])) - z[label]) / float64(len(labels))
	}
	return mean
}

func read(t *testing.T, x tensor) []float64 {
	return filetest.Must(array.Convert[float64](x).Read())(t)
}

func TestGradientIsThatOfFiniteDifferences(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		g := random.New(2)
		net, batch := newNetwork(g, dev, 2, 4, 4, arms), spiral(g, dev, 8)
		var r reference
		var gradients []tensor // after one step, that is what a momentum holds
		for _, l := range net {
			r, gradients = append(r, read(t, l.weight.value), read(t, l.bias.value)), append(gradients, l.weight.momentum, l.bias.momentum)
		}
		filetest.Check(t, net.learn(batch, array.Zeros[float32](dev)))
		points, labels := read(t, batch.points), filetest.Must(batch.labels.Read())(t)
		for i, gradient := range gradients {
			for k, got := range read(t, gradient) {
				const h = 1e-7
				before := r.loss(points, labels)
				r[i][k] += h
				if want := (r.loss(points, labels) - before) / h; !(math.Abs(got-want) < 1e-4) {
					t.Errorf("parameter %d has the gradient %v at %d, want %v", i, got, k, want)
				}
			}
		}
	})
}

func TestSavedNetworkKnowsTheArms(t *testing.T) {
	dev, stem := filetest.Device(t, ""), filepath.Join(t.TempDir(), "net")
	filetest.Check(t, run(dev, stem, 24, 400))
	file := filetest.Must(safetensors.Open(stem + ".safetensors"))(t)
	defer func() { filetest.Check(t, file.Close()) }()
	var r reference
	for i := range 6 {
		r = append(r, read(t, filetest.Must(safetensors.Load[float32](dev, file, fmt.Sprint(i/2, []string{".weight", ".bias"}[i%2])))(t)))
	}
	for arm := range arms {
		for radius := 0.3; radius < 2.1; radius += 0.1 {
			sin, cos := math.Sincos(2*math.Pi/arms*float64(arm) + 3*radius)
			if z := r.logits(radius*cos, radius*sin); z[arm] != slices.Max(z) {
				t.Errorf("the middle of arm %d gets the logits %.2f at the radius %.1f", arm, z, radius)
			}
		}
	}
}
