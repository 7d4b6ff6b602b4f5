package lower

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/source"
)

// functionName gives the identifier by which e names a package-level function, or nil.
func functionName(info *types.Info, e ast.Expr) *ast.Ident {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return functionName(info, e.X)
	case *ast.IndexExpr:
		return functionName(info, e.X)
	case *ast.IndexListExpr:
		return functionName(info, e.X)
	case *ast.SelectorExpr:
		if info.Selections[e] == nil {
			return functionName(info, e.Sel)
		}
	case *ast.Ident:
		if _, ok := info.Uses[e].(*types.Func); ok {
			return e
		}
	}
	return nil
}

// namedFunction gives the package-level function that e names, if any, with its type arguments.
func (f *function) namedFunction(e ast.Expr) (fn *types.Func, args []types.Type) {
	id := functionName(f.info(), e)
	for arg := range f.info().Instances[id].TypeArgs.Types() {
		args = append(args, f.sub.apply(arg))
	}
	fn, _ = f.info().Uses[id].(*types.Func)
	return fn, args
}

// declared gives the symbol of a declared function or method.
func (f *function) declared(fn *types.Func, args []types.Type) *symbol {
	if host := f.hostFunction(fn); host != nil {
		return host
	}
	src, err := f.l.prog.Func(fn)
	if fault := (*source.Error)(nil); errors.As(err, &fault) {
		f.refuse("cannot call %s: %s", fn.Name(), fault.Reason)
	} else if err != nil {
		panic(err)
	}
	return f.l.instance(src, args)
}

func (f *function) call(e *ast.CallExpr) value {
	if name := builtinName(f.info(), e.Fun); name != "" {
		return f.builtin(name, e)
	}
	if f.info().TypeOf(e.Fun) == nil {
		f.refuseUntyped(e)
	}
	if f.info().Types[e.Fun].IsType() {
		x := f.evaluated(e.Args[0])
		f.at(e.Lparen)
		return f.convert(x, f.typeOf(e.Fun))
	}
	fn, typeArgs := f.namedFunction(e.Fun)
	if isPrintf(fn) {
		f.printf(e)
		return nil
	}
	sig := f.typeOf(e.Fun).Underlying().(*types.Signature)
	f.callsFirst(e.Fun)
	f.callsFirst(e.Args...)
	if s, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok && f.info().Selections[s] != nil && f.info().Selections[s].Kind() == types.MethodVal {
		recv, method := f.selectMethod(s)
		args := f.arguments(e, sig)
		return f.callMethod(recv, method, args)
	}
	if fn != nil && fn.Pkg().Path() == intrinsicPath {
		args := f.arguments(e, sig)
		if v, ok := f.intrinsic(fn.Name(), sig, typeArgs, args); ok {
			return v
		}
		return f.callValue(sig, f.funcValue(f.declared(fn, typeArgs)), args)
	}
	f.at(e.Pos())
	callee := f.expr(e.Fun)
	return f.callValue(sig, callee, f.arguments(e, sig))
}

// arguments evaluates the arguments of a call, and moves on to the position of the call itself.
func (f *function) arguments(e *ast.CallExpr, sig *types.Signature) value {
	given, fixed := f.spread(e.Args), sig.Params().Len()
	f.at(e.Lparen)
	gather := sig.Variadic() && !e.Ellipsis.IsValid()
	if gather {
		fixed--
	}
	var args value
	for i, x := range given[:fixed] {
		args = append(args, f.assignable(x, sig.Params().At(i).Type())...)
	}
	if !gather {
		return args
	}
	return append(args, f.gather(sig.Params().At(fixed).Type(), given[fixed:])...)
}

// gather makes a slice of type t of a call's last arguments.
func (f *function) gather(t types.Type, given []operand) value {
	if len(given) == 0 {
		return f.zero(t)
	}
	elem := t.Underlying().(*types.Slice).Elem()
	parts := make([]part, len(given))
	for i, x := range given {
		parts[i] = part{int64(i), f.assignable(x, elem)}
	}
	return f.sliceOf(elem, int64(len(parts)), parts)
}

func (f *function) scalars(list *types.Tuple) []ir.Type {
	var scalars []ir.Type
	for v := range list.Variables() {
		scalars = append(scalars, f.shape(v.Type()).scalars()...)
	}
	return scalars
}

