package gpu

import (
	"fmt"
	"sync"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/native"
)

func (c *card) Alloc(size int64) (device.Address, error) {
	var a device.Address
	err := c.call(memAlloc, uintptr(unsafe.Pointer(&a)), uintptr(size))
	return a, err
}

func (c *card) Free(a device.Address) error { return c.call(memFree, uintptr(a)) }

func (c *card) Signals(n int) (device.Address, []uint64, error) {
	var onHost uintptr
	if err := c.call(memHostAlloc, uintptr(unsafe.Pointer(&onHost)), uintptr(8*n), memHostAllocDeviceMap); err != nil {
		return 0, nil, err
	}
	c.mu.Lock()
	c.signals = append(c.signals, onHost)
	c.mu.Unlock()
	words := unsafe.Slice(native.Pointer[uint64](onHost), n)
	clear(words)
	var onDevice device.Address
	err := c.call(memHostGetDevicePointer, uintptr(unsafe.Pointer(&onDevice)), onHost, 0)
	return onDevice, words, err
}

// pinned keeps pages from the garbage collector for as long as a driver knows of them, also if their
// device is dropped with no Close.
var pinned sync.Map

func (c *card) Pin(pages []byte) error {
	err := c.call(memHostRegister, uintptr(unsafe.Pointer(&pages[0])), uintptr(len(pages)), memHostRegisterPortable)
	if err == nil {
		pinned.Store(&pages[0], nil)
	}
	return err
}

func (c *card) Unpin(pages []byte) error {
	err := c.call(memHostUnregister, uintptr(unsafe.Pointer(&pages[0])))
	if err == nil {
		pinned.Delete(&pages[0])
	}
	return err
}

// Holds implements device.Sharer.
func (c *card) Holds(a device.Address, size int64) error {
	var base device.Address
	var whole int64
	if err := c.call(memGetAddressRange, uintptr(unsafe.Pointer(&base)), uintptr(unsafe.Pointer(&whole)), uintptr(a)); err != nil {
		return fmt.Errorf("%#x is not an address in the device's memory: %w", a, err)
	}
	if left := whole - int64(a-base); size > left {
		return fmt.Errorf("the allocation at %#x ends after %d bytes, and %d are wanted", a, left, size)
	}
	return c.vendor.admits(c, a)
}

// Reaches implements device.Peer.
func (c *card) Reaches(other device.Device) bool {
	peer, ok := other.(*card)
	if !ok || peer.vendor != c.vendor {
		return false
	}
	if peer.ordinal == c.ordinal {
		return true
	}
	var can int32
	if c.call(deviceCanAccessPeer, uintptr(unsafe.Pointer(&can)), uintptr(c.ordinal), uintptr(peer.ordinal)) != nil || can == 0 {
		return false
	}
	code := c.invoke(ctxEnablePeerAccess, []uintptr{peer.context[0], 0})
	return code == 0 || code == errorPeerAccessEnabled
}
