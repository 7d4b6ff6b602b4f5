package asm

import (
	"fmt"
	"slices"
	"strings"
)

// String gives an instruction, whose registers are all physical, in Intel's syntax. An operand in the
// code is written as its offset there.
func (in *Inst) String() string {
	var operands []string
	for spec := range strings.FieldsSeq(in.signature().operands) {
		operands = append(operands, in.operand(spec))
	}
	if in.Op == MOVI && in.Size == 8 && in.Imm>>32 == 0 { // the short form clears the upper half
		operands[0] = generalName(in.Dst.Number(), 4)
	}
	if in.Mask.Class() == Opmask {
		if operands[0] += fmt.Sprintf("{k%d}", in.Mask.Number()); in.Zero {
			operands[0] += "{z}"
		}
	}
	return strings.TrimSpace(in.mnemonic() + " " + strings.Join(operands, ", "))
}

// signature prefers one with the instruction's size, as a few operations have two.
func (in *Inst) signature() (found signature) {
	for _, s := range signatures {
		if slices.Contains(s.ops, in.Op) && (found.ops == nil || slices.Contains(s.sizes, in.Size)) {
			found = s
		}
	}
	return found
}

func (in *Inst) operand(spec string) string {
	field, kind := spec[0], spec[1]
	reg := map[byte]Reg{'D': in.Dst, 'A': in.A, 'B': in.B, 'V': in.Mask}[field]
	switch {
	case field == 'I' && kind == 'b':
		return fmt.Sprintf("%#x", uint8(in.Imm))
	case field == 'I':
		return fmt.Sprintf("%#x", uint64(in.Imm)&(1<<(8*in.Size)-1))
	case field == 'M' && in.B != 0:
		return in.registerName(in.B, 'v')
	case field == 'M':
		return in.address(kind)
	case reg == 0:
		return in.address('q')
	}
	return in.registerName(reg, kind)
}

func (in *Inst) address(indexKind byte) string {
	m := in.Mem
	if m.Area == Code {
		return fmt.Sprintf("[code+%#x]", m.Disp)
	}
	text := in.registerName(m.Base, 'q')
	if m.Index != 0 {
		text += fmt.Sprintf("+%s*%d", in.registerName(m.Index, indexKind), m.Scale)
	}
	if m.Disp != 0 {
		text += fmt.Sprintf("%+#x", m.Disp)
	}
	return "[" + text + "]"
}

// operandSize gives the bytes of a register of one of a signature's kinds.
func (in *Inst) operandSize(kind byte) uint8 {
	return map[byte]uint8{'r': in.Size, 'v': in.Size, 'h': in.Size / 2, 'x': 16, 'b': 1, 'w': 2, 'd': 4, 'q': 8}[kind]
}

func (in *Inst) registerName(r Reg, kind byte) string {
	switch r.Class() {
	case General:
		return generalName(r.Number(), in.operandSize(kind))
	case Opmask:
		return fmt.Sprint("k", r.Number())
	}
	return fmt.Sprint(map[uint8]string{16: "xmm", 32: "ymm", 64: "zmm"}[max(in.operandSize(kind), 16)], r.Number())
}

func generalName(n int, size uint8) string {
	if n >= 8 {
		return fmt.Sprint("r", n, map[uint8]string{1: "b", 2: "w", 4: "d"}[size])
	}
	stem := []string{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"}[n]
	return map[uint8]string{1: strings.TrimSuffix(stem, "x") + "l", 2: stem, 4: "e" + stem, 8: "r" + stem}[size]
}

// String gives the end of the mnemonic of a jump on the condition.
func (c Cond) String() string { return conditionNames[c] }

var conditionNames = map[Cond]string{
	Below: "b", AboveEqual: "ae", Equal: "e", NotEqual: "ne", BelowEqual: "be", Above: "a",
	Less: "l", GreaterEqual: "ge", LessEqual: "le", Greater: "g", Always: "mp",
}

func (in *Inst) mnemonic() string {
	switch op, newer := in.Op, in.needsEVEX(in.fields()); {
	case op == CMOV:
		return op.Name + in.Cond.String()
	case op.Is(lock):
		return "lock " + op.Name
	case op == MOVI && in.Size == 8 && in.Imm>>32 != 0:
		return "movabs"
	case op == CDQ && in.Size == 8:
		return "cqo"
	case op.Name == "vmovd" && in.Size == 8:
		return "vmovq"
	case newer && slices.Contains([]*Op{VPAND, VPANDN, VPOR, VPXOR}, op):
		return op.Name + "d"
	case newer:
		return strings.Replace(op.Name, "vround", "vrndscale", 1)
	}
	return in.Op.Name
}
