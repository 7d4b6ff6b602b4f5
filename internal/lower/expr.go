package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"strconv"

	"github.com/gander-gpu/gander/internal/ir"
)

var one = constant.MakeInt64(1)

func (f *function) typeOf(e ast.Expr) types.Type {
	t := f.info().TypeOf(e)
	if t == nil || t == types.Typ[types.Invalid] {
		f.refuseUntyped(e)
	}
	return f.sub.apply(t)
}

// ordered evaluates an expression that stands alone in its statement.
func (f *function) ordered(e ast.Expr) value {
	f.callsFirst(e)
	return f.expr(e)
}

// callsFirst evaluates the calls in expressions, from left to right. The language leaves open when
// the variables around a call are read; the Go compiler reads them after it, and so must Gander.
func (f *function) callsFirst(list ...ast.Expr) {
	for _, e := range list {
		if e == nil {
			continue
		}
		ast.Inspect(e, func(n ast.Node) bool {
			e, ok := n.(ast.Expr)
			if tv := f.info().Types[e]; !ok || tv.Value != nil || tv.IsType() {
				return false
			}
			if f.goesFirst(e) {
				f.early[e] = f.expr(e)
				return false
			}
			_, isFunc := e.(*ast.FuncLit)
			return !isFunc
		})
	}
}

func (f *function) goesFirst(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CallExpr:
		return !f.info().Types[e.Fun].IsType()
	case *ast.BinaryExpr:
		return e.Op == token.LAND || e.Op == token.LOR
	case *ast.SliceExpr, *ast.TypeAssertExpr:
		return true
	}
	return false
}

// evaluated gives the value of an expression together with its type.
func (f *function) evaluated(e ast.Expr) operand { return f.held(f.typeOf(e), f.expr(e)) }

// expr evaluates an expression, whose calls callsFirst may have evaluated already.
func (f *function) expr(e ast.Expr) value {
	if v, ok := f.early[e]; ok {
		delete(f.early, e)
		return v
	}
	if call, ok := e.(*ast.CallExpr); ok && f.info().Types[e].Value == nil {
		return f.call(call)
	}
	t := f.typeOf(e)
	switch tv := f.info().Types[e]; {
	case tv.Value != nil:
		return f.constant(t, tv.Value)
	case tv.IsNil():
		return f.zero(t)
	}
	if fn, args := f.namedFunction(e); isPrintf(fn) {
		f.at(e.Pos())
		f.refuse("cannot use kernel.Printf as a value: its format must be known where it is called; call it by name")
	} else if fn != nil {
		return f.funcValue(f.declared(fn, args))
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return f.expr(e.X)
	case *ast.FuncLit:
		return f.funcLit(e)
	case *ast.CompositeLit:
		return f.compositeLit(e, t)
	case *ast.UnaryExpr:
		return f.unary(e)
	case *ast.BinaryExpr:
		return f.binary(e)
	case *ast.SliceExpr:
		return f.slice(e)
	case *ast.TypeAssertExpr:
		return f.assertion(e, t)
	case *ast.SelectorExpr:
		if s := f.info().Selections[e]; s != nil && s.Kind() == types.MethodVal {
			return f.methodValue(e, t)
		} else if s != nil && s.Kind() == types.MethodExpr {
			return f.funcValue(f.methodExpression(f.typeOf(e.X), s.Obj().(*types.Func)))
		}
	}
	return f.load(f.operand(e))
}

func (f *function) constant(t types.Type, c constant.Value) value {
	info, leaves := basicInfo(types.Default(t)), f.shape(t).leaves
	switch {
	case info&types.IsBoolean != 0:
		return value{f.Bool(constant.BoolVal(c))}
	case info&types.IsString != 0:
		return f.text(constant.StringVal(c))
	case info&types.IsInteger != 0:
		c = constant.ToInt(c)
		if n, exact := constant.Int64Val(c); exact {
			return value{f.Int(leaves[0].typ, n)}
		}
		n, _ := constant.Uint64Val(c)
		return value{f.Const(leaves[0].typ, n)}
	case info&types.IsComplex != 0:
		c = constant.ToComplex(c)
		return value{f.float(leaves[0].typ, constant.Real(c)), f.float(leaves[0].typ, constant.Imag(c))}
	}
	return value{f.float(leaves[0].typ, c)}
}

