package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// OutOfMemoryError is an allocation that does not fit. Its figures are in bytes.
type OutOfMemoryError struct {
	Device string
	Wanted int64
	InUse  int64 // by this program's arrays
	Limit  int64 // the device's memory, or the lower limit that was set
	Total  int64
}

func (e *OutOfMemoryError) Error() string {
	of := fmt.Sprintf("its %d", e.Total)
	if e.Limit < e.Total {
		of = fmt.Sprintf("the limit of %d", e.Limit)
	}
	return fmt.Sprintf("gander: device %s: %v: %d bytes wanted, with %d of %s in use by this program", e.Device, ErrOutOfMemory, e.Wanted, e.InUse, of)
}

func (*OutOfMemoryError) Unwrap() error { return ErrOutOfMemory }

// allocateOwn gets a block for the runtime's own use, which no work uses any more.
func (p *processor) allocateOwn(size int64) (*block, error) {
	b, err := p.allocate(nil, size)
	if err == nil {
		if err = p.wait(context.Background(), b.marks()...); err != nil {
			b.release()
		}
	}
	return b, err
}

// allocate gets a block for work on a stream. It prefers one for which that need not wait.
func (p *processor) allocate(on *stream, size int64) (*block, error) {
	m := &p.memory
	if size > p.info.Memory {
		return nil, p.outOfMemory(size)
	}
	capacity := blockSize(size)
	if b := m.reuse(capacity, func(m mark) bool { return m.stream == on || m.passed() }); b != nil {
		return b, nil
	}
	m.growing.Lock()
	defer m.growing.Unlock()
	m.relieve()
	polls := 0
	if b := m.reuse(capacity, func(m mark) bool {
		if m.stream == on || m.passed() {
			return true
		}
		polls++
		return polls <= maxPolls && m.ready()
	}); b != nil {
		return b, nil
	}
	// The garbage collector does not know what dropped arrays hold, so it is made to run before an allocation fails.
	for try := 0; ; try++ {
		b, err := p.makeRoom(capacity)
		switch {
		case !errors.Is(err, ErrOutOfMemory):
			return b, err
		case try == collections || capacity > m.snapshot().Limit:
			return nil, p.outOfMemory(size)
		}
		p.reclaim(time.Duration(try) * 5 * time.Millisecond)
	}
}

// collections is how often the garbage collector runs before an allocation fails.
const collections = 3

// reclaim gives the pool all that the program has dropped, and what the runtime keeps only to save time.
func (p *processor) reclaim(grace time.Duration) {
	p.memory.collect(grace)
	p.journals.release()
	for _, s := range p.streams.list() {
		s.zeros.release()
	}
}

// maxPolls is how often an allocation asks the driver whether another stream is done with a block.
const maxPolls = 16

// makeRoom gets a new block if it fits; else one that other work still uses; else frees all idle ones first.
func (p *processor) makeRoom(capacity int64) (*block, error) {
	m := &p.memory
	if !m.snapshot().hoarding() {
		if b, err := m.grow(capacity); !errors.Is(err, ErrOutOfMemory) {
			return b, p.wrap(err)
		}
	}
	if b := m.reuse(capacity, func(mark) bool { return true }); b != nil {
		return b, nil
	}
	if err := p.trim(); err != nil {
		return nil, err
	}
	b, err := m.grow(capacity)
	return b, p.wrap(err)
}

func (p *processor) outOfMemory(size int64) error {
	s := p.memory.snapshot()
	return &OutOfMemoryError{p.name, size, s.InUse, s.Limit, s.Total}
}

// trim gives the idle blocks back to the driver. The caller holds growing.
func (p *processor) trim() error {
	for _, b := range p.memory.takeIdle() {
		if err := cmp.Or(p.wait(context.Background(), b.marks()...), p.wrap(p.memory.free(b))); err != nil {
			return err
		}
	}
	return nil
}

// Memory tells what the device's memory holds.
func (d *Device) Memory() MemoryStats {
	if !d.valid() {
		return MemoryStats{}
	}
	return d.memory.snapshot()
}

// Trim frees the arrays that have been dropped, and gives all idle memory back.
func (d *Device) Trim() error {
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	d.memory.growing.Lock()
	defer d.memory.growing.Unlock()
	d.reclaim(time.Millisecond)
	return d.trim()
}

// SetMemoryLimit bounds what the device holds from now on. Zero lifts the limit.
func (d *Device) SetMemoryLimit(bytes int64) error {
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	if bytes < 0 {
		return fmt.Errorf("gander: the memory limit %d is negative", bytes)
	}
	m := &d.memory
	m.growing.Lock()
	defer m.growing.Unlock()
	m.mu.Lock()
	m.stats.Limit = min(cmp.Or(bytes, m.stats.Total), m.stats.Total)
	over := m.stats.InUse+m.stats.Pooled > m.stats.Limit
	m.mu.Unlock()
	if over {
		return d.trim()
	}
	return nil
}
