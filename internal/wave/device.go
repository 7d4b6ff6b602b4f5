package wave

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/target"
	"github.com/gander-gpu/gander/internal/target/llvm"
)

func init() {
	core.AddDriver("wave", func(size int) (device.Device, error) {
		arch, ok := map[int]llvm.Arch{32: "gfx1100", 64: "gfx942"}[size]
		if !ok {
			return nil, errors.New("there are wave:32 and wave:64")
		}
		j, err := loadJIT()
		if err != nil {
			return nil, err
		}
		return &card{Memory: host.NewMemory(), arch: arch, jit: j}, nil
	})
}

// card is both the device and its target. A kernel's code is its text.
type card struct {
	*host.Memory
	arch llvm.Arch
	jit  *jit

	mu     sync.Mutex
	stacks []uintptr
}

// Info calls the device queued so that the library takes the paths that it takes on a GPU.
func (c *card) Info() device.Info {
	return device.Info{Model: "model of " + string(c.arch), Memory: c.Size(), MaxShared: 64 << 10, Queued: true}
}

func (c *card) Target() target.Target { return c }

func (*card) Close() error { return nil }

func (*card) Name() string { return "" }

// Abilities lowers the card's thresholds, so that small tests take the paths of large launches.
func (c *card) Abilities() opt.Abilities {
	a := c.arch.Abilities()
	a.BusyItems, a.MaxGroups[0], a.MaxGroups[1] = 1, 8, 8
	return a
}

func (c *card) Emit(kernel *ir.Func) ([]byte, error) {
	text := llvm.WithoutLines(c.arch.Text(kernel))
	dir := os.Getenv("GANDER_LLVM_CORPUS")
	if dir == "" {
		return text, nil
	}
	owner := "test"
	if kernel.Pos != nil && kernel.Pos.Library {
		owner = "library"
	}
	for _, arch := range llvm.Tested {
		own := llvm.WithoutLines(arch.Text(kernel))
		sum := sha256.Sum256(own)
		name := fmt.Sprintf("%s-%s-%x.ll", owner, target.Symbol(kernel.Name), sum[:8])
		if err := errors.Join(os.MkdirAll(filepath.Join(dir, string(arch)), 0o777), os.WriteFile(filepath.Join(dir, string(arch), name), own, 0o666)); err != nil {
			return nil, err
		}
	}
	return text, nil
}

// compiled holds a kernel for each digest of a text. Most are the same for both sizes of wave.
var compiled sync.Map

func (c *card) Load(code []byte) (device.Kernel, error) {
	key := sha256.Sum256(code)
	found, ok := compiled.Load(key)
	if !ok {
		p := retarget(string(code))
		entries, err := c.jit.compile(p.text, "kernel")
		if err != nil {
			return nil, err
		}
		found = kernel{entry: entries[0], sites: p.sites, stack: p.stack}
		compiled.Store(key, found)
	}
	k := found.(kernel)
	k.device = c
	return &k, nil
}
