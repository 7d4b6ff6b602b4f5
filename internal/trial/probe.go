package trial

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/compile"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/plain"
	"github.com/gander-gpu/gander/internal/interp"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/target"
)

// A Probe says how to interpret a computation's kernels. With the zero Probe they run as they were
// lowered, before any pass.
type Probe struct {
	// Passes is how many passes are applied, counted through all kernels in the order of their first launches.
	Passes int
	// Rounds limits the items, calls and rounds of loops, all together; zero stands for about a minute's worth.
	Rounds int64
	Races  bool // look for one
	GoMath bool // call Go's own math functions
}

const defaultRounds = 1 << 27

// A Look is what a probe has found.
type Look struct {
	Outcome
	Traits
	Race     *interp.Race
	GoMathAt *ir.Pos
	Rounds   int64  // that were taken
	Stopped  error  // why the interpreter gave up, if it did
	Target   string // the name of the device's back end
	// Before and After are a kernel on either side of the last pass that was applied.
	// They are empty if there were fewer passes than the probe asked for, or none.
	Before, After compile.Stage
}

// Look interprets the computation as it is compiled for a device.
func (c *Case) Look(like *gander.Device, p Probe) Look {
	rounds := cmp.Or(p.Rounds, defaultRounds)
	d := &probe{Probe: p, inquiry: interp.Inquiry{Resolve: compile.Resolve, Rounds: rounds, GoMath: p.GoMath}}
	d.Device, _ = plain.Open() // it cannot fail
	dev, err := (*core.Device)(like).StandIn(func(original device.Device) device.Device {
		if d.original = original; original.Target() != nil {
			d.Look.Target = original.Target().Name()
		}
		return d
	})
	if err != nil {
		return Look{Outcome: Outcome{Err: err}}
	}
	defer dev.Close() //nolint:errcheck // run has seen its errors
	d.Outcome = c.run((*gander.Device)(dev), &d.printed)
	d.Race, d.GoMathAt, d.Look.Rounds = d.inquiry.Race, d.inquiry.GoMathAt, rounds-d.inquiry.Rounds
	return d.Look
}

// probe is a device with the host's memory, and its own target. A kernel's code is its number in kernels.
type probe struct {
	device.Device
	original device.Device
	Probe

	mu sync.Mutex
	Look
	inquiry interp.Inquiry
	kernels []*probed
	printed strings.Builder
}

func (d *probe) Info() device.Info {
	info := d.original.Info()
	info.Queued, info.Memory = false, d.Device.Info().Memory
	return info
}

func (d *probe) Alloc(size int64) (device.Address, error) {
	address, err := d.Device.Alloc(size)
	return address, d.admit(address, size, err)
}

func (d *probe) Signals(n int) (device.Address, []uint64, error) {
	address, words, err := d.Device.Signals(n)
	return address, words, d.admit(address, 8*int64(n), err)
}

func (d *probe) admit(address device.Address, size int64, err error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err == nil {
		d.inquiry.Admit(address, size)
	}
	return err
}

func (d *probe) Free(address device.Address) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.inquiry.Revoke(address)
	return d.Device.Free(address)
}

func (d *probe) Target() target.Target { return d }

func (*probe) Name() string { return "" }

func (d *probe) Abilities() opt.Abilities {
	if t := d.original.Target(); t != nil {
		return t.Abilities()
	}
	return opt.Abilities{Has: func(*ir.Value, opt.Space) bool { return true }}
}

func (*probe) Emit(*ir.Func) ([]byte, error) { return nil, errors.ErrUnsupported }

func (d *probe) EmitStages(stages []compile.Stage, facilities opt.Facilities) []byte {
	d.mu.Lock()
	defer d.mu.Unlock()
	applied := min(d.Passes, len(stages)-1)
	if d.Passes -= applied; d.Passes == 0 && applied > 0 {
		d.Before, d.After = stages[applied-1], stages[applied]
	}
	index := func(pass string) int {
		return slices.IndexFunc(stages, func(s compile.Stage) bool { return s.Pass == pass })
	}
	past := func(pass string) bool { return 0 <= index(pass) && index(pass) <= applied }
	k := &probed{probe: d, code: stages[applied].Func, form: interp.Form{Threads: past("threads"), KeepsLocals: applied < index("keep")}}
	if past("coarsen") {
		k.form.ItemsPerThread = facilities.ItemsPerThread
	}
	flat := stages[index("exits")].Func
	k.form.FindRaces = d.note(flat) && d.Races && flat.Pos != nil && !flat.Pos.Library
	d.kernels = append(d.kernels, k)
	return binary.AppendUvarint(nil, uint64(len(d.kernels)-1))
}

func (d *probe) Load(code []byte) (device.Kernel, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	number, _ := binary.Uvarint(code)
	return d.kernels[number], nil
}

// probed is a kernel at one stage.
type probed struct {
	*probe
	code *ir.Func
	form interp.Form
}

func (k *probed) Launch(l *device.Launch) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	result, err := k.inquiry.Launch(k.code, k.form, l)
	k.Stopped = cmp.Or(k.Stopped, err)
	for _, line := range result.Lines {
		k.printed.WriteString(line.Text)
	}
	if p := result.Panic; p != nil && err == nil {
		return &gander.PanicError{Kernel: k.code.Name, File: p.File, Line: p.Line, Item: p.Item, Message: p.Message}
	}
	return err
}

func (*probed) Release() {}
