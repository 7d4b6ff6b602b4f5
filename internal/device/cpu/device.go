package cpu

import (
	"fmt"
	"os"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
	"github.com/gander-gpu/gander/internal/target"
	"github.com/gander-gpu/gander/internal/target/x86"
)

// maxShared is about what a core's second-level cache holds.
const maxShared = 1 << 20

type cpu struct {
	*host.Memory
	target *x86.Target
	crew   *crew
}

// Open gives the device with the instruction set that $GANDER_CPU names, else the widest that works.
func Open() (device.Device, error) {
	switch name := os.Getenv("GANDER_CPU"); name {
	case "":
		if lacking(x86.AVX512) == nil {
			return OpenTarget(x86.AVX512)
		}
		return OpenTarget(x86.AVX2)
	case x86.AVX2.Name():
		return OpenTarget(x86.AVX2)
	case x86.AVX512.Name():
		return OpenTarget(x86.AVX512)
	default:
		return nil, fmt.Errorf("GANDER_CPU is %q; it may be %q, %q or empty", name, x86.AVX2.Name(), x86.AVX512.Name())
	}
}

// OpenTarget gives the device with one instruction set.
func OpenTarget(t *x86.Target) (device.Device, error) {
	if err := lacking(t); err != nil {
		return nil, err
	}
	// Some systems forbid generated code, and it is better to learn that before a device is chosen.
	probe, err := mapCode([]byte{0})
	if err != nil {
		return nil, err
	}
	unmapCode(probe)
	return &cpu{host.NewMemory(), t, newCrew()}, nil
}

// hugePage is the size of the large pages of amd64.
const hugePage = 2 << 20

// Alloc asks for large pages for a large array. Otherwise it costs a fault, and then at each pass a miss
// in the TLB, for every 4 KiB.
func (d *cpu) Alloc(size int64) (device.Address, error) {
	a, err := d.Memory.Alloc(size)
	if err == nil && size >= 2*hugePage {
		start, end := (a+hugePage-1)&^(hugePage-1), (a+device.Address(size))&^(hugePage-1)
		preferHugePages(unsafe.Slice((*byte)(host.Pointer(start)), end-start))
	}
	return a, err
}

func (d *cpu) Info() device.Info {
	return device.Info{Model: fmt.Sprintf("%s (%s)", processor(), d.target.Name()), Memory: d.Size(), MaxShared: maxShared, Vectors: true}
}

func (d *cpu) Target() target.Target { return d.target }

func (d *cpu) Close() error {
	d.crew.dismiss()
	return nil
}
