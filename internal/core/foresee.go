package core

import (
	"reflect"
	"unsafe"

	"github.com/gander-gpu/gander/internal/gotype"
)

// Foreseen is the block of arguments of a launch that a tool has found in source.
type Foreseen struct {
	parameters
}

// Foresee makes the checks that Launch makes of a kernel's type, which must be known.
func Foresee(name string, kernel *gotype.Type) (*Foreseen, error) {
	if kernel.Kind != reflect.Func {
		return nil, notAKernel(kernel)
	}
	params, err := newParameters(name, described{kernel})
	return &Foreseen{params}, err
}

// Size is where the kernel's own arguments end.
func (f *Foreseen) Size() int64 { return f.size }

// Offset is where argument i lies.
func (f *Foreseen) Offset(i int) int64 { return f.offsets[i] }

// CheckCount checks the number of arguments.
func (f *Foreseen) CheckCount(n int) error {
	if n != len(f.params) {
		return f.countError(n)
	}
	return nil
}

// Check checks the type of argument i, which is nil if the argument is. It gives the offsets, in the
// argument, of the functions that are to be compiled in, in the order in which the compiler takes them.
func (f *Foreseen) Check(i int, arg *gotype.Type) (funcs []int64, err error) {
	var p packer
	var given goType
	if arg != nil {
		given = described{arg}
	}
	err = f.planArgument(&p, i, given)
	for _, m := range p.moves {
		if m.kind == moveFunc {
			funcs = append(funcs, m.from)
		}
	}
	return funcs, err
}

// CheckDescribedElement is [CheckElement] for a type that a tool has found in source.
func CheckDescribedElement(t *gotype.Type) error { return checkElement(described{t}) }

// ViewOfShape gives what follows the slice in a parameter of type t, if that is a view, for a contiguous
// array of the given shape. For any other type it gives nil.
func ViewOfShape(t *gotype.Type, shape []int) []byte {
	if viewElem(described{t}) == nil {
		return nil
	}
	var g geometry
	g.Rank = copy(g.Shape[:], shape)
	(&Span{Shape: shape}).AppendStrides(g.Strides[:0])
	return unsafe.Slice((*byte)(unsafe.Pointer(&g)), unsafe.Sizeof(g))
}

// Shape gives the number of a valid grid's axes, and the sizes of its range and its groups.
func (g Grid) Shape() (rank int, extent, group [3]int) { return g.rank, g.extent, g.group }
