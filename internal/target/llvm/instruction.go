package llvm

import (
	"fmt"
	"math"

	"github.com/gander-gpu/gander/internal/ir"
)

// The operations that are one instruction or intrinsic.
var (
	binaries = map[ir.Op]string{
		ir.Add: "add", ir.Sub: "sub", ir.Mul: "mul", ir.And: "and", ir.Or: "or", ir.Xor: "xor",
		ir.Div: "sdiv", ir.DivU: "udiv", ir.Rem: "srem", ir.RemU: "urem", ir.Shl: "shl", ir.Shr: "ashr", ir.ShrU: "lshr",
		ir.FAdd: "fadd", ir.FSub: "fsub", ir.FMul: "fmul", ir.FDiv: "fdiv",
	}
	comparisons = map[ir.Op]string{
		ir.Eq: "icmp eq", ir.Ne: "icmp ne", ir.Lt: "icmp slt", ir.LtU: "icmp ult", ir.Le: "icmp sle", ir.LeU: "icmp ule",
		ir.Precedes: "icmp ult", ir.FEq: "fcmp oeq", ir.FNe: "fcmp une", ir.FLt: "fcmp olt", ir.FLe: "fcmp ole",
	}
	casts = map[ir.Op]string{
		ir.Narrow: "trunc", ir.Extend: "sext", ir.ExtendU: "zext", ir.ToInt: "fptosi", ir.ToFloat: "sitofp", ir.ToFloatU: "uitofp",
	}
	intrinsics = map[ir.Op]string{
		ir.Min: "smin", ir.MinU: "umin", ir.Max: "smax", ir.MaxU: "umax",
		ir.Clz: "ctlz", ir.Ctz: "cttz", ir.PopCount: "ctpop", ir.Reverse: "bitreverse",
		ir.FMin: "minnum", ir.FMax: "maxnum", ir.FAbs: "fabs", ir.Sqrt: "sqrt", ir.FMA: "fma",
		ir.Floor: "floor", ir.Ceil: "ceil", ir.Trunc: "trunc", ir.RoundEven: "rint",
	}
)

func (p *printer) instruction(v *ir.Value) {
	switch {
	case v.Op == ir.Load:
		p.load(v)
	case v.Op == ir.Store:
		p.store(v)
	case v.Op.IsAtomic():
		p.values[v.ID] = p.atomic(v)
	case v.Op.IsArithmetic():
		p.values[v.ID], p.home[v.ID] = p.pure(v), p.current
	case v.Op == ir.ArgBlock, v.Op == ir.SharedBase, v.Op == ir.Local:
		p.values[v.ID] = p.pointer(v)
	default:
		p.values[v.ID] = p.threadInstruction(v)
	}
}

func (p *printer) pure(v *ir.Value) operand {
	switch v.Op {
	case ir.Field, ir.Index:
		return p.pointer(v)
	case ir.Select:
		return p.choose(p.get(v.Args[0]), p.as(v.Args[1], p.typeOf(v)), p.as(v.Args[2], p.typeOf(v)))
	}
	return p.arithmetic(v)
}

func (p *printer) thread() operand { return p.call("i32", "amdgcn.workitem.id.x", "") }

// firstLane gives the place of the thread's subgroup in a wave of two.
func (p *printer) firstLane() operand {
	return p.binary("and", p.thread(), integer("i32", ir.SubgroupSize))
}

func (p *printer) threadInstruction(v *ir.Value) operand {
	twoSubgroups := p.arch.WaveSize() > ir.SubgroupSize
	switch v.Op {
	case ir.Arg:
		return p.argument(p.typeOf(v), int64(v.Imm))
	case ir.GroupID:
		return p.call("i32", "amdgcn.workgroup.id."+"zyx"[v.Imm:v.Imm+1], "")
	case ir.LocalIndex:
		return p.thread()
	case ir.Ballot:
		typ := intType(p.arch.WaveSize())
		votes := p.call(typ, "amdgcn.ballot."+typ, "", p.get(v.Args[0]))
		if twoSubgroups {
			votes = p.binary("lshr", votes, p.cast("zext", p.firstLane(), typ))
		}
		return p.cast("trunc", votes, "i32")
	case ir.Shuffle:
		lane := p.get(v.Args[1])
		if twoSubgroups {
			lane = p.binary("or", lane, p.firstLane())
		}
		return p.call("i32", "amdgcn.ds.bpermute", "", p.binary("shl", lane, integer("i32", 2)), p.get(v.Args[0]))
	case ir.Fence:
		// LLVM sends uniform loads through the scalar cache, which no fence clears, unless it sees a write before them.
		p.emit(`fence syncscope("agent") seq_cst`)
		p.emit(`call void asm sideeffect "", "~{memory}"()`)
	case ir.Barrier:
		// The instruction counts waves, and only those that have not ended.
		p.waitsAhead--
		p.emit(`fence syncscope("workgroup") release`)
		p.call("void", "amdgcn.s.barrier", "")
		p.emit(`fence syncscope("workgroup") acquire`)
	default:
		panic("llvm: no instruction for " + v.Op.String())
	}
	return operand{}
}

