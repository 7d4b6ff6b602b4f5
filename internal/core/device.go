package core

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/gander-gpu/gander/internal/device"
)

// Errors that callers may test for.
var (
	ErrClosed      = errors.New("gander: the device is closed")
	ErrOutOfMemory = device.ErrOutOfMemory

	errNoDevice = errors.New("gander: the device is nil, or did not come from Open")
)

// Device is an open device. Its methods are safe for concurrent use.
type Device struct {
	name   string
	driver device.Device
	info   device.Info

	// open is read-locked by every operation, so that Close waits for them.
	open   sync.RWMutex
	closed bool

	memory   pool
	zeros    zeroStock
	echoes   echoStock
	kernels  kernelCache
	queue    queue      // for a device whose work is queued
	journals []*journal // idle ones, for other devices; guarded by queue.mu
	failures failures

	outputMu sync.Mutex
	output   io.Writer
}

func newDevice(name string, driver device.Device) *Device {
	d := &Device{name: name, driver: driver, info: driver.Info(), output: os.Stdout}
	d.memory = pool{driver: driver, idleLimit: d.info.Memory / 4, slack: d.info.Memory / 64, idle: map[int64][]device.Address{}, all: map[device.Address]bool{}}
	d.kernels = kernelCache{signatures: map[funcID]*signature{}, programs: map[string]*program{}}
	return d
}

// Name is the name by which the device was opened or chosen.
func (d *Device) Name() string {
	if d == nil {
		return ""
	}
	return d.name
}

// Info describes the device.
func (d *Device) Info() device.Info {
	if d == nil {
		return device.Info{}
	}
	return d.info
}

// enter begins an operation, which leave ends.
func (d *Device) enter() error {
	if d == nil || d.driver == nil {
		return errNoDevice
	}
	if d.open.RLock(); d.closed {
		d.open.RUnlock()
		return ErrClosed
	}
	return nil
}

func (d *Device) leave() { d.open.RUnlock() }

// wrap says which device a driver's error came from.
func (d *Device) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("gander: device %s: %w", d.name, err)
}

// SetOutput says where kernels print.
func (d *Device) SetOutput(w io.Writer) {
	if w == nil {
		w = io.Discard
	}
	if d != nil {
		d.outputMu.Lock()
		defer d.outputMu.Unlock()
		d.output = w
	}
}

// print ignores a failure to write, as a program ignores that of fmt.Printf.
func (d *Device) print(text string) {
	d.outputMu.Lock()
	defer d.outputMu.Unlock()
	if text != "" {
		_, _ = io.WriteString(d.output, text)
	}
}

// Sync waits for all work, and returns the first panic since it last did.
func (d *Device) Sync() error {
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	return d.sync()
}

func (d *Device) sync() error {
	if err := d.await(d.driver.Sync); err != nil {
		return err
	}
	return d.failures.takeUnsynced()
}

// Close waits for all work and releases everything. It returns a panic that nobody has been told of.
func (d *Device) Close() error {
	if d == nil || d.driver == nil {
		return errNoDevice
	}
	d.open.Lock()
	defer d.open.Unlock()
	if d.closed {
		return nil
	}
	d.closed = true
	err := d.await(d.driver.Sync)
	d.kernels.release()
	return errors.Join(err, d.failures.untold(), d.wrap(d.memory.close()), d.wrap(d.driver.Close()))
}
