package gandertest_test

import (
	"os"

	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/plain"
	"github.com/gander-gpu/gander/internal/interp"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/target"
	"github.com/gander-gpu/gander/internal/target/ptx"
)

// faults are what the back ends of some devices get wrong.
var faults = map[string]func(r *ir.Rewriter, v *ir.Value) bool{
	"sound": nil,
	"unsigned": func(r *ir.Rewriter, v *ir.Value) bool {
		if v.Op == ir.FNeg {
			r.Set(v, r.Map(v.Args[0]))
		}
		return v.Op == ir.FNeg
	},
	// It makes sums of float32 a little too large, as another order or rounding might.
	"fused": func(r *ir.Rewriter, v *ir.Value) bool {
		args := []*ir.Value(nil)
		if v.Type == ir.F32 && (v.Op == ir.FAdd || v.Op == ir.AtomicAdd) {
			args = r.MapAll(v.Args)
			for i, x := range args {
				if x.Type == ir.F32 {
					args[i] = r.Op(ir.FMul, x, r.Float(ir.F32, 1+0x1p-23))
				}
			}
			r.CopyWith(v, args...)
		}
		return args != nil
	},
}

func init() {
	_ = os.Unsetenv("GANDER_TEST_DEVICES") // it may name devices that only the other suites have
	for name, fault := range faults {
		core.AddDriver(name, func(int) (device.Device, error) {
			memory, err := plain.Open()
			return &faulty{Device: memory, fault: fault}, err
		})
	}
}

// faulty is a device that interprets kernels, and its own target. It loads the kernel that it emitted last.
type faulty struct {
	device.Device
	fault func(*ir.Rewriter, *ir.Value) bool
	last  *ir.Func
}

func (d *faulty) Target() target.Target              { return d }
func (*faulty) Name() string                         { return "" }
func (*faulty) Abilities() opt.Abilities             { return ptx.Oldest.Abilities() }
func (d *faulty) Load([]byte) (device.Kernel, error) { return loaded{d.last}, nil }

func (d *faulty) Emit(kernel *ir.Func) ([]byte, error) {
	d.last = ir.Rewrite(kernel, d.fault)
	return nil, nil
}

type loaded struct{ code *ir.Func }

func (k loaded) Launch(l *device.Launch) error { return interp.Launch(k.code, l) }
func (loaded) Release()                        {}
