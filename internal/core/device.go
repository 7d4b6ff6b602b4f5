package core

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/gander-gpu/gander/internal/device"
)

// Errors that callers may test for.
var (
	ErrClosed      = errors.New("gander: the device is closed")
	ErrOutOfMemory = device.ErrOutOfMemory
	ErrLost        = device.ErrLost

	errNoDevice = errors.New("gander: the device is nil, or did not come from Open")
)

// Device is one stream of an open device. Its methods are safe for concurrent use.
type Device struct {
	*processor
	stream  atomic.Pointer[stream] // the processor's own, in the Device that Open gave and after Close
	cleanup runtime.Cleanup
}

// processor is what the streams of a device share.
type processor struct {
	name   string
	driver device.Device
	info   device.Info
	opened *Device // what Open gave

	// active counts the operations in progress in twos, and the open device as one.
	active  atomic.Int64
	drained chan struct{} // closed when that comes to zero
	closing sync.Mutex
	lost    atomic.Pointer[error]

	solo     solo
	own      *stream
	streams  streamSet
	lanes    laneSet
	waiters  waiters
	memory   pool
	staging  [2]stageStock // small and large
	kernels  kernelCache
	pinned   pinnedSet
	ledger   ledger
	journals journalStock
	failures failures
	regions  regions
	profiler profiler

	companions companions
	callbacks  callbacks
	output     output
}

// newDevice closes the driver if it fails.
func newDevice(name string, driver device.Device) (*Device, error) {
	p := &processor{name: name, driver: driver, info: driver.Info(), output: output{to: os.Stdout}, drained: make(chan struct{})}
	p.active.Store(1)
	p.memory.init(driver, p.info)
	p.journals.idle = map[bool][]*journal{}
	p.kernels.init()
	if !p.info.Queued {
		p.solo.interrupt()
	}
	p.lanes.free = make(chan struct{}, maxLanes)
	p.staging[0].size, p.staging[1].size = smallStage, largeStage
	var err error
	if p.own, err = p.takeStream(); err != nil {
		return nil, errors.Join(p.wrap(err), driver.Close())
	}
	p.opened = &Device{processor: p}
	p.opened.stream.Store(p.own)
	if err := p.profileToFiles(os.Getenv("GANDER_PROFILE")); err != nil {
		return nil, errors.Join(err, p.close())
	}
	return p.opened, nil
}

func (d *Device) valid() bool { return d != nil && d.processor != nil }

// Name is the name by which the device was opened or chosen.
func (d *Device) Name() string {
	if !d.valid() {
		return ""
	}
	return d.name
}

// Info describes the device.
func (d *Device) Info() device.Info {
	if !d.valid() {
		return device.Info{}
	}
	return d.info
}

// OnHost reports whether the device's memory is the host's own, and its work is done when a launch returns.
func (d *Device) OnHost() bool {
	_, ok := d.driver.(interface{ InHostMemory() })
	return ok && !d.info.Queued
}

// enter begins an operation, which leave ends.
func (d *Device) enter() error {
	if !d.valid() {
		return errNoDevice
	}
	return d.processor.enter()
}

func (p *processor) enter() error {
	if lost := p.lost.Load(); lost != nil {
		return *lost
	}
	if p.output.writing() {
		return errInWriter
	}
	if !acquire(&p.active) {
		return ErrClosed
	}
	return nil
}

// acquire adds a user to a count that has its owner as one and each user as two, unless the owner has gone.
func acquire(count *atomic.Int64) bool {
	for {
		n := count.Load()
		if n&1 == 0 || count.CompareAndSwap(n, n+2) {
			return n&1 != 0
		}
	}
}

func (p *processor) leave() {
	if p.active.Add(-2) == 0 {
		close(p.drained)
	}
}

// later runs a cleanup that may wait, on a goroutine of its own. What Close finds not done, it does itself.
func (p *processor) later(cleanup func()) {
	go func() {
		if p.enter() == nil {
			defer p.leave()
			cleanup()
		}
	}()
}

// wrap says which device a driver's error came from. After one that loses the device, all operations give it.
func (p *processor) wrap(err error) error {
	if err == nil {
		return nil
	}
	wrapped := fmt.Errorf("gander: device %s: %w", p.name, err)
	if errors.Is(err, ErrLost) {
		p.lost.CompareAndSwap(nil, &wrapped)
	}
	return wrapped
}

// Wait waits for the stream's work, and returns its first panic since it last did. The Device that
// Open gave waits for all streams, and also returns their panics if nobody has been told of them.
func (d *Device) Wait(ctx context.Context) error {
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	if err := d.refuseInRecording("wait"); err != nil {
		return err
	}
	s, others := d.stream.Load(), []*stream(nil)
	if s == d.own {
		others = d.streams.list()[1:]
	}
	if err := d.finish(ctx, others...); err != nil {
		return err
	}
	if err := d.finish(ctx, s); err != nil {
		return err
	}
	return d.failures.takeUnsynced(s, others)
}

// finish waits for the work that some streams have now, and settles it.
func (p *processor) finish(ctx context.Context, streams ...*stream) error {
	var room [4]mark
	marks := room[:0]
	for _, s := range streams {
		marks = append(marks, s.latest())
	}
	return p.await(ctx, marks...)
}

// Close ends a stream or, for the Device that Open gave, waits for all work and releases everything.
// It returns a panic that nobody has been told of.
func (d *Device) Close() error {
	switch {
	case !d.valid():
		return errNoDevice
	case d.output.writing():
		return errInWriter
	case d != d.opened:
		return d.closeStream()
	case d.callbacks.includeCaller():
		return errInCallback
	}
	if err := d.refuseInRecording("close the device"); err != nil {
		return err
	}
	return d.close()
}

func (p *processor) close() error {
	p.closing.Lock()
	defer p.closing.Unlock()
	switch active := p.active.And(^1); {
	case active&1 == 0:
		return nil
	case active > 1:
		<-p.drained
	}
	streams := p.streams.list()
	errs := []error{p.finish(context.Background(), streams...), p.failures.untold(streams...), p.closeProfiler()}
	p.kernels.release()
	freeing := []error{p.closeCompanions(), p.memory.close(), p.closeStaging(), p.closePinned(), p.lanes.close()}
	for _, s := range streams {
		s.advance(s.issued.Load())
		freeing = append(freeing, s.queue.Close())
	}
	freeing = append(freeing, p.driver.Close())
	if lost := p.lost.Load(); lost != nil { // then each of those has failed in the same way
		return *lost
	}
	return errors.Join(append(errs, p.wrap(errors.Join(freeing...)))...)
}