// callValue calls a function value.
func (f *function) callValue(sig *types.Signature, fn, args value) value {
	f.checkNil(fn[0])
	l := f.l
	callee := &ir.Callee{Name: "function", Resolve: func(number uint64) *ir.Func {
		// Only a symbol that is one of several guesses can be of the wrong type.
		if s := l.symbols[number]; s.code != nil && (fn[0].Op == ir.Symbol || types.Identical(s.typ.Underlying(), sig)) {
			return s.code()
		}
		return nil
	}}
	return f.Call(callee, fn[0], f.scalars(sig.Results()), slices.Concat(fn[1:], args)...)
}

func (f *function) callSymbol(s *symbol, args value) value {
	return f.callValue(s.typ.(*types.Signature), f.funcValue(s), args)
}

// callRuntime calls one of the functions in which package intrinsic spells out a part of the language.
func (f *function) callRuntime(name string, args ...*ir.Value) value {
	fn, err := f.l.intrinsicSource(name)
	if err != nil {
		panic(err)
	}
	return f.callSymbol(f.l.instance(fn, nil), args)
}

func (f *function) selectMethod(e *ast.SelectorExpr) (recv operand, method *types.Func) {
	x := f.operand(e.X)
	f.at(e.X.End())
	return f.receiver(x, f.info().Selections[e].Obj().(*types.Func))
}

// receiver finds the method of x that has the name of the given one, and the value that it receives:
// x or a field embedded in it, with its address taken or followed.
func (f *function) receiver(x operand, named *types.Func) (recv operand, method *types.Func) {
	obj, path, _ := types.LookupFieldOrMethod(x.typ, true, named.Pkg(), named.Name())
	method, ok := obj.(*types.Func)
	if !ok {
		f.refuse("cannot call %s.%s: its package is not registered; call gander.Register in that package", typeName(x.typ), named.Name())
	}
	x = f.follow(x, path[:len(path)-1])
	if !isPointer(method.Signature().Recv().Type()) {
		x = f.dereference(x)
	} else if !isPointer(x.typ) {
		x = operand{typ: types.NewPointer(x.typ), val: value{f.spill(x)}}
	}
	return f.held(x.typ, f.load(x)), method
}

func (f *function) callMethod(recv operand, method *types.Func, args value) value {
	if types.IsInterface(recv.typ) {
		return f.invoke(recv.val, method, args)
	}
	base, _ := pointee(recv.typ)
	typeArgs := slices.Collect(types.Unalias(base).(*types.Named).TypeArgs().Types())
	return f.callSymbol(f.declared(method, typeArgs), slices.Concat(f.load(recv), args))
}

// methodValue binds a receiver, which becomes what the function captures.
func (f *function) methodValue(e *ast.SelectorExpr, t types.Type) value {
	recv, method := f.selectMethod(e)
	if types.IsInterface(recv.typ) {
		f.checkNil(recv.val[0])
	}
	code := f.l.newSymbol(t, func() *ir.Func {
		return f.thunk(method.Name(), method.Signature().Params(), func(g *function, args []value) value {
			return g.callMethod(g.held(recv.typ, g.load(operand{typ: recv.typ, addr: g.env})), method, slices.Concat(args...))
		})
	})
	return value{f.symbol(code), f.fresh(recv.typ, f.load(recv))}
}

// methodExpression gives the function T.M.
func (f *function) methodExpression(t types.Type, named *types.Func) *symbol {
	if obj, _, _ := types.LookupFieldOrMethod(t, false, named.Pkg(), named.Name()); obj != nil {
		named = obj.(*types.Func)
	}
	sig := named.Signature()
	params := slices.AppendSeq([]*types.Var{types.NewParam(0, nil, "", t)}, sig.Params().Variables())
	sig = types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), sig.Results(), sig.Variadic())
	return f.l.newSymbol(sig, func() *ir.Func {
		return f.thunk(named.Name(), sig.Params(), func(g *function, args []value) value {
			recv, method := g.receiver(g.held(t, args[0]), named)
			return g.callMethod(recv, method, slices.Concat(args[1:]...))
		})
	})
}
