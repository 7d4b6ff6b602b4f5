package core

import (
	"errors"
	"runtime"
	"testing"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
)

// card is a device that only counts its memory.
type card struct {
	device.Device
	sizes      map[device.Address]int64
	next       device.Address
	used, peak int64
}

const (
	cardSize = 1 << 30
	megabyte = 1 << 20
)

func newCard(t *testing.T) (*card, *Device) {
	c := &card{sizes: map[device.Address]int64{}}
	dev, err := newDevice("card", c)
	if err != nil {
		t.Fatal(err)
	}
	return c, dev
}

func (*card) Close() error { return nil }

func (*card) NewQueue() (device.Queue, error) { return host.Queue{}, nil }

func (*card) Info() device.Info { return device.Info{Memory: cardSize} }

func (c *card) Alloc(size int64) (device.Address, error) {
	if c.used+size > cardSize {
		return 0, device.ErrOutOfMemory
	}
	c.next++
	c.sizes[c.next], c.used = size, c.used+size
	c.peak = max(c.peak, c.used)
	return c.next, nil
}

func (c *card) Free(a device.Address) error {
	c.used -= c.sizes[a]
	return nil
}

func TestDroppedArraysDoNotPileUp(t *testing.T) {
	c, dev := newCard(t)
	for range 1000 {
		if _, err := dev.Alloc(4 * megabyte); err != nil {
			t.Fatal(err)
		}
	}
	if c.peak > cardSize/4 {
		t.Errorf("arrays of 4 MiB that were dropped at once came to hold %d MiB", c.peak/megabyte)
	}
}

func TestFullDeviceStaysUsable(t *testing.T) {
	_, dev := newCard(t)
	var held []*Buffer
	for range 8 {
		b, err := dev.Alloc(128 * megabyte)
		if err != nil {
			t.Fatal(err)
		}
		held = append(held, b)
	}
	const want = "gander: device card: out of memory: 1 bytes wanted, with 1073741824 of its 1073741824 in use by this program"
	if _, err := dev.Alloc(1); !errors.Is(err, ErrOutOfMemory) || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	held[0].Free()
	held[1] = nil
	if _, err := dev.Alloc(256 * megabyte); err != nil {
		t.Errorf("after one array is freed and one dropped: %v", err)
	}
	runtime.KeepAlive(held)
}
