package arrays

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/num"
)

// A spec describes a case.
type spec struct {
	op, typ string
	shape   []int
	axis    int // of the view; array.Flat for all elements
	view    view
}

// A view is one of "permuted" by its axes; or, on its one axis, "flipped", "sliced" from the second
// element on, or "strided" by two. The zero view is the array itself.
type view struct {
	kind string
	axes []int
}

func permuted(axes ...int) view { return view{"permuted", axes} }

func flipped(axis int) view { return view{"flipped", []int{axis}} }

func joined(numbers []int, separator string) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", separator)
}

func (s spec) String() string {
	name := fmt.Sprintf("%s, %s %s", s.op, s.typ, joined(s.shape, "x"))
	if s.axis != array.Flat {
		name += fmt.Sprint(", axis ", s.axis)
	}
	if s.view.kind != "" {
		name += ", " + s.view.kind + " " + joined(s.view.axes, "-")
	}
	return name
}

func count(shape []int) int {
	n := 1
	for _, size := range shape {
		n *= size
	}
	return n
}

// layout gives the shape of the view, its strides in the array, and the place of its first element.
func (s spec) layout() (shape, strides []int, origin int) {
	shape = slices.Clone(s.shape)
	for axis := range shape {
		strides = append(strides, count(shape[axis+1:]))
	}
	if s.view.kind == "" {
		return shape, strides, 0
	}
	switch axis, whole := s.view.axes[0], slices.Clone(strides); s.view.kind {
	case "permuted":
		for i, from := range s.view.axes {
			shape[i], strides[i] = s.shape[from], whole[from]
		}
	case "flipped":
		origin, strides[axis] = (shape[axis]-1)*whole[axis], -whole[axis]
	case "sliced":
		origin, shape[axis] = whole[axis], shape[axis]-1
	case "strided":
		shape[axis], strides[axis] = (shape[axis]+1)/2, 2*whole[axis]
	}
	return shape, strides, origin
}

func viewOf[T any](x *array.Array[T], v view) *array.Array[T] {
	switch v.kind {
	case "permuted":
		return x.Transpose(v.axes...)
	case "flipped":
		return x.Flip(v.axes[0])
	case "sliced":
		return x.Slice(v.axes[0], 1, x.Shape()[v.axes[0]], 1)
	case "strided":
		return x.Slice(v.axes[0], 0, x.Shape()[v.axes[0]], 2)
	}
	return x
}

// element is the types of the cases.
type element interface {
	comparable
	num.Real
}

// inputs makes the arrays of a case, and knows their elements by the row-major index in the view.
type inputs[T element] struct {
	*harness.Inputs
	spec
	sizes, strides []int // of the view
	origin         int
}

func (in *inputs[T]) len() int { return count(in.sizes) }

func (in *inputs[T]) place(i int) int {
	if in.view.kind == "" {
		return i
	}
	at := in.origin
	for axis, size := range slices.Backward(in.sizes) {
		at, i = at+i%size*in.strides[axis], i/size
	}
	return at
}

func isFloat[T element]() bool { return num.Convert[float32](num.Convert[T](float32(0.5))) != 0 }

// first and second are uniform in [0, 1), or for integers in [0, 256). chosen is true for half.
func first[T element](i int) T {
	if isFloat[T]() {
		return num.Convert[T](harness.Uniform(i))
	}
	return num.Convert[T](uint8(harness.Scramble(i) >> 56))
}

func second[T element](i int) T { return first[T](^i) }

func chosen(i int) bool { return harness.Uniform(^i) < 0.5 }

func (in *inputs[T]) a() *array.Array[T] {
	return viewOf(harness.Tabulate(in.Inputs, first[T], in.shape...), in.view)
}

func (in *inputs[T]) b() *array.Array[T] {
	return viewOf(harness.Tabulate(in.Inputs, second[T], in.shape...), in.view)
}

func (in *inputs[T]) mask() *array.Array[bool] {
	return viewOf(harness.Tabulate(in.Inputs, chosen, in.shape...), in.view)
}

func (in *inputs[T]) aAt(i int) T       { return first[T](in.place(i)) }
func (in *inputs[T]) bAt(i int) T       { return second[T](in.place(i)) }
func (in *inputs[T]) maskAt(i int) bool { return chosen(in.place(i)) }

// axes is the case's axis as a reduction takes it.
func (in *inputs[T]) axes() []int {
	if in.axis == array.Flat {
		return nil
	}
	return []int{in.axis}
}

// line gives the length of the axis, and the distance between its elements in row-major order.
func (in *inputs[T]) line() (n, stride int) {
	if in.axis == array.Flat {
		return in.len(), 1
	}
	return in.sizes[in.axis], count(in.sizes[in.axis+1:])
}

// An operation gives the trial of a case. For each element of its inputs it must move so many elements, and
// so many bytes besides.
type operation[T element] struct {
	elements, bytes float64
	trial           func(in *inputs[T]) harness.Trial
}

// maker gives the case of a spec, if its type has the operation.
type maker func(s spec) (harness.Case, bool)

func makerOf[T element](tables ...map[string]operation[T]) maker {
	return func(s spec) (harness.Case, bool) {
		for _, table := range tables {
			if op, ok := table[s.op]; ok {
				sizes, strides, origin := s.layout()
				bytes := float64(count(sizes)) * (op.elements*float64(unsafe.Sizeof(*new(T))) + op.bytes)
				return harness.Case{Name: s.String(), Bytes: bytes, Prepare: func(in *harness.Inputs) harness.Trial {
					return op.trial(&inputs[T]{in, s, sizes, strides, origin})
				}}, true
			}
		}
		return harness.Case{}, false
	}
}

func floats[T interface {
	element
	num.AnyFloat
}]() maker {
	return makerOf(moves[T](), folds[T](), searches[T](), ofFloats[T]())
}

func integers[T interface {
	element
	num.Integer
}]() maker {
	return makerOf(moves[T](), folds[T](), searches[T](), ofIntegers[T]())
}

var makers = map[string]maker{
	"float16": floats[num.Float16](), "float32": floats[float32](), "float64": floats[float64](),
	"uint8": integers[uint8](), "int32": integers[int32](), "int64": integers[int64](),
}

func casesOf(specs []spec) (cases []harness.Case) {
	for _, s := range specs {
		c, ok := makers[s.typ](s)
		if !ok {
			panic("there is no such case as " + s.String())
		}
		cases = append(cases, c)
	}
	return cases
}
