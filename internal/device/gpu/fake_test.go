//go:build linux && !gander_static

package gpu

import (
	"math"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"
	"weak"

	"github.com/ebitengine/purego"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/native"
)

// fake gives the second card of a driver in which Go stands for some functions, and the others do nothing.
func fake(model *Vendor, functions map[function]any) *card {
	v := &Vendor{symbols: model.symbols, loadOptions: model.loadOptions, admits: model.admits, entry: func([]byte) string { return "k" }}
	succeed := purego.NewCallback(func() uintptr { return 0 })
	for f := range v.funcs {
		v.funcs[f] = native.Func(succeed)
	}
	for f, stand := range functions {
		v.funcs[f] = native.Func(purego.NewCallback(stand))
	}
	return &card{vendor: v, ordinal: 1}
}

func TestAModuleKeepsItsImage(t *testing.T) {
	var image weak.Pointer[byte]
	c := fake(HIP, map[function]any{moduleLoadDataEx: func(_, at uintptr) uintptr {
		image = weak.Make(native.Pointer[byte](at))
		return 0
	}})
	k, err := c.Load(make([]byte, 100))
	if err != nil {
		t.Fatal(err)
	}
	if runtime.GC(); image.Value() == nil {
		t.Error("the image was collected before the module was unloaded")
	}
	k.Release()
}

func TestAskingForSharedMemory(t *testing.T) {
	var asked uintptr
	c := fake(CUDA, map[function]any{funcSetAttribute: func(_, _, bytes uintptr) uintptr {
		asked = bytes
		return 0
	}})
	own, _ := c.Load(nil)
	foreign, _ := c.LoadEntry(nil, "k", nil) // may have static shared memory too
	for i, launch := range []struct {
		kernel       device.Kernel
		shared, want int64
	}{{own, 48 << 10, 0}, {own, 49 << 10, 49 << 10}, {foreign, 0, 0}, {foreign, 32 << 10, 32 << 10}, {foreign, 16, 0}} {
		asked = 0
		err := launch.kernel.Launch(&device.Launch{Queue: &queue{card: c}, Shared: launch.shared, Args: make([]byte, 8)})
		if err != nil || int64(asked) != launch.want {
			t.Errorf("launch %d asked for %d bytes, and gave %v", i, asked, err)
		}
	}
}

func TestWhatMemoryACardHolds(t *testing.T) {
	const address, invalidValue, onHost = 4096, 1, 1
	for name, c := range map[string]struct {
		vendor     *Vendor
		attributes map[uintptr]uint64
		want       string
	}{
		"within reach":     {CUDA, map[uintptr]uint64{cudaPointerDevicePointer: address}, ""},
		"out of reach":     {CUDA, nil, "cannot reach"},
		"mapped elsewhere": {CUDA, map[uintptr]uint64{cudaPointerDevicePointer: 2 * address}, "cannot reach"},
		"its own":          {HIP, map[uintptr]uint64{hipPointerMemoryType: hipMemoryTypeDevice, hipPointerDeviceOrdinal: 1}, ""},
		"another card's":   {HIP, map[uintptr]uint64{hipPointerMemoryType: hipMemoryTypeDevice, hipPointerDeviceOrdinal: 0}, "hipMalloc"},
		"the host's":       {HIP, map[uintptr]uint64{hipPointerMemoryType: onHost, hipPointerDeviceOrdinal: 1}, "hipMalloc"},
	} {
		err := fake(c.vendor, map[function]any{
			memGetAddressRange: func(base, size *uint64) uintptr {
				*base, *size = address, 64
				return 0
			},
			pointerGetAttribute: func(to unsafe.Pointer, which uintptr) uintptr {
				value, known := c.attributes[which]
				if *(*uint32)(to) = uint32(value); !known {
					return invalidValue
				}
				return 0
			},
		}).Holds(address, 64)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("memory that is %s gave %v", name, err)
		}
	}
}

func TestWhoTellsThatAQueueIsDone(t *testing.T) {
	if exists(wslNode) {
		t.Skip("WSL has no bells")
	}
	const illegalAddress = 700
	var waits, fault uintptr
	memory := make([]uint64, maxBells)
	c := fake(CUDA, map[function]any{
		memHostAlloc:            func(to **uint64) uintptr { *to = &memory[0]; return 0 },
		memHostGetDevicePointer: func(to *uintptr, host uintptr) uintptr { *to = host; return 0 },
		streamSynchronize:       func() uintptr { waits++; return fault },
		streamWriteValue: func(_ uintptr, at *uint32, count uint32) uintptr {
			if fault == 0 {
				*at = count
			}
			return 0
		},
	})
	if err := c.newBells(); err != nil {
		t.Fatal(err)
	}
	q := &queue{card: c}
	sync := func(when string, age time.Duration, want uintptr) {
		waits = 0
		q.given.Store(int64(time.Since(epoch) - age))
		if err := q.Sync(); waits != want || (err != nil) != (fault != 0) {
			t.Errorf("%s, the driver waited %d times, and Sync gave %v", when, waits, err)
		}
	}
	const running = -time.Hour
	sync("while work runs", running, 0)
	sync("long after", time.Second, 1)
	_ = c.Within(q, func(uintptr) error { return nil })
	sync("after foreign code", running, 1)
	q.rung, memory[0] = math.MaxUint32, math.MaxUint32
	sync("as the count wraps", running, 0)
	fault = illegalAddress
	sync("after a fault", running, 1)
}
