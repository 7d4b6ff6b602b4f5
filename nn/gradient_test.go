package nn_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/arraytest"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/nn"
	"github.com/gander-gpu/gander/num"
)

// checkGradient compares a gradient with central differences of the loss, the sum of dy times a result.
// The function result reads input, which is changed meanwhile.
func checkGradient(t *testing.T, name string, gradient array.Expr[float64], input, dy model, result func() array.Expr[float64]) {
	t.Helper()
	const step = 1e-5
	got := download(t, gradient)
	if !slices.Equal(got.Shape, input.Shape) {
		t.Fatalf("%s: the shape is %v, want %v", name, got.Shape, input.Shape)
	}
	for i, v := range input.Data {
		loss := func(v float64) float64 {
			input.Data[i] = v
			y := download(t, result()).Data
			return sum(each(y, func(k int) float64 { return y[k] * dy.Data[k] }))
		}
		want := (loss(v+step) - loss(v-step)) / (2 * step)
		if input.Data[i] = v; !(math.Abs(got.Data[i]-want) < 1e-7) {
			t.Errorf("%s: element %d is %v, and finite differences give %v", name, i, got.Data[i], want)
		}
	}
}

func TestFiniteDifferences(t *testing.T) {
	type expr = array.Expr[float64]
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		p := newProblem[float64](arraytest.Rand(t), []int{2, 3}, 1, 0)
		o := p.upload(dev)
		for _, name := range []string{"Softmax", "LogSoftmax", "LogSumExp", "CrossEntropy", "LayerNorm", "RMSNorm"} {
			op, dy := named[float64](name), p.dy
			if op.reduces() {
				dy = p.rowDy
			}
			result := func() expr { return op.run(p.upload(dev)) }
			checkGradient(t, name, named[float64](name+"Grad").run(o), p.x, dy, result)
			if grad, ok := map[string]func(_, _, _ expr, _ int, _ float64) (_, _, _ *array.Array[float64]){"LayerNorm": nn.LayerNormGrad[float64], "RMSNorm": nn.RMSNormGrad[float64]}[name]; ok {
				_, dscale, dshift := grad(o.x, o.scale, o.dy, 1, epsilon)
				checkGradient(t, name+"'s scale", dscale, p.scale, dy, result)
				checkGradient(t, name+"'s shift", dshift, p.shift, dy, result)
			}
		}
		for _, f := range activations[float64]() {
			checkGradient(t, f.name, f.grad(o.x, o.dy), p.x, p.dy, func() expr { return f.run(p.upload(dev).x) })
		}
	})
}

// checkParameterGradients takes a scale that varies along axis 1 alone.
func checkParameterGradients[T num.AnyFloat](t *testing.T, shape []int, centred bool) {
	p, grad := newProblem[T](arraytest.Rand(t), shape, 1, 0), nn.RMSNormGrad[T]
	wantX := p.expect(named[T]("RMSNormGrad"))
	if centred {
		grad, wantX = nn.LayerNormGrad[T], p.expect(named[T]("LayerNormGrad"))
	}
	z := p.expect(operation[T]{define: func(r row) []float64 { z, _ := standardize(r.x, centred); return z }})
	wantScale := model{Shape: p.scale.Shape, Data: make([]float64, shape[1])}
	wantShift := model{Shape: p.scale.Shape, Data: make([]float64, shape[1])}
	for at := range arraytest.Coordinates(z.Shape) {
		wantScale.Data[at[1]] += p.dy.At(at...) * z.At(at...)
		wantShift.Data[at[1]] += p.dy.At(at...)
	}
	var earlier []float64
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		if dev.Name() == "go" && len(z.Data) > 1e5 && !*thorough {
			t.Skip("so many items take this device too long without -thorough")
		}
		o, floor := p.upload(dev), math.Sqrt(float64(len(z.Data)/shape[1]))
		dx, dscale, dshift := grad(o.x, o.scale, o.dy, 1, epsilon)
		gotScale, gotShift := download(t, dscale), download(t, dshift)
		checkClose[T](t, "dx", download(t, dx), wantX, 4)
		checkClose[T](t, "dscale", gotScale, wantScale, floor)
		checkClose[T](t, "dshift", gotShift, wantShift, floor)
		got := slices.Concat(gotScale.Data, gotShift.Data)
		if earlier != nil && !slices.Equal(got, earlier) {
			t.Error("another device gives other bits")
		}
		earlier = got
	})
}