func (p *printer) arithmetic(v *ir.Value) operand {
	in := make([]operand, len(v.Args))
	for i, a := range v.Args {
		if in[i] = p.get(a); a.Type == ir.Ptr {
			in[i] = p.as(a, pointerTypes[generic])
		}
	}
	x, typ, bits, fast := in[0], p.typeOf(v), v.Type.Bits(), v.Flags&ir.Fast != 0
	switch v.Op {
	case ir.Not:
		return p.binary("xor", x, integer(typ, 1))
	case ir.MulHi, ir.MulHiU:
		extend, wide := map[ir.Op]string{ir.MulHi: "sext", ir.MulHiU: "zext"}[v.Op], intType(2*bits)
		product := p.binary("mul", p.cast(extend, x, wide), p.cast(extend, in[1], wide))
		return p.cast("trunc", p.binary("lshr", product, integer(wide, int64(bits))), typ)
	case ir.Div, ir.DivU, ir.Rem, ir.RemU:
		in[1] = p.safeDivisor(v, x, in[1])
	case ir.Shl, ir.Shr, ir.ShrU:
		if v.Args[1].Op != ir.Const || v.Args[1].Imm >= uint64(bits) { // the hardware's own mask, which costs nothing
			in[1] = p.binary("and", in[1], integer(typ, int64(bits-1)))
		}
	case ir.Clz, ir.Ctz:
		in = append(in, integer("i1", 0))
	case ir.SignExt:
		return p.cast("sext", p.cast("trunc", x, intType(int(v.Imm))), typ)
	case ir.FNeg:
		return p.compute(typ, "fneg %s", x)
	case ir.FDiv:
		if fast && v.Type == ir.F32 {
			return p.compute(typ, "fdiv contract %s, %s, !fpmath !1", x, in[1].name)
		}
	case ir.Sqrt:
		if v.Type == ir.F32 {
			return p.sqrt32(x, fast)
		}
	case ir.ToInt:
		return p.compute(typ, "freeze %s", p.cast("fptosi", x, typ))
	case ir.FConvert:
		return p.cast(map[ir.Type]string{ir.F32: "fptrunc", ir.F64: "fpext"}[v.Type], x, typ)
	case ir.Bitcast:
		return p.bitcast(x, v.Args[0].Type, v)
	case ir.F16ToF32:
		return p.cast("fpext", p.cast("bitcast", p.cast("trunc", x, "i16"), "half"), typ)
	case ir.F32ToF16:
		// LLVM would make one instruction of this and a product before it, which in some versions loses the sign of zero.
		x = p.compute(x.typ, `call float asm "", "=v,0"(%s) readnone`, x)
		return p.cast("zext", p.cast("bitcast", p.cast("fptrunc", x, "half"), "i16"), typ)
	}
	switch {
	case binaries[v.Op] != "" && fast && v.Type.IsFloat():
		return p.binary(binaries[v.Op]+" contract", x, in[1])
	case binaries[v.Op] != "":
		return p.binary(binaries[v.Op], x, in[1])
	case v.Op.IsCompare():
		return p.compare(comparisons[v.Op], x, in[1])
	case casts[v.Op] != "":
		return p.cast(casts[v.Op], x, typ)
	}
	return p.call(typ, intrinsics[v.Op]+"."+v.Type.String(), "", in...)
}

// safeDivisor puts 1 for a divisor with which LLVM's division is undefined.
func (p *printer) safeDivisor(v *ir.Value, x, y operand) operand {
	undefined := p.compare("icmp eq", y, integer(y.typ, 0))
	if v.Op == ir.Div || v.Op == ir.Rem {
		lowest := integer(x.typ, -1<<(v.Type.Bits()-1))
		overflows := p.binary("and", p.compare("icmp eq", x, lowest), p.compare("icmp eq", y, integer(y.typ, -1)))
		undefined = p.binary("or", undefined, overflows)
	}
	return p.choose(undefined, integer(y.typ, 1), y)
}

func (p *printer) bitcast(x operand, from ir.Type, v *ir.Value) operand {
	switch typ := p.typeOf(v); {
	case from == ir.Ptr:
		return p.cast("bitcast", p.cast("ptrtoint", x, "i64"), typ)
	case v.Type == ir.Ptr:
		return p.cast("inttoptr", p.cast("bitcast", x, "i64"), typ)
	default:
		return p.cast("bitcast", x, typ)
	}
}

func float(x float32) operand {
	return operand{"float", fmt.Sprintf("0x%016X", math.Float64bits(float64(x)))}
}

// sqrt32 does not use llvm.sqrt, which before version 18 is the bare instruction: that takes subnormals
// for zero, and may be a unit off. The root r is right if x lies above r times the float before it, and
// not above r times the one after it (Tuckerman's test).
func (p *printer) sqrt32(x operand, fast bool) operand {
	tiny := p.compare("fcmp olt", x, float(0x1p-64))
	x = p.binary("fmul", x, p.choose(tiny, float(0x1p64), float(1)))
	root := p.call("float", "amdgcn.sqrt.f32", "", x)
	if !fast {
		guess, negated := root, p.compute("float", "fneg %s", root)
		for _, try := range []struct {
			step int64
			when string
		}{{-1, "fcmp ole"}, {1, "fcmp ogt"}} {

			next := p.cast("bitcast", p.binary("add", p.cast("bitcast", guess, "i32"), integer("i32", try.step)), "float")
			root = p.choose(p.compare(try.when, p.call("float", "fma.f32", "", negated, next, x), float(0)), next, root)
		}
		root = p.choose(p.compare("fcmp ogt", x, float(0)), root, guess)
	}
	return p.binary("fmul", root, p.choose(tiny, float(0x1p-32), float(1)))
}
