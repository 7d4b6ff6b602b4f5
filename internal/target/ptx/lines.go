package ptx

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// lineTable ties instructions to Go's lines, for profilers and sanitizers. It changes no machine code.
type lineTable struct {
	files         []*ir.Pos // a place in each; the first file has the number 1
	next, written *ir.Pos
}

// at makes the line of v that of the instructions which follow.
func (t *lineTable) at(v *ir.Value) {
	if pos := v.Source(); pos != nil {
		t.next = pos
	}
}

// mark writes the directive that must come before an instruction, if any must.
func (t *lineTable) mark(text *bytes.Buffer) {
	inFile := func(p *ir.Pos) bool { return p.File == t.next.File && p.Dir == t.next.Dir }
	if t.next == t.written || t.written != nil && t.written.Line == t.next.Line && inFile(t.written) {
		return
	}
	file := slices.IndexFunc(t.files, inFile)
	if file < 0 {
		file, t.files = len(t.files), append(t.files, t.next)
	}
	t.written = t.next
	fmt.Fprintf(text, "\t.loc %d %d 0\n", file+1, t.next.Line)
}

// writeFiles names the files. The assembler takes only ASCII and decodes no escapes, so a byte that
// it would refuse or misread is spelled as in a URL.
func (t *lineTable) writeFiles(out *bytes.Buffer) {
	for i, pos := range t.files {
		fmt.Fprintf(out, ".file %d \"", i+1)
		for _, c := range []byte(pos.Path()) {
			if c < ' ' || c > '~' || c == '"' || c == '\\' {
				fmt.Fprintf(out, "%%%02X", c)
			} else {
				out.WriteByte(c)
			}
		}
		out.WriteString("\"\n")
	}
}
