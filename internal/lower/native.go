package lower

import (
	"go/ast"
	"go/types"
	"math"
	"math/cmplx"
	"reflect"
	"slices"

	"github.com/gander-gpu/gander/internal/interp"
	"github.com/gander-gpu/gander/internal/ir"
)

// This file holds what code may do only in a replay: allocate, and call the host.

// inexact lists the functions whose stand-ins may differ from what the host computed at its start.
var inexact = map[string]any{
	"math.Exp": math.Exp, "math.Exp2": math.Exp2, "math.Expm1": math.Expm1, "math.Pow": math.Pow,
	"math.Log": math.Log, "math.Log2": math.Log2, "math.Log10": math.Log10, "math.Log1p": math.Log1p,
	"math.Sin": math.Sin, "math.Cos": math.Cos, "math.Tan": math.Tan, "math.Sincos": math.Sincos,
	"math.Asin": math.Asin, "math.Acos": math.Acos, "math.Atan": math.Atan, "math.Atan2": math.Atan2,
	"math.Sinh": math.Sinh, "math.Cosh": math.Cosh, "math.Tanh": math.Tanh,
	"math.Asinh": math.Asinh, "math.Acosh": math.Acosh, "math.Atanh": math.Atanh,
	"math.Erf": math.Erf, "math.Erfc": math.Erfc, "math.Erfinv": math.Erfinv, "math.Erfcinv": math.Erfcinv,
	"math.Gamma": math.Gamma, "math.Lgamma": math.Lgamma, "math.Cbrt": math.Cbrt, "math.Hypot": math.Hypot,

	"math/cmplx.Abs": cmplx.Abs, "math/cmplx.Phase": cmplx.Phase, "math/cmplx.Polar": cmplx.Polar, "math/cmplx.Rect": cmplx.Rect,
	"math/cmplx.Exp": cmplx.Exp, "math/cmplx.Log": cmplx.Log, "math/cmplx.Log10": cmplx.Log10,
	"math/cmplx.Pow": cmplx.Pow, "math/cmplx.Sqrt": cmplx.Sqrt,
	"math/cmplx.Sin": cmplx.Sin, "math/cmplx.Cos": cmplx.Cos, "math/cmplx.Tan": cmplx.Tan, "math/cmplx.Cot": cmplx.Cot,
	"math/cmplx.Asin": cmplx.Asin, "math/cmplx.Acos": cmplx.Acos, "math/cmplx.Atan": cmplx.Atan,
	"math/cmplx.Sinh": cmplx.Sinh, "math/cmplx.Cosh": cmplx.Cosh, "math/cmplx.Tanh": cmplx.Tanh,
	"math/cmplx.Asinh": cmplx.Asinh, "math/cmplx.Acosh": cmplx.Acosh, "math/cmplx.Atanh": cmplx.Atanh,
}

// callNative calls a function of the host.
func (f *function) callNative(name string, fn interp.Native, results []ir.Type, args ...*ir.Value) value {
	return f.Call(f.l.replay.machine.Define(name, fn), f.null(), results, args...)
}

// countRound lets a replay stop a loop that takes too long.
func (f *function) countRound() {
	if f.l.replay != nil {
		f.callNative("round", func([]uint64) []uint64 { return nil }, nil)
	}
}

// hostFunction gives the symbol that stands for fn in a replay, if the host must compute it.
func (f *function) hostFunction(fn *types.Func) *symbol {
	if f.l.replay == nil || inexact[fn.FullName()] == nil {
		return nil
	}
	host, sig := reflect.ValueOf(inexact[fn.FullName()]), fn.Signature()
	return f.l.newSymbol(sig, func() *ir.Func {
		return f.thunk(fn.Name(), sig.Params(), func(g *function, args []value) value {
			native := func(words []uint64) []uint64 { return callHost(host, words) }
			return g.callNative(fn.Name(), native, g.scalars(sig.Results()), slices.Concat(args...)...)
		})
	})
}

