package fuse

import (
	"slices"
	"unsafe"

	"github.com/gander-gpu/gander/internal/core"
)

// Reader gives, for a kernel's parameter of type func(indices ...int) T with one int for each band, the
// function that computes an operand. The kernel must keep each index within its band.
func (p *Plan) Reader(operand int) *core.Composite {
	c := p.newComposite()
	if p.err == nil {
		c.Return(p.compute(c, p.roots[operand]))
	}
	return c
}

// Writer gives the function func(indices ...int, v T) that stores into an operand, which is an array.
func (p *Plan) Writer(operand int) *core.Composite {
	c := p.newComposite()
	if p.err == nil {
		p.store(c, p.roots[operand], core.Param(len(p.bands)))
	}
	return c
}

// Const gives a func() int whose result n is a constant in the kernel, so that loops up to it are
// unrolled and divisions by it are cheap. Each value has its own code.
func (p *Plan) Const(n int) *core.Composite {
	c := p.newComposite()
	c.Return(core.Const(n))
	return c
}

// Consts gives a function without parameters that calls f with constants, as [Plan.Const] gives one.
func (p *Plan) Consts(f core.Func, ns ...int) *core.Composite {
	var room [16]core.Operand
	c, args := p.newComposite(), room[:0]
	for _, n := range ns {
		args = append(args, core.Const(n))
	}
	c.Return(c.Call(f, args...))
	return c
}

func (p *Plan) newComposite() *core.Composite {
	if p.used == len(p.composites) {
		p.composites = append(p.composites, new(core.Composite))
	}
	c := p.composites[p.used]
	c.Reset(&p.bindings)
	p.used, p.offsets = p.used+1, p.offsets[:0]
	return c
}

// compute adds the calls that give the value of the entry root.
func (p *Plan) compute(c *core.Composite, root int) core.Operand {
	p.entries[root].needed = true
	for i := root; i >= 0; i-- {
		if e := &p.entries[i]; e.needed {
			for _, arg := range e.args[:e.arity] {
				p.entries[arg].needed = true
			}
		}
	}
	for i := range root + 1 {
		if e := &p.entries[i]; e.needed {
			e.result, e.needed = p.value(c, e), false
		}
	}
	return p.entries[root].result
}

func (p *Plan) value(c *core.Composite, e *entry) core.Operand {
	switch {
	case e.staged:
		return c.Call(e.elem.loadCell, memoryParam, core.Const(e.cellsAt), cellParam)
	case e.kind == stored:
		return p.load(c, e)
	case e.kind == position:
		return p.offset(c, e.strides)
	case e.kind == scalar:
		return p.bind(e)
	}
	var args [maxInputs]core.Operand
	for k, arg := range e.args[:e.arity] {
		args[k] = p.entries[arg].result
	}
	return c.Call(e.fn, args[:e.arity]...)
}

func (p *Plan) load(c *core.Composite, e *entry) core.Operand {
	return c.Call(e.elem.load, p.bind(e), p.offset(c, e.strides))
}

func (p *Plan) store(c *core.Composite, array int, v core.Operand) {
	e := &p.entries[array]
	c.Call(e.elem.store, p.bindings.Output(p.bind(e)), p.offset(c, e.strides), v)
}

// bind makes an array or a scalar an argument.
func (p *Plan) bind(e *entry) core.Operand {
	switch {
	case e.bound != unbound:
	case e.kind == stored:
		e.bound = p.bindings.Array(&e.Span)
	default:
		e.bound = p.bindings.Bytes(unsafe.Slice((*byte)(e.value), e.elem.size))
	}
	return e.bound
}

type boundInt struct {
	n int
	core.Operand
}

// bindInt makes a size or a stride an argument. Equal ones are one argument, so that the compiler
// sees which arithmetic the arrays have in common.
func (p *Plan) bindInt(n int) core.Operand {
	for _, known := range p.ints {
		if known.n == n {
			return known.Operand
		}
	}
	o := p.bindings.Int(n)
	p.ints = append(p.ints, boundInt{n, o})
	return o
}

// maxConstStride is the greatest stride that is compiled in, so that short rows can be read as vectors.
const maxConstStride = 4

type knownOffset struct {
	strides []int
	core.Operand
}

// offset adds the calls that turn the indices of the bands into a place in an array with the given
// strides, counted from its lowest address.
//
// Each array merges the axes that it can, so one that is contiguous in a band needs no division,
// whatever the others are. The strides 0, 1 and -1 need no multiplication, and so show the compiler
// which accesses are adjacent.
func (p *Plan) offset(c *core.Composite, strides []int) core.Operand {
	for _, known := range p.offsets {
		if slices.Equal(known.strides, strides) {
			return known.Operand
		}
	}
	total := core.Const(0)
	for band, axes := range p.bands {
		index, passed := core.Param(band), 1
		for len(axes) > 0 {
			var stride, size int
			if stride, size, axes = p.lastRun(strides, axes); stride == 0 {
				passed *= size
				continue
			}
			if passed > 1 {
				index = c.Call(quotientStep, index, p.bindInt(passed))
			}
			term := index
			if passed = size; len(axes) > 0 {
				term = c.Call(remainderStep, term, p.bindInt(size))
			}
			if stride < 0 {
				term = c.Call(mirrorStep, term, p.bindInt(size))
			}
			if abs(stride) > 1 && abs(stride) <= maxConstStride {
				term = c.Call(productStep, term, core.Const(abs(stride)))
			} else if abs(stride) > 1 {
				term = c.Call(productStep, term, p.bindInt(abs(stride)))
			}
			if total != core.Const(0) {
				term = c.Call(sumStep, total, term)
			}
			total = term
		}
	}
	p.offsets = append(p.offsets, knownOffset{strides, total})
	return total
}
