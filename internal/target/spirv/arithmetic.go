package spirv

import "github.com/gander-gpu/gander/internal/ir"

// simple lists the operations that are one instruction.
var simple = map[ir.Op]opcode{
	ir.Add: opIAdd, ir.Sub: opISub, ir.Mul: opIMul, ir.Div: opSDiv, ir.DivU: opUDiv, ir.Rem: opSRem, ir.RemU: opUMod,
	ir.And: opBitwiseAnd, ir.Or: opBitwiseOr, ir.Xor: opBitwiseXor, ir.PopCount: opBitCount,
	ir.Shl: opShiftLeftLogical, ir.Shr: opShiftRightArithmetic, ir.ShrU: opShiftRightLogical,
	ir.FAdd: opFAdd, ir.FSub: opFSub, ir.FMul: opFMul, ir.FDiv: opFDiv,

	ir.Eq: opIEqual, ir.Ne: opINotEqual, ir.Lt: opSLessThan, ir.Le: opSLessThanEqual,
	ir.LtU: opULessThan, ir.LeU: opULessThanEqual, ir.Precedes: opULessThan,
	ir.FEq: opFOrdEqual, ir.FNe: opFUnordNotEqual, ir.FLt: opFOrdLessThan, ir.FLe: opFOrdLessThanEqual,

	ir.Narrow: opUConvert, ir.Extend: opSConvert, ir.ExtendU: opUConvert, ir.Bitcast: opBitcast,
	ir.ToInt: opConvertFToS, ir.ToFloat: opConvertSToF, ir.ToFloatU: opConvertUToF, ir.FConvert: opFConvert,
}

var logical = map[ir.Op]opcode{ir.And: opLogicalAnd, ir.Or: opLogicalOr, ir.Xor: opLogicalNotEqual, ir.Not: opLogicalNot}

// standard lists the operations that are an instruction of OpenCL.std.
var standard = map[ir.Op]uint32{
	ir.MulHi: stdSMulHi, ir.MulHiU: stdUMulHi, ir.Clz: stdClz, ir.Ctz: stdCtz,
	ir.FMin: stdFmin, ir.FMax: stdFmax, ir.Sqrt: stdSqrt, ir.FMA: stdFma,
	ir.Floor: stdFloor, ir.Ceil: stdCeil, ir.Trunc: stdTrunc, ir.RoundEven: stdRint,
}

func (p *printer) scalar(t ir.Type) id {
	switch t {
	case ir.Bool:
		return p.declare(opTypeBool)
	case ir.F64:
		p.need(Float64)
		p.require(canFloat64)
		fallthrough
	case ir.F32:
		return p.declare(opTypeFloat, uint32(t.Bits()))
	}
	return p.integer(t.Bits())
}

func (p *printer) typeOf(v *ir.Value) id {
	if v.Type == ir.Ptr {
		return p.bytePointer(p.class(v))
	}
	return p.scalar(v.Type)
}

func (p *printer) value(v *ir.Value) id {
	switch {
	case v.Op != ir.Const:
		return p.ids[v.ID]
	case v.Type == ir.Ptr:
		return p.as(v, v)
	case p.hidesSigns && negates(v):
		bits := v.Type.Bits()
		x := p.compute(opBitwiseOr, p.integer(bits), p.signBit(bits), p.number(bits, v.Imm<<(65-bits)>>(65-bits)))
		if v.Type.IsFloat() {
			x = p.compute(opBitcast, p.scalar(v.Type), x)
		}
		return x
	case v.Type != ir.Bool:
		return p.constant(p.scalar(v.Type), v.Type.Bits(), v.Imm)
	case v.Imm == 0:
		return p.declare(opConstantFalse, p.scalar(ir.Bool))
	}
	return p.declare(opConstantTrue, p.scalar(ir.Bool))
}

func (p *printer) instruction(v *ir.Value) id {
	switch {
	case v.Op == ir.Arg:
		return p.read(v, p.offset(p.argumentClass(), p.args, p.number(64, v.Imm)), p.argumentClass(), int(v.Type.Size()))
	case v.Op == ir.Load:
		return p.load(v)
	case v.Op == ir.Store:
		p.store(v)
		return 0
	case v.Op.IsAtomic():
		return p.atomic(v)
	case v.Op == ir.Select:
		return p.compute(opSelect, p.typeOf(v), p.value(v.Args[0]), p.as(v.Args[1], v), p.as(v.Args[2], v))
	case v.Type == ir.Ptr:
		return p.pointer(v)
	case v.Op.IsArithmetic():
		p.checkRounding(v)
		return p.arithmetic(v)
	}
	return p.thread(v)
}

