package lower

import (
	"cmp"
	"go/ast"
	"go/types"
	"reflect"

	"github.com/gander-gpu/gander/internal/ir"
)

// operand evaluates an expression as far as its place in memory, if it has one, so that a part of
// it can be read or written alone.
func (f *function) operand(e ast.Expr) operand { return f.deferred(e, false)() }

// deferred gives the function that checks and follows the operands of e. If ahead is set, it has read
// them all by then, so that an assignment in between does not matter.
func (f *function) deferred(e ast.Expr, ahead bool) func() operand {
	var x operand
	switch e := e.(type) {
	case *ast.ParenExpr:
		return f.deferred(e.X, ahead)
	case *ast.Ident:
		if v, ok := f.info().Uses[e].(*types.Var); ok {
			f.at(e.Pos())
			x = f.variable(v)
			return func() operand { return x }
		}
	case *ast.StarExpr:
		p := f.evaluated(e.X)
		return func() operand {
			f.at(e.Star)
			return f.dereference(p)
		}
	case *ast.SelectorExpr:
		f.typeOf(e)
		if s := f.info().Selections[e]; s == nil {
			if _, isVar := f.info().Uses[e.Sel].(*types.Var); isVar {
				return f.deferred(e.Sel, ahead)
			}
		} else if s.Kind() == types.FieldVal {
			base := f.base(e.X, ahead)
			return func() operand {
				x := base()
				f.at(e.X.End())
				return f.follow(x, s.Index())
			}
		}
	case *ast.IndexExpr:
		if fn, _ := f.namedFunction(e); fn == nil {
			return f.index(e, ahead)
		}
	}
	x = f.evaluated(e)
	return func() operand { return x }
}

// base is deferred for the left side of a selector or an index, which is read at once if it is a
// pointer or a slice.
func (f *function) base(e ast.Expr, ahead bool) func() operand {
	if !isIndirect(f.typeOf(e)) {
		return f.deferred(e, ahead)
	}
	x := f.evaluated(e)
	return func() operand { return x }
}

// dereference follows x if it is a pointer.
func (f *function) dereference(x operand) operand {
	elem, ok := pointee(x.typ)
	if !ok {
		return x
	}
	p := f.load(x)[0]
	f.checkNil(p)
	return operand{typ: elem, addr: p}
}

// follow selects fields within fields.
func (f *function) follow(x operand, path []int) operand {
	for _, i := range path {
		x = f.project(f.dereference(x), int64(i))
	}
	return x
}

// sequence is an array, a slice or a string.
type sequence struct {
	elem                    types.Type
	start, length, capacity *ir.Value // only a slice has a capacity
	stable                  bool
}

func (f *function) elements(x operand) sequence {
	switch t := x.typ.Underlying().(type) {
	case *types.Array:
		return sequence{elem: t.Elem(), start: f.spill(x), length: f.int(t.Len()), stable: x.stable}
	case *types.Slice:
		v := f.load(x)
		return sequence{elem: t.Elem(), start: v[0], length: v[1], capacity: v[2]}
	}
	v := f.load(x)
	return sequence{elem: types.Typ[types.Byte], start: v[0], length: v[1]}
}

func (f *function) element(s sequence, i *ir.Value) operand {
	return operand{typ: s.elem, addr: f.Index(s.start, i, f.shape(s.elem).size), stable: s.stable}
}

// bound is an index or a slice's bound, as an I64.
type bound struct {
	*ir.Value
	kind reflect.Kind // how a message prints it
}

// bound evaluates an index or a bound; one that is left out has no Value.
func (f *function) bound(e ast.Expr) bound {
	if e == nil {
		return bound{kind: reflect.Int64}
	}
	return f.widened(f.evaluated(e))
}

func (f *function) widened(x operand) bound {
	x = f.count(x)
	b := bound{f.convertInteger(f.shape(x.typ).leaves[0], x.val[0], leaf{typ: ir.I64, size: 8}), reflect.Int64}
	if basicInfo(x.typ)&types.IsUnsigned != 0 {
		b.kind = reflect.Uint64
	}
	return b
}

