package ptx

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
)

// generic is the space of a pointer that says itself which memory it is in. Only there, and in global
// memory, is nil different from every address.
const generic opt.Space = 0

var spaceNames = map[opt.Space]string{opt.Global: ".global", opt.Shared: ".shared", opt.Private: ".local", opt.Arguments: ".param"}

// space gives the memory to which a pointer's register is relative.
func (p *printer) space(v *ir.Value) opt.Space {
	s := p.origins.Space(v)
	if spaceNames[s] == "" || s != opt.Global && p.origins.MayBeNil(v) {
		return generic
	}
	return s
}

func (p *printer) generic(v *ir.Value) string {
	x := p.name(v)
	switch p.space(v) {
	case generic, opt.Global:
		return x
	case opt.Shared:
		x = p.compute(double, "cvt.u64.u32", x)
	}
	return p.compute(double, "cvta"+spaceNames[p.space(v)]+".u64", x)
}

// setGeneric gives a pointer's register the generic address x.
func (p *printer) setGeneric(v *ir.Value, x string) {
	if s := p.space(v); s != generic && s != opt.Global {
		x = p.compute(double, "cvta.to"+spaceNames[s]+".u64", x)
	}
	if p.class(v) == word {
		p.emit("cvt.u32.u64", p.name(v), x)
	} else {
		p.emit("mov.b64", p.name(v), x)
	}
}

// address gives the space and the operand of an access at a pointer.
func (p *printer) address(pointer *ir.Value) (space, operand string) {
	base, offset := pointer.Address()
	if offset != int64(int32(offset)) {
		base, offset = pointer, 0
	}
	x := p.name(base)
	if base.Op == ir.Const {
		x = p.compute(double, "mov.b64", x)
	}
	return spaceNames[p.space(base)], fmt.Sprintf("[%s+%d]", x, offset)
}

func (p *printer) pointer(v *ir.Value) {
	d, width := p.name(v), "s64"
	if p.class(v) == word {
		width = "s32"
	}
	switch v.Op {
	case ir.ArgBlock:
		p.emit("mov.b64", d, "args")
	case ir.SharedBase:
		p.emit("mov.b32", d, "group_memory")
	case ir.Local:
		fmt.Fprintf(&p.locals, "\t.local .align 8 .b8 local%d[%d];\n", v.ID, max(v.Imm, 1))
		p.emit("mov.b64", d, "local"+strconv.Itoa(int(v.ID)))
	case ir.Field:
		p.emit("add."+width, d, p.name(v.Args[0]), strconv.FormatInt(v.Int(), 10))
	case ir.Index:
		i := p.name(v.Args[1])
		switch narrow := v.Args[1].Type == ir.I32; {
		case width == "s32" && !narrow:
			i = p.compute(word, "cvt.u32.u64", i)
		case width == "s64" && narrow && v.Int() == int64(int32(v.Imm)):
			// The assembler does better with these two than with mad.wide.
			p.emit("add.s64", d, p.name(v.Args[0]), p.compute(double, "mul.wide.s32", i, strconv.FormatInt(v.Int(), 10)))
			return
		case width == "s64" && narrow:
			i = p.compute(double, "cvt.s64.s32", i)
		}
		p.emit("mad.lo."+width, d, i, strconv.FormatInt(v.Int(), 10), p.name(v.Args[0]))
	}
}

// memoryType is the type by which size bytes of a value of type t are accessed.
func memoryType(t ir.Type, size uint64) string {
	if t.IsFloat() {
		return "." + t.String()
	}
	return ".u" + strconv.Itoa(8*int(size))
}

func (p *printer) vector(values []*ir.Value) (suffix, operand string) {
	names := make([]string, len(values))
	for i, v := range values {
		if names[i] = p.name(v); v.Type == ir.Ptr {
			names[i] = p.generic(v)
		}
	}
	if len(values) == 1 {
		return "", names[0]
	}
	return ".v" + strconv.Itoa(len(values)), "{" + strings.Join(names, ", ") + "}"
}

func (p *printer) load(v *ir.Value) {
	space, address := p.address(v.Args[0])
	if v.Flags&ir.ReadOnly != 0 && space == ".global" {
		space += ".nc"
	}
	switch v.Type {
	case ir.Ptr:
		p.setGeneric(v, p.compute(double, "ld"+space+".u64", address))
	case ir.Void:
		suffix, operand := p.vector(v.Results)
		p.emit("ld"+space+suffix+memoryType(v.Results[0].Type, v.Imm), operand, address)
	default:
		p.emit("ld"+space+memoryType(v.Type, v.Imm), p.name(v), address)
	}
}

func (p *printer) store(v *ir.Value) {
	space, address := p.address(v.Args[0])
	if space == ".param" { // only in code that never runs
		return
	}
	values := v.Args[1:]
	if x := values[0]; v.Imm < 4 && len(values) == 1 && x.Op == ir.And && x.Args[1].Is(1<<(8*v.Imm)-1) {
		values = x.Args[:1] // the store drops the other bits, but the assembler would keep the mask
	}
	suffix, operand := p.vector(values)
	p.emit("st"+space+suffix+memoryType(v.Args[1].Type, v.Imm), address, operand)
}

var atomicNames = map[ir.Op]string{
	ir.AtomicSwap: ".exch.b", ir.AtomicCAS: ".cas.b", ir.AtomicAdd: ".add.u", ir.AtomicMin: ".min.s", ir.AtomicMax: ".max.s",
	ir.AtomicMinU: ".min.u", ir.AtomicMaxU: ".max.u", ir.AtomicAnd: ".and.b", ir.AtomicOr: ".or.b", ir.AtomicXor: ".xor.b",
}

func (p *printer) atomic(v *ir.Value) {
	space, address := p.address(v.Args[0])
	qualifiers := func(order string) string {
		if v.Flags&ir.Relaxed != 0 || v.Op > ir.AtomicCAS {
			order = ".relaxed"
		}
		if space == ".shared" {
			return order + ".cta" + space
		}
		return order + ".gpu" + space
	}
	operands, op, result := []string{address}, atomicNames[v.Op]+strconv.Itoa(8*int(v.Imm)), ""
	for _, a := range v.Args[1:] {
		operands = append(operands, p.name(a))
	}
	switch {
	case v.Op == ir.AtomicLoad:
		p.emit("ld"+qualifiers(".acquire")+memoryType(v.Type, v.Imm), p.name(v), address)
		return
	case v.Op == ir.AtomicStore:
		p.emit("st"+qualifiers(".release")+memoryType(ir.I64, v.Imm), operands...)
		return
	case v.Op == ir.AtomicAddF16, v.Op == ir.AtomicAddBF16:
		op, operands[1], result = ".add.noftz.f16", p.half(v.Args[1]), p.temporary(half)
		if v.Op == ir.AtomicAddBF16 {
			op = ".add.noftz.bf16"
		}
	case v.Type.IsFloat():
		op = ".add." + v.Type.String()
	}
	switch {
	case !p.used[v.ID] && v.Op > ir.AtomicCAS:
		p.emit("red"+qualifiers("")+op, operands...)
	case result != "":
		p.emit("atom"+qualifiers("")+op, result, operands[0], operands[1])
		p.emit("cvt.u32.u16", p.name(v), result)
	default:
		p.emit("atom"+qualifiers(".acq_rel")+op, append([]string{p.name(v)}, operands...)...)
	}
}
