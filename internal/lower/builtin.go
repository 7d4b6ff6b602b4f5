package lower

import (
	"go/ast"
	"go/types"

	"github.com/gander-gpu/gander/internal/ir"
)

func builtinName(info *types.Info, fun ast.Expr) string {
	id, _ := ast.Unparen(fun).(*ast.Ident)
	if s, ok := ast.Unparen(fun).(*ast.SelectorExpr); ok {
		id = s.Sel
	}
	if b, ok := info.Uses[id].(*types.Builtin); ok {
		return b.Name()
	}
	return ""
}

func (f *function) builtin(name string, e *ast.CallExpr) value {
	f.at(e.Pos())
	switch name {
	case "make":
		f.refuseRuntimeType(f.typeOf(e.Args[0]))
		fallthrough
	case "new", "append":
		if f.l.replay == nil {
			f.refuse("cannot call %s: "+allocates, name)
		}
		return f.allocating(name, e)
	case "delete":
		f.refuse(noMaps)
	case "close":
		f.refuse(noChannels)
	case "print", "println":
		f.refuse("cannot call %s: it needs Go's runtime; use kernel.Printf", name)
	case "recover":
		f.refuse("cannot call recover: a panic always stops its item; test for the fault beforehand")
	case "panic":
		f.panicCall(e)
		return nil
	case "Sizeof", "Alignof", "Offsetof":
		return value{f.int(f.measure(name, e.Args[0]))}
	}
	f.callsFirst(e.Args...)
	args := f.spread(e.Args)
	f.at(e.Lparen)
	f.refuseRuntimeType(args[0].typ)
	return f.applyBuiltin(name, args)
}

func (f *function) applyBuiltin(name string, args []operand) value {
	x := args[0]
	switch name {
	case "len", "cap":
		base, _ := pointee(x.typ)
		if a, ok := base.Underlying().(*types.Array); ok {
			return value{f.int(a.Len())}
		} else if name == "cap" {
			return x.val[2:]
		}
		return x.val[1:2]
	case "real", "SliceData", "StringData":
		return x.val[:1]
	case "imag":
		return x.val[1:]
	case "complex":
		return value{x.val[0], args[1].val[0]}
	case "min", "max":
		for _, y := range args[1:] {
			x.val = f.extreme(name == "max", x, y)
		}
		return x.val
	case "copy":
		return value{f.copyElements(f.elements(x), f.elements(args[1]))}
	case "clear":
		s := f.elements(x)
		f.repeat(s.length, nil, func(i *ir.Value) { f.clearMemory(s.elem, f.element(s, i).addr) })
		return nil
	case "Add":
		return value{f.Index(x.val[0], f.widened(args[1]).Value, 1)}
	case "Slice", "String":
		return f.view(name, x.val[0], f.widened(args[1]).Value)
	}
	panic("lower: unknown built-in function " + name)
}

func (f *function) extreme(greatest bool, x, y operand) value {
	ops := [2]ir.Op{ir.Min, ir.Max}
	var flags ir.Flags
	switch info := basicInfo(x.typ); {
	case info&types.IsString != 0:
		if greatest {
			return f.choose(f.less(x, y, false), func() value { return y.val }, x.val)
		}
		return f.choose(f.less(y, x, false), func() value { return y.val }, x.val)
	case info&types.IsFloat != 0:
		ops, flags = [2]ir.Op{ir.FMin, ir.FMax}, f.floatFlags()
	case info&types.IsUnsigned != 0:
		ops = [2]ir.Op{ir.MinU, ir.MaxU}
	}
	if greatest {
		return value{f.Flagged(ops[1], flags, x.val[0], y.val[0])}
	}
	return value{f.Flagged(ops[0], flags, x.val[0], y.val[0])}
}

// copyElements copies backward where a forward copy would overwrite what it has yet to read.
func (f *function) copyElements(dst, src sequence) *ir.Value {
	n := f.Op(ir.Min, dst.length, src.length)
	move := func(i *ir.Value) { f.copyMemory(dst.elem, f.element(dst, i).addr, f.element(src, i).addr) }
	f.If(f.Op(ir.Precedes, src.start, dst.start), nil, func(*ir.Value) {
		f.repeat(n, nil, func(i *ir.Value) { move(f.OpInt(ir.Add, f.Op(ir.Sub, n, i), -1)) })
	}, func(*ir.Value) {
		f.repeat(n, nil, move)
	})
	return n
}
