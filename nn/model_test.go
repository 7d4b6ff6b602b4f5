package nn_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/arraytest"
	"github.com/gander-gpu/gander/nn"
	"github.com/gander-gpu/gander/num"
)

const epsilon = 1e-5

type model = arraytest.Model[float64]

// row is the inputs of an operation along one row, in float64.
type row struct {
	x, dy, scale, shift []float64
	rowDy               float64
	label               int
}

// operands is the inputs of an operation on a device.
type operands[T num.AnyFloat] struct {
	x, dy, scale, shift, rowDy array.Expr[T]
	labels                     array.Expr[int32]
	axis                       int
}

// An operation has its textbook definition beside it, which gives one value for each element or for the row.
type operation[T num.AnyFloat] struct {
	name   string
	run    func(o operands[T]) *array.Array[T]
	define func(r row) []float64
}

func first[A, B any](a A, _, _ B) A { return a }

func operations[T num.AnyFloat]() []operation[T] {
	type o = operands[T]
	type a = *array.Array[T]
	return []operation[T]{
		{"Softmax", func(o o) a { return nn.Softmax(o.x, o.axis) }, func(r row) []float64 { return softmax(r.x) }},
		{"LayerNorm", func(o o) a { return nn.LayerNorm(o.x, o.scale, o.shift, o.axis, epsilon) }, func(r row) []float64 { return norm(r, true) }},
		{"LogSumExp", func(o o) a { return nn.LogSumExp(o.x, o.axis) }, func(r row) []float64 { return []float64{logSumExp(r.x)} }},
		{"LayerNormGrad", func(o o) a { return first(nn.LayerNormGrad(o.x, o.scale, o.dy, o.axis, epsilon)) }, func(r row) []float64 { return normGrad(r, true) }},
		{"RMSNorm", func(o o) a { return nn.RMSNorm(o.x, o.scale, o.shift, o.axis, epsilon) }, func(r row) []float64 { return norm(r, false) }},
		{"SoftmaxGrad", func(o o) a { return nn.SoftmaxGrad(o.x, o.dy, o.axis) }, func(r row) []float64 {
			p := softmax(r.x)
			mean := sum(each(r.x, func(i int) float64 { return p[i] * r.dy[i] }))
			return each(r.x, func(i int) float64 { return p[i] * (r.dy[i] - mean) })
		}},
		{"CrossEntropy", func(o o) a { return nn.CrossEntropy(o.x, o.labels, o.axis) }, func(r row) []float64 { return []float64{logSumExp(r.x) - r.x[r.label]} }},
		{"CrossEntropyGrad", func(o o) a { return nn.CrossEntropyGrad(o.x, o.labels, o.rowDy, o.axis) }, func(r row) []float64 {
			p := softmax(r.x)
			p[r.label]--
			return each(p, func(i int) float64 { return p[i] * r.rowDy })
		}},
		{"LogSoftmax", func(o o) a { return nn.LogSoftmax(o.x, o.axis) }, func(r row) []float64 {
			total := logSumExp(r.x)
			return each(r.x, func(i int) float64 { return r.x[i] - total })
		}},
		{"RMSNormGrad", func(o o) a { return first(nn.RMSNormGrad(o.x, o.scale, o.dy, o.axis, epsilon)) }, func(r row) []float64 { return normGrad(r, false) }},
		{"LogSoftmaxGrad", func(o o) a { return nn.LogSoftmaxGrad(o.x, o.dy, o.axis) }, func(r row) []float64 {
			p, total := softmax(r.x), sum(r.dy)
			return each(p, func(i int) float64 { return r.dy[i] - p[i]*total })
		}},
		{"LogSumExpGrad", func(o o) a { return nn.LogSumExpGrad(o.x, o.rowDy, o.axis) }, func(r row) []float64 {
			p := softmax(r.x)
			return each(p, func(i int) float64 { return p[i] * r.rowDy })
		}},
	}
}

func named[T num.AnyFloat](name string) operation[T] {
	all := operations[T]()
	return all[slices.IndexFunc(all, func(op operation[T]) bool { return op.name == name })]
}

func (op operation[T]) reduces() bool { return op.name == "LogSumExp" || op.name == "CrossEntropy" }

func each(like []float64, f func(i int) float64) []float64 {
	return arraytest.Tabulate([]int{len(like)}, func(at []int) float64 { return f(at[0]) }).Data
}

func sum(x []float64) float64 {
	if len(x) == 1 {
		return x[0]
	}
	return sum(x[:len(x)/2]) + sum(x[len(x)/2:])
}

func mean(x []float64) float64 { return sum(x) / float64(len(x)) }

func logSumExp(x []float64) float64 {
	top := slices.Max(x)
	return top + math.Log(sum(each(x, func(i int) float64 { return math.Exp(x[i] - top) })))
}

func softmax(x []float64) []float64 {
	total := logSumExp(x)
	return each(x, func(i int) float64 { return math.Exp(x[i] - total) })
}

