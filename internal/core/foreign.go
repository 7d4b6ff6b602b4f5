package core

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/gander-gpu/gander/internal/device"
)

func (d *Device) sharer() (device.Sharer, error) {
	s, ok := d.driver.(device.Sharer)
	if !ok {
		return nil, fmt.Errorf("gander: device %s cannot share its memory with other code: %w", d.name, errors.ErrUnsupported)
	}
	return s, nil
}

// borrow takes hold of arrays for work that is not a kernel of Gander's, until l ends.
// It gives the lowest address of each.
func (l *launch) borrow(d *Device, arrays []*Span, writes func(i int) bool) ([]uintptr, error) {
	addresses := make([]uintptr, len(arrays))
	for i, a := range arrays {
		if err := l.hold(d, a); err != nil {
			return nil, err
		}
		s := a.Buffer.storage
		if addresses[i] = uintptr(s.address) + uintptr(a.Offset); writes(i) {
			l.writes = append(l.writes, s)
		}
		if !writes(i) || a.Partial {
			l.reads = append(l.reads, s)
		}
	}
	return addresses, nil
}

// Foreign runs other code in order with the stream's work, on a thread where the device is current. It gives
// it the driver's stream, and the lowest address of each array: those of reads, and then those of writes.
// A graph keeps call, and runs it at each replay. A profile shows the name.
func (d *Device) Foreign(name string, reads, writes []*Span, call func(stream uintptr, addresses []uintptr) error) error {
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	sharer, err := d.sharer()
	if err != nil {
		return err
	}
	l := launches.Get().(*launch)
	defer l.end()
	arrays := slices.Concat(reads, writes)
	defer runtime.KeepAlive(arrays)
	addresses, err := l.borrow(d, arrays, func(i int) bool { return i >= len(reads) })
	if err != nil {
		return err
	}
	return d.submit(&work{effects: l.copyTo(effects{}), opaque: true, label: label{name: name}, run: func(s *stream) error {
		defer d.callbacks.begin(nil)()
		return sharer.Within(s.queue, func(stream uintptr) error { return call(stream, addresses) })
	}})
}

// Wrap makes a buffer of memory that other code owns. Once that is freed or dropped, and no work
// uses it, release is called if it is not nil.
func (d *Device) Wrap(address uintptr, size int64, release func()) (*Buffer, error) {
	if err := d.enter(); err != nil {
		return nil, err
	}
	defer d.leave()
	sharer, err := d.sharer()
	if err != nil {
		return nil, err
	}
	if err := sharer.Holds(device.Address(address), size); err != nil {
		return nil, d.wrap(err)
	}
	p := d.processor
	memory := p.memory.newBlock(device.Address(address), size)
	memory.dispose = func() {
		go func() {
			if p.enter() == nil {
				_ = p.wait(context.Background(), memory.marks()...) // a device that fails uses it no more
				p.leave()
			} else if p.lost.Load() == nil {
				p.closing.Lock() // Close waits for all work
				defer p.closing.Unlock()
			}
			p.memory.forget(memory)
			if release != nil {
				go release()
			}
		}()
	}
	earlier, ok := p.memory.admit(memory)
	if !ok {
		return nil, fmt.Errorf("gander: the memory at %#x is already another array's; use a view of that", address)
	}
	if err := p.wait(context.Background(), earlier...); err != nil {
		p.memory.forget(memory)
		return nil, err
	}
	b := p.newBuffer(memory, size)
	p.region().adopt(b.storage)
	return b, nil
}

// admit lists a foreign block, unless it overlaps one that has a holder. Work is ordered by block, and the
// compiler trusts that different blocks are apart. It gives the work that freed arrays have left on the memory.
func (p *pool) admit(b *block) (earlier []mark, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for other := range p.all {
		if b.address >= other.address+device.Address(other.capacity) || other.address >= b.address+device.Address(b.capacity) {
			continue
		}
		if other.dispose == nil || other.holders.Load() > 0 {
			return nil, false
		}
		earlier = append(earlier, other.marks()...)
	}
	p.all[b] = struct{}{}
	return earlier, true
}

func (p *pool) forget(b *block) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.all, b)
}

// Entry is a kernel that Gander did not compile.
type Entry struct {
	dev     *processor
	kernel  *variant
	offsets []int
}

// LoadEntry loads code in the device's own form. Its parameters lie at the offsets in a launch's arguments.
func (d *Device) LoadEntry(code []byte, name string, offsets []int) (*Entry, error) {
	if err := d.enter(); err != nil {
		return nil, err
	}
	defer d.leave()
	loader, ok := d.driver.(device.EntryLoader)
	if !ok {
		return nil, fmt.Errorf("gander: device %s loads only Gander's own kernels: %w", d.name, errors.ErrUnsupported)
	}
	loaded, err := loader.LoadEntry(code, name, offsets)
	if err != nil {
		return nil, d.wrap(fmt.Errorf("loading kernel %s: %w", name, err))
	}
	k := &variant{Kernel: loaded, name: name}
	releaseWith(d.processor, k, loaded.Release)
	return &Entry{d.processor, k, offsets}, nil
}

// LaunchEntry runs a foreign kernel over whole groups. The parameters for which arrays has an element take
// its address, and the others the bytes in args. The kernel is taken to read and write each array.
func (d *Device) LaunchEntry(e *Entry, grid Grid, shared int64, args []uint64, arrays []*Span) error {
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	switch {
	case grid.Err() != nil:
		return grid.Err()
	case e.dev != d.processor:
		return fmt.Errorf("gander: kernel %s was loaded on another device (%s) than the launch's (%s)", e.kernel.name, e.dev.name, d.name)
	case shared < 0 || shared > d.info.MaxShared:
		return fmt.Errorf("gander: kernel %s asks for %d bytes of shared memory a group, and device %s has %d", e.kernel.name, shared, d.name, d.info.MaxShared)
	}
	l := launches.Get().(*launch)
	defer l.end()
	defer runtime.KeepAlive(arrays)
	for i, a := range arrays {
		if a == nil {
			continue
		}
		address, err := l.borrow(d, arrays[i:i+1], func(int) bool { return true })
		if err != nil {
			return ArgumentError(e.kernel.name, i, err)
		}
		args[e.offsets[i]/8], l.reads = uint64(address[0]), append(l.reads, a.Buffer.storage)
	}
	if grid.empty() {
		return nil
	}
	w := &work{effects: l.effects, kernel: e.kernel, label: label{name: e.kernel.name}}
	w.Launch = device.Launch{Extent: grid.extent, Group: grid.group, Shared: shared, Args: wordBytes(args)}
	for axis, n := range grid.extent {
		// A driver takes 32 bits of the number, and would run some of the groups without a word.
		if w.Groups[axis] = covering(n, grid.group[axis]); w.Groups[axis] > math.MaxInt32 {
			return fmt.Errorf("gander: kernel %s is launched with %d groups along one axis, and a driver takes at most %d", e.kernel.name, w.Groups[axis], math.MaxInt32)
		}
	}
	return d.submit(w)
}
