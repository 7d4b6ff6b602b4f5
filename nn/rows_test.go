package nn_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/arraytest"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/nn"
	"github.com/gander-gpu/gander/num"
)

var thorough = flag.Bool("thorough", false, "test more operations on each shape, and each of those in every type")

// tooLong is a length of a row that does not fit a group.
const tooLong = 54000

// verify compares an operation with its definition, and its bits with those of the other devices.
func verify[T num.AnyFloat](t *testing.T, op operation[T], p problem[T], upload func(*gander.Device) operands[T]) {
	t.Run(fmt.Sprintf("%s,%T,%v,%d", op.name, *new(T), p.x.Shape, p.axis), func(t *testing.T) {
		want, floor := p.expect(op), 1.0
		if op.name == "Softmax" {
			floor = 0
		} else if strings.HasSuffix(op.name, "NormGrad") && p.x.Shape[p.axis] <= 3 {
			floor = 1 / math.Sqrt(epsilon) // a short row may have no spread, and then terms this large cancel
		}
		var earlier []float64
		testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
			got := download(t, op.run(upload(dev)))
			checkClose[T](t, op.name, got, want, floor)
			if earlier != nil && !slices.Equal(got.Data, earlier) {
				t.Error("another device gives other bits")
			}
			earlier = got.Data
		})
	})
}

func verifyShape[T num.AnyFloat](t *testing.T, op int, shape []int, axis int) {
	all, p := operations[T](), newProblem[T](rand.New(rand.NewPCG(1, uint64(op))), shape, axis, 0)
	verify(t, all[op%len(all)], p, p.upload)
}

const f32, bf16, f64, f16 = 0, 1, 2, 3

var verifiers = []func(*testing.T, int, []int, int){verifyShape[float32], verifyShape[num.BFloat16], verifyShape[float64], verifyShape[num.Float16]}

// In float64 these are the kernels of TestFiniteDifferences, and so cost little.
func TestEveryOperation(t *testing.T) {
	for op := range operations[float32]() {
		for k, verifyShape := range verifiers {
			if *thorough || k == f64 {
				verifyShape(t, op, []int{2, 3}, 1)
			}
		}
	}
}

// The shapes reach each way to lay a tile on the rows, and the two passes of longer ones.
func TestLayouts(t *testing.T) {
	const softmax, layerNorm, logSumExp, layerNormGrad, rmsNorm, softmaxGrad, crossEntropy, crossEntropyGrad = 0, 1, 2, 3, 4, 5, 6, 7
	for _, c := range []struct {
		shape         []int
		axis, op, typ int
		extra         bool // only for -thorough
	}{
		{[]int{1403, 3}, 1, softmax, f32, false},
		{[]int{43, 101}, 1, softmaxGrad, bf16, false},
		{[]int{5, 1001}, 1, rmsNorm, f16, false},
		{[]int{3, 100}, 1, crossEntropyGrad, f32, false},
		{[]int{2, 2048}, 1, layerNorm, f32, false},
		{[]int{1, 8200}, 1, softmax, f64, false},
		{[]int{2, 16391}, 1, rmsNorm, bf16, false},
		{[]int{2, 16391}, 1, softmax, bf16, true},
		{[]int{2, 16384}, 1, softmaxGrad, f32, true},
		{[]int{2, 3, 300}, 1, logSumExp, f32, true},
		{[]int{70, 12}, 0, layerNorm, f32, false},
		{[]int{2, 37, 5}, 1, layerNormGrad, f32, true},
		{[]int{600, 4}, 0, rmsNorm, f64, true},
		{[]int{26700}, 0, layerNormGrad, f32, true},
		{[]int{2100, 4}, 0, crossEntropy, f64, false},
		{[]int{1}, 0, softmax, f32, true},
		{[]int{5000, 1}, 1, softmax, f32, true},
		{[]int{700, 8}, 1, softmax, f32, true},
		{[]int{301, 31}, 1, softmax, f32, true},
		{[]int{3, 5001}, 1, softmax, f32, true},
		{[]int{2, 32768}, 1, softmax, f32, true},
		{[]int{2, 32767}, 1, softmax, f32, true},
		{[]int{2, 50257}, 1, softmax, f32, true},
		{[]int{2, tooLong}, 1, softmax, f32, true},
		{[]int{2, 20000}, 1, softmax, f32, true},
		{[]int{3, 1001}, 0, softmax, f32, true},
		{[]int{1000, 40}, 0, softmax, f32, true},
		{[]int{1000, 41}, 0, softmax, f32, true},
		{[]int{4500, 9}, 0, softmax, f32, true},
	} {
		if !*thorough {
			if !c.extra {
				verifiers[c.typ](t, c.op, c.shape, c.axis)
			}
			continue
		}
		for k, verifyShape := range verifiers {
			for more := range 3 {
				verifyShape(t, c.op+3*k+more, c.shape, c.axis)
			}
		}
	}
}

