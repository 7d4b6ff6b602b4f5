package core

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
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
type watch struct {
	target *atomic.Pointer[storage]
	_      [248]byte // adding a cleanup takes time for each other one on the object's page
}

var watches = sync.Pool{New: func() any {
	w := &watch{target: new(atomic.Pointer[storage])}
	runtime.AddCleanup(w, func(target *atomic.Pointer[storage]) {
		if s := target.Load(); s != nil && !s.freed() {
			s.pool.dropped(s.block)
			s.free()
		}
	}, w.target)
	return w
}}

// storage is the part of a Buffer that queued work and the cleanup refer to.
type storage struct {
	*block
	dev     *processor
	size    int64
	scratch bool // it carries nothing from launch to launch, so no panic spoils it
	// users counts the operations in progress in twos, and its owner, until Free, as one.
	users atomic.Int64
	echo  atomic.Pointer[Echo]
	kept  atomic.Bool // it outlives the next scope that would free it

	failure atomic.Pointer[failure]
	doubts  atomic.Int32 // the entries of the ledger that write it

	readInRound, writtenInRound uint64 // for the ledger's findDone
}

// Alloc makes a buffer whose content is undefined.
func (d *Device) Alloc(size int64) (*Buffer, error) {
	if err := d.enter(); err != nil {
		return nil, err
	}
	defer d.leave()
	r := d.region()
	memory, err := d.allocateIn(r, size)
	if err != nil {
		return nil, err
	}
	b := d.newBuffer(memory, size)
	if r.adopt(b.storage); r != nil && r.graph != nil {
		r.graph.renew(b.storage)
	}
	return b, nil
}

// newScratch makes a buffer for the runtime's own use, which the garbage collector does not watch.
func (p *processor) newScratch(memory *block, size int64) *Buffer {
	b := &Buffer{storage: &storage{block: memory, dev: p, size: size, scratch: true}}
	b.users.Store(1)
	return b
}

func (p *processor) newBuffer(memory *block, size int64) *Buffer {
	b := &Buffer{storage: &storage{block: memory, dev: p, size: size}}
	b.users.Store(1)
	w := watches.Get().(*watch)
	w.target.Store(b.storage)
	b.watch.Store(w)
	return b
}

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
		s.block.release()
	}
}

func (s *storage) freed() bool { return s.users.Load()&1 == 0 }

func (s *storage) acquire() error {
	if err := s.dev.callbacks.refuse(s.block); err != nil {
		return err
	}
	if !acquire(&s.users) {
		return ErrFreed
	}
	return nil
}

func (s *storage) release() {
	if s.users.Add(-2) == 0 {
		s.block.release()
	}
}

// use runs an operation on the buffer's memory.
func (b *Buffer) use(operation func() error) error {
	if err := b.dev.enter(); err != nil {
		return err
	}
	defer b.dev.leave()
	if err := b.acquire(); err != nil {
		return err
	}
	defer runtime.KeepAlive(b)
	defer b.release()
	return operation()
}

// reading runs an operation of the host on a buffer that no panic has spoiled, while nothing else is
// given to write it. Earlier work that writes it may still be running.
func (b *Buffer) reading(ctx context.Context, operation func() error) error {
	return b.use(func() error {
		if err := b.dev.refuseInRecording("read an array, as Read, Item and operations whose shape depends on the data do"); err != nil {
			return err
		}
		defer b.dev.solo.interrupt().resume()
		if err := lockOrCancel(ctx, b.turn.RLock, b.turn.TryRLock); err != nil {
			return err
		}
		defer b.turn.RUnlock()
		if err := b.dev.spoilage(ctx, b.storage); err != nil {
			return err
		}
		return operation()
	})
}

// Err waits for the work that may spoil the buffer, and gives the error that Read would.
func (b *Buffer) Err() error {
	if b.dev.recording() != nil { // that work has not run, and so no panic is known
		return b.use(func() error { return nil })
	}
	return b.reading(context.Background(), func() error { return nil })
}

// Wait waits for the work that writes the buffer, and gives the error that Read would.
func (b *Buffer) Wait(ctx context.Context) error {
	return b.reading(ctx, func() error { return b.dev.await(ctx, b.wrote) })
}
