package opt

import (
	"math/bits"

	"github.com/gander-gpu/gander/internal/ir"
)

var intrinsicNames = func() map[ir.Form]string {
	names := map[ir.Form]string{}
	for name, form := range ir.Intrinsics {
		names[form] = name
	}
	return names
}()

// expand writes what the target lacks in terms of what it has.
func (s *variant) expand(f *ir.Func) *ir.Func {
	if s.abilities.FlushesAtomicAdd {
		f = keepSubnormals(f)
	}
	for changed := true; changed; {
		changed = false
		origins := FindOrigins(f)
		f = ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) bool {
			x, ok := s.expansion(r, v, origins)
			if ok {
				r.Set(v, x)
				changed = true
			}
			return ok
		})
	}
	return f
}

func (s *variant) expansion(r *ir.Rewriter, v *ir.Value, origins *Origins) (*ir.Value, bool) {
	switch {
	case v.Op == ir.Load && v.Type == ir.Bool:
		return r.OpInt(ir.Ne, r.Load(ir.I32, 1, v.Flags, r.Map(v.Args[0])), 0), true
	case v.Op == ir.Store && v.Args[1].Type == ir.Bool:
		r.Store(1, r.Map(v.Args[0]), r.Op(ir.Select, r.Map(v.Args[1]), r.Int(ir.I32, 1), r.Int(ir.I32, 0)))
		return nil, true
	case v.Op.IsAtomic():
		space := origins.Space(v.Args[0])
		if space != Private && s.abilities.Has(v, space) {
			return nil, false
		}
		return s.expandAtomic(r.Builder, v, r.MapAll(v.Args), space), true
	case !v.Op.IsArithmetic():
		return nil, false
	case ir.Div <= v.Op && v.Op <= ir.RemU && v.Args[1].Op == ir.Const:
		return divideByConstant(r.Builder, v.Op, r.Map(v.Args[0]), r.Map(v.Args[1])), true
	case s.abilities.Has(v, 0):
		return nil, false
	}
	args := r.MapAll(v.Args)
	x := args[0]
	switch v.Op {
	case ir.Rem, ir.RemU:
		return r.Op(ir.Sub, x, r.Op(ir.Mul, r.Op(v.Op-2, args...), args[1])), true
	case ir.ToInt:
		lowest := r.Int(v.Type, -1<<(v.Type.Bits()-1))
		inRange := r.Op(ir.FLt, r.Flagged(ir.FAbs, ir.Fast, x), r.Float(x.Type, -float64(lowest.Int())))
		return r.Op(ir.Select, inRange, r.Pure(ir.ToInt, v.Type, ir.Fast, 0, x), lowest), true
	case ir.FDiv, ir.Sqrt:
		return throughFloat64(r.Builder, v.Op, args), true
	case ir.ToFloatU:
		if x.Type == ir.I32 {
			return r.Convert(ir.ToFloat, v.Type, r.Convert(ir.ExtendU, ir.I64, x)), true
		}
		// Half of a large number rounds as the whole does, if its last bit stays sticky.
		half := r.Convert(ir.ToFloat, v.Type, r.Op(ir.Or, r.OpInt(ir.ShrU, x, 1), r.OpInt(ir.And, x, 1)))
		return r.Op(ir.Select, r.OpInt(ir.Lt, x, 0), r.Op(ir.FAdd, half, half), r.Convert(ir.ToFloat, v.Type, x)), true
	}
	return s.in.callIntrinsic(r.Builder, intrinsicNames[v.Form()], args...), true
}

// throughFloat64 divides, or takes the root of, float32 numbers. With more than twice the digits,
// rounding twice does no harm (Figueroa, "When is double rounding innocuous?", 1995). Compilers know
// that too, so the operands are scaled, exactly, to keep them from going back to float32.
func throughFloat64(b *ir.Builder, op ir.Op, args []*ir.Value) *ir.Value {
	for i, x := range args {
		args[i] = b.Op(ir.FMul, b.Convert(ir.FConvert, ir.F64, x), b.Float(ir.F64, 0x1p400))
	}
	x := b.Op(op, args...)
	if op == ir.Sqrt {
		x = b.Op(ir.FMul, x, b.Float(ir.F64, 0x1p-200))
	}
	return b.Convert(ir.FConvert, ir.F32, x)
}

// divideByConstant multiplies by a reciprocal, after Granlund and Montgomery, "Division by Invariant
// Integers using Multiplication" (1994).
func divideByConstant(b *ir.Builder, op ir.Op, x, divisor *ir.Value) *ir.Value {
	t, width := x.Type, int64(x.Type.Bits())
	switch {
	case divisor.Is(0):
		return divisor
	case op == ir.Rem || op == ir.RemU:
		return b.Op(ir.Sub, x, b.Op(ir.Mul, divideByConstant(b, op-2, x, divisor), divisor))
	case divisor.Is(1):
		return x
	}
	d := divisor.Imm
	if op == ir.Div && divisor.Int() < 0 {
		d = uint64(-divisor.Int()) & t.Mask()
	}
	l := int64(bits.Len64(d - 1))
	// reciprocal gives the low bits of 2^(width+shift)/d + 1.
	reciprocal := func(shift int64) *ir.Value {
		over := (uint64(1)<<shift - d) & t.Mask()
		if shift < l {
			over = 1 << shift
		}
		hi, lo := over>>(64-width), over<<width
		q, _ := bits.Div64(hi, lo, d)
		return b.Const(t, q+1)
	}
	if op == ir.DivU {
		if d&(d-1) == 0 {
			return b.OpInt(ir.ShrU, x, l)
		} else if x.NonNegative() {
			return b.OpInt(ir.ShrU, b.Op(ir.MulHiU, x, reciprocal(l-1)), l-1)
		}
		q := b.Op(ir.MulHiU, x, reciprocal(l))
		return b.OpInt(ir.ShrU, b.Op(ir.Add, q, b.OpInt(ir.ShrU, b.Op(ir.Sub, x, q), 1)), l-1)
	}
	q, sign := x, b.OpInt(ir.Shr, x, width-1)
	if d&(d-1) != 0 {
		q = b.Op(ir.Sub, b.OpInt(ir.Shr, b.Op(ir.Add, x, b.Op(ir.MulHi, x, reciprocal(l-1))), l-1), sign)
	} else if d > 1 {
		q = b.OpInt(ir.Shr, b.Op(ir.Add, x, b.OpInt(ir.ShrU, sign, width-l)), l)
	}
	if divisor.Int() < 0 {
		return b.Op(ir.Sub, b.Const(t, 0), q)
	}
	return q
}