// checkRounding refuses the float32 arithmetic that the device would get wrong.
func (p *printer) checkRounding(v *ir.Value) {
	switch {
	case v.Flags&ir.Fast != 0, v.Type != ir.F32 && v.Args[0].Type != ir.F32:
	case v.Op == ir.FDiv, v.Op == ir.Sqrt:
		p.need(Subnormals)
		p.need(ExactDivision)
	case v.Op != ir.FNeg && v.Op != ir.FAbs && ir.FAdd <= v.Op && v.Op <= ir.RoundEven, v.Op.IsCompare(), v.Op == ir.FConvert:
		p.need(Subnormals)
	}
}

func (p *printer) arithmetic(v *ir.Value) id {
	x, typ := v.Args[0], p.scalar(v.Type)
	in := p.operands(v)
	bits, boolean := x.Type.Bits(), p.scalar(ir.Bool)
	switch v.Op {
	case ir.Div, ir.DivU, ir.Rem, ir.RemU:
		in[1] = p.divisor(v, in[0], in[1])
	case ir.Shl, ir.Shr, ir.ShrU: // a longer shift, even one whose result goes unused, may poison what follows
		if v.Args[1].Zero|uint64(bits-1) != ^uint64(0) {
			in[1] = p.compute(opBitwiseAnd, typ, in[1], p.number(bits, uint64(bits-1)))
		}
	case ir.Min, ir.MinU, ir.Max, ir.MaxU:
		less := opSLessThan
		if v.Op == ir.MinU || v.Op == ir.MaxU {
			less = opULessThan
		}
		if v.Op >= ir.Max {
			return p.compute(opSelect, typ, p.compute(less, boolean, in...), in[1], in[0])
		}
		return p.compute(opSelect, typ, p.compute(less, boolean, in...), in[0], in[1])
	case ir.SignExt:
		return p.compute(opSConvert, typ, p.compute(opUConvert, p.integer(int(v.Imm)), in[0]))
	case ir.FNeg, ir.FAbs: // SPIR-V's own need not keep a NaN's bits
		op, mask := opBitwiseAnd, p.number(bits, 1<<(bits-1)-1)
		if v.Op == ir.FNeg {
			op, mask = opBitwiseXor, p.signBit(bits)
		}
		word := p.integer(bits)
		return p.compute(opBitcast, typ, p.compute(op, word, p.compute(opBitcast, word, in[0]), mask))
	case ir.Bitcast:
		if x.Type == ir.Ptr {
			return in[0]
		}
	}
	if x.Type == ir.Bool {
		return p.compute(logical[v.Op], typ, in...)
	}
	if op, ok := standard[v.Op]; ok {
		return p.compute(opExtInst, typ, append([]uint32{p.std, op}, in...)...)
	}
	return p.compute(simple[v.Op], typ, in...)
}

// negates tells the constants of which a compiler may make a negation: -1, -0 and the sign bit.
func negates(v *ir.Value) bool {
	return v.Type != ir.Bool && v.Imm == 1<<(v.Type.Bits()-1) || v.Type.IsFloat() && v.Float() == -1
}

// signBit gives the mask that negates a float. Intel's CPU runtime takes a negation that it keeps across
// a barrier for the same in all items, so there the mask gets a bit that only seems unknown.
func (p *printer) signBit(bits int) id {
	sign, c := p.number(bits, 1<<(bits-1)), p.argumentClass()
	if !p.hidesSigns {
		return sign
	}
	word := p.integer(bits)
	slot := p.compute(opLoad, word, p.typed(p.offset(c, p.args, p.number(64, ir.SlotArg)), c, word))
	return p.compute(opBitwiseOr, word, sign, p.compute(opShiftRightLogical, word, slot, p.number(bits, uint64(bits-1))))
}

// operands gives those of an arithmetic instruction, with pointers as numbers in one class.
func (p *printer) operands(v *ir.Value) []id {
	in := make([]id, len(v.Args))
	for i, a := range v.Args {
		if a.Type == ir.Ptr {
			in[i] = p.address(a, p.common(v.Args...))
		} else {
			in[i] = p.value(a)
		}
	}
	return in
}

// divisor puts 1 for a divisor that would trap. The IR may divide before it has checked.
func (p *printer) divisor(v *ir.Value, x, y id) id {
	bits, boolean := v.Type.Bits(), p.scalar(ir.Bool)
	is := func(x id, n uint64) id { return p.compute(opIEqual, boolean, x, p.number(bits, n)) }
	traps := is(y, 0)
	if (v.Op == ir.Div || v.Op == ir.Rem) && !v.Args[0].NonNegative() && !v.Args[1].NonNegative() {
		overflows := p.compute(opLogicalAnd, boolean, is(x, 1<<(bits-1)), is(y, v.Type.Mask()))
		traps = p.compute(opLogicalOr, boolean, traps, overflows)
	}
	return p.compute(opSelect, p.scalar(v.Type), traps, p.number(bits, 1), y)
}