func TestViewsAndExpressions(t *testing.T) {
	r, all, rounds := arraytest.Rand(t), operations[float32](), 2
	if *thorough {
		rounds = 120
	}
	for k := range rounds {
		shape := append(arraytest.Shape(r, 3, 60), 1+r.IntN(6))
		p, seed := newProblem[float32](r, shape, r.IntN(len(shape)), 0), r.Uint64()
		if len(p.x.Data) == 0 {
			continue
		}
		verify(t, all[k*5%len(all)], p, func(dev *gander.Device) operands[float32] {
			r, o := rand.New(rand.NewPCG(seed, 0)), p.upload(dev)
			o.x = array.Neg(array.Neg(arraytest.Scatter(r, dev, rounded[float32](p.x))))
			o.dy, o.labels = arraytest.Scatter(r, dev, rounded[float32](p.dy)), array.Abs(arraytest.Scatter(r, dev, p.labels))
			o.axis -= len(shape)
			return o
		})
	}
}

// On a GPU the results of the first pass through scratch memory, and those of the second do not.
func TestLargeTransposedViews(t *testing.T) {
	if !*thorough {
		t.Skip("it needs -thorough")
	}
	for _, shape := range [][]int{{4000, 67}, {4000, 68}} {
		p := newProblem[float32](arraytest.Rand(t), shape, 1, 0)
		for _, name := range []string{"Softmax", "LayerNormGrad"} {
			verify(t, named[float32](name), p, func(dev *gander.Device) operands[float32] {
				o := p.upload(dev)
				o.x = o.x.Eval().Transpose().Eval().Transpose()
				return o
			})
		}
	}
}

func TestNormOfRowsWithLargeMean(t *testing.T) {
	for _, shape := range [][]int{{3, 100}, {tooLong}} {
		p := newProblem[float32](arraytest.Rand(t), shape, len(shape)-1, 1e6)
		verify(t, named[float32]("LayerNorm"), p, p.upload)
	}
}

func TestNormsThatOverflowGiveNaN(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		x := array.From(dev, []float32{1e20, -1e20, 0x1p60, -0x1p60}).Reshape(2, 2)
		for _, y := range []*array.Array[float32]{nn.LayerNorm(x, nil, nil, 1, 0), nn.RMSNorm(x, nil, nil, 1, 0)} {
			if got := download(t, y).Data; !math.IsNaN(got[0]) || !math.IsNaN(got[1]) || got[2] != 1 || got[3] != -1 {
				t.Errorf("got %v", got)
			}
		}
	})
}

func TestSpecialValues(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	cases := []struct {
		x, softmax []float64
		logSumExp  float64
	}{
		{[]float64{-inf, 2, 2}, []float64{0, 0.5, 0.5}, 2 + math.Ln2},
		{[]float64{inf, math.MaxFloat32, inf}, []float64{0.5, 0, 0.5}, inf},
		{[]float64{-inf, inf, 0}, []float64{0, 1, 0}, inf},
		{[]float64{-inf, -inf, -inf}, []float64{nan, nan, nan}, -inf},
		{[]float64{1, nan, inf}, []float64{nan, nan, nan}, nan},
		{[]float64{0x1p127, -0x1p127, 0}, []float64{1, 0, 0}, 0x1p127},
		{[]float64{-1000, -1100, -1200}, []float64{1, math.Exp(-100), 0}, -1000},
	}
	// A long row is padded with -Inf, which changes nothing.
	check := func(t *testing.T, dev *gander.Device, n, from, to int) {
		x := model{Shape: []int{to - from, n}}
		weights, totals := x, model{Shape: x.Shape[:1]}
		for _, c := range cases[from:to] {
			x.Data = slices.Concat(x.Data, slices.Repeat([]float64{-inf}, n-3), c.x)
			weights.Data = slices.Concat(weights.Data, slices.Repeat([]float64{0 * c.softmax[0]}, n-3), c.softmax)
			totals.Data = append(totals.Data, c.logSumExp)
		}
		a := arraytest.Upload(dev, rounded[float32](x))
		got := download(t, nn.Softmax(a, 1))
		checkClose[float32](t, "Softmax", got, weights, 0)
		if i := slices.Index(weights.Data, 0); got.Data[i] != 0 {
			t.Errorf("-Inf has the weight %v", got.Data[i])
		}
		checkClose[float32](t, "LogSumExp", download(t, nn.LogSumExp(a, 1)), totals, 0)
	}
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		check(t, dev, 3, 0, len(cases))
		if *thorough || dev.Name() != "go" && !strings.HasPrefix(dev.Name(), "interp") {
			check(t, dev, tooLong, 0, len(cases))
		}
		logs := nn.LogSoftmax(array.From(dev, []float64{-inf, inf, inf, 0, -2000, -inf, -inf, -inf, -inf}, 3, 3), 1)
		checkClose[float64](t, "LogSoftmax", download(t, logs), model{Shape: []int{3, 3}, Data: []float64{-inf, -math.Ln2, -math.Ln2, 0, -2000, -inf, nan, nan, nan}}, 0)
	})
}

