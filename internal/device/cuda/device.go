package cuda

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
	"github.com/gander-gpu/gander/internal/target"
	"github.com/gander-gpu/gander/internal/target/ptx"
)

// gpu is one card's primary context, with a stream of its own.
type gpu struct {
	ordinal int32
	context [1]uintptr
	stream  [1]uintptr
	info    device.Info
	arch    ptx.Target

	mu     sync.Mutex
	pinned []uintptr
	launch launchCall
}

// Open opens the GPU with the given number.
func Open(index int) (device.Device, error) {
	if err := start(); err != nil {
		return nil, err
	}
	var count int32
	if err := cuDeviceGetCount.call(uintptr(unsafe.Pointer(&count))); err != nil {
		return nil, err
	}
	if index >= int(count) {
		return nil, fmt.Errorf("the NVIDIA driver sees %d GPUs, numbered from 0", count)
	}
	g := &gpu{}
	if err := g.describe(index); err != nil {
		return nil, err
	}
	if g.arch < ptx.Oldest {
		return nil, fmt.Errorf("%s is %s; Gander needs %s or later", g.info.Model, g.arch.Name(), ptx.Oldest.Name())
	}
	if err := cuDevicePrimaryCtxRetain.call(uintptr(unsafe.Pointer(&g.context)), uintptr(g.ordinal)); err != nil {
		return nil, err
	}
	if err := g.call(cuStreamCreate, uintptr(unsafe.Pointer(&g.stream)), streamNonBlocking); err != nil {
		return nil, errors.Join(err, cuDevicePrimaryCtxRelease.call(uintptr(g.ordinal)))
	}
	return g, nil
}

func (g *gpu) describe(index int) error {
	if err := cuDeviceGet.call(uintptr(unsafe.Pointer(&g.ordinal)), uintptr(index)); err != nil {
		return err
	}
	var name [256]byte
	var major, minor, shared int32
	card := uintptr(g.ordinal)
	err := errors.Join(
		cuDeviceGetName.call(uintptr(unsafe.Pointer(&name)), uintptr(len(name)-1), card),
		cuDeviceTotalMem.call(uintptr(unsafe.Pointer(&g.info.Memory)), card),
		cuDeviceGetAttribute.call(uintptr(unsafe.Pointer(&major)), attributeComputeCapabilityMajor, card),
		cuDeviceGetAttribute.call(uintptr(unsafe.Pointer(&minor)), attributeComputeCapabilityMinor, card),
		cuDeviceGetAttribute.call(uintptr(unsafe.Pointer(&shared)), attributeMaxSharedMemoryPerBlockOptin, card),
	)
	g.info.Model, g.info.MaxShared, g.info.Queued = cString(&name[0]), int64(shared), true
	g.arch = ptx.Target(10*major + minor)
	return err
}

// call calls a function in the card's context.
//
//go:uintptrescapes
func (g *gpu) call(f *function, args ...uintptr) error { return g.callWith(f, args) }

// callWith allocates nothing. A context belongs to a thread, and goroutines move between threads.
func (g *gpu) callWith(f *function, args []uintptr) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if code := invoke(cuCtxSetCurrent.address, g.context[:]); code != 0 {
		return cuCtxSetCurrent.check(code)
	}
	lastBound.Store(currentThread() ^ g.context[0])
	return f.check(invoke(f.address, args))
}

// lastBound mixes the thread and the context that were last bound to each other.
var lastBound atomic.Uintptr

// callOnStream is callWith for the frequent calls that name a stream. It does not bind the context
// again to the thread that got it last. If other code has bound another since, the driver either
// takes the stream's or refuses the call, which is then repeated.
func (g *gpu) callOnStream(f *function, args []uintptr) error {
	code := uint32(errorInvalidContext)
	runtime.LockOSThread()
	if thread := currentThread(); thread != 0 && lastBound.Load() == thread^g.context[0] {
		code = invoke(f.address, args)
	}
	runtime.UnlockOSThread()
	if code == errorInvalidContext || code == errorInvalidHandle {
		return g.callWith(f, args)
	}
	return f.check(code)
}

func (g *gpu) Info() device.Info { return g.info }

func (g *gpu) Target() target.Target { return g.arch }

func (g *gpu) Sync() error { return g.callOnStream(cuStreamSynchronize, g.stream[:]) }

func (g *gpu) Close() error {
	errs := []error{g.callWith(cuStreamDestroy, g.stream[:])}
	for _, p := range g.pinned {
		errs = append(errs, g.call(cuMemFreeHost, p))
	}
	return errors.Join(append(errs, cuDevicePrimaryCtxRelease.call(uintptr(g.ordinal)))...)
}

func (g *gpu) Alloc(size int64) (device.Address, error) {
	var a device.Address
	err := g.call(cuMemAlloc, uintptr(unsafe.Pointer(&a)), uintptr(size))
	return a, err
}

func (g *gpu) Free(a device.Address) error {
	return errors.Join(g.Sync(), g.call(cuMemFree, uintptr(a)))
}

func (g *gpu) Zero(a device.Address, size int64) error {
	return g.call(cuMemsetD8Async, uintptr(a), 0, uintptr(size), g.stream[0])
}

func (g *gpu) Copy(dst, src device.Address, size int64) error {
	return g.call(cuMemcpyDtoDAsync, uintptr(dst), uintptr(src), uintptr(size), g.stream[0])
}

// Upload waits for the copy, as the driver does not promise to have read src any earlier.
func (g *gpu) Upload(dst device.Address, src []byte) error {
	defer runtime.KeepAlive(src)
	if err := g.call(cuMemcpyHtoDAsync, uintptr(dst), uintptr(unsafe.Pointer(unsafe.SliceData(src))), uintptr(len(src)), g.stream[0]); err != nil {
		return err
	}
	return g.Sync()
}

func (g *gpu) Download(dst []byte, src device.Address) error {
	defer runtime.KeepAlive(dst)
	if err := g.call(cuMemcpyDtoHAsync, uintptr(unsafe.Pointer(unsafe.SliceData(dst))), uintptr(src), uintptr(len(dst)), g.stream[0]); err != nil {
		return err
	}
	return g.Sync()
}

func (g *gpu) Signals(n int) (device.Address, []uint64, error) {
	var onHost, onDevice device.Address
	if err := g.call(cuMemHostAlloc, uintptr(unsafe.Pointer(&onHost)), uintptr(8*n), memHostAllocDeviceMap); err != nil {
		return 0, nil, err
	}
	g.mu.Lock()
	g.pinned = append(g.pinned, uintptr(onHost))
	g.mu.Unlock()
	words := unsafe.Slice((*uint64)(host.Pointer(onHost)), n)
	clear(words)
	err := g.call(cuMemHostGetDevicePointer, uintptr(unsafe.Pointer(&onDevice)), uintptr(onHost), 0)
	return onDevice, words, err
}
