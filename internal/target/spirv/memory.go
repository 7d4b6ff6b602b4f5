package spirv

import (
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
)

// class gives the storage class in which a pointer is held. Each is held as a pointer to bytes.
func (p *printer) class(v *ir.Value) class {
	s := p.origins.Space(v)
	switch {
	case s == opt.Global:
		return classCrossWorkgroup
	case s == opt.Shared:
		return classWorkgroup
	case s == opt.Private:
		return classFunction
	case s == opt.Arguments, s == opt.Arguments|opt.Private && p.argumentClass() == classFunction:
		return p.argumentClass()
	}
	return classGeneric
}

// common gives the class in which pointers can be compared.
func (p *printer) common(pointers ...*ir.Value) class {
	x, y := pointers[0], pointers[len(pointers)-1]
	switch {
	case x.Op == ir.Const:
		return p.class(y)
	case y.Op == ir.Const, p.class(x) == p.class(y):
		return p.class(x)
	}
	return classGeneric
}

func (p *printer) bytePointer(c class) id {
	if c == classGeneric {
		p.need(GenericPointers)
		p.require(canGenericPointer)
	}
	return p.pointerTo(c, p.integer(8))
}

// as gives x in the form in which the value like is held.
func (p *printer) as(x, like *ir.Value) id {
	if x.Type != ir.Ptr {
		return p.value(x)
	}
	return p.in(x, p.class(like))
}

// in gives a pointer in a class that holds all that it may point to.
func (p *printer) in(v *ir.Value, c class) id {
	switch from := p.class(v); {
	case v.Is(0):
		return p.declare(opConstantNull, p.bytePointer(c))
	case v.Op == ir.Const:
		return p.compute(opConvertUToPtr, p.bytePointer(c), p.number(64, v.Imm))
	case from == c:
		return p.value(v)
	case c == classGeneric:
		return p.compute(opPtrCastToGeneric, p.bytePointer(c), p.value(v))
	}
	// What is left is made of constants alone, which count as global.
	return p.compute(opConvertUToPtr, p.bytePointer(c), p.address(v, p.class(v)))
}

func (p *printer) address(v *ir.Value, c class) id {
	return p.compute(opConvertPtrToU, p.integer(64), p.in(v, c))
}

// storedClass is the class whose address stands for a pointer in memory, where a pointer that is loaded
// may have been stored as one of a narrower class. Global addresses are generic ones as they are.
func storedClass(c class) class {
	if c == classCrossWorkgroup {
		return c
	}
	return classGeneric
}

func (p *printer) offset(c class, base, bytes id) id {
	return p.compute(opPtrAccessChain, p.bytePointer(c), base, bytes)
}

func (p *printer) pointer(v *ir.Value) id {
	c := p.class(v)
	switch v.Op {
	case ir.ArgBlock:
		return p.args
	case ir.SharedBase:
		if v.Imm == ir.ExchangeMemory {
			return p.variable(&p.globals, c, p.kernel.Exchange)
		}
		return p.compute(opBitcast, p.bytePointer(c), p.shared)
	case ir.Local:
		return p.variable(&p.variables, c, int64(v.Imm))
	case ir.Field:
		return p.offset(c, p.as(v.Args[0], v), p.number(64, v.Imm))
	case ir.Index:
		i, wide := p.value(v.Args[1]), p.integer(64)
		if v.Args[1].Type == ir.I32 {
			i = p.compute(opSConvert, wide, i)
		}
		return p.offset(c, p.as(v.Args[0], v), p.compute(opIMul, wide, i, p.number(64, v.Imm)))
	}
	return p.compute(opConvertUToPtr, p.bytePointer(c), p.value(v.Args[0]))
}

func (p *printer) variable(s *section, c class, bytes int64) id {
	variable := p.define(s, opVariable, p.pointerTo(c, p.words(bytes)), uint32(c))
	p.decorations.add(opDecorate, variable, decorationAlignment, 8)
	return p.compute(opBitcast, p.bytePointer(c), variable)
}

// typed makes of a pointer to bytes one to another type.
func (p *printer) typed(pointer id, c class, typ id) id {
	if typ == p.integer(8) {
		return pointer
	}
	return p.compute(opBitcast, p.pointerTo(c, typ), pointer)
}

// cell gives the type as which size bytes of a t lie in memory.
func (p *printer) cell(t ir.Type, size int) id {
	if t.IsFloat() {
		return p.scalar(t)
	}
	return p.integer(8 * size)
}

