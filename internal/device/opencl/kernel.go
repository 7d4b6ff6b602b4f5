package opencl

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/opencl/cl"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target/spirv"
)

type kernel struct {
	spirv.Entry
	*accelerator
	handle uintptr
	local  [3]int // the shape of the driver's groups

	mu sync.Mutex // a kernel holds its arguments, from their setting to the launch
}

// Load has the driver compile SPIR-V.
func (d *accelerator) Load(code []byte) (device.Kernel, error) {
	program, err := cl.CreateProgramWithIL.Make(d.context, uintptr(unsafe.Pointer(&code[0])), uintptr(len(code)))
	if err != nil {
		return nil, err
	}
	defer cl.ReleaseProgram.Do(program) //nolint:errcheck // It can only fail for a handle that is not valid.
	var options string
	if d.abilities.Features&spirv.ExactDivision != 0 {
		options = "-cl-fp32-correctly-rounded-divide-sqrt"
	}
	k := &kernel{Entry: spirv.Inspect(code), accelerator: d}
	if k.handle, err = d.id.Build(program, options, k.Name); err != nil {
		return nil, err
	}
	if err := errors.Join(k.chooseGroups(), k.allowAddresses()); err != nil {
		k.Release()
		return nil, err
	}
	return k, nil
}

// looseOnCPU is how many items with the largest arrays of their own, 256 KiB, fit in a group there.
const looseOnCPU = spirv.MaxGroupPrivate / (256 << 10)

func (k *kernel) chooseGroups() error {
	most, err := cl.Number[uint64](cl.GetKernelWorkGroupInfo, k.handle, k.id.ID, cl.KernelWorkGroupSize)
	size := k.Shape[0] * k.Shape[1] * k.Shape[2]
	switch k.local = k.Shape; {
	case err != nil:
		return err
	case k.Loose:
		if k.abilities.CPU {
			most = min(most, looseOnCPU)
		}
		width := max(int(most), 1)
		for k.Shape[0]%width != 0 {
			width--
		}
		k.local = [3]int{width, 1, 1}
	case uint64(size) > most:
		return fmt.Errorf("its groups have %d items, and this OpenCL device runs it in groups of at most %d", size, most)
	}
	return nil
}

// allowAddresses lets the kernel reach all blocks, in the model that does not list them at each launch.
func (k *kernel) allowAddresses() error {
	if k.listed {
		return nil
	}
	allow := func(access uintptr) error {
		yes := uint32(1)
		return cl.SetKernelExecInfo.Do(k.handle, access, unsafe.Sizeof(yes), uintptr(unsafe.Pointer(&yes)))
	}
	return errors.Join(allow(cl.KernelExecInfoIndirectDeviceAccessIntel), allow(cl.KernelExecInfoIndirectHostAccessIntel))
}

func (k *kernel) Launch(l *device.Launch) error {
	q := l.Queue.(*queue)
	if len(l.Args) > spirv.MaxByValue {
		q.staging.Lock()
		defer q.staging.Unlock()
		if err := q.stage(l.Args); err != nil {
			return err
		}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if err := k.setArguments(q, l); err != nil {
		return err
	}
	if err := k.startAll(q, l.Groups); err != nil {
		return err
	}
	return cl.Flush.Do(q.handle)
}

func (k *kernel) setArguments(q *queue, l *device.Launch) (err error) {
	if len(l.Args) > spirv.MaxByValue {
		err = k.setArg.Do(k.handle, 0, uintptr(q.staging.address))
	} else {
		err = cl.SetKernelArg.Do(k.handle, 0, uintptr(len(l.Args)), uintptr(unsafe.Pointer(&l.Args[0])))
	}
	if err == nil && k.Shared {
		err = cl.SetKernelArg.Do(k.handle, 1, uintptr(max(l.Shared, ir.VectorSize)), 0)
	}
	if err != nil || !k.listed {
		return err
	}
	if blocks := k.reachable(l.Args); len(blocks) > 0 {
		return cl.SetKernelExecInfo.Do(k.handle, cl.KernelExecInfoSVMPtrs, uintptr(8*len(blocks)), uintptr(unsafe.Pointer(&blocks[0])))
	}
	return nil
}

// startAll queues a launch's groups. If they wait for each other, on a device that may leave a group
// unfinished while another spins, each starts when the one before has ended. Then none has to wait.
func (k *kernel) startAll(q *queue, groups [3]int) error {
	if !k.AwaitsGroups || k.abilities.Progress {
		return k.start(q, [3]int{}, groups)
	}
	for n := range groups[0] * groups[1] * groups[2] {
		row := n / groups[2]
		if err := k.start(q, [3]int{row / groups[1], row % groups[1], n % groups[2]}, [3]int{1, 1, 1}); err != nil {
			return err
		}
	}
	return nil
}

func (k *kernel) start(q *queue, first, groups [3]int) error {
	var r struct{ offset, global, local [3]uintptr }
	for i, size := range k.Shape {
		r.offset[i], r.global[i], r.local[i] = uintptr(first[2-i]*size), uintptr(groups[2-i]*size), uintptr(k.local[i])
	}
	return cl.EnqueueNDRangeKernel.Do(q.handle, k.handle, 3,
		uintptr(unsafe.Pointer(&r.offset)), uintptr(unsafe.Pointer(&r.global)), uintptr(unsafe.Pointer(&r.local)), 0, 0, 0)
}

// Release ignores failure, which means that the context is lost and the kernel with it.
func (k *kernel) Release() { _ = cl.ReleaseKernel.Do(k.handle) }
