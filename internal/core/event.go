package core

import (
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/gander-gpu/gander/internal/device"
)

// Event is a point in a stream's work.
type Event struct {
	dev   *processor
	at    mark
	timer device.Event
	err   error
}

var errNoEvent = errors.New("gander: the event is nil, or did not come from Device.Event")

// Event marks the work that the stream has now.
func (d *Device) Event() *Event {
	if err := d.enter(); err != nil {
		return &Event{err: err}
	}
	defer d.leave()
	if err := d.refuseInRecording("make an event"); err != nil {
		return &Event{err: err}
	}
	p, s := d.processor, d.stream.Load()
	timer, err := s.queue.Mark(true)
	if err != nil {
		return &Event{err: p.wrap(err)}
	}
	e := &Event{dev: p, timer: timer}
	runtime.AddCleanup(e, func(timer device.Event) { p.later(timer.Release) }, timer)
	if p.info.Queued {
		e.at = mark{s, s.issued.Add(1)}
		e.err = p.wrap(e.at.record())
	}
	return e
}

func (e *Event) enter() error {
	switch {
	case e == nil || e.dev == nil && e.err == nil:
		return errNoEvent
	case e.err != nil:
		return e.err
	}
	return e.dev.enter()
}

// Done reports whether Wait would return at once.
func (e *Event) Done() bool {
	if e.enter() != nil {
		return true
	}
	defer e.dev.leave()
	done, err := e.at.poll()
	return done || e.dev.wrap(err) != nil
}

// Wait waits for the work before the event.
func (e *Event) Wait(ctx context.Context) error {
	if err := e.enter(); err != nil {
		return err
	}
	defer e.dev.leave()
	return e.dev.await(ctx, e.at)
}

// Since waits for both events, and gives the device's time from start to e.
func (e *Event) Since(start *Event) (time.Duration, error) {
	if err := errors.Join(start.Wait(context.Background()), e.Wait(context.Background())); err != nil {
		return 0, err
	}
	if e.dev != start.dev {
		return 0, errors.New("gander: the events are of two devices, whose clocks differ")
	}
	if err := e.enter(); err != nil {
		return 0, err
	}
	defer e.dev.leave()
	defer runtime.KeepAlive(start)
	defer runtime.KeepAlive(e)
	elapsed, err := e.timer.Since(start.timer)
	return elapsed, e.dev.wrap(err)
}

// After makes the stream's later work wait for an event. For one of another device, the caller waits.
func (d *Device) After(e *Event) error {
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	if err := d.refuseInRecording("wait for an event"); err != nil {
		return err
	}
	if e == nil || e.dev != d.processor || e.err != nil || !d.info.Queued {
		return e.Wait(context.Background())
	}
	s := d.stream.Load()
	defer s.issued.Add(1)
	return d.wrap(s.follow(e.at))
}
