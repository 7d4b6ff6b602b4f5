package core

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gander-gpu/gander/internal/compile"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/lower"
)

// Func is a copy of a function value that captures nothing. The zero Func stands for nil.
type Func struct {
	closure
	typ unsafe.Pointer
}

// FuncOf copies the function f, without making it escape.
func FuncOf(f any) Func {
	if open(&f).data == nil {
		return Func{}
	}
	return Func{*(*closure)(open(&f).data), hidden(open(&f).typ)}
}

func (f Func) value() reflect.Value { return funcValue(typeFor(f.typ), f.closure) }

// Operand is a value in a Composite.
type Operand = lower.Operand

// Param is a composite's own parameter number i.
func Param(i int) Operand { return lower.Parameter.Of(i) }

// Const is an int that is compiled in: each value has its own code.
func Const(n int) Operand { return lower.Constant.Of(n) }

// Bindings holds the values that some composites use. A launch appends them to its arguments, once,
// so they can change without a new compilation.
type Bindings struct {
	words  []uint64
	arrays []boundArray
}

type boundArray struct {
	*Span
	offset int64
	output bool
}

// Reset empties b, and keeps its memory.
func (b *Bindings) Reset() {
	clear(b.arrays)
	b.words, b.arrays = b.words[:0], b.arrays[:0]
}

func (b *Bindings) next() Operand { return lower.Bound.Of(8 * len(b.words)) }

// Int binds an int.
func (b *Bindings) Int(n int) Operand {
	o := b.next()
	b.words = append(b.words, uint64(n))
	return o
}

// Bytes binds a value that holds no pointers.
func (b *Bindings) Bytes(value []byte) Operand {
	o, start := b.next(), len(b.words)
	b.words = append(b.words, make([]uint64, (len(value)+7)/8)...)
	copy(wordBytes(b.words[start:]), value)
	return o
}

// Array binds a slice of all that s reaches, from its lowest address to its highest.
func (b *Bindings) Array(s *Span) Operand {
	o := b.next()
	b.arrays = append(b.arrays, boundArray{Span: s, offset: int64(8 * len(b.words))})
	b.words = append(b.words, 0, 0, 0)
	return o
}

// Output says that a composite stores to the array that is bound as o, and gives o.
func (b *Bindings) Output(o Operand) Operand {
	_, offset := o.Split()
	for i := range b.arrays {
		if a := &b.arrays[i]; a.offset == int64(offset) {
			a.output = true
		}
	}
	return o
}

// Composite is a function that is assembled at run time, as a list of calls of Go functions. A launch
// takes a *Composite for a parameter of any function type with at most one result, and compiles it
// into the kernel. Composites that make the same calls of the same operands share their code.
type Composite struct {
	bindings *Bindings
	funcs    []Func
	operands []Operand // of all calls, one after another
	result   Operand
}

// Reset makes c a function that does nothing yet, and whose bound operands are those of b.
func (c *Composite) Reset(b *Bindings) {
	*c = Composite{bindings: b, funcs: c.funcs[:0], operands: c.operands[:0]}
}

// Call adds a call of f with an operand for each parameter, and gives its result, if it has one.
func (c *Composite) Call(f Func, args ...Operand) Operand {
	c.funcs, c.operands = append(c.funcs, f), append(c.operands, args...)
	return lower.Result.Of(len(c.funcs) - 1)
}

// Return says what c returns.
func (c *Composite) Return(result Operand) { c.result = result }

// compositeArg is a composite among the arguments of a launch.
type compositeArg struct {
	*Composite
	typ          reflect.Type
	offset, base int64
}