// float rounds a constant once. Constants have no negative zero, not even by underflow.
func (f *function) float(t ir.Type, c constant.Value) *ir.Value {
	x, _ := constant.Float64Val(constant.ToFloat(c))
	if t == ir.F32 {
		single, _ := constant.Float32Val(constant.ToFloat(c))
		x = float64(single)
	}
	if x == 0 {
		x = math.Abs(x)
	}
	return f.Float(t, x)
}

func (f *function) text(s string) value {
	name := strconv.Quote(s[:min(len(s), 24)])
	return value{f.Global(f.l.table(name, []byte(s))), f.int(int64(len(s)))}
}

func (f *function) compositeLit(e *ast.CompositeLit, t types.Type) value {
	if elem, ok := pointee(t); ok { // in []*T{{...}}, the & is implied
		return value{f.fresh(elem, f.compositeLit(e, elem))}
	}
	f.at(e.Pos())
	f.refuseRuntimeType(t)
	var parts []part
	var next, length int64
	for _, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			next, element = f.literalKey(t, pair.Key), pair.Value
		}
		var typ types.Type
		if s, ok := t.Underlying().(*types.Slice); ok {
			typ = s.Elem()
		} else {
			typ, _, _ = f.member(t, next)
		}
		v := f.assignable(f.evaluated(element), typ)
		if s, ok := t.Underlying().(*types.Struct); !ok || s.Field(int(next)).Name() != "_" {
			parts = append(parts, part{next, v})
		}
		next++
		length = max(length, next)
	}
	if s, ok := t.Underlying().(*types.Slice); ok {
		return f.sliceOf(s.Elem(), length, parts)
	}
	return f.compose(t, parts)
}

func (f *function) literalKey(t types.Type, key ast.Expr) int64 {
	s, ok := t.Underlying().(*types.Struct)
	if !ok {
		f.typeOf(key)
		n, _ := constant.Int64Val(constant.ToInt(f.info().Types[key].Value))
		return n
	}
	i := 0
	for s.Field(i).Name() != key.(*ast.Ident).Name {
		i++
	}
	return int64(i)
}

// sliceOf makes a slice of a new array.
func (f *function) sliceOf(elem types.Type, length int64, parts []part) value {
	array := types.NewArray(elem, length)
	return value{f.fresh(array, f.compose(array, parts)), f.int(length), f.int(length)}
}

func (f *function) unary(e *ast.UnaryExpr) value {
	switch e.Op {
	case token.AND:
		if _, literal := ast.Unparen(e.X).(*ast.CompositeLit); literal {
			return value{f.fresh(f.typeOf(e.X), f.expr(e.X))}
		}
		return value{f.spill(f.operand(e.X))}
	case token.ARROW:
		f.at(e.OpPos)
		f.refuse(noChannels)
	}
	x, s := f.expr(e.X), f.shape(f.typeOf(e))
	f.at(e.OpPos)
	v := make(value, len(x))
	for i, l := range s.leaves {
		switch {
		case e.Op == token.ADD:
			v[i] = x[i]
		case e.Op == token.NOT:
			v[i] = f.Op(ir.Not, x[i])
		case e.Op == token.XOR:
			v[i] = f.wrap(l, f.OpInt(ir.Xor, x[i], -1))
		case l.typ.IsFloat():
			v[i] = f.floatOp(ir.FNeg, x[i])
		default:
			v[i] = f.wrap(l, f.Op(ir.Sub, f.Const(l.typ, 0), x[i]))
		}
	}
	return v
}

func (f *function) binary(e *ast.BinaryExpr) value {
	right := func() value { return f.ordered(e.Y) }
	switch e.Op {
	case token.LAND:
		return f.choose(f.ordered(e.X)[0], right, value{f.Bool(false)})
	case token.LOR:
		return f.choose(f.Op(ir.Not, f.ordered(e.X)[0]), right, value{f.Bool(true)})
	}
	x, y := f.evaluated(e.X), f.evaluated(e.Y)
	f.at(e.OpPos)
	switch e.Op {
	case token.EQL:
		return value{f.equalOperands(x, y)}
	case token.NEQ:
		return value{f.Op(ir.Not, f.equalOperands(x, y))}
	case token.LSS, token.LEQ:
		return value{f.less(x, y, e.Op == token.LEQ)}
	case token.GTR, token.GEQ:
		return value{f.less(y, x, e.Op == token.GEQ)}
	}
	return f.arithmetic(e.Op, x, y)
}
