package core

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/gander-gpu/gander/internal/device"
)

// ErrFreed is the error of using an array after its Free.
var ErrFreed = errors.New("gander: the array has been freed")

// Buffer is the memory of an array and its views. If it is dropped, the garbage collector frees it.
type Buffer struct {
	*storage
	watch atomic.Pointer[watch] // nil once freed
}

// A watch frees a storage when the garbage collector finds that nothing refers to the watch. Adding a
// cleanup costs more than the rest of an allocation, so Free passes a buffer's watch on to the next.
type watch struct{ target *atomic.Pointer[storage] }

var watches = sync.Pool{New: func() any {
	w := &watch{new(atomic.Pointer[storage])}
	runtime.AddCleanup(w, func(target *atomic.Pointer[storage]) {
		if s := target.Load(); s != nil {
			s.free()
		}
	}, w.target)
	return w
}}

// storage is the part of a Buffer that queued work and the cleanup refer to.
type storage struct {
	dev     *Device
	address device.Address
	size    int64
	scratch bool // it carries nothing from launch to launch, so no panic spoils it
	// users counts the operations in progress in twos, and its owner, until Free, as one.
	users atomic.Int64
	echo  atomic.Pointer[Echo]

	failure *failure // guarded by dev.failures.mu
	doubted uint64   // the last queued launch that may yet spoil it; guarded by dev.queue.mu
}

// Alloc makes a buffer whose content is undefined.
func (d *Device) Alloc(size int64) (*Buffer, error) {
	if err := d.enter(); err != nil {
		return nil, err
	}
	defer d.leave()
	address, err := d.allocate(size)
	if err != nil {
		return nil, err
	}
	b := &Buffer{storage: &storage{dev: d, address: address, size: size}}
	b.users.Store(1)
	w := watches.Get().(*watch)
	w.target.Store(b.storage)
	b.watch.Store(w)
	return b, nil
}

// Device is the device that holds the buffer.
func (b *Buffer) Device() *Device { return b.dev }

// Free gives the memory back, once operations in progress are done with it. It may be called again.
func (b *Buffer) Free() {
	if w := b.watch.Swap(nil); w != nil {
		w.target.Store(nil)
		watches.Put(w)
	}
	b.free()
}

func (s *storage) free() {
	s.dropEcho()
	if s.users.And(^1) == 1 {
		s.dev.memory.put(s.address, s.size)
	}
}

func (s *storage) acquire() bool {
	for {
		users := s.users.Load()
		if users&1 == 0 || s.users.CompareAndSwap(users, users+2) {
			return users&1 != 0
		}
	}
}

func (s *storage) release() {
	if s.users.Add(-2) == 0 {
		s.dev.memory.put(s.address, s.size)
	}
}

// use runs an operation on the buffer's memory.
func (b *Buffer) use(operation func(d *Device) error) error {
	if err := b.dev.enter(); err != nil {
		return err
	}
	defer b.dev.leave()
	if !b.acquire() {
		return ErrFreed
	}
	defer runtime.KeepAlive(b)
	defer b.release()
	b.dropEcho()
	return operation(b.dev)
}

// Zero clears a new buffer.
func (b *Buffer) Zero() error {
	return b.use(func(d *Device) error { return d.wrap(d.driver.Zero(b.address, b.size)) })
}

// Write copies from the host. If it replaces everything, a buffer that a panic spoiled is good again.
func (b *Buffer) Write(offset int64, src []byte) error {
	return b.use(func(d *Device) error {
		err := d.await(func() error { return d.driver.Upload(b.address+device.Address(offset), src) })
		if err == nil && int64(len(src)) == b.size {
			d.failures.mend(b.storage)
		}
		return err
	})
}

// Read copies to the host, unless a panic has spoiled the buffer.
func (b *Buffer) Read(dst []byte, offset int64) error {
	echo := b.echo.Swap(nil)
	defer b.dev.echoes.put(echo)
	return b.use(func(d *Device) error {
		if err := d.await(func() error { return b.download(dst, offset, echo) }); err != nil {
			return err
		}
		return d.failures.of(b.storage)
	})
}

// Err waits for the work that may spoil the buffer, and gives the error that Read would.
func (b *Buffer) Err() error {
	return b.use(func(d *Device) error {
		if d.queue.doubts(b.storage) {
			if err := d.await(d.driver.Sync); err != nil {
				return err
			}
		}
		return d.failures.of(b.storage)
	})
}
