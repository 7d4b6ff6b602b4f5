package isel

import (
	"encoding/binary"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// shape is how a value differs among lanes.
type shape uint8

const (
	varying shape = iota
	uniform
	stepping
)

// value is the registers that hold something for a gang. It has at least one of scalar, parts and known,
// and the other forms are derived on demand. A uniform float is never a scalar: its parts are all one
// register, which has it in every lane.
type value struct {
	typ    ir.Type
	shape  shape
	stride int64
	// scalar is the value of an integer in the first lane. For a Bool it has a bit for each lane, and any above.
	scalar asm.Reg
	parts  []asm.Reg
	// maskOf is the size of the lanes that a Bool's parts choose among.
	maskOf int
	known  []uint64  // one constant, or one for each lane
	def    *ir.Value // if it has a name in the IR
	depth  int       // the number of the IR's loops around its definition
}

// size is the number of bytes in one lane.
func (x *value) size() int { return int(x.typ.Size()) }

func (x *value) at(lane int) uint64 { return x.known[lane%len(x.known)] }

// int gives a constant integer.
func (x *value) int() (int64, bool) {
	if len(x.known) != 1 {
		return 0, false
	}
	return x.typ.Signed(x.known[0]), true
}

// float gives a constant float.
func (x *value) float() (float64, bool) {
	if len(x.known) != 1 {
		return 0, false
	}
	return (&ir.Value{Type: x.typ, Imm: x.known[0]}).Float(), true
}

// immediate gives a constant that fits in an instruction.
func (x *value) immediate() (int64, bool) {
	if x.known == nil || x.typ == ir.Bool {
		return 0, false
	}
	n := x.typ.Signed(x.known[0])
	return n, fits(n)
}

func fits(n int64) bool { return n == int64(int32(n)) }

// most is the largest unsigned number that x may be.
func (x *value) most() uint64 {
	switch {
	case x.known != nil:
		return slices.Max(x.known)
	case x.def != nil:
		return ^x.def.Zero & x.typ.Mask()
	}
	return x.typ.Mask()
}

func (x *value) is(op ir.Op) bool { return x.def != nil && x.def.Op == op }

func (g *gen) value(v *ir.Value) *value {
	if v.Op == ir.Const && g.values[v.ID] == nil {
		g.values[v.ID] = g.constant(v.Type, v.Imm)
	}
	return g.values[v.ID]
}

func (g *gen) constant(t ir.Type, bits uint64) *value {
	return &value{typ: t, shape: uniform, known: []uint64{bits & t.Mask()}}
}

// tabulate gives a constant for each lane.
func (g *gen) tabulate(t ir.Type, f func(lane int) uint64) *value {
	x := &value{typ: t, known: make([]uint64, g.width)}
	for lane := range x.known {
		x.known[lane] = f(lane) & t.Mask()
	}
	if slices.Min(x.known) == slices.Max(x.known) {
		return g.constant(t, x.known[0])
	}
	return x
}

// steps gives each lane's number times stride.
func (g *gen) steps(t ir.Type, stride int64) *value {
	x := g.tabulate(t, func(lane int) uint64 { return uint64(int64(lane) * stride) })
	x.shape, x.stride = stepping, stride
	return x
}

func (g *gen) uniform(t ir.Type, scalar asm.Reg) *value {
	return &value{typ: t, shape: uniform, scalar: scalar, depth: len(g.loops)}
}

func (g *gen) vector(t ir.Type, parts []asm.Reg) *value {
	return &value{typ: t, parts: parts, depth: len(g.loops)}
}

// splat gives the uniform value that is in every lane of r.
func (g *gen) splat(t ir.Type, r asm.Reg) *value {
	x := g.vector(t, g.repeated(int(t.Size()), r))
	x.shape = uniform
	return x
}

// count is the number of parts in a value with lanes of that size.
func (g *gen) count(size int) int { return max(1, g.width*size/g.VectorBytes) }

func (g *gen) repeated(size int, r asm.Reg) []asm.Reg {
	return slices.Repeat([]asm.Reg{r}, g.count(size))
}

// generate makes the parts of a value with lanes of that size.
func (g *gen) generate(size int, part func(i int) asm.Reg) []asm.Reg {
	parts := make([]asm.Reg, g.count(size))
	for i := range parts {
		parts[i] = part(i)
	}
	return parts
}

// zip applies f to the matching parts of up to three values, but only once to the same registers.
func zip(f func(x, y, z asm.Reg) asm.Reg, operands ...[]asm.Reg) []asm.Reg {
	parts := make([]asm.Reg, len(operands[0]))
	var in, previous [3]asm.Reg
	for i := range parts {
		for k, operand := range operands {
			in[k] = operand[i]
		}
		if in == previous {
			parts[i] = parts[i-1]
		} else {
			parts[i], previous = f(in[0], in[1], in[2]), in
		}
	}
	return parts
}

// apply emits one instruction for each part of x, with y if that is not nil, and gives a value like x.
func (g *gen) apply(op *asm.Op, imm int64, x, y *value) *value {
	if y == nil {
		return g.vector(x.typ, zip(func(b, _, _ asm.Reg) asm.Reg { return g.vec(asm.Inst{Op: op, B: b, Imm: imm}) }, g.parts(x)))
	}
	return g.vector(x.typ, zip(func(a, b, _ asm.Reg) asm.Reg {
		return g.vec(asm.Inst{Op: op, A: a, B: b, Imm: imm})
	}, g.parts(x), g.parts(y)))
}

// pooled gives a register for a vector whose 4-byte words are constant.
func (g *gen) pooled(word func(i int) uint32) asm.Reg {
	var buffer [64]byte
	data := buffer[:g.VectorBytes]
	for i := range len(data) / 4 {
		binary.LittleEndian.PutUint32(data[4*i:], word(i))
	}
	r, ok := g.constants[string(data)]
	if !ok {
		r = g.NewReg(asm.Vector)
		g.constants[string(data)], g.Homes[r] = r, asm.Mem{Area: asm.Code, Disp: int32(len(g.Pool))}
		g.Pool = append(g.Pool, data...)
	}
	return r
}

// pooledLanes gives the parts of a constant with lanes of that size.
func (g *gen) pooledLanes(size int, lane func(i int) uint64) []asm.Reg {
	words := size / 4
	return g.generate(size, func(part int) asm.Reg {
		return g.pooled(func(i int) uint32 { return uint32(lane(part*g.VectorBytes/size+i/words) >> (i % words * 32)) })
	})
}

func (g *gen) zeros() asm.Reg { return g.pooled(func(int) uint32 { return 0 }) }

// formKey names a derived form of a value.
type formKey struct {
	of   *value
	kind formKind
}

type formKind uint8

const (
	asScalar formKind = iota
	asParts
	asIndex // a sign-extended scalar
	asMask4
	asMask8
	asBreaks // the lanes whose value is not the first lane's plus their own number
)

// form derives a form of x once, before the loops in which x does not change. The code that build emits
// must not branch.
func (g *gen) form(x *value, kind formKind, build func() []asm.Reg) []asm.Reg {
	key := formKey{x, kind}
	if regs, ok := g.forms[key]; ok {
		return regs
	}
	block, owner := g.block, &g.scoped
	if x.depth < len(g.loops) && !g.cold {
		l := g.loops[x.depth]
		g.block, owner = l.before, &l.forms
	}
	regs := build()
	g.block, g.forms[key], *owner = block, regs, append(*owner, key)
	return regs
}

func (g *gen) singleForm(x *value, kind formKind, build func() asm.Reg) asm.Reg {
	return g.form(x, kind, func() []asm.Reg { return []asm.Reg{build()} })[0]
}

// scalar gives the bits of x in the first lane, or of a Bool a bit for each lane.
func (g *gen) scalar(x *value) asm.Reg {
	switch {
	case x.scalar != 0:
		return x.scalar
	case x.typ == ir.Bool:
		return g.bits(x)
	case x.known != nil:
		return g.integer(x.size(), int64(x.known[0]))
	}
	return g.singleForm(x, asScalar, func() asm.Reg { return g.gpr(x.size(), asm.Inst{Op: asm.VMOVDOUT, A: x.parts[0]}) })
}

// index gives the first lane of a signed integer in 64 bits.
func (g *gen) index(x *value) asm.Reg {
	if x.typ != ir.I32 || x.shape == uniform && x.most() < 1<<31 {
		return g.scalar(x)
	}
	return g.singleForm(x, asIndex, func() asm.Reg { return g.gpr(8, asm.Inst{Op: asm.MOVSXD, B: g.scalar(x)}) })
}

// parts gives a number in vectors.
func (g *gen) parts(x *value) []asm.Reg {
	switch {
	case x.parts != nil:
		return x.parts
	case x.known != nil:
		x.parts = g.pooledLanes(x.size(), x.at)
		return x.parts
	}
	return g.form(x, asParts, func() []asm.Reg {
		first := g.splat(x.typ, g.broadcast(x.size(), x.scalar))
		if x.shape == uniform {
			return first.parts
		}
		return g.apply(asm.VPADD.Of(x.size()), 0, first, g.steps(x.typ, x.stride)).parts
	})
}

func (g *gen) broadcast(size int, scalar asm.Reg) asm.Reg {
	if g.EVEX {
		return g.unary(asm.VPBROADCASTR.Of(size), scalar)
	}
	return g.unary(asm.VBROADCAST.Of(size), g.into(asm.Vector, asm.Inst{Op: asm.VMOVD, Size: uint8(size), B: scalar}))
}

// variable makes registers that can be assigned any value of the type and shape.
func (g *gen) variable(t ir.Type, s shape, stride int64) *value {
	var x *value
	switch {
	case t == ir.Bool, s != varying && !t.IsFloat():
		x = g.uniform(t, g.NewReg(asm.General))
	case s == uniform:
		x = g.splat(t, g.NewReg(asm.Vector))
	default:
		x = g.vector(t, g.generate(int(t.Size()), func(int) asm.Reg { return g.NewReg(asm.Vector) }))
	}
	x.shape, x.stride = s, stride
	return x
}

// registers lists those of a variable.
func (x *value) registers() []asm.Reg {
	switch {
	case x.scalar != 0:
		return []asm.Reg{x.scalar}
	case x.shape == uniform:
		return x.parts[:1]
	}
	return x.parts
}

// like gives x in the form of a variable's registers.
func (g *gen) like(variable, x *value) []asm.Reg {
	if variable.scalar != 0 {
		return []asm.Reg{g.scalar(x)}
	}
	return g.parts(x)[:len(variable.registers())]
}

func (g *gen) assign(variable, x *value) {
	from := g.like(variable, x)
	for i, to := range variable.registers() {
		g.move(to, from[i])
	}
}

// current gives what a variable holds now, under a name of its own, so that no older form is mistaken for it.
func (g *gen) current(variable *value) *value {
	x := *variable
	x.depth = len(g.loops)
	return &x
}
