package opt

import "github.com/gander-gpu/gander/internal/ir"

// updated gives the bits that an atomic operation leaves where it finds the bits old.
func updated(b *ir.Builder, v, old *ir.Value, args []*ir.Value) *ir.Value {
	x := args[len(args)-1]
	switch v.Op {
	case ir.AtomicStore, ir.AtomicSwap:
		return x
	case ir.AtomicCAS:
		return b.Op(ir.Select, b.Op(ir.Eq, old, args[1]), x, old)
	case ir.AtomicAddF16:
		return b.Convert(ir.F32ToF16, ir.I32, b.Op(ir.FAdd, b.Convert(ir.F16ToF32, ir.F32, old), b.Convert(ir.F16ToF32, ir.F32, x)))
	case ir.AtomicAddBF16:
		widen := func(x *ir.Value) *ir.Value { return b.Convert(ir.Bitcast, ir.F32, b.OpInt(ir.Shl, x, 16)) }
		return b.Convert(ir.F32ToBF16, ir.I32, b.Op(ir.FAdd, widen(old), widen(x)))
	}
	op, _ := v.AtomicArithmetic()
	if x.Type.IsFloat() {
		return b.Convert(ir.Bitcast, old.Type, b.Op(op, b.Convert(ir.Bitcast, x.Type, old), x))
	}
	if v.Imm < 4 && (v.Op == ir.AtomicMin || v.Op == ir.AtomicMax) {
		old, x = b.Pure(ir.SignExt, ir.I32, 0, 8*v.Imm, old), b.Pure(ir.SignExt, ir.I32, 0, 8*v.Imm, x)
	}
	return b.Op(op, old, x)
}

// expandAtomic does without an atomic instruction: by plain accesses to an item's own memory, and
// elsewhere by compare-and-swap on the word that holds the value.
func (s *variant) expandAtomic(b *ir.Builder, v *ir.Value, args []*ir.Value, space Space) *ir.Value {
	var old *ir.Value
	if size := int64(v.Imm); space == Private {
		if old = b.Load(wordOf(v), size, 0, args[0]); v.Op.Writes() {
			b.Store(size, args[0], updated(b, v, old, args))
		}
	} else {
		old = swapLoop(b, v, args)
	}
	if v.Type == ir.Void {
		return nil
	}
	return b.Convert(ir.Bitcast, v.Type, old)
}

func wordOf(v *ir.Value) ir.Type {
	if v.Imm == 8 {
		return ir.I64
	}
	return ir.I32
}

func swapLoop(b *ir.Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	t, p := wordOf(v), args[0]
	shift, mask := b.Int(t, 0), b.Const(t, ^uint64(0)>>(64-8*v.Imm))
	if v.Imm < 4 {
		within := b.OpInt(ir.And, b.Resize(ir.I32, b.Convert(ir.Bitcast, ir.I64, p)), 3)
		p, shift = b.Index(p, within, -1), b.OpInt(ir.Mul, within, 8)
	}
	part := func(word *ir.Value) *ir.Value { return b.Op(ir.And, b.Op(ir.ShrU, word, shift), mask) }
	order := v.Flags
	if v.Op > ir.AtomicCAS {
		order = ir.Relaxed
	}
	word := ir.NewVar(b.Emit(ir.AtomicLoad, t, uint64(t.Size()), p))
	if word.Value.Flags = order; v.Op == ir.AtomicLoad {
		return part(word.Value)
	}
	b.Loop([]*ir.Var{word}, []*ir.Var{word}, func(done *ir.Value) {
		expected, old := word.Value, part(word.Value)
		change := b.Op(ir.Shl, b.Op(ir.And, b.Op(ir.Xor, old, updated(b, v, old, args)), mask), shift)
		if order == ir.Relaxed {
			b.BreakIf(b.OpInt(ir.Eq, change, 0), done)
		}
		word.Value = b.Emit(ir.AtomicCAS, t, uint64(t.Size()), p, expected, b.Op(ir.Xor, expected, change))
		word.Value.Flags = order
		b.BreakIf(b.Op(ir.Eq, word.Value, expected), done)
	})
	return part(word.Value)
}

// safeAddend is large enough that taking a subnormal for zero cannot change a sum with it, and that
// the sum is not subnormal.
const safeAddend = 0x1p-100

// keepSubnormals keeps the hardware's float32 atomic addition for the addends that it gets right.
func keepSubnormals(f *ir.Func) *ir.Func {
	if !f.Uses(ir.AtomicAdd) {
		return f
	}
	origins := FindOrigins(f)
	return ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) bool {
		if v.Op != ir.AtomicAdd || v.Type != ir.F32 || origins.Space(v.Args[0])&Global == 0 {
			return false
		}
		args, old := r.MapAll(v.Args), &ir.Var{Type: ir.F32}
		tiny := r.Op(ir.FLt, r.Flagged(ir.FAbs, ir.Fast, args[1]), r.Float(ir.F32, safeAddend))
		r.If(tiny, []*ir.Var{old}, func(*ir.Value) {
			old.Value = r.Convert(ir.Bitcast, ir.F32, swapLoop(r.Builder, v, args))
		}, func(*ir.Value) {
			old.Value = r.Emit(v.Op, v.Type, v.Imm, args...)
		})
		r.Set(v, old.Value)
		return true
	})
}
