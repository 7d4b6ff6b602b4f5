package gpu

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/native"
)

// function is an entry point of a driver. Each has the parameters that cuda.h gives it.
type function int

const (
	initialise function = iota
	driverGetVersion
	getErrorString
	deviceGetCount
	deviceGet
	deviceGetName
	deviceGetAttribute
	deviceTotalMem
	deviceCanAccessPeer
	primaryCtxRetain
	primaryCtxRelease
	ctxSetCurrent
	ctxEnablePeerAccess
	memAlloc
	memFree
	memGetAddressRange
	pointerGetAttribute
	memHostAlloc
	memFreeHost
	memHostGetDevicePointer
	memHostRegister
	memHostUnregister
	memsetD8Async
	memcpyHtoDAsync
	memcpyDtoHAsync
	memcpyDtoDAsync
	streamCreate
	streamDestroy
	streamSynchronize
	streamWaitEvent
	streamWriteValue
	streamBeginCapture
	streamEndCapture
	eventCreate
	eventDestroy
	eventRecord
	eventQuery
	eventSynchronize
	eventElapsedTime
	graphInstantiateWithFlags
	graphLaunch
	graphDestroy
	graphExecDestroy
	moduleLoadDataEx
	moduleUnload
	moduleGetFunction
	funcSetAttribute
	launchKernel
	functionCount
)

// Constants on which the drivers agree.
const (
	errorOutOfMemory        = 2
	errorInvalidContext     = 201
	errorInvalidHandle      = 400
	errorNotReady           = 600
	errorPeerAccessEnabled  = 704
	eventDisableTiming      = 2
	memHostAllocDeviceMap   = 2
	memHostRegisterPortable = 1
	streamCaptureRelaxed    = 2
	streamNonBlocking       = 1
)

// Vendor is what differs between the drivers.
type Vendor struct {
	name      string   // of the driver, in messages
	api       string   // as in "CUDA error 1"
	libraries []string // to try in turn
	install   string   // how to get it
	// nodes lists files of which Linux has one if there is a card. With none, the library is left alone:
	// it may be slow to load, and bring an LLVM that clashes with an OpenCL driver's.
	nodes []string
	// symbols leaves funcSetAttribute empty if a kernel need not ask for its shared memory.
	symbols [functionCount]string
	// fatal lists the errors after which every call fails.
	fatal []uint32
	// version words the driver's version, or refuses it.
	version func(number int32) (string, error)
	// identify sets a card's target, and what its Info has beyond its model, driver and memory.
	identify func(c *card) error
	// admits says why kernels cannot work on an allocation that other code has made, if they cannot.
	admits func(c *card, a device.Address) error
	// entry gives the name of the kernel in the target's code.
	entry func(code []byte) string
	// loadOptions gives the options for loading a module, which leave the reason for a failure in log.
	loadOptions func(log []byte) (options []int32, values []uintptr)

	once    sync.Once
	err     error
	library native.Library
	funcs   [functionCount]native.Func
	release string
}

func (v *Vendor) start() error {
	v.once.Do(func() {
		if err := v.bind(); err != nil {
			v.err = fmt.Errorf("%s did not load: %w; %s", v.name, err, v.install)
			return
		}
		var number int32
		if v.err = v.call(driverGetVersion, uintptr(unsafe.Pointer(&number))); v.err == nil {
			v.release, v.err = v.version(number)
		}
		if v.err == nil {
			native.KeepSignals(func() { v.err = v.call(initialise, 0) })
		}
	})
	return v.err
}

// wslNode is the file through which Linux reaches a card under WSL.
const wslNode = "/dev/dxg"

func exists(path string) bool { _, err := os.Stat(path); return err == nil }

func (v *Vendor) present() error {
	if runtime.GOOS != "linux" || len(v.nodes) == 0 || slices.ContainsFunc(v.nodes, exists) {
		return nil
	}
	return fmt.Errorf("%s needs a card, and there is no %s; if you have one, %s", v.name, v.nodes[0], v.install)
}

func (v *Vendor) bind() (err error) {
	v.library, err = native.Open(v.libraries...)
	for f, name := range v.symbols {
		if err == nil && name != "" {
			v.funcs[f], err = v.library.Func(name)
		}
	}
	return err
}

func (v *Vendor) invoke(f function, args []uintptr) uint32 { return uint32(v.funcs[f].CallWith(args)) }

// call calls a function that needs no context.
//
//go:uintptrescapes
func (v *Vendor) call(f function, args ...uintptr) error { return v.check(f, v.invoke(f, args)) }

func (v *Vendor) check(f function, code uint32) error {
	switch code {
	case 0:
		return nil
	case errorOutOfMemory:
		return fmt.Errorf("%s: %w", v.symbols[f], device.ErrOutOfMemory)
	}
	var text uintptr
	v.funcs[getErrorString].Call(uintptr(code), uintptr(unsafe.Pointer(&text)))
	err := fmt.Errorf("%s: %s (%s error %d)", v.symbols[f], native.String(native.Pointer[byte](text)), v.api, code)
	if slices.Contains(v.fatal, code) {
		return fmt.Errorf("%w: %w", device.ErrLost, err)
	}
	return err
}
