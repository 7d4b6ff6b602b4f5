package core

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/compile"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/interval"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/profile"
)

// program is a kernel with its function arguments and its shape of group.
type program struct {
	key  string
	once sync.Once
	*compile.Program
	title string // in a profile
	err   error

	mu       sync.Mutex
	outcomes outcomes
	values   []interval.Interval // of the last run of the plan
	facts    []bool
	variants []*variant
}

// variant is the code of a program that relies on some of its facts.
type variant struct {
	device.Kernel
	opt.Facilities
	name   string
	facts  []bool
	tables device.Address
	prints bool
}

// maxVariants is how many of them a program gets before it makes do with those it has.
const maxVariants = 8

func (d *Device) program(l *launch, id funcID, sig *signature, rank int) (*program, error) {
	c, key := &d.kernels, l.programKey(id, rank)
	if p := sig.recent.Load(); p != nil && p.key == string(key) {
		return p, p.err
	}
	p := c.program(key)
	p.once.Do(func() {
		r := compile.Request{Kernel: funcValue(sig.typ, l.entry), ArgSize: int64(len(l.Args)), Rank: rank, Group: l.Group, Target: d.driver.Target()}
		_, r.Unseen = d.driver.(borrowed)
		r.Funcs = make([]reflect.Value, len(l.funcs))
		for i, f := range l.funcs {
			r.Funcs[i] = funcValue(f.typ, f.closure)
		}
		for _, c := range l.composites {
			c.describe(&r)
		}
		start := time.Now()
		if p.Program, p.err = compile.New(r); p.err == nil {
			p.outcomes, p.title = newOutcomes(p.Plan.Program.Inputs(), len(p.Derived)), title(p.Name, r.Funcs)
			d.timeOnHost(profile.Compile, label{name: p.title}, start)
		}
	})
	sig.recent.Store(p)
	return p, p.err
}

// choose runs the plan for a launch, and completes the launch for the code that fits it.
// It gives no code on a device that has no target.
func (p *program) choose(d *Device, l *launch) (*variant, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	o := p.outcomes.find(l.words)
	if o.chosen == nil {
		if err := p.plan(d, l.Args, o); err != nil {
			return nil, err
		}
	}
	k := o.chosen
	if l.Shared = o.shared; k == nil {
		return nil, nil
	}
	l.words = append(l.words, o.derived...)
	l.Args = wordBytes(l.words)
	l.set(ir.TablesArg, uint64(k.tables))
	l.Groups = [3]int{covering(l.Extent[0], l.Group[0]), covering(l.Extent[1], l.Group[1]), covering(l.Extent[2], l.Group[2]*k.ItemsPerThread)}
	l.Groups = k.Folding.Fold(l.Groups)
	return k, nil
}

// plan fills in the outcome for some arguments.
func (p *program) plan(d *Device, args []byte, o *outcome) (err error) {
	p.values = p.Plan.Program.Run(args, p.values)
	if p.values[p.SharedOK] != interval.True {
		return fmt.Errorf("gander: kernel %s asks for shared memory of a negative or absurd length", p.Name)
	}
	if o.shared = p.values[p.Shared].Lo; o.shared > d.info.MaxShared {
		return fmt.Errorf("gander: kernel %s needs %d bytes of shared memory a group, and device %s has %d", p.Name, o.shared, d.name, d.info.MaxShared)
	}
	for i, r := range p.Derived {
		o.derived[i] = uint64(p.values[r].Lo)
	}
	if d.driver.Target() != nil {
		o.chosen, err = p.variant(d, p.values)
	}
	return err
}

// covering gives how many groups of a size cover n items.
func covering(n, size int) int {
	if size == 1 {
		return n
	}
	return ceil.Div(n, size)
}

// variant finds or makes code for the facts that hold now.
func (p *program) variant(d *Device, values []interval.Interval) (*variant, error) {
	p.facts = p.facts[:0]
	for _, r := range p.Facts {
		p.facts = append(p.facts, values[r] == interval.True)
	}
	var best *variant
	most := -1
	for _, k := range p.variants {
		if slices.Equal(k.facts, p.facts) {
			return k, nil
		}
		if n := k.reliance(p.facts); n > most {
			best, most = k, n
		}
	}
	facts := slices.Clone(p.facts)
	if n := len(p.variants); n >= maxVariants && best != nil {
		return best, nil
	} else if n >= maxVariants {
		// Each further variant relies on less than the one before, so there are few of them.
		for i, holds := range p.variants[n-1].facts {
			facts[i] = facts[i] && holds
		}
	}
	k, err := p.load(d, facts)
	if err == nil {
		p.variants = append(p.variants, k)
	}
	return k, err
}

// reliance counts the facts that k relies on, or is -1 if one of them does not hold.
func (k *variant) reliance(facts []bool) int {
	n := 0
	for i, needed := range k.facts {
		if needed && !facts[i] {
			return -1
		} else if needed {
			n++
		}
	}
	return n
}

func (p *program) load(d *Device, facts []bool) (*variant, error) {
	defer d.timeOnHost(profile.Compile, label{name: p.title}, time.Now())
	code, err := p.Code(facts)
	if err != nil {
		return nil, err
	}
	k := &variant{Facilities: code.Facilities, name: p.Name, facts: facts}
	k.prints = slices.ContainsFunc(k.Sites, func(s opt.Site) bool { return s.Message.Printed })
	var tables *block
	if len(k.Tables) > 0 {
		if tables, err = d.allocateOwn(int64(len(k.Tables))); err != nil {
			return nil, err
		}
		k.tables = tables.address
		if err := d.onLane(func(q device.Queue) error { return q.Upload(k.tables, k.Tables) }); err != nil {
			tables.release()
			return nil, err
		}
	}
	if k.Kernel, err = d.driver.Load(code.Bytes); err != nil {
		tables.release()
		return nil, d.wrap(fmt.Errorf("loading kernel %s: %w", p.Name, err))
	}
	loaded := k.Kernel
	releaseWith(d.processor, k, func() {
		loaded.Release()
		tables.release()
	})
	return k, nil
}
