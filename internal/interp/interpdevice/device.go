// Package interpdevice adds, for tests, the device "interp". It interprets kernels after the passes
// for an NVIDIA GPU; "interp:75" names that GPU's architecture, which is sm_90 by default.
// If $GANDER_PTXAS names NVIDIA's assembler, the PTX of each kernel must assemble, too.
package interpdevice

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"

	"github.com/gander-gpu/gander/internal/compile"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
	"github.com/gander-gpu/gander/internal/interp"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/target"
	"github.com/gander-gpu/gander/internal/target/ptx"
)

func init() {
	compile.VerifyEachPass = true
	core.AddDriver("interp", Open)
}

// Open gives the interpreter for an architecture, or for 0 the default one.
func Open(arch int) (device.Device, error) {
	if arch == 0 {
		arch = 90
	}
	return &interpreter{memory: memory{Memory: host.NewMemory()}, gpu: ptx.Target(arch)}, nil
}

// interpreter is both the device and its target. A kernel's code is its number in kernels.
type interpreter struct {
	memory
	gpu ptx.Target

	mu      sync.Mutex
	kernels []*ir.Func
}

func (d *interpreter) Info() device.Info {
	return device.Info{Model: "IR interpreter", Memory: d.Size(), MaxShared: 227 << 10, Queued: true}
}

func (d *interpreter) Target() target.Target { return d }

func (*interpreter) Close() error { return nil }

func (*interpreter) Name() string { return "" }

// Abilities lowers the GPU's thresholds, so that small tests take the paths of large launches.
func (d *interpreter) Abilities() opt.Abilities {
	a := d.gpu.Abilities()
	a.BusyItems, a.MaxGroups[0], a.MaxGroups[1] = 1, 8, 8
	has := a.Has
	a.Has = func(v *ir.Value, space opt.Space) bool {
		return v.Op != ir.AtomicAddF16 && v.Op != ir.AtomicAddBF16 && has(v, space)
	}
	return a
}

func (d *interpreter) List(kernel *ir.Func) (target.Listing, error) { return d.gpu.List(kernel) }

func (d *interpreter) Emit(kernel *ir.Func) ([]byte, error) {
	text, err := d.gpu.Emit(kernel)
	if err != nil {
		return nil, err
	}
	if ptxas := os.Getenv("GANDER_PTXAS"); ptxas != "" {
		cmd := exec.Command(ptxas, "-O1", "--gpu-name", d.gpu.Name(), "--output-file", os.DevNull, "-")
		cmd.Stdin = bytes.NewReader(text)
		if log, err := cmd.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("ptxas for %s: %w\n%s", d.gpu.Name(), err, log)
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.kernels = append(d.kernels, kernel)
	return binary.AppendUvarint(nil, uint64(len(d.kernels)-1)), nil
}

func (d *interpreter) Load(code []byte) (device.Kernel, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	number, _ := binary.Uvarint(code)
	return loaded{d.kernels[number]}, nil
}

type loaded struct{ code *ir.Func }

func (k loaded) Launch(l *device.Launch) error {
	later := *l
	later.Args = slices.Clone(l.Args)
	return l.Queue.(*queue).add(func() error { return interp.Launch(k.code, &later) })
}

func (loaded) Release() {}
