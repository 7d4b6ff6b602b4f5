package asm

import (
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

// sample is an instruction with random operands.
type sample struct {
	Inst
	*rand.Rand
	taken []Reg
}

// register picks one that no other operand has, as gathers demand.
func (s *sample) register(kind byte) Reg {
	class, count := Vector, 16
	switch {
	case kind == 'k':
		class, count = Opmask, 8
	case s.operandSize(kind) < 16:
		class = General
	case s.Op.Is(evex) && s.Size != 32:
		count = 32
	}
	r := class.Reg(s.IntN(count))
	if slices.Contains(s.taken, r) {
		return s.register(kind)
	}
	s.taken = append(s.taken, r)
	return r
}

func (s *sample) memory(indexKind byte) {
	if indexKind == 'q' && s.IntN(8) == 0 {
		s.Mem = Mem{Area: Code, Disp: s.Int32N(1 << 12)}
		return
	}
	s.Mem.Base = s.register('q')
	if index := s.register(indexKind); indexKind != 'q' || index != RSP && s.IntN(2) == 0 {
		s.Mem.Index, s.Mem.Scale = index, 1<<s.IntN(4)
	}
	s.Mem.Disp = (s.Int32N(260) - 130) << s.IntN(8) * min(s.Int32N(4), 1)
}

func (s *sample) fill(spec string) {
	switch field, kind := spec[0], spec[1]; {
	case field == 'M':
		s.memory(kind)
	case field == 'B' && !s.Op.Is(NoMemory) && s.IntN(2) == 0:
		s.memory('q')
	case field == 'I' && kind == 'b':
		s.Imm = 32 + s.Int64N(96) // lower ones would turn comparisons into other mnemonics
	case field == 'I':
		if s.Imm = s.Int64() << 1 >> s.IntN(64); kind == 'd' {
			s.Imm = int64(int32(s.Imm))
		}
	default:
		*map[byte]*Reg{'D': &s.Dst, 'A': &s.A, 'B': &s.B, 'V': &s.Mask}[field] = s.register(kind)
	}
	if strings.HasSuffix(spec, "!") || strings.HasSuffix(spec, "?") && s.Size == 64 && s.IntN(2) == 0 {
		s.Mask, s.Zero = Opmask.Reg(1+s.IntN(7)), spec[0] == 'D' && spec[2] == '?' && s.IntN(2) == 0
	}
}

var inCode = regexp.MustCompile(`\[code\+(\w+)\](.*)`)

// text chooses the operands, and gives the instruction's own text as disassemble should.
func (s *sample) text(signature string) string {
	for spec := range strings.FieldsSeq(signature) {
		s.fill(spec)
	}
	for s.Op == CMOV && s.Cond.String() == "" {
		s.Cond = Cond(s.IntN(16))
	}
	return inCode.ReplaceAllString(strings.ReplaceAll(s.String(), " ", ""), "[rip]$2#$1")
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
		if name := conditionNames[Cond(c)]; name != "" {
			code = AppendJump(code, Cond(c))
			SetTarget(code, len(code), 7*c)
			want = append(want, fmt.Sprintf("j%s%#x", name, 7*c))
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
