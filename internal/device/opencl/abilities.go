package opencl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gander-gpu/gander/internal/device/opencl/cl"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/spirv"
)

// Abilities is what a device says of itself.
type Abilities struct {
	spirv.Target
	SPIRV bool
	// Wide says that addresses and numbers are laid out as the host's are, with Inf, NaN and rounding to nearest.
	Wide bool
	// Atomics are those of 64 bits, with acquiring and releasing across the device.
	Atomics bool
	// USM and SVM are the two ways to have memory that kernels reach by plain addresses.
	USM, SVM bool
	// Progress says that a group that has started keeps running while others wait. OpenCL does not
	// promise that, but on a CPU each group runs on a thread that the system schedules.
	Progress bool
	// Discrete says that the device is a card with its own memory.
	Discrete bool
}

// probe asks a device questions. One that is too old to know a question answers with nothing.
type probe struct{ cl.Device }

func (p probe) text(what uintptr) string {
	s, _ := cl.String(cl.GetDeviceInfo, p.ID, what)
	return s
}

func (p probe) word(what uintptr) uint32 {
	x, _ := cl.Number[uint32](cl.GetDeviceInfo, p.ID, what)
	return x
}

func (p probe) number(what uintptr) uint64 {
	x, _ := cl.Number[uint64](cl.GetDeviceInfo, p.ID, what)
	return x
}

func (p probe) has(what uintptr, bits uint64) bool { return p.number(what)&bits == bits }

func (p probe) lists(what uintptr, names ...string) bool {
	listed := strings.Fields(p.text(what))
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(listed, name) })
}

func (p probe) platform() string {
	name, _ := cl.String(cl.GetPlatformInfo, p.Platform, cl.PlatformName)
	return name
}

func (p probe) abilities() Abilities {
	const access, atomics = cl.UnifiedSharedMemoryAccessIntel, cl.UnifiedSharedMemoryAtomicAccessIntel
	const ordering = cl.DeviceAtomicOrderAcqRel | cl.DeviceAtomicScopeDevice
	version := p.text(cl.DeviceVersion)
	version2 := strings.HasPrefix(version, "OpenCL 2.") // has all that 3.0 made optional
	cpu := p.has(cl.DeviceType, cl.DeviceTypeCPU)
	a := Abilities{
		Target: spirv.Target{CPU: cpu},
		// An older driver may list SPIR-V for an extension, and lack clCreateProgramWithIL.
		SPIRV: version >= "OpenCL 2.1" && strings.Contains(p.text(cl.DeviceILVersion), "SPIR-V_1."),
		Wide: p.word(cl.DeviceAddressBits) == 64 && p.word(cl.DeviceEndianLittle) != 0 &&
			p.has(cl.DeviceSingleFPConfig, cl.FPInfNaN|cl.FPRoundToNearest),
		Atomics: p.lists(cl.DeviceExtensions, "cl_khr_int64_base_atomics") &&
			(version2 || p.has(cl.DeviceAtomicMemoryCapabilities, ordering) && p.has(cl.DeviceAtomicFenceCapabilities, ordering)),
		USM: p.lists(cl.DeviceExtensions, "cl_intel_unified_shared_memory") &&
			p.has(cl.DeviceDeviceMemCapabilitiesIntel, access|atomics) && p.has(cl.DeviceHostMemCapabilitiesIntel, access),
		SVM:      p.has(cl.DeviceSVMCapabilities, cl.DeviceSVMFineGrainBuffer),
		Progress: cpu,
		Discrete: !cpu && p.word(cl.DeviceHostUnifiedMemory) == 0,
	}
	for feature, present := range map[spirv.Features]bool{
		spirv.Float64:         p.has(cl.DeviceDoubleFPConfig, cl.FPDenorm|cl.FPInfNaN|cl.FPRoundToNearest),
		spirv.Subnormals:      p.has(cl.DeviceSingleFPConfig, cl.FPDenorm),
		spirv.ExactDivision:   p.has(cl.DeviceSingleFPConfig, cl.FPCorrectlyRoundedDivideSqrt),
		spirv.ExtendedAtomics: p.lists(cl.DeviceExtensions, "cl_khr_int64_extended_atomics"),
		spirv.GenericPointers: version2 || p.word(cl.DeviceGenericAddressSpaceSupport) != 0,
		spirv.Subgroups:       p.hasSubgroups(),
	} {
		if present {
			a.Features |= feature
		}
	}
	return a
}

func (p probe) hasSubgroups() bool {
	sizes, _ := cl.List[uint64](cl.GetDeviceInfo, p.ID, cl.DeviceSubGroupSizesIntel)
	return slices.Contains(sizes, ir.SubgroupSize) && p.lists(cl.DeviceILVersion, "SPIR-V_1.3") &&
		p.lists(cl.DeviceExtensions, "cl_intel_required_subgroup_size", "cl_khr_subgroup_ballot", "cl_khr_subgroup_shuffle")
}

// unfit says what the device lacks that no kernel can do without.
func (a Abilities) unfit() error {
	var lacks []string
	for _, need := range []struct {
		met  bool
		what string
	}{
		{a.SPIRV, "SPIR-V, with OpenCL 2.1 or later"},
		{a.Wide, "little-endian 64-bit addresses and IEEE floats"},
		{a.Atomics, "64-bit atomics that order memory across the device (cl_khr_int64_base_atomics)"},
		{a.USM || a.SVM, "memory with plain addresses (cl_intel_unified_shared_memory, or fine-grained SVM buffers)"},
	} {
		if !need.met {
			lacks = append(lacks, need.what)
		}
	}
	if lacks == nil {
		return nil
	}
	return fmt.Errorf("lacks %s", strings.Join(lacks, ", and "))
}

// runsEverything reports whether the device refuses no kernel for want of a feature.
func (a Abilities) runsEverything() bool {
	const needed = spirv.Float64 | spirv.Subnormals | spirv.GenericPointers
	return a.unfit() == nil && a.Features&needed == needed
}

// notes lists the abilities for people.
func (a Abilities) notes() []string {
	either := func(has bool, yes, no string) string {
		if has {
			return yes
		}
		return no
	}
	has := func(f spirv.Features) bool { return a.Features&f != 0 }
	notes := []string{
		either(has(spirv.Float64), "float64", "no float64: kernels that use it are refused"),
		either(has(spirv.Subnormals), "float32 subnormals", "no float32 subnormals: exact float32 arithmetic is refused"),
		either(has(spirv.ExactDivision), "exact float32 division", either(has(spirv.Float64),
			"exact float32 division, emulated in float64", "no exact float32 division: kernels that need it are refused")),
		either(has(spirv.ExtendedAtomics), "64-bit atomics", "64-bit atomics, some emulated by compare-and-swap"),
		either(a.Abilities().Subgroups, "subgroups of 32", "subgroups of 32, emulated in shared memory"),
		either(a.USM, "unified shared memory", "shared virtual memory"),
	}
	if !has(spirv.GenericPointers) {
		notes = append(notes, "no generic pointers: kernels that mix kinds of memory in one pointer are refused")
	}
	if !a.Progress {
		notes = append(notes, "groups that wait for each other run one at a time")
	}
	if !a.CPU {
		notes = append(notes, "Gander's OpenCL back end has run only on CPU runtimes, never on a GPU")
	}
	return notes
}
