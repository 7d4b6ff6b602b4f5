package llvm

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/target"
)

// Arch is an AMD processor, as "gfx942".
type Arch string

// Tested lists the processors for which the tests build every kernel.
var Tested = []Arch{"gfx90a", "gfx942", "gfx1100", "gfx1200"}

var archName = regexp.MustCompile(`^gfx(9|[1-9][0-9])[0-9][0-9a-f]$`)

// ParseArch reads the name that a card reports. It drops features such as ":xnack-", as code that
// names none runs with any.
func ParseArch(name string) (Arch, error) {
	processor, _, _ := strings.Cut(name, ":")
	if !archName.MatchString(processor) {
		return "", fmt.Errorf("%q is not an AMD processor from gfx900 on, such as gfx942", name)
	}
	return Arch(processor), nil
}

// WaveSize is the number of threads that run in lockstep: one subgroup, or two.
func (a Arch) WaveSize() int {
	if strings.HasPrefix(string(a), "gfx9") {
		return 2 * ir.SubgroupSize
	}
	return ir.SubgroupSize
}

// Abilities says what the printer has.
func (Arch) Abilities() opt.Abilities {
	const largestGroup = 1024 // a dispatch counts each axis in threads, in 32 bits
	return opt.Abilities{
		Threads:          true,
		Lockstep:         true,
		MaxGroups:        [3]int{math.MaxUint16, math.MaxUint16, math.MaxUint32 / largestGroup},
		BusyItems:        1 << 18,
		LookupCost:       12,
		FlushesAtomicAdd: true,
		Has:              has,
	}
}

func has(v *ir.Value, _ opt.Space) bool {
	switch v.Op {
	case ir.ToInt, ir.FMin, ir.FMax:
		// Before version 19 LLVM cannot select llvm.minimum, and its llvm.minnum has no order for zeros.
		return v.Flags&ir.Fast != 0
	case ir.F64ToF16, ir.F32ToBF16, ir.E4M3ToF32, ir.F32ToE4M3, ir.F32ToE5M2, ir.AtomicAddF16, ir.AtomicAddBF16:
		return false
	case ir.AtomicMin, ir.AtomicMax:
		if v.Type.IsFloat() {
			return false
		}
	}
	return !v.Op.IsAtomic() || v.Imm >= 4 // not every LLVM can load less atomically
}

// Header is the part of a module that is the same for all kernels.
const Header = `target triple = "amdgcn-amd-amdhsa"

@group_memory = external addrspace(3) global [0 x i8], align 16

!0 = !{}
!1 = !{float 2.5}
`

// unused lists the inputs that the hardware need not set up.
var unused = []string{
	"completion-action", "default-queue", "dispatch-id", "dispatch-ptr", "heap-ptr", "hostcall-ptr", "implicitarg-ptr",
	"lds-kernel-id", "multigrid-sync-arg", "queue-ptr", "workitem-id-y", "workitem-id-z",
}

// Text prints a module that holds one kernel.
func (a Arch) Text(kernel *ir.Func) []byte {
	p := newPrinter(a, kernel)
	p.body(kernel.Body)

	out := bytes.NewBufferString(Header)
	fmt.Fprintf(out, "\n%s\n", &p.declarations)
	fmt.Fprintf(out, "define protected amdgpu_kernel void @%s(ptr addrspace(4) byref([%d x i8]) align 8 %%args)", target.Symbol(kernel.Name), kernel.ArgSize)
	fmt.Fprintf(out, ` convergent nounwind "amdgpu-flat-work-group-size"="%d,%[1]d" "uniform-work-group-size"="true"`, kernel.GroupSize())
	fmt.Fprintf(out, ` "denormal-fp-math"="ieee,ieee" "amdgpu-unsafe-fp-atomics"="true"`)
	for _, input := range unused {
		fmt.Fprintf(out, ` "amdgpu-no-%s"`, input)
	}
	fmt.Fprintf(out, " !dbg !%d {\n", kernelNode)
	for _, b := range p.blocks {
		b.print(out)
	}
	out.WriteString("}\n")
	p.lines.print(out, kernel.Name, declared(kernel).Line)
	return out.Bytes()
}