func standardize(x []float64, centred bool) (z []float64, deviation float64) {
	if z = x; centred {
		centre := mean(x)
		z = each(x, func(i int) float64 { return x[i] - centre })
	}
	deviation = math.Sqrt(mean(each(z, func(i int) float64 { return z[i] * z[i] })) + epsilon)
	return each(z, func(i int) float64 { return z[i] / deviation }), deviation
}

func norm(r row, centred bool) []float64 {
	z, _ := standardize(r.x, centred)
	return each(z, func(i int) float64 { return z[i]*r.scale[i] + r.shift[i] })
}

func normGrad(r row, centred bool) []float64 {
	z, deviation := standardize(r.x, centred)
	g := each(z, func(i int) float64 { return r.dy[i] * r.scale[i] })
	meanG, meanGZ := 0.0, mean(each(z, func(i int) float64 { return g[i] * z[i] }))
	if centred {
		meanG = mean(g)
	}
	return each(z, func(i int) float64 { return (g[i] - meanG - z[i]*meanGZ) / deviation })
}

// problem is the inputs of every operation, as values that T has.
type problem[T num.AnyFloat] struct {
	x, dy, scale, shift, rowDy model
	labels                     arraytest.Model[int32]
	axis                       int
}

func newProblem[T num.AnyFloat](r *rand.Rand, shape []int, axis int, centre float64) problem[T] {
	normal := func(centre, deviation float64, shape []int) model {
		return arraytest.Random(r, shape, func(r *rand.Rand) float64 {
			return num.Convert[float64](num.Convert[T](centre + float64(deviation*r.NormFloat64())))
		})
	}
	outer, along := slices.Delete(slices.Clone(shape), axis, axis+1), slices.Repeat([]int{1}, len(shape)-axis)
	along[0] = shape[axis]
	return problem[T]{
		normal(centre, 2, shape), normal(0, 1, shape), normal(1, 0.25, along), normal(0, 1, along), normal(0, 1, outer),
		arraytest.Random(r, outer, func(r *rand.Rand) int32 { return r.Int32N(int32(max(shape[axis], 1))) }), axis,
	}
}

func rounded[T num.AnyFloat](m model) arraytest.Model[T] {
	return arraytest.Map(m, num.Convert[T, float64])
}

func (p problem[T]) upload(dev *gander.Device) operands[T] {
	up := func(m model) array.Expr[T] { return arraytest.Upload(dev, rounded[T](m)) }
	return operands[T]{up(p.x), up(p.dy), up(p.scale), up(p.shift), up(p.rowDy), arraytest.Upload(dev, p.labels), p.axis}
}

// expect applies the definition of an operation to each row.
func (p problem[T]) expect(op operation[T]) model {
	n, inner := p.x.Shape[p.axis], 1
	for _, size := range p.x.Shape[p.axis+1:] {
		inner *= size
	}
	want := model{Shape: p.x.Shape, Data: slices.Clone(p.x.Data)}
	if op.reduces() {
		want = model{Shape: p.rowDy.Shape, Data: slices.Clone(p.rowDy.Data)}
	}
	for k := range len(p.x.Data) / max(n, 1) {
		place := func(i int) int { return (k/inner*n+i)*inner + k%inner }
		line := func(m model) []float64 { return each(p.scale.Data, func(i int) float64 { return m.Data[place(i)] }) }
		values := op.define(row{line(p.x), line(p.dy), p.scale.Data, p.shift.Data, p.rowDy.Data[k], int(p.labels.Data[k])})
		if op.reduces() {
			want.Data[k] = values[0]
			continue
		}
		for i, v := range values {
			want.Data[place(i)] = v
		}
	}
	return want
}

func download[T num.AnyFloat](t testing.TB, x array.Expr[T]) model {
	t.Helper()
	data, err := x.Read()
	if err != nil {
		t.Fatal(err)
	}
	return arraytest.Map(arraytest.Model[T]{Shape: x.Shape(), Data: data}, num.Convert[float64, T])
}

// checkClose allows the rounding of the result to T, and some roundings, in the precision of the
// computation, of numbers as large as floor.
func checkClose[T num.AnyFloat](t testing.TB, name string, got, want model, floor float64) {
	t.Helper()
	if !slices.Equal(got.Shape, want.Shape) {
		t.Fatalf("%s: the shape is %v, want %v", name, got.Shape, want.Shape)
	}
	working, rounding, least := 0x1p-19, 0.0, 0x1p-149
	switch any(*new(T)).(type) {
	case num.Float16:
		rounding, least = 0x1p-11, 0x1p-25
	case num.BFloat16:
		rounding, least = 0x1p-8, 0x1p-134
	}
	if unsafe.Sizeof(*new(T)) == 8 {
		working, least = 0x1p-46, 0x1p-1074
	}
	for i, w := range want.Data {
		g := got.Data[i]
		near := !math.IsInf(w, 0) && math.Abs(g-w) <= (working+rounding)*math.Abs(w)+working*floor+least
		if !near && g != w && (!math.IsNaN(g) || !math.IsNaN(w)) {
			t.Errorf("%s: element %d is %v, want %v", name, i, g, w)
			return
		}
	}
}
