package opencl

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/opencl/cl"
)

const advice = "install an OpenCL driver that takes SPIR-V, such as Intel's compute runtime or conda-forge's pocl"

// candidate is a device that has been asked, and not yet opened.
type candidate struct {
	probe
	Abilities
}

// rank is lower for the device that users would rather have.
func (c candidate) rank() int {
	fit := c.unfit() == nil
	return slices.Index([]bool{c.beats(true), c.beats(false) && !c.CPU, fit && !c.CPU, fit, true}, true)
}

// beats reports whether the device should be chosen over the host. It must run every kernel and, if Gander
// has machine code of its own for the host, be a card.
func (c candidate) beats(compiled bool) bool { return c.runsEverything() && (c.Discrete || !compiled) }

// candidates starts the drivers, once, and lists their devices, the best first.
var candidates = sync.OnceValues(func() ([]candidate, error) {
	if err := cl.Load(); err != nil {
		return nil, fmt.Errorf("found no loader for OpenCL 2.1 or later (%w); %s, and a loader such as ocl-icd", err, advice)
	}
	// PoCL 7.1 may compute a value again after a barrier, and get another. Only its environment turns that off.
	const recompute = "POCL_PREGION_VALUE_REMAT"
	if err := os.Setenv(recompute, cmp.Or(os.Getenv(recompute), "0")); err != nil {
		return nil, err
	}
	devices, err := cl.Devices()
	if err != nil {
		return nil, fmt.Errorf("the OpenCL driver did not start: %w", err)
	}
	if len(devices) == 0 {
		return nil, errors.New("the OpenCL loader lists no device; " + advice)
	}
	list := make([]candidate, len(devices))
	for i, d := range devices {
		list[i] = candidate{probe{d}, probe{d}.abilities()}
	}
	slices.SortStableFunc(list, func(a, b candidate) int { return cmp.Compare(a.rank(), b.rank()) })
	return list, nil
})

// Open opens the device with the given number. GPUs come before CPU runtimes.
func Open(index int) (device.Device, error) { return OpenAs(index, func(*Abilities) {}) }

// OpenAs opens a device as if it had only the abilities that limit leaves.
func OpenAs(index int, limit func(*Abilities)) (device.Device, error) {
	list, err := candidates()
	if err != nil {
		return nil, err
	}
	if index >= len(list) {
		return nil, fmt.Errorf("the OpenCL loader lists %d devices, numbered from 0", len(list))
	}
	c := list[index]
	limit(&c.Abilities)
	if err := c.unfit(); err != nil {
		return nil, fmt.Errorf("%s, with the driver %s, %w; %s", c.text(cl.DeviceName), c.driver(), err, advice)
	}
	return c.open()
}

func (c candidate) driver() string { return c.platform() + " " + c.text(cl.DriverVersion) }

// Slower reports whether a program is better off on the host than on the first device. Starting the
// drivers can take a second, so it is done only on a machine that may have a device which is worth it.
func Slower() bool {
	compiled := runtime.GOARCH == "amd64"
	if compiled && runtime.GOOS == "linux" && !hasCard("/sys/class/drm") {
		return true
	}
	list, err := candidates()
	return err != nil || !list[0].beats(compiled)
}

// hasCard reports whether Linux has a render node for a PCI device, but for Intel's built-in graphics.
func hasCard(drm string) bool {
	const builtIn = "0000:00:02.0"
	links, _ := filepath.Glob(filepath.Join(drm, "renderD*", "device"))
	return slices.ContainsFunc(links, func(link string) bool {
		path, _ := os.Readlink(link)
		address := filepath.Base(path)
		return strings.Count(address, ":") == 2 && address != builtIn
	})
}
