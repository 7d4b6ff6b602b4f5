package lower

import (
	"go/token"
	"go/types"

	"github.com/gander-gpu/gander/internal/ir"
)

var (
	divideByZero  = &ir.Message{Format: "runtime error: integer divide by zero"}
	negativeShift = &ir.Message{Format: "runtime error: negative shift amount"}

	integerOps = map[token.Token]ir.Op{
		token.ADD: ir.Add, token.SUB: ir.Sub, token.MUL: ir.Mul, token.AND: ir.And, token.OR: ir.Or, token.XOR: ir.Xor,
	}
	floatOps = map[token.Token]ir.Op{token.ADD: ir.FAdd, token.SUB: ir.FSub, token.MUL: ir.FMul, token.QUO: ir.FDiv}
)

func (f *function) floatFlags() ir.Flags {
	if f.src != nil && f.src.FastMath && f.l.replay == nil {
		return ir.Fast
	}
	return 0
}

func (f *function) floatOp(op ir.Op, args ...*ir.Value) *ir.Value {
	return f.Flagged(op, f.floatFlags(), args...)
}

// arithmetic applies a binary operator that gives a value of its left operand's type.
func (f *function) arithmetic(op token.Token, x, y operand) value {
	switch info := basicInfo(x.typ); {
	case info&types.IsString != 0 && f.l.replay != nil:
		return f.joined(x, y)[:2]
	case info&types.IsString != 0:
		f.refuse("cannot join strings: it allocates; pass the parts to kernel.Printf")
	case info&types.IsComplex != 0:
		return f.complexArithmetic(op, x.val, y.val)
	case info&types.IsFloat != 0:
		return value{f.floatOp(floatOps[op], x.val[0], y.val[0])}
	}
	l, a, b := f.shape(x.typ).leaves[0], x.val[0], y.val[0]
	switch op {
	case token.SHL, token.SHR:
		a = f.shift(op, l, a, f.count(y))
	case token.QUO, token.REM:
		a = f.divide(op, l, a, b)
	case token.AND_NOT:
		a = f.Op(ir.And, a, f.OpInt(ir.Xor, b, -1))
	default:
		a = f.Op(integerOps[op], a, b)
	}
	return value{f.wrap(l, a)}
}

func (f *function) divide(op token.Token, l leaf, x, y *ir.Value) *ir.Value {
	f.check(f.OpInt(ir.Ne, y, 0), divideByZero)
	zero := f.Const(l.typ, 0)
	switch {
	case !l.signed && op == token.QUO:
		return f.Op(ir.DivU, x, y)
	case !l.signed:
		return f.Op(ir.RemU, x, y)
	}
	// Only the lowest integer divided by -1 overflows.
	overflows := f.Op(ir.And, f.OpInt(ir.Eq, y, -1), f.OpInt(ir.Eq, x, -1<<(l.typ.Bits()-1)))
	if op == token.QUO {
		return f.Op(ir.Select, overflows, x, f.Op(ir.Div, x, y))
	}
	return f.Op(ir.Select, overflows, zero, f.Op(ir.Rem, x, y))
}

func (f *function) shift(op token.Token, l leaf, x *ir.Value, count operand) *ir.Value {
	n, width := count.val[0], int64(l.typ.Bits())
	if f.shape(count.typ).leaves[0].signed && basicInfo(count.typ)&types.IsUntyped == 0 {
		f.check(f.Op(ir.Le, f.Const(n.Type, 0), n), negativeShift)
	}
	inRange, n := f.OpInt(ir.LtU, n, width), f.Resize(l.typ, n)
	switch {
	case op == token.SHL:
		x = f.Op(ir.Shl, x, n)
	case l.signed:
		return f.Op(ir.Shr, x, f.Op(ir.Select, inRange, n, f.Int(l.typ, width-1)))
	default:
		x = f.Op(ir.ShrU, x, n)
	}
	return f.Op(ir.Select, inRange, x, f.Const(l.typ, 0))
}