func callHost(fn reflect.Value, words []uint64) (results []uint64) {
	next := func() float64 {
		x := math.Float64frombits(words[0])
		words = words[1:]
		return x
	}
	var args []reflect.Value
	for t := range fn.Type().Ins() {
		if t.Kind() == reflect.Complex128 {
			args = append(args, reflect.ValueOf(complex(next(), next())))
		} else {
			args = append(args, reflect.ValueOf(next()))
		}
	}
	for _, x := range fn.Call(args) {
		switch {
		case x.CanComplex():
			results = append(results, math.Float64bits(real(x.Complex())), math.Float64bits(imag(x.Complex())))
		case x.CanFloat():
			results = append(results, math.Float64bits(x.Float()))
		default:
			results = append(results, uint64(x.Int()))
		}
	}
	return results
}

// allocate gives zeroed memory for n elements.
func (f *function) allocate(elem types.Type, n *ir.Value) sequence {
	machine, size := f.l.replay.machine, uint64(f.shape(elem).size)
	native := func(args []uint64) []uint64 { return []uint64{machine.Allocate(args[0], size)} }
	return sequence{elem: elem, start: f.callNative("allocate", native, []ir.Type{ir.Ptr}, n)[0], length: n, capacity: n}
}

// allocating lowers a call of make, new or append.
func (f *function) allocating(name string, e *ast.CallExpr) value {
	f.callsFirst(e.Args...)
	if name == "new" {
		elem, _ := pointee(f.typeOf(e))
		if f.info().Types[e.Args[0]].IsType() {
			return value{f.fresh(elem, f.zero(elem))}
		}
		return value{f.fresh(elem, f.expr(e.Args[0]))}
	}
	elem := f.typeOf(e).Underlying().(*types.Slice).Elem()
	if name == "make" {
		length := f.bound(e.Args[1]).Value
		capacity := length
		if len(e.Args) > 2 {
			capacity = f.bound(e.Args[2]).Value
		}
		return value{f.allocate(elem, capacity).start, length, capacity}
	}
	args := f.spread(e.Args)
	if e.Ellipsis.IsValid() && !isUntypedNil(args[1].typ) {
		return f.appended(f.elements(args[0]), f.elements(args[1]))
	} else if e.Ellipsis.IsValid() {
		return args[0].val
	}
	return f.appended(f.elements(args[0]), f.elements(operand{typ: args[0].typ, val: f.gather(args[0].typ, args[1:])}))
}

func (f *function) appended(s, more sequence) value {
	length, size := f.Op(ir.Add, s.length, more.length), int(f.shape(s.elem).size)
	room := f.choose(f.Op(ir.Lt, s.capacity, length), func() value {
		native := func(args []uint64) []uint64 { return []uint64{grownCapacity(size, int(args[0]), int(args[1]))} }
		grown := f.allocate(s.elem, f.callNative("grow", native, []ir.Type{ir.I64}, s.capacity, length)[0])
		f.copyElements(grown, s)
		return value{grown.start, grown.capacity}
	}, value{s.start, s.capacity})
	s.start = room[0]
	f.copyElements(sequence{elem: s.elem, start: f.element(s, s.length).addr, length: more.length}, more)
	return value{room[0], length, room[1]}
}

// grownCapacity asks the runtime how far append grows a slice of elements of a size.
func grownCapacity(size, capacity, needed int) uint64 {
	s := reflect.New(reflect.SliceOf(reflect.ArrayOf(size, reflect.TypeFor[byte]()))).Elem()
	s.Set(reflect.MakeSlice(s.Type(), capacity, capacity))
	s.Grow(needed - capacity)
	return uint64(s.Cap())
}

// joined makes a new string, or slice of bytes, of the bytes of others.
func (f *function) joined(parts ...operand) value {
	length := f.int(0)
	for _, x := range parts {
		length = f.Op(ir.Add, length, x.val[1])
	}
	rest := f.allocate(types.Typ[types.Byte], length)
	v := value{rest.start, length, length}
	for _, x := range parts {
		rest.start = f.element(rest, f.copyElements(rest, f.elements(x))).addr
	}
	return v
}

// holdsBytes reports whether t is a string or a slice of bytes.
func holdsBytes(t types.Type) bool {
	if s, ok := t.Underlying().(*types.Slice); ok {
		return types.Identical(s.Elem().Underlying(), types.Typ[types.Byte])
	}
	return basicInfo(t)&types.IsString != 0
}
