package lower

import (
	"go/types"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/source"
)

var goSizes = types.SizesFor("gc", "amd64")

// Kernel makes the entry point that reads a launch's arguments and calls the kernel. Each function
// among those arguments is one of composites, or else the next of funcs. The kernel's first
// parameter is its kernel.Thread, which needs no bits on a device.
func (l *Lowerer) Kernel(kernel source.Ref, funcs []source.Ref, group [3]int, composites ...Composite) *ir.Func {
	name, src := RefName(kernel), l.refSource(kernel)
	f := &function{Builder: ir.NewBuilder(name, group), l: l, name: name, src: src}
	if src != nil {
		f.at(src.Lit.Pos())
		f.Declare(f.Pos)
	}
	f.guarded(func() {
		code := f.reference(kernel)
		sig := code.typ.(*types.Signature)
		fields := make([]*types.Var, sig.Params().Len()-1)
		for i := range fields {
			fields[i] = sig.Params().At(i + 1)
		}
		args := f.zero(sig.Params().At(0).Type())
		plain := funcs
		function := func(sig *types.Signature, offset int64) *symbol {
			if i := slices.IndexFunc(composites, func(c Composite) bool { return c.At == offset }); i >= 0 {
				return f.composite(composites[i], sig, funcs)
			}
			ref := plain[0]
			plain = plain[1:]
			return f.reference(ref)
		}
		for i, offset := range goSizes.Offsetsof(fields) {
			args = append(args, f.argument(fields[i].Type(), ir.FirstArg+offset, function)...)
		}
		f.callValue(sig, f.funcValue(code), args)
		f.Exit()
	})
	return f.Finish()
}

// RefName names a function for messages.
func RefName(ref source.Ref) string {
	if ref.Func == nil {
		return ref.Method.Name()
	}
	return ref.Func.Name
}

func (l *Lowerer) refSource(ref source.Ref) *source.Func {
	if ref.Func != nil {
		return ref.Func
	}
	fn, _ := l.prog.Func(ref.Method) // the call refuses a method that has no source
	return fn
}

func (f *function) reference(ref source.Ref) *symbol {
	if ref.Func == nil {
		return f.methodExpression(ref.Recv, ref.Method)
	}
	return f.l.instance(ref.Func, ref.TypeArgs)
}

// argument reads the value that a launch has put at an offset, in Go's layout. For a function in
// that value, it asks function.
func (f *function) argument(t types.Type, offset int64, function func(sig *types.Signature, offset int64) *symbol) value {
	s := f.shape(t)
	if !s.pointers || s.large && !s.funcs {
		return f.load(operand{typ: t, addr: f.Field(f.Pure(ir.ArgBlock, ir.Ptr, 0, 0), offset), stable: true})
	}
	var parts []part
	switch u := t.Underlying().(type) {
	case *types.Signature:
		return f.funcValue(function(u, offset))
	case *types.Slice:
		p, n := f.Arg(ir.Ptr, offset), f.Length(offset+8)
		p.Zero |= uint64(f.shape(u.Elem()).align - 1)
		return value{p, n, n}
	case *types.Array:
		for i := range u.Len() {
			parts = append(parts, part{i, f.argument(u.Elem(), offset+i*goSizes.Sizeof(u.Elem()), function)})
		}
	case *types.Struct:
		var fields []*types.Var
		for field := range u.Fields() {
			fields = append(fields, field)
		}
		for i, at := range goSizes.Offsetsof(fields) {
			parts = append(parts, part{int64(i), f.argument(fields[i].Type(), offset+at, function)})
		}
	default:
		f.refuse("cannot take an argument of type %s: only numbers, slices, functions, and structs and arrays of them go to a device", typeName(t))
	}
	return f.compose(t, parts)
}