func (f *function) complexArithmetic(op token.Token, x, y value) value {
	if op == token.ADD || op == token.SUB {
		return value{f.floatOp(floatOps[op], x[0], y[0]), f.floatOp(floatOps[op], x[1], y[1])}
	}
	// Go multiplies and divides in float64, whatever the operands' precision.
	result, work := x[0].Type, ir.F64
	if f.floatFlags() != 0 && op == token.MUL {
		work = result
	}
	a, b := f.convertFloat(x[0], work), f.convertFloat(x[1], work)
	c, d := f.convertFloat(y[0], work), f.convertFloat(y[1], work)
	var v value
	if op == token.QUO {
		v = f.callRuntime("ComplexDiv", a, b, c, d)
	} else {
		v = value{
			f.floatOp(ir.FSub, f.floatOp(ir.FMul, a, c), f.floatOp(ir.FMul, b, d)),
			f.floatOp(ir.FAdd, f.floatOp(ir.FMul, a, d), f.floatOp(ir.FMul, b, c)),
		}
	}
	return value{f.convertFloat(v[0], result), f.convertFloat(v[1], result)}
}

// less compares ordered operands of one type.
func (f *function) less(x, y operand, orEqual bool) *ir.Value {
	a, b := x.val[0], y.val[0]
	ops := [2]ir.Op{ir.Lt, ir.Le}
	switch info := basicInfo(x.typ); {
	case info&types.IsString != 0:
		a, b = f.compareStrings(x.val, y.val), f.int(0)
	case info&types.IsFloat != 0:
		ops = [2]ir.Op{ir.FLt, ir.FLe}
	case info&types.IsUnsigned != 0:
		ops = [2]ir.Op{ir.LtU, ir.LeU}
	}
	if orEqual {
		return f.Op(ops[1], a, b)
	}
	return f.Op(ops[0], a, b)
}

func (f *function) compareStrings(x, y value) *ir.Value {
	return f.callRuntime("CompareStrings", x[0], x[1], y[0], y[1])[0]
}

func isUntypedNil(t types.Type) bool { return t == types.Typ[types.UntypedNil] }

// equalOperands compares operands of which one is assignable to the other's type.
func (f *function) equalOperands(x, y operand) *ir.Value {
	if isUntypedNil(x.typ) || types.IsInterface(y.typ) && !types.IsInterface(x.typ) {
		x, y = y, x
	}
	if isUntypedNil(y.typ) {
		return f.Op(ir.Eq, f.load(x)[0], f.null())
	}
	return f.equal(x, f.held(x.typ, f.assignable(y, x.typ)))
}

// equal compares operands of one type.
func (f *function) equal(x, y operand) *ir.Value {
	s := f.shape(x.typ)
	if s.large {
		same := ir.NewVar(f.Bool(true))
		f.eachPart(x.typ, value{x.addr, y.addr}, []*ir.Var{same}, func(t types.Type, p []*ir.Value) {
			same.Value = f.alsoEqual(same.Value, operand{typ: t, addr: p[0]}, operand{typ: t, addr: p[1]})
		})
		return same.Value
	}
	same := f.Bool(true)
	switch t := x.typ.Underlying().(type) {
	case *types.Struct:
		for i := range int64(t.NumFields()) {
			if t.Field(int(i)).Name() != "_" {
				same = f.alsoEqual(same, f.project(x, i), f.project(y, i))
			}
		}
		return same
	case *types.Array:
		for i := int64(0); i < t.Len() && s.size > 0; i++ {
			same = f.alsoEqual(same, f.project(x, i), f.project(y, i))
		}
		return same
	case *types.Interface:
		return f.equalInterfaces(f.load(x), f.load(y))
	case *types.Slice, *types.Signature: // one of which is nil
		return f.Op(ir.Eq, f.load(x)[0], f.load(y)[0])
	}
	a, b := f.load(x), f.load(y)
	if basicInfo(x.typ)&types.IsString != 0 {
		return f.OpInt(ir.Eq, f.compareStrings(a, b), 0)
	}
	for i, l := range s.leaves {
		switch {
		case l.typ == ir.Bool:
			same = f.Op(ir.Not, f.Op(ir.Xor, a[i], b[i]))
		case l.typ.IsFloat():
			same = f.Op(ir.And, same, f.Op(ir.FEq, a[i], b[i]))
		default:
			same = f.Op(ir.Eq, a[i], b[i])
		}
	}
	return same
}

// alsoEqual stops at the first difference where going on could panic, as comparing interfaces can.
func (f *function) alsoEqual(same *ir.Value, x, y operand) *ir.Value {
	if !f.shape(x.typ).pointers {
		return f.Op(ir.And, same, f.equal(x, y))
	}
	return f.choose(same, func() value { return value{f.equal(x, y)} }, value{f.Bool(false)})[0]
}
