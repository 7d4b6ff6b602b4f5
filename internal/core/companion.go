package core

import (
	"errors"
	"io"
	"sync"

	"github.com/gander-gpu/gander/internal/device"
)

// companions is the state that other libraries keep for a device.
type companions struct {
	mu     sync.Mutex
	byName map[string]companion
}

type companion struct {
	state io.Closer
	err   error
}

// Companion gives another library's state for the device, or the error of the one attempt to open it.
// Opening and closing run with the device current. It is closed with the device.
func (d *Device) Companion(name string, open func() (io.Closer, error)) (io.Closer, error) {
	if err := d.enter(); err != nil {
		return nil, err
	}
	defer d.leave()
	sharer, err := d.sharer()
	if err != nil {
		return nil, err
	}
	all := &d.companions
	all.mu.Lock()
	defer all.mu.Unlock()
	c, ok := all.byName[name]
	if !ok {
		c.err = sharer.Within(d.own.queue, func(uintptr) (err error) {
			c.state, err = open()
			return err
		})
		if all.byName == nil {
			all.byName = map[string]companion{}
		}
		all.byName[name] = c
	}
	return c.state, c.err
}

func (p *processor) closeCompanions() error {
	var errs []error
	for _, c := range p.companions.byName {
		if c.err == nil {
			errs = append(errs, p.driver.(device.Sharer).Within(p.own.queue, func(uintptr) error { return c.state.Close() }))
		}
	}
	return errors.Join(errs...)
}
