package ptx

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

const (
	multiprocessorRegisters = 1 << 16
	// spareRegisters is what a thread needs besides the values that it keeps across a barrier.
	spareRegisters = 8
)

// sharesMultiprocessor reports whether the assembler should leave registers for a second group. Left
// to itself, it may take a few more than half, and then nothing runs while the group waits at a barrier.
// The limit is asked for only where it surely costs little: in a kernel without loops that keeps few values.
func sharesMultiprocessor(f *ir.Func) bool {
	const fewest, most = 257, 512 // smaller groups are not alone, and larger ones would get too few registers
	size := f.GroupSize()
	return fewest <= size && size <= most && f.Uses(ir.Barrier) && !f.Uses(ir.Loop) &&
		keptAcrossBarriers(f)+spareRegisters <= multiprocessorRegisters/(2*size)
}

// keptAcrossBarriers gives the most registers that are live at a barrier of a kernel without loops.
func keptAcrossBarriers(f *ir.Func) int {
	live, made := f.Live(), map[*ir.Value]int{} // the barriers before a value, or before its last use so far
	kept := []int{0}
	for v := range f.Body.All() {
		if !live[v.ID] {
			continue
		}
		passed := len(kept) - 1
		for _, arg := range v.Args {
			arg, _ = arg.Address() // a constant offset is a part of the access
			if since, ok := made[arg]; ok {
				for ; since < passed; since++ {
					kept[since] += (int(arg.Type.Size()) + 3) / 4
				}
				made[arg] = passed
			}
		}
		switch {
		case v.Op == ir.Barrier:
			kept = append(kept, 0)
		case v.Op != ir.Arg && v.Op != ir.Field && v.Type != ir.Bool:
			made[v] = passed
		}
		if v.Nest != nil {
			for _, result := range v.Results {
				made[result] = passed
			}
		}
	}
	return slices.Max(kept)
}
