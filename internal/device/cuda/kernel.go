package cuda

import (
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/target/ptx"
)

// defaultShared is the most shared memory that a kernel gets without asking.
const defaultShared = 48 << 10

type kernel struct {
	*gpu
	module, function uintptr
	shared           int64 // the most that it has asked for; guarded by mu
}

// launchCall holds what cuLaunchKernel reads, so that a launch allocates nothing.
type launchCall struct {
	args   [11]uintptr
	params [1]unsafe.Pointer
}

// Load has the driver compile PTX.
func (g *gpu) Load(code []byte) (device.Kernel, error) {
	k := &kernel{gpu: g, shared: defaultShared}
	text, name := append(slices.Clip(code), 0), append([]byte(ptx.EntryName(code)), 0)
	log := new([4096]byte)
	var pin runtime.Pinner
	pin.Pin(log)
	defer pin.Unpin()
	options := [...]int32{jitErrorLogBuffer, jitErrorLogBufferSizeBytes}
	values := [...]uintptr{uintptr(unsafe.Pointer(log)), uintptr(len(log) - 1)}
	if err := g.call(cuModuleLoadDataEx, uintptr(unsafe.Pointer(&k.module)), uintptr(unsafe.Pointer(&text[0])),
		uintptr(len(options)), uintptr(unsafe.Pointer(&options)), uintptr(unsafe.Pointer(&values))); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, cString(&log[0]))
	}
	if err := g.call(cuModuleGetFunction, uintptr(unsafe.Pointer(&k.function)), k.module, uintptr(unsafe.Pointer(&name[0]))); err != nil {
		k.Release()
		return nil, err
	}
	return k, nil
}

func (k *kernel) Launch(l *device.Launch) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if l.Shared > k.shared {
		if err := k.call(cuFuncSetAttribute, k.function, funcAttributeMaxDynamicSharedSize, uintptr(l.Shared)); err != nil {
			return err
		}
		k.shared = l.Shared
	}
	c := &k.launch
	c.params[0] = unsafe.Pointer(&l.Args[0])
	c.args = [...]uintptr{
		k.function,
		uintptr(l.Groups[2]), uintptr(l.Groups[1]), uintptr(l.Groups[0]),
		uintptr(l.Group[0] * l.Group[1] * l.Group[2]), 1, 1,
		uintptr(l.Shared), k.stream[0], uintptr(unsafe.Pointer(&c.params)), 0,
	}
	return k.callOnStream(cuLaunchKernel, c.args[:])
}

// Release ignores failure, which means that the context is lost and the module with it.
func (k *kernel) Release() { _ = k.call(cuModuleUnload, k.module) }
