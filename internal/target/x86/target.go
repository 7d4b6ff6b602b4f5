package x86

import (
	"errors"
	"math"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/target/x86/asm"
	"github.com/gander-gpu/gander/internal/target/x86/gang"
	"github.com/gander-gpu/gander/internal/target/x86/isel"
	"github.com/gander-gpu/gander/internal/target/x86/regalloc"
)

// Target is the back end for one instruction set.
type Target struct {
	name string
	isa  isel.ISA
}

// The instruction sets. Both take BMI1, BMI2, F16C, FMA, LZCNT and POPCNT for granted.
var (
	AVX2   = &Target{"avx2", isel.ISA{VectorBytes: 32, Registers: 16}}
	AVX512 = &Target{"avx512", isel.ISA{VectorBytes: 64, Registers: 32, EVEX: true}} // F, BW, CD, DQ and VL
)

// Name is "avx2" or "avx512".
func (t *Target) Name() string { return t.name }

// VectorRegisters gives their number, and the bytes in each.
func (t *Target) VectorRegisters() (count, bytes int) { return t.isa.Registers, t.isa.VectorBytes }

// Abilities says what the passes may leave in a kernel.
func (t *Target) Abilities() opt.Abilities { return opt.Abilities{Has: has} }

func has(v *ir.Value, _ opt.Space) bool {
	switch v.Op {
	case ir.Rem, ir.RemU, ir.Reverse, ir.ToFloatU, ir.F64ToF16, ir.F32ToBF16, ir.E4M3ToF32, ir.F32ToE4M3, ir.F32ToE5M2:
		return false
	}
	return !v.Op.IsAtomic() || v.Imm >= 4
}

// Emit compiles a kernel to the bytes of a [Program].
func (t *Target) Emit(kernel *ir.Func) ([]byte, error) {
	routines, err := t.compile(kernel, false)
	if err != nil {
		return nil, err
	}
	var p Program
	for _, r := range routines {
		p.Routines = append(p.Routines, Routine{r.Header, r.code})
	}
	return p.encode()
}

// linked is a routine with what a listing says of it.
type linked struct {
	Header
	linker
	spillBytes int
	scheduled  *ir.Func
}

func (t *Target) compile(kernel *ir.Func, listing bool) ([]linked, error) {
	var routines []linked
	for _, plan := range gang.Plans(kernel, gang.Machine{Registers: t.isa.Registers, VectorBytes: t.isa.VectorBytes}) {
		scheduled := gang.Schedule(kernel, plan)
		out := isel.Select(scheduled, t.isa)
		if out.FrameBytes > math.MaxInt32/2 {
			return nil, errors.New("the private variables of a subgroup take more than 1 GiB; pass a slice of scratch memory instead")
		}
		spills := regalloc.Allocate(out.Func, t.machine(out.FrameBytes))
		l := linker{listing: listing}
		l.link(out)
		header := Header{plan, int64(l.entry), frameSize(out.FrameBytes + spills), int64(len(l.code)), int64(out.Streamed)}
		routines = append(routines, linked{header, l, spills, scheduled.Func})
	}
	return routines, nil
}

func (t *Target) machine(spillsAt int) regalloc.Machine {
	m := regalloc.Machine{VectorBytes: t.isa.VectorBytes, Spills: asm.Mem{Base: isel.FrameReg, Disp: int32(spillsAt)}}
	m.Free[asm.General] = 1<<16 - 1
	for _, r := range []asm.Reg{asm.RAX, asm.RDX, asm.RSP, isel.FrameReg} {
		m.Free[asm.General] &^= 1 << r.Number()
	}
	m.Free[asm.Vector] = 1<<t.isa.Registers - 1
	m.Free[asm.Opmask] = 1<<8 - 2 // as a mask, k0 means none
	return m
}

// frameSize rounds up to an odd number of cache lines, so that the frames of a group use different sets.
func frameSize(bytes int) int64 { return int64((bytes+63)/64|1) * 64 }
