package llvm

import (
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
)

// A wave has about a hundred scalar registers, for its uniform values and, a bit a lane, for its
// conditions. The passes share and hoist these freely, and LLVM spills what it cannot hold where it could
// compute it again. So in a kernel that holds many, those that are cheap are computed where they are used.

// crowd is how many scalar registers a kernel's own values may take before that is done.
const crowd = 48

// near is the distance, in instructions, up to which a value is kept all the same.
const near = 16

// maxDepth bounds the chain of instructions that is computed again.
const maxDepth = 6

// fleeting is the values that are computed where they are used.
type fleeting struct {
	far   func(v *ir.Value) bool // tells which they are
	home  []*block               // of each value, by ID
	depth int                    // of the chain that is being computed again
	// What the block in has computed again, and its zero.
	in    *block
	fresh map[*ir.Value]operand
	zero  operand
}

// derived reports whether a value is one cheap step from others, which many such steps are likely to share.
func derived(v *ir.Value) bool {
	switch v.Op {
	case ir.Not, ir.Extend, ir.ExtendU, ir.Narrow, ir.Field:
		return true
	case ir.And, ir.Or, ir.Xor, ir.Add, ir.Sub, ir.Mul, ir.Shl, ir.Shr, ir.ShrU, ir.Min, ir.MinU, ir.Max, ir.MaxU:
		return v.Type == ir.Bool || v.Args[0].Op == ir.Const || v.Args[1].Op == ir.Const
	}
	return v.Op.IsCompare() && v.Args[0].Type.IsInt()
}

// lifetimes gives the place of each value's definition and that of its last use, in the order of the text.
// A use in a loop that the definition is outside of counts as one at the loop's end.
func lifetimes(f *ir.Func) (born, dies []int, places int) {
	born, dies = make([]int, f.Values), make([]int, f.Values)
	var loops [][2]int // the places at which the enclosing ones begin and end
	for v := range f.Body.All() {
		places++
		for len(loops) > 0 && loops[len(loops)-1][1] < places {
			loops = loops[:len(loops)-1]
		}
		for _, a := range v.Args {
			last := places
			for i := len(loops) - 1; i >= 0 && loops[i][0] > born[a.ID]; i-- {
				last = loops[i][1]
			}
			dies[a.ID] = max(dies[a.ID], last)
		}
		if born[v.ID] = places; v.Op == ir.Loop {
			loops = append(loops, [2]int{places, places + v.Body.Size()})
		}
	}
	return born, dies, places
}

// findFleeting gives the test of whether a value is to be computed again in each block that uses it.
func findFleeting(f *ir.Func, waveSize int) func(v *ir.Value) bool {
	lanes := opt.AnalyzeLanes(f, func(v *ir.Value) (opt.Variation, bool) {
		return opt.Variation{Varying: true}, v.Op == ir.LocalIndex || v.Op == ir.Ballot || v.Op == ir.Shuffle
	})
	scalar := func(v *ir.Value) bool { return v.Type == ir.Bool || lanes.Of(v).Uniform() }
	born, dies, places := lifetimes(f)
	change := make([]int, places+2)
	for v := range f.Body.All() {
		if registers := max(int(v.Type.Size())/4, 1); dies[v.ID] > born[v.ID] && scalar(v) {
			if v.Type == ir.Bool {
				registers = waveSize / 32
			}
			change[born[v.ID]] += registers
			change[dies[v.ID]] -= registers
		}
	}
	held, most := 0, 0
	for _, n := range change {
		held += n
		most = max(most, held)
	}
	return func(v *ir.Value) bool {
		return most > crowd && dies[v.ID]-born[v.ID] > near && scalar(v) && derived(v)
	}
}

// afresh computes a value in the current block. LLVM would share the work with the first time, so
// what it starts from passes through a zero that LLVM cannot see into.
func (p *printer) afresh(v *ir.Value) operand {
	if p.in != p.current {
		p.in, p.fresh = p.current, map[*ir.Value]operand{}
		p.zero = p.opaqueZero()
	}
	x, ok := p.fresh[v]
	switch {
	case ok:
	case derived(v) && p.depth < maxDepth:
		p.depth++
		x = p.pure(v)
		p.depth--
	case v.Type.IsInt():
		x = p.values[v.ID]
		x = p.binary("add", x, p.cast("zext", p.zero, x.typ))
	case v.Type == ir.Ptr:
		x = p.offset(p.values[v.ID], p.zero)
	default:
		x = p.values[v.ID]
	}
	p.fresh[v] = x
	return x
}
