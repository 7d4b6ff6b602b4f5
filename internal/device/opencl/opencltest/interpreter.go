package opencltest

import (
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/interp/interpdevice"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/target"
	"github.com/gander-gpu/gander/internal/target/spirv"
)

// AddInterpreter adds a kind of device that prints each kernel for a GPU, shows the module to observe, and
// interprets the IR. Unlike a CPU runtime, it fails if part of a group misses a barrier. It is for init functions.
func AddInterpreter(name string, gpu spirv.Target, observe func(module []byte)) {
	core.AddDriver(name, func(int) (device.Device, error) {
		dev, err := interpdevice.Open(0)
		return &interpreter{dev, gpu, observe}, err
	})
}

// interpreter is both the device and its target.
type interpreter struct {
	device.Device
	gpu     spirv.Target
	observe func(module []byte)
}

func (d *interpreter) Target() target.Target { return d }

func (*interpreter) Name() string { return "" }

// Abilities lowers a threshold, so that small tests take the paths of large launches.
func (d *interpreter) Abilities() opt.Abilities {
	a := d.gpu.Abilities()
	a.BusyItems = 1
	return a
}

// exchangeRoom lies before the launch's shared memory.
const exchangeRoom = (opt.MaxExchange + ir.VectorSize - 1) &^ (ir.VectorSize - 1)

func (d *interpreter) Emit(kernel *ir.Func) ([]byte, error) {
	module, err := d.gpu.Emit(kernel)
	if err == nil {
		d.observe(module)
		err = validate(module)
	}
	if err != nil {
		return nil, err
	}
	// A thread that ends comes to a barrier of another kind, which is an error if any is still to pass one.
	waits := kernel.Uses(ir.Barrier, ir.Ballot, ir.Shuffle)
	strict := ir.Rewrite(kernel, func(r *ir.Rewriter, v *ir.Value) bool {
		switch {
		case v.Op == ir.SharedBase:
			r.Set(v, r.Field(r.Pure(ir.SharedBase, ir.Ptr, 0, 0), exchangeRoom*int64(ir.ExchangeMemory-v.Imm)))
		case v.Op == ir.Barrier:
			r.Emit(ir.Barrier, ir.Void, 0).Flags = ir.Converged
		case v.Op == ir.Exit && waits:
			r.Emit(ir.Barrier, ir.Void, 0)
			r.Exit()
		default:
			return false
		}
		return true
	})
	strict.ArgSize = kernel.ArgSize
	return d.Device.Target().Emit(strict)
}

func (d *interpreter) Load(code []byte) (device.Kernel, error) {
	k, err := d.Device.Load(code)
	return roomy{k}, err
}

type roomy struct{ device.Kernel }

func (k roomy) Launch(l *device.Launch) error {
	larger := *l
	larger.Shared += exchangeRoom
	return k.Kernel.Launch(&larger)
}
