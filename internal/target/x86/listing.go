package x86

import (
	"fmt"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
)

// List gives the assembly and the raw machine code of a kernel, and of its second routine if it has one.
func (t *Target) List(kernel *ir.Func) (target.Listing, error) {
	routines, err := t.compile(kernel, true)
	if err != nil {
		return target.Listing{}, err
	}
	l := target.Listing{Files: map[string][]byte{}, Usage: routines[0].usage()}
	for i, r := range routines {
		name := [...]string{"", ".short-rows"}[i]
		l.Files[name+".asm"], l.Files[name+".bin"] = r.text(), r.code
	}
	return l, nil
}

func (r *linked) usage() string {
	var used [asm.Classes]int
	seen := map[asm.Reg]bool{}
	for _, line := range r.lines {
		if reg := line.inst.Dst; !seen[reg] {
			seen[reg] = true
			used[reg.Class()]++
		}
	}
	return fmt.Sprintf("%d vector and %d general registers, %d bytes of spills, %d items a gang", used[asm.Vector], used[asm.General], r.spillBytes, r.Lanes)
}

// text has an instruction a line, after its offset in the code and before Go's line, where that changes.
// A blank line precedes the target of a jump.
func (r *linked) text() []byte {
	text := fmt.Appendf(nil, "; %s\n; the code begins at %#x, after its constants\n", r.usage(), r.entry)
	var targets []int
	for _, line := range r.lines {
		if line.inst.Op == nil {
			targets = append(targets, int(line.inst.Mem.Disp))
		}
	}
	slices.Sort(targets)
	places, shown := make([]string, r.scheduled.Values+1), ""
	for v := range r.scheduled.Body.All() {
		if pos := v.Source(); pos != nil {
			places[v.ID+1] = fmt.Sprintf("%s:%d", pos.File, pos.Line)
		}
	}
	for _, line := range r.lines {
		if _, ok := slices.BinarySearch(targets, line.at); ok {
			text = append(text, '\n')
		}
		switch in, place := &line.inst, places[line.inst.From]; {
		case in.Op == nil:
			text = fmt.Appendf(text, "%6x:  j%v %x\n", line.at, in.Cond, in.Mem.Disp)
		case place != "" && place != shown:
			text, shown = fmt.Appendf(text, "%6x:  %-48v ; %s\n", line.at, in, place), place
		default:
			text = fmt.Appendf(text, "%6x:  %v\n", line.at, in)
		}
	}
	return text
}
