package gpu

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/native"
	"github.com/gander-gpu/gander/internal/target"
)

// card is one GPU's primary context, which other libraries in the process share.
type card struct {
	vendor  *Vendor
	ordinal int32
	context [1]uintptr
	info    device.Info
	target  target.Target

	mu      sync.Mutex
	signals []uintptr
	bells   []bell // that no queue has had
	events  []*event
	idle    [2][]*event // untimed and timed
}

// Open opens the GPU with the given number.
func (v *Vendor) Open(index int) (device.Device, error) {
	if err := v.present(); err != nil {
		return nil, err
	}
	if err := v.start(); err != nil {
		return nil, err
	}
	var count int32
	if err := v.call(deviceGetCount, uintptr(unsafe.Pointer(&count))); err != nil {
		return nil, err
	}
	if index >= int(count) {
		return nil, fmt.Errorf("%s sees %d GPUs, numbered from 0", v.name, count)
	}
	c := &card{vendor: v}
	if err := c.describe(index); err != nil {
		return nil, err
	}
	if err := v.call(primaryCtxRetain, uintptr(unsafe.Pointer(&c.context)), uintptr(c.ordinal)); err != nil {
		return nil, err
	}
	if err := c.newBells(); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *card) describe(index int) error {
	v := c.vendor
	if err := v.call(deviceGet, uintptr(unsafe.Pointer(&c.ordinal)), uintptr(index)); err != nil {
		return err
	}
	var name [256]byte
	if err := errors.Join(
		v.call(deviceGetName, uintptr(unsafe.Pointer(&name)), uintptr(len(name)-1), uintptr(c.ordinal)),
		v.call(deviceTotalMem, uintptr(unsafe.Pointer(&c.info.Memory)), uintptr(c.ordinal)),
	); err != nil {
		return err
	}
	c.info.Model, c.info.Driver, c.info.Queued = native.String(&name[0]), v.release, true
	return v.identify(c)
}

func (c *card) attribute(which uintptr, value *int32) error {
	return c.vendor.call(deviceGetAttribute, uintptr(unsafe.Pointer(value)), which, uintptr(c.ordinal))
}

// call calls a function in the card's context.
//
//go:uintptrescapes
func (c *card) call(f function, args ...uintptr) error { return c.vendor.check(f, c.invoke(f, args)) }

// invoke allocates nothing. A context belongs to a thread, and goroutines move between threads.
func (c *card) invoke(f function, args []uintptr) uint32 {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if code := c.bind(); code != 0 {
		return code
	}
	return c.vendor.invoke(f, args)
}

// lastBound mixes the thread and the context that were last bound to each other.
var lastBound atomic.Uintptr

func (c *card) bind() uint32 {
	lastBound.Store(currentThread() ^ c.context[0])
	return c.vendor.invoke(ctxSetCurrent, c.context[:])
}

// invokeOften is invoke for the frequent calls that name a stream or an event. It does not bind the
// context again to the thread that got it last. If other code has bound another since, the driver either
// takes the handle's or refuses the call, which is then repeated.
func (c *card) invokeOften(f function, args []uintptr) uint32 {
	code := uint32(errorInvalidContext)
	runtime.LockOSThread()
	if thread := currentThread(); thread != 0 && lastBound.Load() == thread^c.context[0] {
		code = c.vendor.invoke(f, args)
	}
	runtime.UnlockOSThread()
	if code == errorInvalidContext || code == errorInvalidHandle {
		return c.invoke(f, args)
	}
	return code
}

func (c *card) callOften(f function, args []uintptr) error {
	return c.vendor.check(f, c.invokeOften(f, args))
}

func (c *card) Info() device.Info { return c.info }

func (c *card) Target() target.Target { return c.target }

// Within implements device.Sharer.
func (c *card) Within(q device.Queue, call func(stream uintptr) error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := c.vendor.check(ctxSetCurrent, c.bind()); err != nil {
		return err
	}
	defer lastBound.Store(0) // the call may bind another
	defer q.(*queue).foreign.Store(true)
	return call(q.(*queue).stream[0])
}

func (c *card) Close() error {
	var errs []error
	for _, e := range c.events {
		errs = append(errs, c.call(eventDestroy, e.handle[0]))
	}
	for _, p := range c.signals {
		errs = append(errs, c.call(memFreeHost, p))
	}
	lastBound.Store(0)
	return errors.Join(append(errs, c.vendor.call(primaryCtxRelease, uintptr(c.ordinal)))...)
}