// read loads the value v from a pointer of a class.
func (p *printer) read(v *ir.Value, pointer id, c class, size int) id {
	typ := p.cell(v.Type, size)
	return p.fromCell(v, p.compute(opLoad, typ, p.typed(pointer, c, typ), accessAligned, uint32(size)), size)
}

func (p *printer) fromCell(v *ir.Value, x id, size int) id {
	switch {
	case v.Type == ir.Ptr:
		c := p.class(v)
		if x = p.compute(opConvertUToPtr, p.bytePointer(storedClass(c)), x); c != storedClass(c) {
			x = p.compute(opGenericCastToPtr, p.bytePointer(c), x)
		}
	case size < int(v.Type.Size()):
		x = p.compute(opUConvert, p.typeOf(v), x)
	}
	return x
}

func (p *printer) toCell(v *ir.Value, size int) id {
	switch {
	case v.Type == ir.Ptr:
		return p.address(v, storedClass(p.class(v)))
	case size < int(v.Type.Size()):
		return p.compute(opUConvert, p.integer(8*size), p.value(v))
	}
	return p.value(v)
}

func (p *printer) load(v *ir.Value) id {
	pointer, c, size, n := p.value(v.Args[0]), p.class(v.Args[0]), int(v.Imm), len(v.Results)
	switch n {
	case 0:
		return p.read(v, pointer, c, size)
	case 1:
		p.ids[v.Results[0].ID] = p.read(v.Results[0], pointer, c, size)
		return 0
	}
	element := p.cell(v.Results[0].Type, size)
	typ := p.declare(opTypeVector, element, uint32(n))
	vector := p.compute(opLoad, typ, p.typed(pointer, c, typ), accessAligned, uint32(n*size))
	for i, result := range v.Results {
		p.ids[result.ID] = p.fromCell(result, p.compute(opCompositeExtract, element, vector, uint32(i)), size)
	}
	return 0
}

func (p *printer) store(v *ir.Value) {
	c, size, values := p.class(v.Args[0]), int(v.Imm), v.Args[1:]
	cells := make([]id, len(values))
	for i, x := range values {
		cells[i] = p.toCell(x, size)
	}
	typ, x := p.cell(values[0].Type, size), cells[0]
	if len(cells) > 1 {
		typ = p.declare(opTypeVector, typ, uint32(len(cells)))
		x = p.compute(opCompositeConstruct, typ, cells...)
	}
	p.body.add(opStore, p.typed(p.value(v.Args[0]), c, typ), x, accessAligned, uint32(len(cells)*size))
}

var atomics = map[ir.Op]struct {
	op    opcode
	order uint64
}{
	ir.AtomicLoad: {opAtomicLoad, orderAcquire}, ir.AtomicStore: {opAtomicStore, orderRelease},
	ir.AtomicSwap: {opAtomicExchange, orderAcquireRelease}, ir.AtomicCAS: {opAtomicCompareExchange, orderAcquireRelease},
	ir.AtomicAdd: {op: opAtomicIAdd}, ir.AtomicAnd: {op: opAtomicAnd}, ir.AtomicOr: {op: opAtomicOr}, ir.AtomicXor: {op: opAtomicXor},
	ir.AtomicMin: {op: opAtomicSMin}, ir.AtomicMinU: {op: opAtomicUMin}, ir.AtomicMax: {op: opAtomicSMax}, ir.AtomicMaxU: {op: opAtomicUMax},
}

func (p *printer) atomic(v *ir.Value) id {
	a, c, typ := atomics[v.Op], p.class(v.Args[0]), p.integer(8*int(v.Imm))
	if v.Imm == 8 {
		p.require(canInt64Atomics)
	}
	semantics := func(order uint64) id {
		if order == 0 || v.Flags&ir.Relaxed != 0 {
			return p.number(32, 0)
		}
		return p.number(32, order|orderWorkgroupMemory|orderCrossWorkgroupMemory)
	}
	scope := p.number(32, scopeDevice)
	if c == classWorkgroup {
		scope = p.number(32, scopeWorkgroup)
	}
	in := []id{p.typed(p.value(v.Args[0]), c, typ), scope, semantics(a.order)}
	switch v.Op {
	case ir.AtomicLoad:
	case ir.AtomicStore:
		p.body.add(a.op, append(in, p.value(v.Args[1]))...)
		return 0
	case ir.AtomicCAS:
		in = append(in, semantics(orderAcquire), p.value(v.Args[2]), p.value(v.Args[1]))
	default:
		in = append(in, p.value(v.Args[1]))
	}
	return p.compute(a.op, typ, in...)
}