// count makes an integer of an index or a shift count, which may be an untyped constant such as 2.0.
func (f *function) count(x operand) operand {
	if basicInfo(x.typ)&types.IsInteger != 0 {
		return x
	}
	return operand{typ: types.Typ[types.Uint], val: value{f.Convert(ir.ToInt, ir.I64, x.val[0])}}
}

func (f *function) index(e *ast.IndexExpr, ahead bool) func() operand {
	t := f.typeOf(e.X)
	f.at(e.Lbrack)
	f.refuseRuntimeType(t)
	base := f.base(e.X, ahead)
	var i bound
	if ahead {
		i = f.bound(e.Index)
	}
	return func() operand {
		x := base()
		f.at(e.Lbrack)
		if x = f.dereference(x); !ahead {
			i = f.bound(e.Index)
			f.at(e.Lbrack)
		}
		if a, ok := x.typ.Underlying().(*types.Array); ok && i.Op == ir.Const && i.Imm < uint64(a.Len()) {
			return f.project(x, i.Int())
		}
		s := f.elements(x)
		f.checkBound(f.Op(ir.LtU, i.Value, s.length), "index out of range [%d]", "index out of range [%d] with length %d", i, s.length)
		return f.element(s, i.Value)
	}
}

func (f *function) slice(e *ast.SliceExpr) value {
	f.callsFirst(e.X, e.Low, e.High, e.Max)
	x := f.base(e.X, false)()
	low, high, limit := f.bound(e.Low), f.bound(e.High), f.bound(e.Max)
	f.at(e.Lbrack)
	s := f.elements(f.dereference(x))
	room, measure := s.capacity, "capacity"
	if room == nil {
		room, measure = s.length, "length"
	}
	low.Value, high.Value, limit.Value = cmp.Or(low.Value, f.int(0)), cmp.Or(high.Value, s.length), cmp.Or(limit.Value, room)
	const fault = "slice bounds out of range "
	// With its upper end known to be in range, this form of low <= high folds for x[i:i+n].
	ordered := func(low, high bound) *ir.Value {
		zero := f.int(0)
		return f.Op(ir.And, f.Op(ir.Le, zero, low.Value), f.Op(ir.Le, zero, f.Op(ir.Sub, high.Value, low.Value)))
	}
	switch {
	case e.Slice3:
		f.checkBound(f.Op(ir.LeU, limit.Value, room), fault+"[::%d]", fault+"[::%d] with "+measure+" %d", limit, room)
		f.checkBound(ordered(high, limit), fault+"[:%d:]", fault+"[:%d:%d]", high, limit.Value)
		f.checkBound(ordered(low, high), fault+"[%d::]", fault+"[%d:%d:]", low, high.Value)
	case e.High != nil:
		f.checkBound(f.Op(ir.LeU, high.Value, room), fault+"[:%d]", fault+"[:%d] with "+measure+" %d", high, room)
		fallthrough
	default:
		if !low.Is(0) {
			f.checkBound(ordered(low, high), fault+"[%d:]", fault+"[%d:%d]", low, high.Value)
		}
	}
	v := value{f.element(s, low.Value).addr, f.Op(ir.Sub, high.Value, low.Value), f.Op(ir.Sub, limit.Value, low.Value)}
	return v[:len(f.shape(f.typeOf(e)).leaves)]
}

var nilDereference = &ir.Message{Format: "runtime error: invalid memory address or nil pointer dereference"}

func (f *function) check(ok *ir.Value, m *ir.Message, operands ...*ir.Value) {
	if f.src == nil || !f.src.Unchecked || f.l.replay != nil {
		f.Check(ok, m, operands...)
	}
}

func (f *function) checkNil(p *ir.Value) { f.check(f.Op(ir.Ne, p, f.null()), nilDereference) }

func (f *function) checkBound(ok *ir.Value, negative, format string, x bound, limit *ir.Value) {
	const prefix = "runtime error: "
	m := &ir.Message{Format: prefix + format, Negative: prefix + negative, Kinds: []reflect.Kind{x.kind, reflect.Int64}}
	f.check(ok, m, x.Value, limit)
}
