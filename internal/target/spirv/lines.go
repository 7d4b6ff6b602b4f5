package spirv

import "strings"

// lineTable ties instructions to Go's lines, for the vendors' profilers.
type lineTable struct {
	files   map[string]id
	written place
}

// place is what an OpLine holds, with the block at whose end it lapses.
type place struct {
	block, file id
	line        uint32
}

// markLine makes the line of p.pos that of the instructions which follow.
func (p *printer) markLine() {
	t, path := &p.lines, p.pos.Path()
	if t.files[path] == 0 {
		if t.files == nil {
			t.files = map[string]id{}
		}
		// A string must be UTF-8, and ends at a zero byte.
		name := strings.ToValidUTF8(strings.ReplaceAll(path, "\x00", "?"), "?")
		t.files[path] = p.define(&p.strings, opString, literal(name)...)
	}
	if here := (place{p.block, t.files[path], uint32(p.pos.Line)}); here != t.written {
		t.written = here
		p.body.add(opLine, here.file, here.line, 0)
	}
}
