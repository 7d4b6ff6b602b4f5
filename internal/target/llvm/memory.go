package llvm

import (
	"fmt"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
)

// generic is the space of a pointer that says itself which memory it is in.
const generic opt.Space = 0

var pointerTypes = map[opt.Space]string{
	generic: "ptr", opt.Global: "ptr addrspace(1)", opt.Shared: "ptr addrspace(3)",
	opt.Arguments: "ptr addrspace(4)", opt.Private: "ptr addrspace(5)",
}

// space gives the memory to which a pointer is relative. Only generic and global pointers can be nil.
func (p *printer) space(v *ir.Value) opt.Space {
	s := p.origins.Space(v)
	if pointerTypes[s] == "" || s != opt.Global && p.origins.MayBeNil(v) {
		return generic
	}
	return s
}

func (p *printer) offset(base, bytes operand) operand {
	return p.compute(base.typ, "getelementptr i8, %s, %s", base, bytes)
}

var argBlock = operand{pointerTypes[opt.Arguments], "%args"}

func (p *printer) argument(typ string, offset int64) operand {
	address := p.offset(argBlock, integer("i64", offset))
	return p.compute(typ, "load %s, %s, align %d, !invariant.load !0", typ, address, (offset|8)&-(offset|8))
}

func (p *printer) pointer(v *ir.Value) operand {
	switch v.Op {
	case ir.ArgBlock:
		return argBlock
	case ir.SharedBase:
		return operand{pointerTypes[opt.Shared], "@group_memory"}
	case ir.Local:
		return p.values[v.ID]
	}
	base, bytes := p.get(v.Args[0]), integer("i64", v.Int())
	short := p.space(v) == opt.Shared || p.space(v) == opt.Private
	if short {
		bytes = integer("i32", int64(int32(v.Imm)))
	}
	if v.Op == ir.Index {
		resize := "sext"
		if short {
			resize = "trunc"
		} else if v.Args[1].NonNegative() {
			resize = "zext"
		}
		bytes = p.binary("mul", p.cast(resize, p.get(v.Args[1]), bytes.typ), bytes)
	}
	return p.offset(base, bytes)
}

// memoryType is the type by which size bytes of a value of type t are accessed.
func memoryType(t ir.Type, size uint64) string {
	switch {
	case t == ir.Ptr:
		return pointerTypes[generic]
	case t.IsFloat():
		return scalarTypes[t]
	}
	return intType(8 * int(size))
}

// loaded gives what was read from memory the type of v.
func (p *printer) loaded(x operand, v *ir.Value) operand {
	if v.Type == ir.Ptr {
		return p.cast("addrspacecast", x, p.typeOf(v))
	}
	return p.cast("zext", x, p.typeOf(v))
}

// stored gives v in the form in which size bytes of it go to memory.
func (p *printer) stored(v *ir.Value, size uint64) operand {
	if v.Type == ir.Ptr {
		return p.as(v, pointerTypes[generic])
	}
	return p.cast("trunc", p.get(v), memoryType(v.Type, size))
}

func (p *printer) load(v *ir.Value) {
	address, invariant := p.get(v.Args[0]), ""
	if v.Flags&ir.ReadOnly != 0 {
		invariant = ", !invariant.load !0"
	}
	if v.Type != ir.Void {
		typ := memoryType(v.Type, v.Imm)
		p.values[v.ID] = p.loaded(p.compute(typ, "load %s, %s, align %d%s", typ, address, v.Imm, invariant), v)
		return
	}
	element := memoryType(v.Results[0].Type, v.Imm)
	typ := fmt.Sprintf("<%d x %s>", len(v.Results), element)
	vector := p.compute(typ, "load %s, %s, align %d%s", typ, address, int(v.Imm)*len(v.Results), invariant)
	for i, r := range v.Results {
		p.values[r.ID] = p.loaded(p.compute(element, "extractelement %s, i32 %d", vector, i), r)
	}
}

func (p *printer) store(v *ir.Value) {
	if p.space(v.Args[0]) == opt.Arguments { // only in code that never runs
		return
	}
	values := v.Args[1:]
	x := operand{fmt.Sprintf("<%d x %s>", len(values), memoryType(values[0].Type, v.Imm)), "poison"}
	for i, value := range values {
		if element := p.stored(value, v.Imm); len(values) == 1 {
			x = element
		} else {
			x = p.compute(x.typ, "insertelement %s, %s, i32 %d", x, element, i)
		}
	}
	p.emit("store %s, %s, align %d", x, p.get(v.Args[0]), int(v.Imm)*len(values))
}

var atomicNames = map[ir.Op]string{
	ir.AtomicSwap: "xchg", ir.AtomicAdd: "add", ir.AtomicMin: "min", ir.AtomicMax: "max",
	ir.AtomicMinU: "umin", ir.AtomicMaxU: "umax", ir.AtomicAnd: "and", ir.AtomicOr: "or", ir.AtomicXor: "xor",
}

// deviceMemory promises LLVM that an atomic acts on the card's own memory, as hipMalloc gives it.
// Without that, it puts a loop for many that the hardware has.
const deviceMemory = ", !amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0"

func (p *printer) atomic(v *ir.Value) operand {
	address, scope := p.get(v.Args[0]), "agent"
	switch p.space(v.Args[0]) {
	case opt.Shared:
		scope = "workgroup"
	case opt.Arguments:
		address = p.as(v.Args[0], pointerTypes[opt.Global])
	}
	ordered := func(order string) string {
		if v.Flags&ir.Relaxed != 0 || v.Op > ir.AtomicCAS {
			return "monotonic"
		}
		return order
	}
	scope = fmt.Sprintf("syncscope(%q)", scope)
	var in []operand
	for _, a := range v.Args[1:] {
		in = append(in, p.stored(a, v.Imm))
	}
	typ := memoryType(v.Type, v.Imm)
	switch {
	case v.Op == ir.AtomicLoad:
		return p.loaded(p.compute(typ, "load atomic %s, %s %s %s, align %d", typ, address, scope, ordered("acquire"), v.Imm), v)
	case v.Op == ir.AtomicStore:
		p.emit("store atomic %s, %s %s %s, align %d", in[0], address, scope, ordered("release"), v.Imm)
		return operand{}
	case v.Op == ir.AtomicCAS:
		pair := p.compute("{"+typ+", i1}", "cmpxchg %s, %s, %s %s %s %s, align %d", address, in[0], in[1], scope, ordered("acq_rel"), ordered("acquire"), v.Imm)
		return p.compute(typ, "extractvalue %s, 0", pair)
	case v.Type.IsFloat():
		// At an address that it knows to be uniform, LLVM adds up a wave's operands first, which rounds
		// as no order of the additions does. It does not know that a count of no lanes is zero.
		address = p.offset(address, p.call("i32", "amdgcn.mbcnt.lo", "", integer("i32", 0), integer("i32", 0)))
		return p.compute(typ, "atomicrmw fadd %s, %s %s monotonic, align %d%s, !amdgpu.ignore.denormal.mode !0", address, in[0], scope, v.Imm, deviceMemory)
	}
	return p.compute(typ, "atomicrmw %s %s, %s %s %s, align %d%s", atomicNames[v.Op], address, in[0], scope, ordered("acq_rel"), v.Imm, deviceMemory)
}
