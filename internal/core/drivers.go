package core

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/cpu"
	"github.com/gander-gpu/gander/internal/device/gpu"
	"github.com/gander-gpu/gander/internal/device/opencl"
	"github.com/gander-gpu/gander/internal/device/plain"
)

type driver struct {
	name string
	open func(index int) (device.Device, error)
	// slower, if set, reports whether Open("") should pass over the kind, for those after it.
	slower   func() bool
	forTests bool
}

// drivers lists the kinds of device, the fastest first.
var drivers = []driver{
	{name: "cuda", open: gpu.CUDA.Open},
	{name: "hip", open: gpu.HIP.Open},
	{name: "opencl", open: opencl.Open, slower: opencl.Slower},
	{name: "cpu", open: only(cpu.Open)},
	{name: "go", open: only(plain.Open)},
}

// only adapts a kind of device of which a machine has one.
func only(open func() (device.Device, error)) func(int) (device.Device, error) {
	return func(index int) (device.Device, error) {
		if index > 0 {
			return nil, errors.New("there is only one, number 0")
		}
		return open()
	}
}

// AddDriver adds a kind of device that is opened only by name. It is for the init functions of tests.
func AddDriver(name string, open func(index int) (device.Device, error)) {
	drivers = append(drivers, driver{name: name, open: open, forTests: true})
}

// openAs opens one of the kind's devices. If it is to be checked, one that gives wrong results is an error.
func (d driver) openAs(name string, index int, checked bool) (device.Device, error) {
	dev, err := d.open(index)
	if err != nil {
		return nil, err
	}
	// A test's stand-in names no driver, and may not even run kernels.
	if checked && (!d.forTests || dev.Info().Driver != "") {
		err = trust(name, dev, false)
	}
	if err == nil {
		return dev, nil
	}
	if !errors.Is(err, ErrCheckHung) {
		err = errors.Join(err, dev.Close())
	}
	return nil, err
}

// Open opens the device with the given name; for an empty one, $GANDER_DEVICE or else the fastest that works.
func Open(name string) (*Device, error) { return openNamed(name, true) }

// OpenUnchecked is [Open] without the first-use check.
func OpenUnchecked(name string) (*Device, error) { return openNamed(name, false) }

func openNamed(name string, checked bool) (*Device, error) {
	if name == "" {
		name = os.Getenv("GANDER_DEVICE")
	}
	for i := 0; name == ""; i++ { // "go" always opens
		if slower := drivers[i].slower; slower != nil && slower() {
			continue
		}
		if dev, err := drivers[i].openAs(drivers[i].name, 0, checked); err == nil {
			return newDevice(drivers[i].name, dev)
		}
	}
	kind, number, numbered := strings.Cut(name, ":")
	index, err := strconv.ParseUint(number, 10, 16)
	i := slices.IndexFunc(drivers, func(d driver) bool { return d.name == kind })
	if i < 0 || numbered && err != nil {
		var kinds []string
		for _, d := range drivers {
			kinds = append(kinds, d.name)
		}
		return nil, fmt.Errorf("gander: no device is named %q; the names are %s, and \"cuda:1\" picks among several", name, strings.Join(kinds, ", "))
	}
	dev, err := drivers[i].openAs(name, int(index), checked)
	if err != nil {
		return nil, fmt.Errorf("gander: cannot open device %q: %w", name, err)
	}
	return newDevice(name, dev)
}
