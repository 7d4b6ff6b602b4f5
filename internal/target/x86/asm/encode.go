package asm

import (
	"encoding/binary"
	"math/bits"
)

// fields are an instruction's operands as the encodings number them.
type fields struct {
	reg, vvvv int
	rm        int // a register, or the base
	index     int
	memory    bool
}

func (in *Inst) fields() fields {
	reg, vvvv, rm := in.Dst, in.A, in.B
	switch in.Op.form {
	case aB:
		reg, vvvv = in.A, 0
	case aDst:
		reg, vvvv, rm = in.A, 0, in.Dst
	case digitDst:
		reg, rm = General.Reg(int(in.Op.digit)), in.Dst
	case digitB:
		reg, vvvv = General.Reg(int(in.Op.digit)), in.Dst
	case dstMaskMem:
		vvvv = in.Mask
	case aMaskMem:
		reg, vvvv = in.A, in.Mask
	case immediate:
		reg, rm = 0, in.Dst
	}
	f := fields{reg: reg.Number(), vvvv: vvvv.Number(), rm: rm.Number()}
	if rm == 0 {
		f.rm, f.index, f.memory = in.Mem.Base.Number(), in.Mem.Index.Number(), true
	}
	return f
}

func bit(p bool) int {
	if p {
		return 1
	}
	return 0
}

// Append adds the encoding of an instruction, whose registers are all physical, to the code so far.
func Append(code []byte, in *Inst) []byte {
	op, f := in.Op, in.fields()
	opcode, immediateBytes := byte(op.code)+byte(in.Cond), 0
	switch {
	case op.form == pseudo:
		panic("asm: " + op.Name + " has no encoding")
	case op.form == immediate:
		return appendMove(code, in, f)
	case op.Is(imm32) && in.Imm == int64(int8(in.Imm)):
		opcode, immediateBytes = opcode+2, 1
	case op.Is(imm32):
		immediateBytes = 4
	case op.Is(imm8 | maskLast):
		immediateBytes = 1
	case op.Is(sized) && in.Size == 1:
		opcode--
	}

	w, unit := op.Is(w1) || op.Is(sized) && in.Size == 8, 1
	switch {
	case in.needsEVEX(f):
		w = w || op.Is(evexW1)
		code, unit = appendEVEX(code, in, f, w), in.memoryBytes(w)
	case op.Is(vex):
		code = appendVEX(code, in, f, w)
	default:
		code = appendLegacy(code, in, f, w)
	}
	code = append(code, opcode)
	switch {
	case op.form == bare && op.digit != 0:
		code = append(code, 0xC0|op.digit<<3)
	case op.form == bare:
	case f.memory:
		code = appendAddress(code, f, in.Mem, unit, immediateBytes)
	default:
		code = append(code, byte(0xC0|f.reg&7<<3|f.rm&7))
	}

	imm := in.Imm
	if op.Is(maskLast) {
		imm = int64(in.Mask.Number() << 4)
	}
	for i := range immediateBytes {
		code = append(code, byte(imm>>(8*i)))
	}
	return code
}

func (in *Inst) needsEVEX(f fields) bool {
	return in.Op.Is(evex) && (!in.Op.Is(vex) || in.Size == 64 || f.reg|f.vvvv|f.rm >= 16 ||
		in.Mask != 0 || in.Dst.Class() == Opmask)
}

func (in *Inst) memoryBytes(w bool) int {
	switch {
	case in.Op.Is(half):
		return int(in.Size) / 2
	case in.Op.Is(quarter):
		return int(in.Size) / 4
	case in.Op.Is(element):
		return 4 << bit(w)
	}
	return int(in.Size)
}

// selectors gives the numbers by which VEX and EVEX name the operation's prefix and its escape.
func (op *Op) selectors() (prefix, escape int) {
	switch op.code >> 16 {
	case 0x66:
		prefix = 1
	case 0xF3:
		prefix = 2
	case 0xF2:
		prefix = 3
	}
	switch byte(op.code >> 8) {
	case 0x38:
		return prefix, 2
	case 0x3A:
		return prefix, 3
	}
	return prefix, 1
}

// extension gives the fourth bits of reg, index and rm, in that order.
func (f fields) extension() int { return f.reg>>3&1<<2 | f.index>>3&1<<1 | f.rm>>3&1 }

