package gander

import (
	"context"
	"time"

	"github.com/gander-gpu/gander/internal/core"
)

// NewStream gives another stream of the device: a Device with the same memory and kernels, whose work may
// run side by side with the others'. Work on one array still takes effect in the order given, whichever
// streams it is given to. A panic in a stream's kernel is that stream's to report.
//
// Streams are cheap: a service may make one for each request. Close one when done with it. Its arrays stay
// good, and work that is then given to it goes to the Device that [Open] gave.
func (d *Device) NewStream() (*Device, error) {
	s, err := d.core().NewStream()
	return (*Device)(s), err
}

// An Event is a point in a stream's work.
type Event core.Event

func (e *Event) core() *core.Event { return (*core.Event)(e) }

// Event marks the work that the stream has been given so far. If that fails, the event carries the error.
func (d *Device) Event() *Event { return (*Event)(d.core().Event()) }

// After makes the stream's later work wait for an event. Work that shares an array needs no such call.
// For an event of another device, After itself waits.
func (d *Device) After(e *Event) error { return d.core().After(e.core()) }

// Done reports whether [Event.Wait] would return at once.
func (e *Event) Done() bool { return e.core().Done() }

// Wait waits for the work before the event, or until the context ends. It does not report panics.
func (e *Event) Wait(ctx context.Context) error { return e.core().Wait(ctx) }

// Since waits for both events, and gives the device's own time from start to e.
func (e *Event) Since(start *Event) (time.Duration, error) { return e.core().Since(start.core()) }
