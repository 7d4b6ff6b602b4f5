package cpusets

import (
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/cpu"
	"github.com/gander-gpu/gander/internal/target/x86"
)

var targets = []*x86.Target{x86.AVX512, x86.AVX2}

func init() {
	for _, t := range targets {
		core.AddDriver(t.Name(), func(int) (device.Device, error) { return cpu.OpenTarget(t) })
	}
}

// Available names the devices that open on this machine, the widest first.
func Available() []string {
	var names []string
	for _, t := range targets {
		if dev, err := cpu.OpenTarget(t); err == nil && dev.Close() == nil {
			names = append(names, t.Name())
		}
	}
	return names
}
