package llvm

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// lineTable ties instructions to Go's lines, for profilers and debuggers.
type lineTable struct {
	files    []string
	location string // that follows each instruction
}

// The numbers of the table's metadata, after those of the Header. Each file has two: itself, and a scope in it.
const (
	versionNode = 2 + iota
	unitNode
	kernelNode
	firstFileNode
)

// at makes a place, if it is known, that of the instructions which follow.
func (t *lineTable) at(pos *ir.Pos) {
	if pos == nil {
		return
	}
	file := slices.Index(t.files, pos.Path())
	if file < 0 {
		file, t.files = len(t.files), append(t.files, pos.Path())
	}
	t.location = fmt.Sprintf(", !dbg !DILocation(line: %d, scope: !%d)", pos.Line, firstFileNode+2*file+1)
}

// print writes the metadata of a kernel that is declared at the given line of the first file.
func (t *lineTable) print(out *bytes.Buffer, name string, line int) {
	fmt.Fprintf(out, "\n!llvm.module.flags = !{!%d}\n!llvm.dbg.cu = !{!%d}\n", versionNode, unitNode)
	fmt.Fprintf(out, "!%d = !{i32 2, !\"Debug Info Version\", i32 3}\n", versionNode)
	fmt.Fprintf(out, "!%d = distinct !DICompileUnit(language: DW_LANG_Go, file: !%d, isOptimized: true, emissionKind: LineTablesOnly)\n", unitNode, firstFileNode)
	fmt.Fprintf(out, "!%d = distinct !DISubprogram(name: %s, file: !%d, line: %d, type: !DISubroutineType(types: !0), spFlags: DISPFlagDefinition, unit: !%d)\n",
		kernelNode, quote(name), firstFileNode, line, unitNode)
	for i, path := range t.files {
		node := firstFileNode + 2*i
		fmt.Fprintf(out, "!%d = !DIFile(filename: %s, directory: \"\")\n", node, quote(path))
		fmt.Fprintf(out, "!%d = !DILexicalBlockFile(scope: !%d, file: !%d, discriminator: 0)\n", node+1, kernelNode, node)
	}
}

// quote gives any text as one of LLVM's strings.
func quote(text string) string {
	quoted := []byte{'"'}
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted = fmt.Appendf(quoted, `\%02X`, c)
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}

// WithoutLines gives a module without its table of Go's lines.
func WithoutLines(module []byte) (bare []byte) {
	code, _, _ := bytes.Cut(module, []byte("\n!llvm.module.flags"))
	code = bytes.Replace(code, fmt.Appendf(nil, " !dbg !%d {", kernelNode), []byte(" {"), 1)
	for line := range bytes.SplitSeq(bytes.TrimSuffix(code, []byte("\n")), []byte("\n")) {
		line, _, _ = bytes.Cut(line, []byte(", !dbg "))
		bare = append(append(bare, line...), '\n')
	}
	return bare
}
