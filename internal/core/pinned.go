package core

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
)

// Pinned is memory on Go's heap that a device's transfers use directly. Work on it is ordered as on any buffer.
type Pinned struct {
	*Buffer
	bytes []byte
}

// pinnedSet holds the pages that are pinned for the program.
type pinnedSet struct {
	mu    sync.Mutex
	pages map[*block][]byte
	size  int64
}

// Pin makes zeroed memory. All of it together may take half of the machine's.
func (d *Device) Pin(size int64) (*Pinned, error) {
	if err := d.enter(); err != nil {
		return nil, err
	}
	defer d.leave()
	// Pages that have been freed or dropped count until they are unpinned.
	for try := 0; ; try++ {
		h, err := d.pin(size)
		if !errors.Is(err, ErrOutOfMemory) || try == collections || size > maxPinned() {
			return h, err
		}
		d.memory.collect(time.Duration(try) * 5 * time.Millisecond)
		d.unpinUnused()
	}
}

func maxPinned() int64 { return host.Installed() / 2 }

func (p *processor) pin(size int64) (*Pinned, error) {
	t := &p.pinned
	t.mu.Lock()
	defer t.mu.Unlock()
	if most := maxPinned(); size > most-t.size {
		return nil, &OutOfMemoryError{Device: "host", Wanted: size, InUse: t.size, Limit: most, Total: host.Installed()}
	}
	bytes := pages(int(size))
	if err := p.driver.Pin(bytes); err != nil {
		return nil, p.wrap(err)
	}
	memory := p.memory.newBlock(0, size)
	memory.id = -memory.id
	memory.dispose = func() { p.later(func() { p.unpin(memory) }) }
	if t.pages == nil {
		t.pages = map[*block][]byte{}
	}
	t.pages[memory], t.size = bytes, t.size+size
	return &Pinned{p.newBuffer(memory, size), bytes[:size]}, nil
}

// unpinUnused does at once what the cleanups of freed memory have yet to do.
func (p *processor) unpinUnused() {
	p.pinned.mu.Lock()
	blocks := slices.Collect(maps.Keys(p.pinned.pages))
	p.pinned.mu.Unlock()
	for _, b := range blocks {
		if b.holders.Load() == 0 {
			p.unpin(b)
		}
	}
}

// unpin leaves to Close what it cannot do. It may be called again.
func (p *processor) unpin(b *block) {
	if p.wait(context.Background(), b.marks()...) != nil {
		return
	}
	t := &p.pinned
	t.mu.Lock()
	defer t.mu.Unlock()
	if bytes := t.pages[b]; bytes != nil && p.driver.Unpin(bytes) == nil {
		delete(t.pages, b)
		t.size -= b.capacity
	}
}

func (p *processor) closePinned() error {
	var errs []error
	for _, bytes := range p.pinned.pages {
		errs = append(errs, p.driver.Unpin(bytes))
	}
	p.pinned.pages = nil
	return errors.Join(errs...)
}

// Access waits for the transfers that use the memory, and calls use while no other can be given.
// If a panic spoiled what was last downloaded, it clears the memory and gives that instead.
func (h *Pinned) Access(ctx context.Context, use func([]byte)) error {
	p := h.dev
	return h.use(func() error {
		if err := p.refuseInRecording("use pinned memory on the host"); err != nil {
			return err
		}
		if err := lockOrCancel(ctx, h.turn.Lock, h.turn.TryLock); err != nil {
			return err
		}
		defer h.turn.Unlock()
		if err := p.await(ctx, h.marks()...); err != nil {
			return err
		}
		err := p.spoilage(ctx, h.storage)
		if err == nil {
			defer p.callbacks.begin(h.block)()
			use(h.bytes)
		} else if _, ok := errors.AsType[*PanicError](err); ok {
			clear(h.bytes)
			h.failure.Store(nil)
		}
		return err
	})
}

// Upload copies the first bytes of pinned memory to an array, and does not wait.
func (d *Device) Upload(dst *Span, src *Pinned, size int64) error {
	p, at, bytes := d.processor, dst.Buffer.address+device.Address(dst.Offset), src.bytes[:size]
	return d.transfer(dst.Buffer, src, writing(dst.Buffer.storage, size, src.storage), label{"upload", size},
		func(s *stream) error { return p.wrap(s.queue.Upload(at, bytes)) })
}

// Download copies an array to the first bytes of pinned memory, and does not wait.
func (d *Device) Download(dst *Pinned, src *Span, size int64) error {
	p, at, bytes := d.processor, src.Buffer.address+device.Address(src.Offset), dst.bytes[:size]
	return d.transfer(src.Buffer, dst, writing(dst.storage, size, src.Buffer.storage), label{"download", size},
		func(s *stream) error { return p.wrap(s.queue.Download(bytes, at)) })
}

func (d *Device) transfer(b *Buffer, h *Pinned, e effects, what label, run func(*stream) error) error {
	p := d.processor
	if h.dev != p {
		return fmt.Errorf("gander: the memory is pinned for another device (%s) than the array's (%s)", h.dev.name, p.name)
	}
	return b.use(func() error {
		return h.use(func() error {
			if what.bytes == 0 {
				return nil
			}
			return d.move(e, what, run)
		})
	})
}
