package ptx

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gander-gpu/gander/internal/ir"
)

// simple lists the operations that are one instruction; # stands for the width of the first operand
// and @ for that of the result.
var simple = map[ir.Op]string{
	ir.Add: "add.s#", ir.Sub: "sub.s#", ir.Mul: "mul.lo.s#", ir.MulHi: "mul.hi.s#", ir.MulHiU: "mul.hi.u#",
	ir.Div: "div.s#", ir.DivU: "div.u#", ir.Rem: "rem.s#", ir.RemU: "rem.u#",
	ir.Min: "min.s#", ir.MinU: "min.u#", ir.Max: "max.s#", ir.MaxU: "max.u#",
	ir.And: "and.b#", ir.Or: "or.b#", ir.Xor: "xor.b#", ir.Not: "not.b#", ir.Reverse: "brev.b#",
	ir.Shl: "shl.b#", ir.Shr: "shr.s#", ir.ShrU: "shr.u#",

	ir.FAdd: "add.rn.f#", ir.FSub: "sub.rn.f#", ir.FMul: "mul.rn.f#", ir.FDiv: "div.rn.f#",
	ir.Sqrt: "sqrt.rn.f#", ir.FMA: "fma.rn.f#", ir.FMin: "min.f#", ir.FMax: "max.f#", ir.FNeg: "neg.f#", ir.FAbs: "abs.f#",
	ir.Floor: "cvt.rmi.f#.f#", ir.Ceil: "cvt.rpi.f#.f#", ir.Trunc: "cvt.rzi.f#.f#", ir.RoundEven: "cvt.rni.f#.f#",

	ir.Eq: "setp.eq.s#", ir.Ne: "setp.ne.s#", ir.Lt: "setp.lt.s#", ir.Le: "setp.le.s#",
	ir.LtU: "setp.lt.u#", ir.LeU: "setp.le.u#", ir.Precedes: "setp.lt.u#",
	ir.FEq: "setp.eq.f#", ir.FNe: "setp.neu.f#", ir.FLt: "setp.lt.f#", ir.FLe: "setp.le.f#",

	ir.Narrow: "cvt.u32.u64", ir.Extend: "cvt.s64.s32", ir.ExtendU: "cvt.u64.u32", ir.Bitcast: "mov.b#",
	ir.ToInt: "cvt.rzi.s@.f#", ir.ToFloat: "cvt.rn.f@.s#", ir.ToFloatU: "cvt.rn.f@.u#", ir.FConvert: "cvt.f@.f#",
}

// approximate lists what fast math puts in the place of float32 instructions.
var approximate = map[ir.Op]string{ir.FDiv: "div.full.f32", ir.Sqrt: "sqrt.approx.f32"}

func (p *printer) instruction(v *ir.Value) {
	switch {
	case v.Op == ir.Load:
		p.load(v)
	case v.Op == ir.Store:
		p.store(v)
	case v.Op.IsAtomic():
		p.atomic(v)
	case v.Op == ir.ArgBlock, v.Op == ir.SharedBase, v.Op == ir.Local, v.Op == ir.Field, v.Op == ir.Index:
		p.pointer(v)
	case ir.F16ToF32 <= v.Op && v.Op <= ir.F32ToE5M2:
		p.smallFloat(v)
	case v.Op.IsArithmetic():
		p.arithmetic(v)
	default:
		p.threadInstruction(v)
	}
}

func (p *printer) threadInstruction(v *ir.Value) {
	const allLanes = "0xffffffff"
	switch v.Op {
	case ir.Arg:
		p.emit("ld.param."+p.moveType(v), p.name(v), fmt.Sprintf("[args+%d]", v.Imm))
	case ir.GroupID:
		p.emit("mov.u32", p.name(v), "%ctaid."+"zyx"[v.Imm:v.Imm+1])
	case ir.LocalIndex:
		p.emit("mov.u32", p.name(v), "%tid.x")
	case ir.Ballot:
		p.emit("vote.sync.ballot.b32", p.name(v), p.name(v.Args[0]), allLanes)
	case ir.Shuffle:
		p.emit("shfl.sync.idx.b32", p.name(v), p.name(v.Args[0]), p.name(v.Args[1]), "31", allLanes)
	case ir.LoadMatrices:
		p.loadMatrices(v)
	case ir.MultiplyF16, ir.MultiplyBF16:
		p.multiplyTiles(v)
	case ir.CopyAsync:
		p.copyAsync(v)
	case ir.Await:
		p.await(v)
	case ir.Fence:
		p.emit("fence.acq_rel.gpu")
	case ir.Barrier:
		if v.Flags&ir.Converged != 0 {
			p.emit("barrier.sync.aligned 0")
		} else {
			p.emit("barrier.sync 0")
		}
	default:
		panic("ptx: no instruction for " + v.Op.String())
	}
}

func mnemonic(v *ir.Value) string {
	if v.Args[0].Type == ir.Bool {
		return strings.Replace(simple[v.Op], "b#", "pred", 1)
	}
	op := strings.ReplaceAll(simple[v.Op], "#", strconv.Itoa(v.Args[0].Type.Bits()))
	return strings.ReplaceAll(op, "@", strconv.Itoa(v.Type.Bits()))
}

