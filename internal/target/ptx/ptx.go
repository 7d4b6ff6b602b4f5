// Package ptx prints kernels as PTX, for NVIDIA GPUs from sm_75 on.
//
// A kernel takes one parameter, the block of arguments, and is launched with one-dimensional groups
// and dynamic shared memory. Float instructions name their rounding, which forbids the assembler to fuse them.
package ptx

import (
	"bytes"
	"fmt"
	"math"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/target"
)

// Target is a GPU's compute capability: 90 for sm_90.
type Target int

// Oldest is the first architecture that Gander supports.
const Oldest Target = 75

// Name gives the architecture's name.
func (t Target) Name() string { return fmt.Sprintf("sm_%d", int(t)) }

// baseline is the oldest architecture that has all that the printer would use on t. The driver compiles
// its PTX for any later one.
func (t Target) baseline() Target {
	for _, base := range []Target{90, 89, 80} {
		if t >= base {
			return base
		}
	}
	return Oldest
}

// Abilities says what PTX has.
func (t Target) Abilities() opt.Abilities {
	return opt.Abilities{
		Threads:          true,
		MaxGroups:        [3]int{math.MaxUint16, math.MaxUint16, math.MaxInt32},
		BusyItems:        1 << 18,
		LookupCost:       12,
		FlushesAtomicAdd: true,
		Optional:         t.optional(),
		Has:              t.has,
	}
}

func (t Target) has(v *ir.Value, _ opt.Space) bool {
	switch v.Op {
	case ir.ToInt:
		return v.Flags&ir.Fast != 0
	case ir.F32ToBF16:
		return t >= 80
	case ir.E4M3ToF32, ir.F32ToE4M3, ir.F32ToE5M2:
		return t >= 89
	case ir.AtomicAddBF16:
		return t >= 90
	case ir.AtomicLoad, ir.AtomicStore, ir.AtomicAddF16:
		return true
	case ir.AtomicMin, ir.AtomicMax:
		return v.Imm >= 4 && !v.Type.IsFloat()
	}
	return !v.Op.IsAtomic() || v.Imm >= 4
}

// Emit prints a module that holds one kernel.
func (t Target) Emit(kernel *ir.Func) ([]byte, error) {
	p := newPrinter(t, kernel)
	p.region(kernel.Body, nil)

	var out bytes.Buffer
	fmt.Fprintf(&out, ".version 8.1\n.target %s\n.address_size 64\n\n", t.baseline().Name())
	if kernel.Uses(ir.SharedBase) {
		out.WriteString(".extern .shared .align 16 .b8 group_memory[];\n\n")
	}
	fmt.Fprintf(&out, "%s%s(.param .align 8 .b8 args[%d])\n.reqntid %d\n", entry, target.Symbol(kernel.Name), kernel.ArgSize, kernel.GroupSize())
	if sharesMultiprocessor(kernel) {
		out.WriteString(".minnctapersm 2\n")
	}
	out.WriteString("{\n")
	for class, count := range p.registers {
		fmt.Fprintf(&out, "\t.reg .%s %s<%d>;\n", classes[class].typ, classes[class].prefix, count+1)
	}
	out.Write(p.locals.Bytes())
	out.Write(p.text.Bytes())
	out.WriteString("}\n")
	p.lines.writeFiles(&out)
	return out.Bytes(), nil
}

const entry = ".visible .entry "

// EntryName gives the name of the kernel in a module that Emit printed.
func EntryName(module []byte) string {
	_, rest, _ := bytes.Cut(module, []byte(entry))
	name, _, _ := bytes.Cut(rest, []byte("("))
	return string(name)
}
