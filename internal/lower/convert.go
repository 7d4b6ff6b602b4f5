package lower

import (
	"go/types"
	"reflect"

	"github.com/gander-gpu/gander/internal/ir"
)

// assignable gives x as a value of a type to which it may be assigned.
func (f *function) assignable(x operand, to types.Type) value {
	switch {
	case isUntypedNil(x.typ):
		return f.zero(to)
	case types.IsInterface(to) && !types.IsInterface(x.typ):
		return f.box(x)
	}
	return f.load(x)
}

var shortSlice = &ir.Message{
	Format: "runtime error: cannot convert slice with length %d to array or pointer to array with length %d",
	Kinds:  []reflect.Kind{reflect.Int64, reflect.Int64},
}

// convert lowers the conversion to(x).
func (f *function) convert(x operand, to types.Type) value {
	from, into := basicInfo(x.typ), basicInfo(to)
	_, fromSlice := x.typ.Underlying().(*types.Slice)
	target, toPointer := pointee(to)
	array, toArray := target.Underlying().(*types.Array)
	switch {
	case types.IsInterface(to) || isUntypedNil(x.typ):
		return f.assignable(x, to)
	case (from^into)&types.IsString != 0 && f.l.replay != nil && holdsBytes(x.typ) && holdsBytes(to):
		return f.joined(x)[:len(f.shape(to).leaves)]
	case (from^into)&types.IsString != 0:
		f.refuse("cannot convert %s to %s: it allocates; index the string, or use an array of bytes", typeName(x.typ), typeName(to))
	case fromSlice && toArray:
		f.check(f.Op(ir.LeU, f.int(array.Len()), x.val[1]), shortSlice, x.val[1], f.int(array.Len()))
		if toPointer {
			return x.val[:1]
		}
		return f.load(operand{typ: to, addr: x.val[0]})
	case from&into&types.IsComplex != 0:
		t := f.shape(to).leaves[0].typ
		return value{f.convertFloat(x.val[0], t), f.convertFloat(x.val[1], t)}
	case from&types.IsNumeric != 0 && into&types.IsNumeric != 0:
		// Only a constant converted to a type parameter goes between complex and real numbers.
		v := f.zero(to)
		v[0] = f.convertNumber(f.shape(x.typ).leaves[0], x.val[0], f.shape(to).leaves[0])
		return v
	case (from^into)&types.IsInteger != 0:
		f.refuse("cannot convert between pointers and integers: a device has several kinds of memory; use unsafe.Add")
	}
	return f.load(x)
}

func (f *function) convertFloat(x *ir.Value, to ir.Type) *ir.Value {
	if x.Type == to {
		return x
	}
	return f.Convert(ir.FConvert, to, x)
}

func (f *function) convertNumber(from leaf, x *ir.Value, to leaf) *ir.Value {
	switch {
	case from.typ.IsFloat() && to.typ.IsFloat():
		return f.convertFloat(x, to.typ)
	case from.typ.IsFloat():
		return f.truncate(x, to)
	case to.typ.IsFloat() && from.signed:
		return f.Convert(ir.ToFloat, to.typ, x)
	case to.typ.IsFloat():
		return f.Convert(ir.ToFloatU, to.typ, x)
	}
	return f.convertInteger(from, x, to)
}

func (f *function) convertInteger(from leaf, x *ir.Value, to leaf) *ir.Value {
	if to.typ == ir.I64 && from.typ == ir.I32 && !from.signed {
		return f.Convert(ir.ExtendU, ir.I64, x)
	}
	return f.wrap(to, f.Resize(to.typ, x))
}

// truncate converts a float to an integer as Go does on amd64, which has only signed conversions.
func (f *function) truncate(x *ir.Value, to leaf) *ir.Value {
	toInt := func(t ir.Type, x *ir.Value) *ir.Value { return f.Pure(ir.ToInt, t, f.floatFlags(), 0, x) }
	switch {
	case to.signed || to.size < 4:
		return f.wrap(to, toInt(to.typ, x))
	case to.size == 4:
		return f.Resize(ir.I32, toInt(ir.I64, x))
	}
	half := f.Float(x.Type, 1<<63)
	upper := f.OpInt(ir.Or, toInt(ir.I64, f.Op(ir.FSub, x, half)), -1<<63)
	return f.Op(ir.Select, f.Op(ir.FLt, x, half), toInt(ir.I64, x), upper)
}