// operand gives an operand of the arithmetic instruction v.
func (p *printer) operand(v, x *ir.Value) string {
	switch {
	case x.Type == ir.Ptr:
		return p.generic(x)
	case (x.Op == ir.FNeg || x.Op == ir.FAbs) && v.Op != ir.Bitcast && v.Op != ir.FNeg && v.Op != ir.FAbs:
		// Arithmetic may lose a NaN's bits, so it can use the forms that cost nothing.
		return p.compute(p.class(x), mnemonic(x), p.operand(v, x.Args[0]))
	}
	return p.name(x)
}

func (p *printer) arithmetic(v *ir.Value) {
	d, x := p.name(v), v.Args[0]
	if v.Op == ir.Select {
		p.choose(v)
		return
	}
	var in []string
	for _, a := range v.Args {
		in = append(in, p.operand(v, a))
	}
	op, width, fast := mnemonic(v), strconv.Itoa(x.Type.Bits()), v.Flags&ir.Fast != 0
	switch v.Op {
	case ir.Shl, ir.Shr, ir.ShrU:
		if x.Type == ir.I64 && v.Args[1].Op != ir.Const {
			in[1] = p.compute(word, "cvt.u32.u64", in[1])
		}
	case ir.Clz, ir.Ctz, ir.PopCount:
		if op = "clz.b" + width; v.Op == ir.PopCount {
			op = "popc.b" + width
		} else if v.Op == ir.Ctz {
			in[0] = p.compute(p.class(x), "brev.b"+width, in[0])
		}
		if x.Type == ir.I64 {
			op, in[0] = "cvt.u64.u32", p.compute(word, op, in[0])
		}
	case ir.SignExt:
		op = "cvt.s32.s" + strconv.Itoa(int(v.Imm))
	case ir.FNeg, ir.FAbs:
		if sign := uint64(1) << (x.Type.Bits() - 1); !fast && v.Op == ir.FNeg {
			op, in = "xor.b"+width, append(in, fmt.Sprintf("%#x", sign))
		} else if !fast {
			op, in = "and.b"+width, append(in, fmt.Sprintf("%#x", sign-1))
		}
	case ir.FMin, ir.FMax:
		if !fast && x.Type == ir.F32 && p.target >= 80 {
			op = op[:4] + "NaN." + op[4:]
		} else if !fast {
			nan := map[ir.Type]string{ir.F32: "0f7FC00000", ir.F64: "0d7FF8000000000000"}[x.Type]
			op, in = "selp.f"+width, []string{nan, p.compute(p.class(x), op, in...), p.compute(predicate, "setp.nan.f"+width, in...)}
		}
	case ir.FConvert:
		if v.Type == ir.F32 {
			op = "cvt.rn.f32.f64"
		}
	case ir.FDiv, ir.Sqrt:
		if fast && v.Type == ir.F32 {
			op = approximate[v.Op]
		}
	}
	p.emit(op, append([]string{d}, in...)...)
}

func (p *printer) choose(v *ir.Value) {
	cond, x, y := p.name(v.Args[0]), p.as(v.Args[1], v), p.as(v.Args[2], v)
	if v.Type != ir.Bool {
		p.emit("selp."+p.moveType(v), p.name(v), x, y, cond)
		return
	}
	p.emit("or.pred", p.name(v), p.compute(predicate, "and.pred", cond, x), p.compute(predicate, "and.pred", "!"+cond, y))
}

func (p *printer) half(v *ir.Value) string { return p.compute(half, "cvt.u16.u32", p.name(v)) }

// smallFloat converts to or from a small float. The 8-bit instructions convert pairs; the other of each is zero.
func (p *printer) smallFloat(v *ir.Value) {
	x := v.Args[0]
	switch v.Op {
	case ir.F16ToF32:
		p.emit("cvt.f32.f16", p.name(v), p.half(x))
	case ir.E4M3ToF32:
		pair := p.compute(word, "cvt.rn.f16x2.e4m3x2", p.half(x))
		p.emit("cvt.f32.f16", p.name(v), p.compute(half, "cvt.u16.u32", pair))
	default:
		op := map[ir.Op]string{
			ir.F32ToF16: "cvt.rn.f16.f32", ir.F64ToF16: "cvt.rn.f16.f64",
			ir.F32ToE4M3: "cvt.rn.satfinite.e4m3x2.f32", ir.F32ToE5M2: "cvt.rn.satfinite.e5m2x2.f32",
		}[v.Op]
		in := []string{p.operand(v, x)}
		if v.Op == ir.F32ToBF16 { // the form for pairs runs at four times the rate
			p.emit("cvt.rn.bf16x2.f32", p.name(v), "0f00000000", in[0])
			return
		}
		if v.Op >= ir.F32ToE4M3 {
			in = []string{"0f00000000", in[0]}
		}
		p.emit("cvt.u32.u16", p.name(v), p.compute(half, op, in...))
	}
}
