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
	inputs   []int // the offsets of the arguments that the plan reads
	outcomes [recentOutcomes]outcome
	latest   int // the outcome of the last launch
	facts    []bool
	variants []*variant
}

// outcome is what a run of the plan gave. A program keeps a few, as the passes of an algorithm often
// take the same few arguments in turn, and the plan of a large kernel takes longer than a launch.
type outcome struct {
	inputs []uint64
	values []interval.Interval
	chosen *variant // nil if the outcome is of no use
}

const recentOutcomes = 8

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
			p.inputs, p.title = p.Plan.Program.Inputs(), title(p.Name, r.Funcs)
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
	o := p.outcome(l)
	if o.values[p.SharedOK] != interval.True {
		return nil, fmt.Errorf("gander: kernel %s asks for shared memory of a negative or absurd length", p.Name)
	}
	if l.Shared = o.values[p.Shared].Lo; l.Shared > d.info.MaxShared {
		return nil, fmt.Errorf("gander: kernel %s needs %d bytes of shared memory a group, and device %s has %d", p.Name, l.Shared, d.name, d.info.MaxShared)
	}
	if o.chosen == nil {
		if d.driver.Target() == nil {
			return nil, nil
		}
		var err error
		if o.chosen, err = p.variant(d, o.values); err != nil {
			return nil, err
		}
	}
	k, own := o.chosen, len(l.words)
	l.resize(int64(8 * (own + len(p.Derived))))
	for i, r := range p.Derived {
		l.words[own+i] = uint64(o.values[r].Lo)
	}
	l.set(ir.TablesArg, uint64(k.tables))
	l.Groups = [3]int{covering(l.Extent[0], l.Group[0]), covering(l.Extent[1], l.Group[1]), covering(l.Extent[2], l.Group[2]*k.ItemsPerThread)}
	l.Groups = k.Folding.Fold(l.Groups)
	return k, nil
}

// outcome finds the plan's outcome for a launch, or runs the plan in place of the next one in turn.
func (p *program) outcome(l *launch) *outcome {
	for k := range recentOutcomes {
		i := (p.latest + k) % recentOutcomes
		o := &p.outcomes[i]
		if o.chosen != nil && slices.EqualFunc(p.inputs, o.inputs, func(offset int, was uint64) bool { return l.words[offset/8] == was }) {
			p.latest = i
			return o
		}
	}
	p.latest = (p.latest + 1) % recentOutcomes
	o := &p.outcomes[p.latest]
	o.inputs, o.values, o.chosen = o.inputs[:0], p.Plan.Program.Run(l.Args, o.values), nil
	for _, offset := range p.inputs {
		o.inputs = append(o.inputs, l.words[offset/8])
	}
	return o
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