// packComposite appends the bindings of c to the arguments, unless they are there already.
func (l *launch) packComposite(d *Device, c *Composite, m move) error {
	for _, other := range l.composites {
		if other.bindings == c.bindings {
			l.composites = append(l.composites, compositeArg{c, m.typ, m.to, other.base})
			return nil
		}
	}
	base := int64(len(l.Args))
	l.composites = append(l.composites, compositeArg{c, m.typ, m.to, base})
	l.words = append(l.words, c.bindings.words...)
	if l.Args = wordBytes(l.words); len(l.Args)-ir.FirstArg > MaxArgSize {
		return fmt.Errorf("gander: the expressions have %d bytes of arguments, and at most %d fit a launch; evaluate a part first", len(l.Args)-ir.FirstArg, MaxArgSize)
	}
	for _, a := range c.bindings.arrays {
		if err := l.packArray(d, a.Span, base+a.offset); err != nil {
			return err
		}
	}
	return nil
}

// onlyLoads reports whether the array at an offset in the arguments is one that composites do not store to.
func (l *launch) onlyLoads(offset int64) bool {
	return slices.ContainsFunc(l.composites, func(c compositeArg) bool {
		return slices.ContainsFunc(c.bindings.arrays, func(a boundArray) bool { return c.base+a.offset == offset && !a.output })
	})
}

func (c compositeArg) appendKey(key []byte) []byte {
	for _, word := range [...]uint64{uint64(c.offset)<<32 | uint64(c.base), uint64(len(c.funcs)), uint64(c.result)} {
		key = binary.LittleEndian.AppendUint64(key, word)
	}
	for _, f := range c.funcs {
		key = binary.LittleEndian.AppendUint64(key, uint64(f.code))
		key = binary.LittleEndian.AppendUint64(key, uint64(uintptr(f.typ)))
	}
	return append(key, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(c.operands))), 8*len(c.operands))...)
}

// describe adds c, and the functions that it calls, to a request.
func (c compositeArg) describe(r *compile.Request) {
	d, numbers := lower.Composite{At: c.offset, Base: c.base, Result: c.result}, map[funcID]int{}
	operands := slices.Clone(c.operands)
	for _, f := range c.funcs {
		id, n := funcID{f.code, f.typ}, typeFor(f.typ).NumIn()
		if _, ok := numbers[id]; !ok {
			numbers[id], r.Funcs = len(r.Funcs), append(r.Funcs, f.value())
		}
		d.Calls, operands = append(d.Calls, lower.Call{Func: numbers[id], Args: operands[:n]}), operands[n:]
	}
	r.Composites = append(r.Composites, d)
}

// function gives c as a Go function, for the device "go". The launch's arguments are in args.
func (c compositeArg) function(args []byte) reflect.Value {
	// A frame holds the parameters, the results of the calls, and then what is the same in all frames.
	params := c.typ.NumIn()
	frame := make([]reflect.Value, params+len(c.funcs))
	place := func(o Operand, t reflect.Type) int {
		switch kind, n := o.Split(); kind {
		case lower.Parameter:
			return n
		case lower.Result:
			return params + n
		case lower.Constant:
			frame = append(frame, reflect.ValueOf(n))
		case lower.Bound:
			frame = append(frame, valueAt(t, args, c.base+int64(n)))
		}
		return len(frame) - 1
	}
	funcs, places, operands := make([]reflect.Value, len(c.funcs)), make([][]int, len(c.funcs)), c.operands
	for i, f := range c.funcs {
		funcs[i] = f.value()
		for t := range funcs[i].Type().Ins() {
			places[i], operands = append(places[i], place(operands[0], t)), operands[1:]
		}
	}
	result := 0
	if c.typ.NumOut() > 0 {
		result = place(c.result, c.typ.Out(0))
	}
	return reflect.MakeFunc(c.typ, func(in []reflect.Value) []reflect.Value {
		values, given := slices.Clone(frame), make([]reflect.Value, 0, 8)
		copy(values, in)
		for i, f := range funcs {
			given = given[:0]
			for _, at := range places[i] {
				given = append(given, values[at])
			}
			copy(values[params+i:], f.Call(given))
		}
		return values[result : result+c.typ.NumOut()]
	})
}
