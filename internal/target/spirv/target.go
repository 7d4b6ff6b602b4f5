package spirv

import (
	"fmt"
	"math"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/target"
)

// Features is a set of what OpenCL leaves optional, and code depends on.
type Features uint8

// The features.
const (
	Float64         Features = 1 << iota
	Subnormals               // of float32; float64 always has them
	ExactDivision            // float32 division and square root can be correctly rounded
	ExtendedAtomics          // min, max, and, or and xor on 64 bits
	GenericPointers
	Subgroups // of 32 lanes, with votes and shuffles, in SPIR-V 1.3

	AllFeatures Features = 1<<iota - 1
)

// Target is what code has to know of an OpenCL device.
type Target struct {
	Features Features
	// CPU says that the driver makes vectors of neighbouring items itself.
	CPU bool
}

// Generic is a GPU with every feature, for when no device is at hand.
var Generic = Target{Features: AllFeatures}

// Name is "spirv" for [Generic].
func (t Target) Name() string {
	switch {
	case t == Generic:
		return "spirv"
	case t.CPU:
		return fmt.Sprintf("spirv-cpu-%02x", t.Features)
	}
	return fmt.Sprintf("spirv-gpu-%02x", t.Features)
}

// Abilities says what SPIR-V has on the device.
func (t Target) Abilities() opt.Abilities {
	return opt.Abilities{
		Threads:        true,
		Vectorizes:     t.CPU,
		StrictBarriers: true,
		NoHostAtomics:  true,                                // unified shared memory leaves them optional
		Subgroups:      t.Features&Subgroups != 0 && !t.CPU, // a CPU runtime's own can take seconds to compile
		MaxGroups:      [3]int{math.MaxUint16, math.MaxUint16, math.MaxInt32},
		BusyItems:      1 << 18,
		Has:            t.has,
	}
}

func (t Target) has(v *ir.Value, _ opt.Space) bool {
	fast := v.Flags&ir.Fast != 0
	switch {
	case v.Op == ir.ToInt, v.Op == ir.FMin, v.Op == ir.FMax:
		return fast
	case v.Op == ir.FDiv, v.Op == ir.Sqrt: // with no float64 to take its place, Emit refuses it
		return fast || v.Type == ir.F64 || t.Features&ExactDivision != 0 || t.Features&Float64 == 0
	case v.Op.IsAtomic():
		extended := v.Imm == 8 && v.Op > ir.AtomicAdd
		return v.Imm >= 4 && !v.Type.IsFloat() && (!extended || t.Features&ExtendedAtomics != 0)
	}
	return v.Op != ir.Reverse && (v.Op < ir.F16ToF32 || v.Op > ir.F32ToE5M2)
}

// Emit makes a module that holds one kernel. If the device lacks what that needs, the error is an *ir.Error.
func (t Target) Emit(kernel *ir.Func) ([]byte, error) {
	p := newPrinter(t, kernel)
	p.function()
	if p.refusal != nil {
		return nil, p.refusal
	}
	return p.bytes(), nil
}

// List gives the module of a kernel, and its text.
func (t Target) List(kernel *ir.Func) (target.Listing, error) {
	module, err := t.Emit(kernel)
	if err != nil {
		return target.Listing{}, err
	}
	return target.Listing{
		Files: map[string][]byte{".spv": module, ".spvasm": []byte(Text(module))},
		Usage: "registers and spills are up to the OpenCL driver",
	}, nil
}

var refusals = map[Features]ir.Refusal{
	Float64:       "needs float64, which this OpenCL device lacks (cl_khr_fp64); use float32, or another device",
	Subnormals:    "needs subnormal float32 numbers, which this OpenCL device lacks (CL_FP_DENORM); mark it //gander:fastmath, or use another device",
	ExactDivision: "needs a correctly rounded division or square root, which this OpenCL device lacks (CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT); mark it //gander:fastmath, or use another device",
	GenericPointers: "needs a pointer that is kept in memory or may point into several kinds of it, which this OpenCL device lacks " +
		"(the generic address space); give each kind its own variable, or use another device",
}

// need refuses the kernel, at the first instruction that needs a feature which the device lacks.
func (p *printer) need(f Features) {
	if p.target.Features&f == 0 && p.refusal == nil {
		p.refusal = &ir.Error{Pos: p.pos, Reason: refusals[f]}
	}
}
