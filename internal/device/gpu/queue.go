package gpu

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
)

// queue is a stream that does not wait for the driver's default stream.
type queue struct {
	*card
	stream  [1]uintptr
	given   atomic.Int64 // when it last got work, since the epoch
	foreign atomic.Bool  // since the last Sync, it may have been given code that is not Gander's

	// What the driver reads during a launch is kept here, so that a launch allocates nothing.
	launching sync.Mutex
	args      [11]uintptr
	params    []unsafe.Pointer
	bell      bell
	rung      uint32
}

func (c *card) NewQueue() (device.Queue, error) {
	q := &queue{card: c}
	if err := c.call(streamCreate, uintptr(unsafe.Pointer(&q.stream)), streamNonBlocking); err != nil {
		return nil, err
	}
	return q, nil
}

func (q *queue) Zero(a device.Address, size int64) error {
	return q.gave(q.call(memsetD8Async, uintptr(a), 0, uintptr(size), q.stream[0]))
}

func (q *queue) Copy(dst, src device.Address, size int64) error {
	return q.gave(q.call(memcpyDtoDAsync, uintptr(dst), uintptr(src), uintptr(size), q.stream[0]))
}

func (q *queue) Upload(dst device.Address, src []byte) error {
	return q.gave(q.call(memcpyHtoDAsync, uintptr(dst), uintptr(unsafe.Pointer(unsafe.SliceData(src))), uintptr(len(src)), q.stream[0]))
}

func (q *queue) Download(dst []byte, src device.Address) error {
	return q.gave(q.call(memcpyDtoHAsync, uintptr(unsafe.Pointer(unsafe.SliceData(dst))), uintptr(src), uintptr(len(dst)), q.stream[0]))
}

func (q *queue) After(e device.Event) error {
	return q.call(streamWaitEvent, q.stream[0], e.(*event).handle[0], 0)
}

func (q *queue) Close() error { return q.call(streamDestroy, q.stream[0]) }

// event is reused, and lasts as long as its card.
type event struct {
	*card
	handle [2]uintptr // and the stream on which it was last recorded
	kind   int        // its list in card.idle
}

func (q *queue) Mark(timed bool) (device.Event, error) {
	e, err := q.takeEvent(timed)
	if err != nil {
		return nil, err
	}
	e.handle[1] = q.stream[0]
	if err := q.callOften(eventRecord, e.handle[:]); err != nil {
		e.Release()
		return nil, err
	}
	return e, nil
}

func (c *card) takeEvent(timed bool) (*event, error) {
	kind, flags := 0, uintptr(eventDisableTiming)
	if timed {
		kind, flags = 1, 0
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if idle := c.idle[kind]; len(idle) > 0 {
		c.idle[kind] = idle[:len(idle)-1]
		return idle[len(idle)-1], nil
	}
	e := &event{card: c, kind: kind}
	if err := c.call(eventCreate, uintptr(unsafe.Pointer(&e.handle)), flags); err != nil {
		return nil, err
	}
	c.events = append(c.events, e)
	return e, nil
}

func (e *event) Done() (bool, error) {
	code := e.invokeOften(eventQuery, e.handle[:1])
	if code == errorNotReady {
		return false, nil
	}
	return code == 0, e.vendor.check(eventQuery, code)
}

func (e *event) Wait() error { return e.callOften(eventSynchronize, e.handle[:1]) }

func (e *event) Since(earlier device.Event) (time.Duration, error) {
	var milliseconds float32
	err := e.call(eventElapsedTime, uintptr(unsafe.Pointer(&milliseconds)), earlier.(*event).handle[0], e.handle[0])
	return time.Duration(float64(milliseconds) * float64(time.Millisecond)), err
}

func (e *event) Release() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.idle[e.kind] = append(e.idle[e.kind], e)
}

// graph is an executable graph.
type graph struct {
	*card
	handle uintptr
}

// Capture implements device.Capturer. In the relaxed mode, other threads may go on with any call.
func (c *card) Capture(give func(device.Queue) error) (device.Graph, error) {
	q, err := c.NewQueue()
	if err != nil {
		return nil, err
	}
	stream := q.(*queue).stream[0]
	var captured uintptr
	if err = c.call(streamBeginCapture, stream, streamCaptureRelaxed); err == nil {
		err = errors.Join(give(q), c.call(streamEndCapture, stream, uintptr(unsafe.Pointer(&captured))))
	}
	g := &graph{card: c}
	if err = errors.Join(err, q.Close()); err == nil {
		err = c.call(graphInstantiateWithFlags, uintptr(unsafe.Pointer(&g.handle)), captured, 0)
	}
	if captured != 0 {
		err = errors.Join(err, c.call(graphDestroy, captured))
	}
	if err != nil {
		return nil, err
	}
	return g, nil
}

func (g *graph) Launch(q device.Queue) error {
	defer q.(*queue).foreign.Store(true)
	return g.call(graphLaunch, g.handle, q.(*queue).stream[0])
}

// Release ignores failure, which means that the context is lost and the graph with it.
func (g *graph) Release() { _ = g.call(graphExecDestroy, g.handle) }
