package core

import (
	"context"
	"time"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/native"
	"github.com/gander-gpu/gander/internal/profile"
)

// writing gives the effects of work that writes some bytes of dst, and reads the others.
func writing(dst *storage, size int64, reads ...*storage) effects {
	if size < dst.size { // it keeps the rest, spoiled or not, as if it read that
		reads = append(reads, dst)
	}
	return effects{reads: reads, writes: []*storage{dst}, replaces: size == dst.size}
}

// move submits work that is no kernel, with the state of a launch so that it makes little garbage.
func (d *Device) move(e effects, what label, run func(*stream) error) error {
	l := launches.Get().(*launch)
	defer l.end()
	l.effects, l.label, l.run = e.copyTo(l.effects), what, run
	return d.submit(&l.work)
}

// Zero clears a buffer of the device.
func (d *Device) Zero(b *Buffer) error {
	p, address, size := d.processor, b.address, b.size
	return b.use(func() error {
		if size == 0 {
			return nil
		}
		return d.move(writing(b.storage, size), label{"clear", size}, func(s *stream) error {
			return p.wrap(s.queue.Zero(address, size))
		})
	})
}

// Write copies from the host to a buffer of the device, and has read src when it returns.
// If it replaces everything, a buffer that a panic spoiled is good again.
func (d *Device) Write(b *Buffer, offset int64, src []byte) error {
	at, size := b.address+device.Address(offset), int64(len(src))
	return b.use(func() error {
		if d.recording() != nil && size > 0 {
			return d.recordWrite(b, offset, src)
		}
		return d.move(writing(b.storage, size), label{"upload", size}, func(s *stream) error {
			return d.upload(s, at, src)
		})
	})
}

// recordWrite keeps a copy of src on the device, which each replay copies to the buffer.
func (d *Device) recordWrite(b *Buffer, offset int64, src []byte) error {
	size := int64(len(src))
	memory, err := d.allocateOwn(size)
	if err != nil {
		return err
	}
	kept := d.newBuffer(memory, size)
	defer kept.Free()
	if err := d.onLane(func(q device.Queue) error { return q.Upload(memory.address, src) }); err != nil {
		return err
	}
	return d.copyFrom(b, offset, memory.address, size, writing(b.storage, size, kept.storage))
}

// Read copies to the host, unless a panic has spoiled the buffer. It waits only for the work that writes that.
func (b *Buffer) Read(ctx context.Context, dst []byte, offset int64) error {
	return b.reading(ctx, func() error {
		if err := b.dev.await(ctx, b.wrote); err != nil {
			return err
		}
		if b.dev.profiler.on.Load() {
			defer b.dev.timeOnHost(profile.Transfer, label{"download", int64(len(dst))}, time.Now())
		}
		if e := b.echo.Swap(nil); e != nil {
			defer e.release()
			copy(dst, e.host[offset:])
			return nil
		}
		return b.dev.download(dst, b.address+device.Address(offset))
	})
}

// WriteWith has fill produce the bytes of a contiguous array: in place if the device's memory is the
// host's, and otherwise in what room gives.
func (d *Device) WriteWith(a *Span, size int, room func(size int) []byte, fill func([]byte) error) error {
	if d.OnHost() && d.recording() == nil {
		return d.Foreign("upload", nil, []*Span{a}, func(_ uintptr, at []uintptr) error {
			return fill(unsafe.Slice(native.Pointer[byte](at[0]), size))
		})
	}
	bytes := room(size)
	if err := fill(bytes); err != nil {
		return err
	}
	return d.Write(a.Buffer, a.Offset, bytes)
}

// ReadWith shows use some bytes of the buffer: in place if the device's memory is the host's, and
// otherwise in what room gives.
func (b *Buffer) ReadWith(offset int64, size int, room func(size int) []byte, use func([]byte) error) error {
	if b.dev.opened.OnHost() {
		return b.reading(context.Background(), func() error {
			defer b.dev.callbacks.begin(nil)()
			return use(unsafe.Slice(native.Pointer[byte](uintptr(b.address)+uintptr(offset)), size))
		})
	}
	bytes := room(size)
	if err := b.Read(context.Background(), bytes, offset); err != nil {
		return err
	}
	return use(bytes)
}

// A driver's copy beats a kernel up to these sizes: on the host it takes one core, and a GPU's driver
// starts a small copy sooner than a kernel, and a larger one later.
const maxHostCopy, maxQueuedCopy = 256 << 10, 4 << 20

// TryCopy has the driver copy bytes from one array of the device to another in a different buffer, and
// reports whether it did. It leaves to a kernel what that does faster.
func (d *Device) TryCopy(dst, src *Span, size int64) (done bool, err error) {
	switch {
	case size == 0 || dst.Buffer == src.Buffer:
		return false, nil
	case d.info.Queued && (size > maxQueuedCopy || (dst.Offset|src.Offset)%ir.VectorSize != 0):
		return false, nil
	case !d.info.Queued && size > maxHostCopy && d.driver.Target() != nil:
		return false, nil
	}
	return true, d.copy(dst.Buffer, dst.Offset, src.Buffer, src.Offset, size)
}

func (d *Device) copy(dst *Buffer, dstOffset int64, src *Buffer, srcOffset, size int64) error {
	return src.use(func() error {
		e := writing(dst.storage, size, src.storage)
		e.replaces = false // as by a kernel, so that a panic is not lost whichever of the two copies
		return d.copyFrom(dst, dstOffset, src.address+device.Address(srcOffset), size, e)
	})
}

func (d *Device) copyFrom(dst *Buffer, offset int64, from device.Address, size int64, e effects) error {
	p, to := d.processor, dst.address+device.Address(offset)
	return dst.use(func() error {
		return d.move(e, label{"copy", size}, func(s *stream) error {
			return p.wrap(s.queue.Copy(to, from, size))
		})
	})
}

// passing is how many bytes at a time go through the host between devices that cannot reach each other.
const passing = 8 << 20

// Fetch fills a new buffer of the device from an array of another, and waits for that array to be read.
func (d *Device) Fetch(dst *Buffer, src *Span) error {
	if err := d.refuseInRecording("copy from another device"); err != nil {
		return err
	}
	ctx, other := context.Background(), src.Buffer
	from := other.address + device.Address(src.Offset)
	return other.reading(ctx, func() error {
		if err := other.dev.await(ctx, other.wrote); err != nil || dst.size == 0 {
			return err
		}
		if peer, ok := d.driver.(device.Peer); ok && peer.Reaches(other.dev.driver) || d.OnHost() && other.dev.opened.OnHost() {
			if err := d.copyFrom(dst, 0, from, dst.size, writing(dst.storage, dst.size)); err != nil {
				return err
			}
			return dst.Wait(ctx)
		}
		room := make([]byte, min(dst.size, passing))
		for done := int64(0); done < dst.size; done += passing {
			part := room[:min(passing, dst.size-done)]
			if err := other.dev.download(part, from+device.Address(done)); err != nil {
				return err
			}
			if err := d.Write(dst, done, part); err != nil {
				return err
			}
		}
		return nil
	})
}
