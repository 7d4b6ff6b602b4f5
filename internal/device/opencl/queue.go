package opencl

import (
	"errors"
	"fmt"
	"sync"
	"time"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/opencl/cl"
)

type queue struct {
	*memory
	handle uintptr

	// staging holds the arguments that are too large to pass by value, from their upload to their launch.
	staging struct {
		sync.Mutex
		address device.Address
		size    int
	}
}

func (d *accelerator) NewQueue() (device.Queue, error) {
	handle, err := d.id.NewQueue(d.context)
	if err != nil {
		return nil, err
	}
	return &queue{memory: d.memory, handle: handle}, nil
}

func (q *queue) Zero(a device.Address, size int64) error {
	if size == 0 {
		return nil
	}
	var zeros [alignment]byte
	either := uintptr(a) | uintptr(size) | alignment
	return q.fill.Do(q.handle, uintptr(a), uintptr(unsafe.Pointer(&zeros)), either&-either, uintptr(size), 0, 0, 0)
}

// transfer queues a copy. The caller keeps what the addresses name in place.
func (q *queue) transfer(dst, src uintptr, size int64) error {
	if size == 0 {
		return nil
	}
	return q.copy.Do(q.handle, 0, dst, src, uintptr(size), 0, 0, 0)
}

func (q *queue) Copy(dst, src device.Address, size int64) error {
	return q.transfer(uintptr(dst), uintptr(src), size)
}

func (q *queue) Upload(dst device.Address, src []byte) error {
	return q.transfer(uintptr(dst), uintptr(unsafe.Pointer(unsafe.SliceData(src))), int64(len(src)))
}

func (q *queue) Download(dst []byte, src device.Address) error {
	return q.transfer(uintptr(unsafe.Pointer(unsafe.SliceData(dst))), uintptr(src), int64(len(dst)))
}

// stage uploads a block of arguments, and waits for that. The caller holds the staging's lock.
func (q *queue) stage(args []byte) (err error) {
	s := &q.staging
	if len(args) > s.size {
		if err = errors.Join(q.Sync(), q.dropStaging()); err == nil {
			s.address, err = q.Alloc(int64(len(args)))
		}
		if err != nil {
			return err
		}
		s.size = len(args)
	}
	return errors.Join(q.Upload(s.address, args), q.Sync())
}

func (q *queue) dropStaging() error {
	if q.staging.size == 0 {
		return nil
	}
	q.staging.size = 0
	return q.Free(q.staging.address)
}

func (q *queue) Mark(bool) (device.Event, error) {
	var e event
	if err := cl.EnqueueMarkerWithWaitList.Do(q.handle, 0, 0, uintptr(unsafe.Pointer(&e))); err != nil {
		return nil, err
	}
	if err := cl.Flush.Do(q.handle); err != nil {
		e.Release()
		return nil, err
	}
	return e, nil
}

func (q *queue) After(e device.Event) error {
	handle := e.(event)
	return cl.EnqueueBarrierWithWaitList.Do(q.handle, 1, uintptr(unsafe.Pointer(&handle)), 0)
}

func (q *queue) Sync() error { return cl.Finish.Do(q.handle) }

func (q *queue) Close() error {
	return errors.Join(q.dropStaging(), cl.ReleaseCommandQueue.Do(q.handle))
}

type event uintptr

func (e event) Done() (bool, error) {
	status, err := cl.Number[int32](cl.GetEventInfo, uintptr(e), cl.EventCommandExecutionStatus)
	if status < 0 {
		err = fmt.Errorf("queued work failed: %w", cl.Status(status))
	}
	return err == nil && status == cl.Complete, err
}

func (e event) Wait() error { return cl.WaitForEvents.Do(1, uintptr(unsafe.Pointer(&e))) }

func (e event) time() (uint64, error) {
	return cl.Number[uint64](cl.GetEventProfilingInfo, uintptr(e), cl.ProfilingCommandEnd)
}

func (e event) Since(earlier device.Event) (time.Duration, error) {
	from, first := earlier.(event).time()
	to, second := e.time()
	return time.Duration(to - from), errors.Join(first, second)
}

// Release ignores failure, which means that the context is lost and the event with it.
func (e event) Release() { _ = cl.ReleaseEvent.Do(uintptr(e)) }
