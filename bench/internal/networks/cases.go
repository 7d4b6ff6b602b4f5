package networks

import (
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/nn"
	"github.com/gander-gpu/gander/num"
)

const epsilon = 1e-5

// The elements of the inputs are exact in every type.
func xAt[T num.AnyFloat](i int) T  { return num.Convert[T](float32(harness.Scramble(i)>>56)/32 - 4) }
func dyAt[T num.AnyFloat](i int) T { return xAt[T](^i) }
func scaleAt[T num.AnyFloat](i int) T {
	return num.Convert[T](float32(harness.Scramble(i)>>57)/128 + 0.5)
}

// operands are those of any operation. The scale serves as the shift too.
type operands[T num.AnyFloat] struct{ x, dy, scale *array.Array[T] }

// row gives element k of each input along one row of length n.
type row struct {
	n     int
	x, dy func(k int) float64
}

func (r row) mean(f func(k int) float64) (mean float64) {
	for k := range r.n {
		mean += f(k) / float64(r.n)
	}
	return mean
}

func (r row) logSumExp(int) float64 {
	return math.Log(float64(r.n) * r.mean(func(k int) float64 { return math.Exp(r.x(k)) }))
}

func (r row) softmax(k int) float64 { return math.Exp(r.x(k) - r.logSumExp(0)) }

func (r row) softmaxGrad(k int) float64 {
	weighted := r.mean(func(k int) float64 { return math.Exp(r.x(k)) * r.dy(k) })
	return r.softmax(k) * (r.dy(k) - float64(r.n)*weighted/math.Exp(r.logSumExp(0)))
}

// norm gives a norm's result and its gradient. The weight of the mean is 1 for a layer norm, and else 0.
func (r row) norm(k int, weight float64) (y, dx float64) {
	centre := weight * r.mean(r.x)
	deviation := math.Sqrt(r.mean(func(k int) float64 { return (r.x(k) - centre) * (r.x(k) - centre) }) + epsilon)
	z := func(k int) float64 { return (r.x(k) - centre) / deviation }
	g := func(k int) float64 { return r.dy(k) * scaleAt[float64](k) }
	return (z(k) + weight) * scaleAt[float64](k),
		(g(k) - weight*r.mean(g) - z(k)*r.mean(func(k int) float64 { return g(k) * z(k) })) / deviation
}

type operation[T num.AnyFloat] struct {
	traffic float64 // in arrays of the size of x
	run     func(o operands[T]) *array.Array[T]
	want    func(r row, k int) float64
}

func onlyFirst[T any](dx, dscale, dshift *array.Array[T]) *array.Array[T] {
	dscale.Free()
	dshift.Free()
	return dx
}

func operations[T num.AnyFloat]() map[string]operation[T] {
	type o = operands[T]
	type a = *array.Array[T]
	return map[string]operation[T]{
		"softmax":          {2, func(o o) a { return nn.Softmax(o.x, 1) }, row.softmax},
		"softmax gradient": {3, func(o o) a { return nn.SoftmaxGrad(o.x, o.dy, 1) }, row.softmaxGrad},
		"log-sum-exp":      {1, func(o o) a { return nn.LogSumExp(o.x, 1) }, row.logSumExp},
		"layer norm": {2, func(o o) a { return nn.LayerNorm(o.x, o.scale, o.scale, 1, epsilon) },
			func(r row, k int) float64 { y, _ := r.norm(k, 1); return y }},
		"layer norm gradient": {3, func(o o) a { return onlyFirst(nn.LayerNormGrad(o.x, o.scale, o.dy, 1, epsilon)) },
			func(r row, k int) float64 { _, dx := r.norm(k, 1); return dx }},
		"RMS norm": {2, func(o o) a { return nn.RMSNorm(o.x, o.scale, nil, 1, epsilon) },
			func(r row, k int) float64 { y, _ := r.norm(k, 0); return y }},
		"RMS norm gradient": {3, func(o o) a { return onlyFirst(nn.RMSNormGrad(o.x, o.scale, o.dy, 1, epsilon)) },
			func(r row, k int) float64 { _, dx := r.norm(k, 0); return dx }},
		"GELU": {2, func(o o) a { return nn.GELU(o.x).Eval() },
			func(r row, k int) float64 { return r.x(k) * math.Erfc(-r.x(k)/math.Sqrt2) / 2 }},
		"SiLU": {2, func(o o) a { return nn.SiLU(o.x).Eval() },
			func(r row, k int) float64 { return r.x(k) / (1 + math.Exp(-r.x(k))) }},
	}
}

// caseOf is an operation along rows of length n, whose elements are inner apart, in about so many bytes.
func caseOf[T num.AnyFloat](name string, bytes, n, inner int) harness.Case {
	op, typ := operations[T]()[name], reflect.TypeFor[T]()
	outer, results := bytes/int(typ.Size())/n/inner, n
	if op.traffic == 1 {
		results = 1
	}
	want := func(i int) T {
		first := i/inner/results*n*inner + i%inner
		return num.Convert[T](op.want(row{n,
			func(k int) float64 { return xAt[float64](first + k*inner) },
			func(k int) float64 { return dyAt[float64](first + k*inner) },
		}, i/inner%results))
	}
	near := func(got, want T) bool {
		g, w := num.Convert[float64](got), num.Convert[float64](want)
		return math.Abs(g-w) <= 0.01*math.Abs(w)+1e-4/float64(n)+1e-7
	}
	return harness.Case{
		Name:  fmt.Sprintf("%s %s %dx%dx%d", name, strings.ToLower(typ.Name()), outer, n, inner),
		Bytes: op.traffic * float64(outer*n*inner) * float64(typ.Size()),
		Prepare: func(in *harness.Inputs) harness.Trial {
			o := operands[T]{
				harness.Tabulate(in, xAt[T], outer, n, inner),
				harness.Tabulate(in, dyAt[T], outer, n, inner),
				harness.Tabulate(in, scaleAt[T], n, 1),
			}
			return harness.Timed(func() *array.Array[T] { return op.run(o) }, harness.Agrees(outer*results*inner, 1, want, near))
		},
	}
}
