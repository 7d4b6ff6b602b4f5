package lower

import (
	"go/ast"
	"go/constant"
	"go/types"
	"reflect"
	"strings"

	"github.com/gander-gpu/gander/internal/ir"
)

// message is the text of a panic or a Printf, with the values that the host needs to format it.
type message struct {
	ir.Message
	words value
}

var basicKinds = map[types.BasicKind]reflect.Kind{
	types.Bool: reflect.Bool, types.String: reflect.String, types.Uintptr: reflect.Uintptr,
	types.Int: reflect.Int, types.Int8: reflect.Int8, types.Int16: reflect.Int16,
	types.Int32: reflect.Int32, types.Int64: reflect.Int64,
	types.Uint: reflect.Uint, types.Uint8: reflect.Uint8, types.Uint16: reflect.Uint16,
	types.Uint32: reflect.Uint32, types.Uint64: reflect.Uint64,
	types.Float32: reflect.Float32, types.Float64: reflect.Float64,
	types.Complex64: reflect.Complex64, types.Complex128: reflect.Complex128,
}

// add makes x the next operand, if it is a boolean, a number or a string.
func (m *message) add(f *function, x operand) bool {
	basic, ok := types.Default(x.typ).Underlying().(*types.Basic)
	if !ok || basicKinds[basic.Kind()] == reflect.Invalid {
		return false
	}
	m.Kinds, m.words = append(m.Kinds, basicKinds[basic.Kind()]), append(m.words, f.load(x)...)
	return true
}

// formatted reads a format and its operands.
func (f *function) formatted(call *ast.CallExpr, list []ast.Expr) *message {
	name := types.ExprString(call.Fun)
	f.at(call.Pos())
	if len(list) == 0 || f.info().Types[list[0]].Value == nil || call.Ellipsis.IsValid() {
		f.refuse("cannot call %s with a format or a list of operands that is not fixed; write them out in the call", name)
	}
	m := &message{Message: ir.Message{Format: constant.StringVal(f.info().Types[list[0]].Value)}}
	f.callsFirst(list[1:]...)
	for _, x := range f.spread(list[1:]) {
		if !m.add(f, x) {
			f.at(call.Pos())
			f.refuse("cannot format a %s with %s; pass its booleans, numbers and strings one by one", typeName(x.typ), name)
		}
	}
	return m
}

func isPrintf(fn *types.Func) bool {
	return fn != nil && fn.Pkg().Path() == kernelPath && fn.Name() == "Printf"
}

func (f *function) printf(e *ast.CallExpr) {
	f.ordered(e.Args[0])
	m := f.formatted(e, e.Args[1:])
	f.at(e.Lparen)
	f.Emit(ir.Print, ir.Void, 0, m.words...).Aux = &m.Message
}

// panicCall lowers panic(x). Where x is made by fmt or errors, the host does that part.
func (f *function) panicCall(e *ast.CallExpr) {
	arg := ast.Unparen(e.Args[0])
	if call, ok := arg.(*ast.CallExpr); ok {
		switch qualifiedName(f.info(), call.Fun) {
		case "fmt.Sprintf", "fmt.Errorf":
			m := f.formatted(call, call.Args)
			f.at(e.Lparen)
			f.Check(f.Bool(false), &m.Message, m.words...)
			return
		case "errors.New":
			arg = call.Args[0]
		}
	}
	f.callsFirst(arg)
	x := f.evaluated(arg)
	f.at(e.Lparen)
	if isUntypedNil(x.typ) || types.IsInterface(x.typ) {
		f.When(f.Op(ir.Eq, x.val[0], f.null()), func() {
			f.panicText("panic called with nil argument")
		})
		f.dispatch("panic", x.val, signature(nil), nil, nil, func(g *function, content operand, _ []value) value {
			g.panicWith(content)
			return nil
		})
		f.Emit(ir.Unreachable, ir.Void, 0)
		return
	}
	f.panicWith(x)
}

// qualifiedName gives the import path and name that e selects from a package, registered or not.
func qualifiedName(info *types.Info, e ast.Expr) string {
	if s, ok := e.(*ast.SelectorExpr); ok {
		id, _ := s.X.(*ast.Ident)
		if pkg, ok := info.Uses[id].(*types.PkgName); ok {
			return pkg.Imported().Path() + "." + s.Sel.Name
		}
	}
	return ""
}

func (f *function) panicWith(x operand) {
	var m message
	f.describe(&m, x, true)
	if len(m.words) == 2 && m.words[0].Op == ir.Global && m.Format == "%v" && m.words[1].Is(int64(len(m.words[0].Aux.(*ir.Table).Data))) {
		m = message{Message: ir.Message{Format: strings.ReplaceAll(string(m.words[0].Aux.(*ir.Table).Data), "%", "%%")}}
	}
	f.Check(f.Bool(false), &m.Message, m.words...)
}

// describe adds x to m as the verb %v writes it. Package fmt calls no method of an unexported field.
func (f *function) describe(m *message, x operand, exported bool) {
	for _, name := range []string{"Error", "String"} {
		obj, _, _ := types.LookupFieldOrMethod(x.typ, false, nil, name)
		if method, ok := obj.(*types.Func); ok && exported && types.Identical(method.Type(), signature(nil, types.Typ[types.String])) {
			recv, method := f.receiver(x, method)
			x = operand{typ: types.Typ[types.String], val: f.callMethod(recv, method, nil)}
		}
	}
	if m.add(f, x) {
		m.Format += "%v"
		return
	}
	var parts int64
	brackets := "[]"
	switch t := x.typ.Underlying().(type) {
	case *types.Struct:
		parts, brackets = int64(t.NumFields()), "{}"
	case *types.Array:
		parts = t.Len()
	default:
		parts = maxLeaves + 1
	}
	if parts > maxLeaves {
		f.refuse("cannot panic with a %s; use a string, a number, a small struct of them, or fmt.Sprintf", typeName(x.typ))
	}
	m.Format += brackets[:1]
	for i := range parts {
		if i > 0 {
			m.Format += " "
		}
		s, isStruct := x.typ.Underlying().(*types.Struct)
		f.describe(m, f.project(x, i), exported && (!isStruct || s.Field(int(i)).Exported()))
	}
	m.Format += brackets[1:]
}
