package lower

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/gander-gpu/gander/internal/ir"
)

func (f *function) typeSymbol(t types.Type) *ir.Value {
	s := f.shape(types.Default(t))
	if s.symbol == nil {
		s.symbol = f.l.newSymbol(s.typ, nil)
	}
	return f.symbol(s.symbol)
}

// box makes an interface value.
func (f *function) box(x operand) value {
	return value{f.typeSymbol(x.typ), f.spill(f.held(x.typ, f.load(x)))}
}

// content gives what x holds, as a t.
func (f *function) content(x value, t types.Type) value {
	if types.IsInterface(t) {
		return x
	}
	return f.load(operand{typ: t, addr: x[1], stable: true})
}

// dispatch runs code that depends on the dynamic type of x, which is not nil. For each type that x may
// hold and for which fits, if set, is true, body gets the content and the arguments.
func (f *function) dispatch(name string, x value, sig *types.Signature, args value, fits func(types.Type) bool,
	body func(g *function, content operand, args []value) value,
) value {
	made := map[uint64]*ir.Func{}
	callee := &ir.Callee{Name: name, Resolve: func(number uint64) *ir.Func {
		s := f.l.symbols[number]
		if made[number] == nil && s.code == nil && (fits == nil || fits(s.typ)) {
			made[number] = f.thunk(name, sig.Params(), func(g *function, args []value) value {
				return body(g, operand{typ: s.typ, addr: g.env, stable: true}, args)
			})
		}
		return made[number]
	}}
	return f.Call(callee, x[0], f.scalars(sig.Results()), slices.Concat(x[1:], args)...)
}

func signature(params []types.Type, results ...types.Type) *types.Signature {
	tuple := func(list []types.Type) *types.Tuple {
		vars := make([]*types.Var, len(list))
		for i, t := range list {
			vars[i] = types.NewParam(0, nil, "", t)
		}
		return types.NewTuple(vars...)
	}
	return types.NewSignatureType(nil, nil, nil, tuple(params), tuple(results), false)
}

// invoke calls a method of an interface.
func (f *function) invoke(x value, method *types.Func, args value) value {
	f.checkNil(x[0])
	fits := func(t types.Type) bool {
		obj, _, _ := types.LookupFieldOrMethod(t, false, method.Pkg(), method.Name())
		return obj != nil && types.Identical(obj.Type(), method.Type()) || x[0].Op == ir.Symbol
	}
	return f.dispatch(method.Name(), x, method.Signature(), args, fits, func(g *function, content operand, args []value) value {
		g.checkWrapper(content, method)
		recv, concrete := g.receiver(content, method)
		return g.callMethod(recv, concrete, slices.Concat(args...))
	})
}

// checkWrapper stops a call by way of an interface that reaches a value method through a nil pointer.
func (f *function) checkWrapper(x operand, method *types.Func) {
	elem, indirect := pointee(x.typ)
	obj, path, _ := types.LookupFieldOrMethod(elem, false, method.Pkg(), method.Name())
	named, ok := types.Unalias(elem).(*types.Named)
	if !ok || !indirect || obj == nil || len(path) > 1 {
		return
	}
	name := named.Obj().Name()
	if named.TypeArgs().Len() > 0 {
		name += "[...]"
	}
	text := fmt.Sprintf("value method %s.%s.%s called using nil *%[2]s pointer", linkName(named.Obj().Pkg()), name, method.Name())
	f.check(f.Op(ir.Ne, f.load(x)[0], f.null()), &ir.Message{Format: text})
}

// holds tells whether the assertion x.(t) holds.
func (f *function) holds(x value, t types.Type) *ir.Value {
	wanted, ok := t.Underlying().(*types.Interface)
	if !ok {
		return f.Op(ir.Eq, x[0], f.typeSymbol(t))
	}
	return f.choose(f.Op(ir.Ne, x[0], f.null()), func() value {
		return f.dispatch("implements", x, signature(nil, types.Typ[types.Bool]), nil, nil, func(g *function, content operand, _ []value) value {
			return value{g.Bool(types.Implements(content.typ, wanted))}
		})
	}, value{f.Bool(false)})[0]
}

// assertion lowers x.(T); result is T, or a tuple if the program asks whether it holds.
func (f *function) assertion(e *ast.TypeAssertExpr, result types.Type) value {
	x, from, to := f.ordered(e.X), f.typeOf(e.X), f.typeOf(e.Type)
	f.at(e.Lparen)
	ok := f.holds(x, to)
	if _, asks := result.(*types.Tuple); asks {
		return append(f.choose(ok, func() value { return f.content(x, to) }, f.zero(to)), ok)
	}
	f.When(f.Op(ir.Not, ok), func() {
		subject := runtimeName(from)
		if types.IsInterface(to) {
			subject = "interface"
		}
		f.When(f.Op(ir.Eq, x[0], f.null()), func() {
			f.panicText("interface conversion: %s is nil, not %s", subject, runtimeName(to))
		})
		f.dispatch("assertion", x, signature(nil), nil, nil, func(g *function, content operand, _ []value) value {
			if wanted, ok := to.Underlying().(*types.Interface); !ok {
				g.panicText("interface conversion: %s is %s, not %s%s", subject, runtimeName(content.typ), runtimeName(to), distinction(content.typ, to))
			} else if missing, _ := types.MissingMethod(content.typ, wanted, true); missing != nil {
				g.panicText("interface conversion: %s is not %s: missing method %s", runtimeName(content.typ), runtimeName(to), missing.Name())
			}
			return nil
		})
		f.Emit(ir.Unreachable, ir.Void, 0)
	})
	return f.content(x, to)
}

// distinction is what Go's runtime adds to tell apart two types that it writes alike.
func distinction(a, b types.Type) string {
	home := func(t types.Type) *types.Package {
		if named, ok := types.Unalias(t).(*types.Named); ok {
			return named.Obj().Pkg()
		}
		return nil
	}
	switch {
	case runtimeName(a) != runtimeName(b):
		return ""
	case home(a) != home(b):
		return " (types from different packages)"
	}
	return " (types from different scopes)"
}

func (f *function) equalInterfaces(x, y value) *ir.Value {
	boolean := types.Typ[types.Bool]
	sameType := f.Op(ir.Eq, x[0], y[0])
	return f.choose(f.Op(ir.And, sameType, f.Op(ir.Ne, x[0], f.null())), func() value {
		sig := signature([]types.Type{types.Typ[types.UnsafePointer]}, boolean)
		return f.dispatch("equal", x, sig, y[1:], nil, func(g *function, content operand, args []value) value {
			if !types.Comparable(content.typ) {
				g.panicText("runtime error: comparing uncomparable type %s", runtimeName(content.typ))
				return value{g.Bool(false)}
			}
			return value{g.equal(content, operand{typ: content.typ, addr: args[0][0]})}
		})
	}, value{sameType})[0]
}

// panicText panics with a text that is known now.
func (f *function) panicText(format string, args ...any) {
	f.Check(f.Bool(false), &ir.Message{Format: strings.ReplaceAll(fmt.Sprintf(format, args...), "%", "%%")})
}
