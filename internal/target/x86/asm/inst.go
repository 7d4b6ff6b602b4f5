package asm

// Class is a register file.
type Class uint8

// The register files.
const (
	General Class = 1 + iota
	Vector
	Opmask
	Classes // one more than the last
)

// Reg is a register, or zero for none. Numbers from FirstVirtual on are virtual.
type Reg int32

// FirstVirtual is the lowest number that no physical register has.
const FirstVirtual = 32

// The general registers that have a fixed use.
const (
	RAX = Reg(0<<2 | General)
	RDX = Reg(2<<2 | General)
	RBX = Reg(3<<2 | General)
	RSP = Reg(4<<2 | General)
)

// Reg gives register number n of the class.
func (c Class) Reg(n int) Reg { return Reg(n<<2) | Reg(c) }

// Class is the file that the register belongs to.
func (r Reg) Class() Class { return Class(r & 3) }

// Number tells the register from the others of its class; a virtual one, from those of all classes.
func (r Reg) Number() int { return int(r >> 2) }

// Virtual reports whether the register has yet to be allocated.
func (r Reg) Virtual() bool { return r.Number() >= FirstVirtual }

// Area says what a memory operand's displacement counts from.
type Area uint8

// The areas.
const (
	Based Area = iota // the base register
	Code              // the start of the code
	Spill             // nothing yet: the displacement is the number of a virtual register
)

// Mem is a memory operand. The Index of a gather or scatter is a vector.
type Mem struct {
	Base, Index Reg
	Disp        int32
	Scale       uint8
	Area        Area
}

// Plus moves the operand by n bytes.
func (m Mem) Plus(n int) Mem {
	m.Disp += int32(n)
	return m
}

// Cond is a condition on the flags.
type Cond uint8

// The conditions. Below and Above are unsigned.
const (
	Below Cond = 2 + iota
	AboveEqual
	Equal
	NotEqual
	BelowEqual
	Above
	_
	_
	_
	_
	Less
	GreaterEqual
	LessEqual
	Greater
)

// Not is the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// Mirror is the same condition with the operands of the comparison exchanged.
func (c Cond) Mirror() Cond {
	switch {
	case c >= Less:
		return Less + Greater - c
	case c == Equal, c == NotEqual:
		return c
	}
	return Below + Above - c
}

// Inst is an instruction. It writes no register but Dst, unless its operation says so.
type Inst struct {
	Op   *Op
	Dst  Reg
	Tied Reg // a source that the encoding keeps in the register of Dst
	A    Reg // a source that must be a register
	B    Reg // a source that may be replaced by Mem
	Mask Reg // chooses lanes: an opmask, or a vector for the instructions of AVX2
	Mem  Mem
	From int32 // for listings: one more than the ID of the IR instruction that led to it, or 0
	Imm  int64
	Size uint8 // bytes in the widest general or vector operand
	Cond Cond  // of CMOV
	Zero bool  // lanes that an opmask leaves out become zero
}

// Sources gives the fields that may name a register that the instruction reads.
func (in *Inst) Sources() [6]*Reg {
	return [6]*Reg{&in.Tied, &in.A, &in.B, &in.Mask, &in.Mem.Base, &in.Mem.Index}
}