func checkOneHalf[T num.AnyFloat](t *testing.T, dev *gander.Device) {
	if got := download(t, nn.Softmax(array.From(dev, []T{num.Convert[T](0.5)}), 0)); !slices.Equal(got.Data, []float64{1}) {
		t.Errorf("softmax of the %T {0.5} is %v", *new(T), got.Data)
	}
}

func TestSoftmaxOfOneHalf(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		checkOneHalf[float32](t, dev)
		checkOneHalf[float64](t, dev)
		checkOneHalf[num.Float16](t, dev)
		checkOneHalf[num.BFloat16](t, dev)
	})
}

func TestEmpty(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		noRows := newProblem[float32](arraytest.Rand(t), []int{0, 3}, 1, 0)
		for _, op := range operations[float32]() {
			if *thorough || op.name == "Softmax" || op.name == "CrossEntropy" {
				checkClose[float32](t, op.name, download(t, op.run(noRows.upload(dev))), noRows.expect(op), 0)
			}
		}
		o := noRows.upload(dev)
		_, dscale, _ := nn.LayerNormGrad(o.x, o.scale, o.dy, 1, epsilon)
		arraytest.Check(t, dscale, arraytest.Model[float32]{Shape: []int{3}, Data: []float32{0, 0, 0}})
		arraytest.Check(t, nn.Softmax(o.x, 0), arraytest.Model[float32]{Shape: []int{0, 3}})
		arraytest.Check(t, nn.LogSumExp(o.x, 0), arraytest.Model[float32]{Shape: []int{3}, Data: slices.Repeat([]float32{float32(math.Inf(-1))}, 3)})
	})
}

func TestBadInput(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		x, freed, one := array.Zeros[float32](dev, 2, 3), array.Zeros[float32](dev, 2, 3), array.Scalar[float32](1)
		freed.Free()
		_, dscale, _ := nn.RMSNormGrad(x, one, x.Transpose(), 1, epsilon)
		for want, result := range map[string]*array.Array[float32]{
			"no axis 2 among 2": nn.Softmax(x, 2),
			"no axis 0 among 0": nn.LogSumExp(one, 0),
			"is nil":            nn.LogSoftmax[float32](nil, 0),
			"freed":             nn.Softmax(freed, 1),
			"[3 2] of dy does not broadcast to [2 3]":    dscale,
			"[2 3] of dy does not broadcast to [2]":      nn.LogSumExpGrad(x, x, 1),
			"[2] of the scale does not broadcast to [2 ": nn.LayerNorm(x, x.Index(1, 0), nil, 1, epsilon),
			"epsilon is NaN": nn.RMSNorm(x, nil, nil, 1, math.NaN()),
			"labels have the shape [3], and logits of": nn.CrossEntropy(x, array.Zeros[int](dev, 3), 1),
			"no axis -3": nn.CrossEntropyGrad(x, array.Zeros[int](dev, 2), one, -3),
		} {
			if err := result.Err(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("the error is %v, want one with %q", err, want)
			}
		}
		for _, label := range []int8{3, -1} {
			labels := array.From(dev, []int8{0, label})
			for _, run := range []func() *array.Array[float32]{
				func() *array.Array[float32] { return nn.CrossEntropy(x, labels, 1) },
				func() *array.Array[float32] { return nn.CrossEntropyGrad(x, labels, one, 1) },
			} {
				want := fmt.Sprintf("label %d is out of range for 3 classes", label)
				for _, err := range []error{run().Err(), dev.Sync()} {
					if err == nil || !strings.Contains(err.Error(), want) {
						t.Errorf("the error is %v, want one with %q", err, want)
					}
				}
			}
		}
	})
}
