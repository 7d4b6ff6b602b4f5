package cpu

import (
	"encoding/binary"
	"fmt"
	"strings"

	features "golang.org/x/sys/cpu"

	"github.com/gander-gpu/gander/internal/target/x86"
)

const extendedLeaves = 0x8000_0000

// lacking tells why the processor, or its operating system, cannot run a target's code.
func lacking(t *x86.Target) error {
	has := &features.X86
	_, _, basic, _ := cpuid(1)
	_, _, extended, _ := cpuid(extendedLeaves + 1)
	var missing []string
	need := func(name string, present bool) {
		if !present {
			missing = append(missing, name)
		}
	}
	need("AVX2", has.HasAVX2)
	need("FMA", has.HasFMA)
	need("BMI1", has.HasBMI1)
	need("BMI2", has.HasBMI2)
	need("POPCNT", has.HasPOPCNT)
	need("F16C", basic>>29&1 != 0)
	need("LZCNT", extended>>5&1 != 0)
	if t == x86.AVX512 {
		need("AVX-512 (F, BW, CD, DQ and VL)", has.HasAVX512F && has.HasAVX512BW && has.HasAVX512CD && has.HasAVX512DQ && has.HasAVX512VL)
	}
	if missing != nil {
		return fmt.Errorf("this processor lacks %s", strings.Join(missing, ", "))
	}
	return nil
}

// processor gives the name that the processor has for itself.
func processor() string {
	var name []byte
	for leaf := range uint32(3) {
		a, b, c, d := cpuid(extendedLeaves + 2 + leaf)
		for _, word := range [...]uint32{a, b, c, d} {
			name = binary.LittleEndian.AppendUint32(name, word)
		}
	}
	return strings.Trim(string(name), " \x00")
}
