// Package faulty is, for tests, a device whose driver gives wrong results.
package faulty

import (
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/cpu"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target"
)

// Open opens the cpu device with a driver of the given version, which compiles the operation wrong as instead.
func Open(version string, wrong, instead ir.Op) (device.Device, error) {
	dev, err := cpu.Open()
	if err != nil {
		return nil, err
	}
	return driver{dev, version, miscompiler{dev.Target(), wrong, instead}}, nil
}

type driver struct {
	device.Device
	version string
	target  miscompiler
}

func (d driver) Info() device.Info {
	info := d.Device.Info()
	info.Driver = d.version
	return info
}

func (d driver) Target() target.Target { return d.target }

type miscompiler struct {
	target.Target
	wrong, instead ir.Op
}

func (miscompiler) Name() string { return "" }

func (m miscompiler) Emit(kernel *ir.Func) ([]byte, error) {
	for v := range kernel.Body.All() {
		if v.Op == m.wrong {
			v.Op = m.instead
		}
	}
	return m.Target.Emit(kernel)
}
