package launches

import (
	"encoding/binary"
	"math"
	"reflect"

	"github.com/gander-gpu/gander/internal/compile"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/gotype"
	"github.com/gander-gpu/gander/internal/interval"
	"github.com/gander-gpu/gander/internal/ir"
)

// Guess is what to take for the numbers of a launch that its source does not fix.
type Guess struct {
	Size   int // of the range on an axis
	Number int // an integer argument; if 0, the size of the range on its last axis
	Length int // of a slice; if 0, the number of items
}

// Arguments gives the block of arguments of a launch. Its arrays are aligned and apart, and are nowhere.
func (k *Kernel) Arguments(g Guess) []byte {
	args := make([]byte, k.block.Size())
	put := func(offset, size int64, x uint64) {
		copy(args[offset:offset+size], binary.LittleEndian.AppendUint64(nil, x))
	}
	shape, _ := numbers(k.sizes, g.Size)
	_, extent, _ := core.Range(shape).Shape()
	for axis, n := range extent {
		put(ir.ExtentArg+8*int64(axis), 8, uint64(n))
	}
	if g.Number == 0 {
		g.Number = extent[2]
	}
	if g.Length == 0 {
		g.Length = extent[0] * extent[1] * extent[2]
	}
	var fill func(v *value, t *gotype.Type, offset int64) bool
	fill = func(v *value, t *gotype.Type, offset int64) bool {
		switch geometry := core.ViewOfShape(t, shape); {
		case geometry != nil:
			copy(args[offset+t.Parts[0].Size():], geometry)
			fill(unknown, t.Parts[0].Type, offset)
			return false
		case t.Kind == reflect.Slice:
			put(offset, 8, uint64(offset)<<44)
			put(offset+8, 8, uint64(g.Length))
			put(offset+16, 8, uint64(g.Length))
		case t.Kind == reflect.Float32:
			put(offset, 4, uint64(math.Float32bits(1)))
		case t.Kind == reflect.Float64:
			put(offset, 8, math.Float64bits(1))
		case t.Kind <= reflect.Uintptr && v.Op == opInt:
			put(offset, t.Size(), uint64(v.N))
		case reflect.Int <= t.Kind && t.Kind <= reflect.Uintptr:
			put(offset, t.Size(), uint64(g.Number))
		}
		return true
	}
	for i, arg := range k.args {
		arg.visit(k.typ.Parts[i+1].Type, k.block.Offset(i), fill)
	}
	return args
}

// OrdinaryFacts gives the facts of an ordinary launch: a large one, whose arrays are aligned and apart, and
// whose sizes fit each other. Of a few guesses at such sizes, it takes the one for which most facts hold.
func (k *Kernel) OrdinaryFacts(p *compile.Program) []bool {
	const ample = ir.SmallLimit / 2
	size := [...]int{1 << 20, 1 << 10, 1 << 7}[k.rank-1]
	var best []bool
	most := -1
	for _, length := range []int{0, ample} {
		for _, number := range []int{0, 1 << 10, 16, 1} {
			values := p.Program.Run(k.Arguments(Guess{size, number, length}), nil)
			facts, n := make([]bool, len(p.Facts)), 0
			for i, fact := range p.Facts {
				if facts[i] = values[fact] == interval.True; facts[i] {
					n++
				}
			}
			if n > most {
				best, most = facts, n
			}
		}
	}
	return best
}