func appendLegacy(code []byte, in *Inst, f fields, w bool) []byte {
	op := in.Op
	if op.Is(lock) {
		code = append(code, 0xF0)
	}
	if op.Is(sized) && in.Size == 2 {
		code = append(code, 0x66)
	}
	if prefix := byte(op.code >> 16); prefix != 0 {
		code = append(code, prefix)
	}
	// Without REX, the numbers of SPL to DIL would mean AH to BH.
	bytes := in.Size == 1 || op == MOVZXB && !f.memory
	if rex := bit(w)<<3 | f.extension(); rex != 0 || bytes {
		code = append(code, byte(0x40|rex))
	}
	if byte(op.code>>8) != 0 {
		code = append(code, 0x0F)
	}
	return code
}

func appendVEX(code []byte, in *Inst, f fields, w bool) []byte {
	prefix, escape := in.Op.selectors()
	last := ^f.vvvv&15<<3 | bit(in.Size == 32 || in.Op.Is(long))<<2 | prefix
	if extension := f.extension(); w || escape != 1 || extension&3 != 0 {
		return append(code, 0xC4, byte(^extension<<5|escape), byte(bit(w)<<7|last))
	}
	return append(code, 0xC5, byte(^f.reg>>3<<7|last))
}

func appendEVEX(code []byte, in *Inst, f fields, w bool) []byte {
	prefix, escape := in.Op.selectors()
	extension := f.extension()
	if !f.memory {
		extension |= f.rm >> 4 << 1
	}
	return append(code, 0x62,
		byte(^(extension<<1|f.reg>>4)<<4|escape),
		byte(bit(w)<<7|^f.vvvv&15<<3|4|prefix),
		byte(bit(in.Zero)<<7|int(in.Size)/32<<5|^(f.vvvv|f.index)>>4&1<<3|in.Mask.Number()))
}

// appendAddress adds ModRM and what follows it. A one-byte displacement counts in units.
func appendAddress(code []byte, f fields, m Mem, unit, trailing int) []byte {
	const hasSIB, noIndex, needsDisp = 4, 4, 5
	reg, base, disp := f.reg&7<<3, f.rm&7, int(m.Disp)
	if m.Area == Code {
		code = append(code, byte(reg|needsDisp))
		return binary.LittleEndian.AppendUint32(code, uint32(disp-len(code)-4-trailing))
	}
	mod := 2
	switch short := disp / unit; {
	case disp == 0 && base != needsDisp:
		mod = 0
	case disp%unit == 0 && short == int(int8(short)):
		mod, disp = 1, short
	}
	switch {
	case m.Index != 0:
		code = append(code, byte(mod<<6|reg|hasSIB), byte(bits.TrailingZeros8(m.Scale)<<6|f.index&7<<3|base))
	case base == hasSIB:
		code = append(code, byte(mod<<6|reg|hasSIB), byte(noIndex<<3|base))
	default:
		code = append(code, byte(mod<<6|reg|base))
	}
	switch mod {
	case 1:
		return append(code, byte(disp))
	case 2:
		return binary.LittleEndian.AppendUint32(code, uint32(disp))
	}
	return code
}

// appendMove loads a constant. Unlike XOR it keeps the flags, so it may stand anywhere.
func appendMove(code []byte, in *Inst, f fields) []byte {
	wide := in.Size == 8 && in.Imm>>32 != 0
	code = append(appendLegacy(code, in, f, wide), byte(in.Op.code)+byte(f.rm&7))
	if wide {
		return binary.LittleEndian.AppendUint64(code, uint64(in.Imm))
	}
	return binary.LittleEndian.AppendUint32(code, uint32(in.Imm))
}

// Always is the condition of a plain jump.
const Always Cond = 0xFF

// AppendJump adds a jump whose target SetTarget will fill in.
func AppendJump(code []byte, c Cond) []byte {
	if c == Always {
		return append(code, 0xE9, 0, 0, 0, 0)
	}
	return append(code, 0x0F, 0x80+byte(c), 0, 0, 0, 0)
}

// SetTarget aims the instruction that ends at the offset end, in a relative address, at target.
func SetTarget(code []byte, end, target int) {
	binary.LittleEndian.PutUint32(code[end-4:], uint32(target-end))
}

// Align pads the code with instructions that do nothing, up to a multiple of n bytes.
func Align(code []byte, n int) []byte {
	nops := [...]string{
		"", "\x90", "\x66\x90", "\x0F\x1F\x00", "\x0F\x1F\x40\x00", "\x0F\x1F\x44\x00\x00", "\x66\x0F\x1F\x44\x00\x00",
		"\x0F\x1F\x80\x00\x00\x00\x00", "\x0F\x1F\x84\x00\x00\x00\x00\x00",
	}
	for len(code)%n != 0 {
		code = append(code, nops[min(n-len(code)%n, len(nops)-1)]...)
	}
	return code
}
