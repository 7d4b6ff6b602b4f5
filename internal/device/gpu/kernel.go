package gpu

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/native"
)

// defaultShared is the most shared memory that a CUDA kernel gets without asking, with any that its code declares.
const defaultShared = 48 << 10

type kernel struct {
	card             *card
	module, function uintptr
	image            []byte // HIP keeps no copy of its own
	offsets          []int  // of its parameters
	own              bool   // Gander made it, so its groups have one axis, whatever the launch's have
	unasked          int64  // the shared memory that a launch is sure to get without asking

	asking sync.Mutex
	shared int64 // the most that it has asked for
}

func (c *card) Load(code []byte) (device.Kernel, error) {
	return c.load(code, c.vendor.entry(code), &kernel{offsets: []int{0}, own: true, unasked: defaultShared})
}

// LoadEntry implements device.EntryLoader.
func (c *card) LoadEntry(code []byte, name string, offsets []int) (device.Kernel, error) {
	return c.load(code, name, &kernel{offsets: offsets})
}

func (c *card) load(code []byte, name string, k *kernel) (device.Kernel, error) {
	k.card, k.image = c, append(slices.Clip(code), 0)
	log := make([]byte, 4096)
	options, values := c.vendor.loadOptions(log[:len(log)-1])
	defer runtime.KeepAlive(log)
	if err := c.call(moduleLoadDataEx, uintptr(unsafe.Pointer(&k.module)), uintptr(unsafe.Pointer(&k.image[0])), uintptr(len(options)),
		uintptr(unsafe.Pointer(unsafe.SliceData(options))), uintptr(unsafe.Pointer(unsafe.SliceData(values)))); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, native.String(&log[0]))
	}
	if err := c.call(moduleGetFunction, uintptr(unsafe.Pointer(&k.function)), k.module, uintptr(unsafe.Pointer(native.Text(name)))); err != nil {
		k.Release()
		return nil, err
	}
	return k, nil
}

func (k *kernel) Launch(l *device.Launch) error {
	if l.Shared > k.unasked {
		if err := k.askFor(l.Shared); err != nil {
			return err
		}
	}
	q, group := l.Queue.(*queue), l.Group
	if k.own {
		group = [3]int{1, 1, group[0] * group[1] * group[2]}
	} else {
		defer q.foreign.Store(true)
	}
	q.launching.Lock()
	defer q.launching.Unlock()
	q.params = q.params[:0]
	for _, offset := range k.offsets {
		q.params = append(q.params, unsafe.Pointer(&l.Args[offset]))
	}
	q.args = [...]uintptr{
		k.function,
		uintptr(l.Groups[2]), uintptr(l.Groups[1]), uintptr(l.Groups[0]),
		uintptr(group[2]), uintptr(group[1]), uintptr(group[0]),
		uintptr(l.Shared), q.stream[0], uintptr(unsafe.Pointer(unsafe.SliceData(q.params))), 0,
	}
	return q.gave(q.callOften(launchKernel, q.args[:]))
}

func (k *kernel) askFor(shared int64) error {
	k.asking.Lock()
	defer k.asking.Unlock()
	if shared <= k.shared || k.card.vendor.funcs[funcSetAttribute] == 0 {
		return nil
	}
	err := k.card.call(funcSetAttribute, k.function, cudaMaxDynamicSharedSize, uintptr(shared))
	if err == nil {
		k.shared = shared
	}
	return err
}

// Release ignores failure, which means that the context is lost and the module with it.
func (k *kernel) Release() {
	_ = k.card.call(moduleUnload, k.module)
	runtime.KeepAlive(k.image)
}