// A scale may vary along any axes, and its gradient is summed over the others: along the last axis on the
// way, by groups that take several rows each if there are many.
func TestParameterGradients(t *testing.T) {
	checkParameterGradients[num.BFloat16](t, []int{5, 4, 3}, true)
	checkParameterGradients[num.Float16](t, []int{260, 1025}, false)
	if *thorough {
		for _, shape := range [][]int{{70000, 4}, {40000, 7}, {3001, 100}, {600, 1001}, {300, 2048}, {70, 8192}, {3, 8200}} {
			for _, centred := range []bool{false, true} {
				checkParameterGradients[float32](t, shape, centred)
				checkParameterGradients[num.BFloat16](t, shape, centred)
			}
		}
		checkParameterGradients[float64](t, []int{300, 1001}, true)
	}
}

func TestNormWithoutParameters(t *testing.T) {
	type T = num.BFloat16
	p := newProblem[T](arraytest.Rand(t), []int{5, 4, 3}, 1, 0)
	z := p.expect(operation[T]{define: func(r row) []float64 { z, _ := standardize(r.x, true); return z }})
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		checkClose[T](t, "LayerNorm", download(t, nn.LayerNorm(p.upload(dev).x, nil, (*array.Array[T])(nil), 1, epsilon)), z, 1)
	})
}

type activation[T num.AnyFloat] struct {
	name         string
	run          func(x array.Expr[T]) array.Expr[T]
	grad         func(x, dy array.Expr[T]) array.Expr[T]
	value, slope func(x float64) float64
	utmost       float64 // the value at +Inf
}

func activations[T num.AnyFloat]() []activation[T] {
	s := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	cdf := func(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }
	inf := math.Inf(1)
	return []activation[T]{
		{"ReLU", nn.ReLU[T], nn.ReLUGrad[T], func(x float64) float64 { return max(x, 0) }, func(x float64) float64 { return math.Ceil(min(max(x, 0), 1)) }, inf},
		{"Sigmoid", nn.Sigmoid[T], nn.SigmoidGrad[T], s, func(x float64) float64 { return s(x) * s(-x) }, 1},
		{"SiLU", nn.SiLU[T], nn.SiLUGrad[T], func(x float64) float64 { return x * s(x) }, func(x float64) float64 { return s(x) * (1 + x*s(-x)) }, inf},
		{"GELU", nn.GELU[T], nn.GELUGrad[T], func(x float64) float64 { return x * cdf(x) }, func(x float64) float64 { return cdf(x) + x*math.Exp(-x*x/2)/math.Sqrt(2*math.Pi) }, inf},
	}
}

func checkActivations[T num.AnyFloat](t *testing.T, dev *gander.Device) {
	inf := math.Inf(1)
	finite := model{Shape: []int{13}, Data: []float64{-60, -20, -4, -2, -0.5, -0x1p-10, 0, 0x1p-10, 0.75, 3, 20, 200, 0x1p15}}
	x := arraytest.Upload(dev, rounded[T](model{Shape: []int{15}, Data: append(finite.Data, -inf, inf)}))
	for _, f := range activations[T]() {
		values, slopes := arraytest.Map(finite, f.value), arraytest.Map(finite, f.slope)
		values = model{Shape: x.Shape(), Data: append(values.Data, 0, f.utmost)}
		slopes = model{Shape: x.Shape(), Data: append(slopes.Data, 0, min(f.utmost-1, 1))}
		checkClose[T](t, f.name, download(t, f.run(x)), values, 1e-80)
		checkClose[T](t, f.name+"Grad", download(t, f.grad(x, array.Scalar(num.Convert[T](1)))), slopes, 1e-80)
		if got := download(t, f.run(array.From(dev, []T{num.Convert[T](math.NaN())}))); !math.IsNaN(got.Data[0]) {
			t.Errorf("%s of NaN is %v", f.name, got.Data[0])
		}
	}
}

func TestActivations(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		checkActivations[float32](t, dev)
		checkActivations[num.Float16](t, dev)
		if *thorough {
			checkActivations[float64](t, dev)
			checkActivations[num.BFloat16](t, dev)
		}
	})
}
