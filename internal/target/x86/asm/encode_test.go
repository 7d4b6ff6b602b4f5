package asm

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A signature lists operands as a disassembler prints them. Each is a field and a kind.
//
// The fields are D, A and B, of which B may be memory; M, which must be; V, a Mask that is a vector; and I.
// The kinds are r, a general register of the instruction's size, and b, w, d and q, one of a fixed size;
// v, a vector of the instruction's size, h, half of that, and x, an XMM register; and k, an opmask.
// For M the kind is that of the index. A mark at the end says that an opmask may follow (?) or must (!).
var signatures = []struct {
	operands string
	sizes    []uint8
	ops      []*Op
}{
	{"Dr Br", words, []*Op{MOV, ADD, OR, AND, SUB, XOR, IMUL, CMOV, POPCNT, TZCNT, LZCNT, BLSR}},
	{"Dr Ir", words, []*Op{MOVI}},
	{"Mq Ar", []uint8{1, 2, 4, 8}, []*Op{STORE, CMPXCHG}},
	{"Mq Dr", words, []*Op{XCHG, XADD}},
	{"Dr Bb", words, []*Op{MOVZXB}},
	{"Dr Bw", words, []*Op{MOVZXW}},
	{"Dq Bd", wide, []*Op{MOVSXD}},
	{"Dr Mq", words, []*Op{LEA}},
	{"Ar Br", words, []*Op{CMP}},
	{"Br Ar", words, []*Op{TEST}},
	{"Bb Ib", []uint8{1}, []*Op{TESTB}},
	{"Dr Id", words, []*Op{ORI, ANDI, XORI}},
	{"Br Id", words, []*Op{CMPI}},
	{"Dr Br Id", words, []*Op{IMULI}},
	{"Dr Ib", words, []*Op{SHLI, SHRI, SARI}},
	{"Dr", words, []*Op{NEG}},
	{"Br", words, []*Op{MUL, IMULWIDE, DIV, IDIV}},
	{"Dr Ar Br", words, []*Op{ANDN}},
	{"Dr Br Ar", words, []*Op{BZHI, SHLX, SARX, SHRX}},
	{"Mq", none, []*Op{JMP, PREFETCH}},
	{"", none, []*Op{RET, SFENCE, VZEROUP}},
	{"", words, []*Op{CDQ}},

	{"Dx Br", words, []*Op{VMOVD}},
	{"Dr Ax", words, []*Op{VMOVDOUT}},
	{"Dx Ax Br", words, VCVTSI2S[:]},
	{"Dr Bx", words, VCVTTS2SI[:]},
	{"Dv Bv", vectors, append(of(VSQRT), VMOVUPS, VCVTDQ2PS, VCVTTPS2DQ)},
	{"Mq Av", []uint8{16, 32, 64}, []*Op{VSTORE, VMOVNT}},
	{"Dv Bx", vectors, VBROADCAST[:]},
	{"Dv Av Bv", vectors, slices.Concat(
		of(VADD, VMUL, VSUB, VMIN, VDIV, VMAX, VPADD, VPSUB, VPSLLV, VPSRLV, VPMULL, VPMINS, VPMINU, VPMAXS, VPMAXU, VPSRAV),
		withSwapped(of(VFMADD, VFMSUB, VFNMADD, VFNMSUB)),
		[]*Op{VPAND, VPANDN, VPOR, VPXOR, VPMULUDQ, VPMULDQ, VPSHUFB, VPSADBW, VPERMD, VPERMI2D},
		of(VPCMPEQ, VPCMPGT),
	)},
	{"Dv Bv Ib", vectors, append(of(VROUND, VPSLLI, VPSRLI, VPSRAI), VPERMQ)},
	{"Dv? Bx", vectors, []*Op{VPMOVZXBD}},
	{"Dv? Bh", vectors, []*Op{VPMOVZXWD, VPMOVZXDQ, VPMOVSXDQ, VCVTDQ2PD, VCVTPS2PD, VCVTPH2PS, VCVTTPS2QQ}},
	{"Dh Bv", vectors, []*Op{VCVTTPD2DQ, VCVTPD2PS, VCVTQQ2PS}},
	{"Dh Av Ib", vectors, []*Op{VCVTPS2PH, VEXTRACTI128}},

	{"Dv Av Bv Ib", ymm, append(of(VCMP), VPBLENDD, VSHUFPS)},
	{"Dv Av Bv Vv", ymm, VBLENDV[:]},
	{"Dd Bv", ymm, VMOVMSK[:]},
	{"Dv Av Bh Ib", ymm, []*Op{VINSERTI128}},
	{"Mq Ax", []uint8{16}, []*Op{VSTOREQ}},
	{"Dv Vv Mq", ymm, VMASKLOAD[:]},
	{"Mq Vv Av", ymm, VMASKSTORE[:]},
	{"Dv Mv Vv", ymm, []*Op{VGATHERD[0], VGATHERQ[1]}},
	{"Dv Mh Vv", ymm, []*Op{VGATHERD[1]}},
	{"Dh Mv Vh", ymm, []*Op{VGATHERQ[0]}},

	{"Dk Av Bv Ib", zmm, of(VCMP, VPCMP, VPCMPU)},
	{"Dv! Av Bv", zmm, VPBLENDM[:]},
	{"Dv Bd", zmm, VPBROADCASTR[:1]},
	{"Dv Bq", zmm, VPBROADCASTR[1:]},
	{"Dv? Bv", zmm, append(of(VPLZCNT, VMOVDQU), VCVTQQ2PD, VCVTTPD2QQ)},
	{"Dv Av Bh Ib", zmm, []*Op{VINSERTI64X4}},
	{"Dv? Av", zmm, VPCOMPRESS[:]},
	{"Dh Av Ib", zmm, []*Op{VEXTRACTI64X4}},
	{"Mq? Av", zmm, append(of(VMOVDQUSTORE), VPMOVDB, VPMOVDW)},
	{"Dv! Mv", zmm, []*Op{VPGATHERD[0], VPGATHERQ[1]}},
	{"Dv! Mh", zmm, []*Op{VPGATHERD[1]}},
	{"Dh! Mv", zmm, []*Op{VPGATHERQ[0]}},
	{"Mv! Av", zmm, []*Op{VPSCATTERD[0], VPSCATTERQ[1]}},
	{"Mh! Av", zmm, []*Op{VPSCATTERD[1]}},
	{"Mv! Ah", zmm, []*Op{VPSCATTERQ[0]}},
	{"Dk Bk", none, []*Op{KMOV, KNOT}},
	{"Mq Ak", none, []*Op{KSTORE}},
	{"Dk Bd", none, []*Op{KMOVIN}},
	{"Dd Bk", none, []*Op{KMOVOUT}},
	{"Dk Ak Bk", none, []*Op{KAND, KOR, KXOR, KUNPCKBW, KUNPCKWD}},
	{"Dk Bk Ib", none, []*Op{KSHIFTR}},
}

