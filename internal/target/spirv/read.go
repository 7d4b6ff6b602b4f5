package spirv

import (
	"encoding/binary"
	"fmt"
	"iter"
	"strings"
)

const headerWords = 5

// instructions visits those of a module that Emit made.
func instructions(module []byte) iter.Seq2[opcode, []uint32] {
	return func(yield func(opcode, []uint32) bool) {
		words := make([]uint32, len(module)/4)
		for i := range words {
			words[i] = binary.LittleEndian.Uint32(module[4*i:])
		}
		for words = words[headerWords:]; len(words) > 0; words = words[words[0]>>16:] {
			if !yield(opcode(words[0]), words[1:words[0]>>16]) {
				return
			}
		}
	}
}

// cutString splits words after the string with which they begin.
func cutString(words []uint32) (string, []uint32) {
	var text []byte
	for _, w := range words {
		text = binary.LittleEndian.AppendUint32(text, w)
	}
	s, _, _ := strings.Cut(string(text), "\x00")
	return s, words[len(s)/4+1:]
}

// Entry is how the kernel of a module is launched.
type Entry struct {
	Name  string
	Shape [3]int // of a group, the innermost axis first
	// Loose says that the items are independent, and find their group from their global position. The driver's
	// own groups may then be any part of one.
	Loose bool
	// Shared says that the kernel has a second parameter, for its shared memory. The first is the block
	// of arguments, or its address if the block is larger than [MaxByValue].
	Shared bool
	// AwaitsGroups says that groups may wait for those that started before them. The kernel then
	// honours a global offset, so that it can be launched a group at a time.
	AwaitsGroups bool
}

// Inspect describes the kernel of a module that Emit made.
func Inspect(module []byte) (e Entry) {
	for op, operands := range instructions(module) {
		switch {
		case op == opEntryPoint:
			e.Name, _ = cutString(operands[2:])
		case op == opExecutionMode && (operands[1] == modeLocalSize || operands[1] == modeLocalSizeHint):
			e.Shape, e.Loose = [3]int{int(operands[2]), int(operands[3]), int(operands[4])}, operands[1] == modeLocalSizeHint
		case op == opDecorate && operands[1] == decorationBuiltIn && operands[2] == builtinGlobalOffset:
			e.AwaitsGroups = true
		case op == opTypeFunction:
			e.Shared = len(operands) == 4
		}
	}
	return e
}

// Text lists a module that Emit made, in the manner of spirv-dis but with numbers for enumerants.
func Text(module []byte) string {
	var out strings.Builder
	for op, operands := range instructions(module) {
		kinds, result, line := forms[op].operands, "", "Op"+forms[op].name
		for i := 0; len(operands) > 0; i++ {
			word, rest := operands[0], operands[1:]
			switch kinds[min(i, len(kinds)-1)] {
			case 'r':
				result = fmt.Sprintf("%%%d =", word)
			case 'n':
				line += fmt.Sprintf(" %d", word)
			case 's':
				var s string
				s, rest = cutString(operands)
				line += fmt.Sprintf(" %q", s)
			default:
				line += fmt.Sprintf(" %%%d", word)
			}
			operands = rest
		}
		fmt.Fprintf(&out, "%9s %s\n", result, line)
	}
	return out.String()
}
