package opencl

import (
	"errors"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/opencl/cl"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/target"
)

// accelerator is an open device, with a context of its own.
type accelerator struct {
	*memory
	id        cl.Device
	abilities Abilities
	context   uintptr
	info      device.Info
}

func (c candidate) open() (device.Device, error) {
	context, err := c.NewContext()
	if err != nil {
		return nil, err
	}
	d := &accelerator{id: c.Device, abilities: c.Abilities, context: context, info: device.Info{
		Model: c.text(cl.DeviceName), Driver: c.driver(), Notes: c.notes(), Queued: true,
		Memory: int64(c.number(cl.DeviceGlobalMemSize)), MaxShared: int64(c.number(cl.DeviceLocalMemSize)) - opt.MaxExchange,
	}}
	if d.memory, err = newMemory(c, context, d.info.Memory); err != nil {
		return nil, errors.Join(err, cl.ReleaseContext.Do(context))
	}
	return d, nil
}

func (d *accelerator) Info() device.Info { return d.info }

func (d *accelerator) Target() target.Target { return d.abilities.Target }

func (d *accelerator) Close() error {
	return errors.Join(d.freeSignals(), cl.ReleaseContext.Do(d.context))
}