var none, words, wide, ymm, zmm, vectors = []uint8{0}, []uint8{4, 8}, []uint8{8}, []uint8{32}, []uint8{64}, []uint8{32, 64}

func of(pairs ...Pair) (all []*Op) {
	for _, p := range pairs {
		all = append(all, p[:]...)
	}
	return all
}

func withSwapped(ops []*Op) []*Op {
	for _, op := range ops {
		ops = append(ops, op.Swapped)
	}
	return ops
}

// sample is an instruction with random operands, and its text.
type sample struct {
	Inst
	*rand.Rand
	taken  []Reg
	target string // what the disassembler adds for an operand in the code
}

func generalName(n int, size uint8) string {
	if n >= 8 {
		return fmt.Sprint("r", n, map[uint8]string{1: "b", 2: "w", 4: "d"}[size])
	}
	stem := []string{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"}[n]
	return map[uint8]string{1: strings.TrimSuffix(stem, "x") + "l", 2: stem, 4: "e" + stem, 8: "r" + stem}[size]
}

// register picks one that no other operand has, as gathers demand.
func (s *sample) register(kind byte) (Reg, string) {
	class, count := Vector, 16
	size := map[byte]uint8{'r': s.Size, 'v': s.Size, 'h': s.Size / 2, 'x': 16, 'b': 1, 'w': 2, 'd': 4, 'q': 8}[kind]
	switch {
	case kind == 'k':
		class, count = Opmask, 8
	case size < 16:
		class = General
	case s.Op.Is(evex) && s.Size != 32:
		count = 32
	}
	n := s.IntN(count)
	if slices.Contains(s.taken, class.Reg(n)) {
		return s.register(kind)
	}
	s.taken = append(s.taken, class.Reg(n))
	switch class {
	case General:
		return class.Reg(n), generalName(n, size)
	case Opmask:
		return class.Reg(n), fmt.Sprint("k", n)
	}
	return class.Reg(n), fmt.Sprint(map[uint8]string{16: "xmm", 32: "ymm", 64: "zmm"}[size], n)
}

func (s *sample) memory(indexKind byte) string {
	if indexKind == 'q' && s.IntN(8) == 0 {
		s.Mem = Mem{Area: Code, Disp: s.Int32N(1 << 12)}
		s.target = fmt.Sprintf("#%#x", s.Mem.Disp)
		return "[rip]"
	}
	var text string
	s.Mem.Base, text = s.register('q')
	if index, name := s.register(indexKind); indexKind != 'q' || index != RSP && s.IntN(2) == 0 {
		s.Mem.Index, s.Mem.Scale = index, 1<<s.IntN(4)
		text += fmt.Sprintf("+%s*%d", name, s.Mem.Scale)
	}
	if s.Mem.Disp = (s.Int32N(260) - 130) << s.IntN(8) * min(s.Int32N(4), 1); s.Mem.Disp != 0 {
		text += fmt.Sprintf("%+#x", s.Mem.Disp)
	}
	return "[" + text + "]"
}

func (s *sample) operand(spec string) (text string) {
	switch field, kind := spec[0], spec[1]; {
	case field == 'M':
		text = s.memory(kind)
	case field == 'B' && !s.Op.Is(NoMemory) && s.IntN(2) == 0:
		text = s.memory('q')
	case field == 'I' && kind == 'b':
		s.Imm = 32 + s.Int64N(96) // lower ones would turn comparisons into other mnemonics
		text = fmt.Sprintf("%#x", s.Imm)
	case field == 'I':
		if s.Imm = s.Int64() << 1 >> s.IntN(64); kind == 'd' {
			s.Imm = int64(int32(s.Imm))
		}
		text = fmt.Sprintf("%#x", uint64(s.Imm)&(1<<(8*s.Size)-1))
	default:
		*map[byte]*Reg{'D': &s.Dst, 'A': &s.A, 'B': &s.B, 'V': &s.Mask}[field], text = s.register(kind)
	}
	if strings.HasSuffix(spec, "!") || strings.HasSuffix(spec, "?") && s.Size == 64 && s.IntN(2) == 0 {
		s.Mask, s.Zero = Opmask.Reg(1+s.IntN(7)), spec[0] == 'D' && spec[2] == '?' && s.IntN(2) == 0
		if text += fmt.Sprintf("{k%d}", s.Mask.Number()); s.Zero {
			text += "{z}"
		}
	}
	return text
}

var conditionNames = map[Cond]string{
	Below: "b", AboveEqual: "ae", Equal: "e", NotEqual: "ne", BelowEqual: "be", Above: "a",
	Less: "l", GreaterEqual: "ge", LessEqual: "le", Greater: "g",
}

func (s *sample) mnemonic() string {
	switch op, newer := s.Op, s.needsEVEX(s.fields()); {
	case op == CMOV:
		for s.Cond = 0; conditionNames[s.Cond] == ""; {
			s.Cond = Cond(s.IntN(16))
		}
		return op.Name + conditionNames[s.Cond]
	case op.Is(lock):
		return "lock" + op.Name
	case op == MOVI && s.Size == 8 && s.Imm>>32 != 0:
		return "movabs"
	case op == CDQ && s.Size == 8:
		return "cqo"
	case op.Name == "vmovd" && s.Size == 8:
		return "vmovq"
	case newer && slices.Contains([]*Op{VPAND, VPANDN, VPOR, VPXOR}, op):
		return op.Name + "d"
	case newer:
		return strings.Replace(op.Name, "vround", "vrndscale", 1)
	}
	return s.Op.Name
}

func (s *sample) text(signature string) string {
	var operands []string
	for spec := range strings.FieldsSeq(signature) {
		operands = append(operands, s.operand(spec))
	}
	if s.Op == MOVI && s.Size == 8 && s.Imm>>32 == 0 { // the short form clears the upper half
		operands[0] = generalName(s.Dst.Number(), 4)
	}
	return s.mnemonic() + strings.Join(operands, ",") + s.target
}

var noise = regexp.MustCompile(`[A-Z]+ PTR|^rex |\s|\+0x0\b|(\[rip)[^]]*`)

// disassemble gives one line for each instruction, with no spaces, widths or zero displacements.
func disassemble(t *testing.T, code []byte) (lines []string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "code")
	if err := os.WriteFile(file, code, 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("objdump", "-D", "-b", "binary", "-m", "i386:x86-64", "-M", "intel", "--no-show-raw-insn", file).Output()
	if err != nil && os.Getenv("CI") != "true" {
		t.Skipf("needs GNU objdump for x86-64: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		if _, text, ok := strings.Cut(line, ":\t"); ok {
			lines = append(lines, noise.ReplaceAllString(text, "$1"))
		}
	}
	return lines
}

func compare(t *testing.T, code []byte, want []string) {
	t.Helper()
	got, wrong := disassemble(t, code), 0
	for i := 0; i < min(len(got), len(want)) && wrong < 10; i++ {
		if got[i] != want[i] {
			t.Errorf("%s was encoded as %s", want[i], got[i])
			wrong++
		}
	}
	if len(got) != len(want) {
		t.Errorf("%d instructions were read as %d", len(want), len(got))
	}
}

func TestEncodingsDisassemble(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	tested := map[*Op]bool{}
	var code []byte
	var want []string
	for _, sig := range signatures {
		for _, op := range sig.ops {
			for i := range 64 {
				s := sample{Inst: Inst{Op: op, Size: sig.sizes[i%len(sig.sizes)]}, Rand: r}
				if s.Size == 64 && !op.Is(evex) {
					continue
				}
				want, tested[op] = append(want, s.text(sig.operands)), true
				code = Append(code, &s.Inst)
			}
		}
	}
	for _, op := range ops {
		if !tested[op] {
			t.Errorf("%s has no signature", op.Name)
		}
	}
	compare(t, code, want)
}

func TestJumps(t *testing.T) {
	var code []byte
	var want []string
	for c := range 256 {
		if name := conditionNames[Cond(c)]; name != "" || Cond(c) == Always {
			code = AppendJump(code, Cond(c))
			SetTarget(code, len(code), 7*c)
			want = append(want, fmt.Sprintf("j%s%#x", cmp.Or(name, "mp"), 7*c))
		}
	}
	compare(t, code, want)
}

func TestPaddingDoesNothing(t *testing.T) {
	var code []byte
	for n := range 16 {
		code = Align(append(code, strings.Repeat("\x90", n)...), 16)
	}
	for _, line := range disassemble(t, code) {
		if !strings.HasPrefix(line, "nop") && line != "xchgax,ax" {
			t.Errorf("the padding holds %s", line)
		}
	}
}

func TestMirror(t *testing.T) {
	for c, want := range map[Cond]Cond{Below: Above, BelowEqual: AboveEqual, Less: Greater, LessEqual: GreaterEqual, Equal: Equal, NotEqual: NotEqual} {
		if c.Mirror() != want || want.Mirror() != c {
			t.Errorf("%s mirrors to %s", conditionNames[c], conditionNames[c.Mirror()])
		}
	}
}
