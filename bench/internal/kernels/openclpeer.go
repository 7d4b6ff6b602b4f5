package kernels

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/internal/device/opencl/cl"
	"github.com/gander-gpu/gander/internal/native"
)

var (
	createProgramWithSource = cl.Declare("clCreateProgramWithSource")
	createBuffer            = cl.Declare("clCreateBuffer")
	enqueueReadBuffer       = cl.Declare("clEnqueueReadBuffer")
)

// A twin runs with Gander's shape of group, or leaves the shape to the driver.
const sameGroups, ownGroups = "same", "own"

// asOpenCL takes the name of a device and one of those two words before the names of the cases.
var asOpenCL = harness.NewRole("opencl", func(args []string) error {
	dev, err := gander.Open(args[0])
	if err != nil {
		return err
	}
	p, err := newOpenCLPeer(dev)
	if err != nil {
		return err
	}
	return harness.Serve(args[2:], func(name string) (func() error, error) {
		c := openCLCases[slices.IndexFunc(openCLCases, func(c openCLCase) bool { return c.Name == name })]
		return p.prepare(c.twin(), args[1] == sameGroups)
	})
})

// openCLPeer runs OpenCL C on ordinary buffers. The end of the process releases its objects.
type openCLPeer struct {
	device         cl.Device
	context, queue uintptr
}

// newOpenCLPeer finds the device that Gander has opened.
func newOpenCLPeer(dev *gander.Device) (*openCLPeer, error) {
	devices, err := cl.Devices()
	for _, d := range devices {
		if name, _ := cl.String(cl.GetDeviceInfo, d.ID, cl.DeviceName); strings.Contains(dev.String(), "("+name) {
			p := &openCLPeer{device: d}
			if p.context, err = d.NewContext(); err == nil {
				p.queue, err = d.NewQueue(p.context)
			}
			return p, err
		}
	}
	return nil, errors.Join(fmt.Errorf("%v is not an OpenCL device", dev), err)
}

func (p *openCLPeer) build(name string) (uintptr, error) {
	text := []*byte{native.Text(openCLSource)}
	var pin runtime.Pinner
	pin.Pin(text[0])
	defer pin.Unpin()
	program, err := createProgramWithSource.Make(p.context, 1, uintptr(unsafe.Pointer(&text[0])), 0)
	if err != nil {
		return 0, err
	}
	return p.device.Build(program, "", name)
}

func setArg[T any](kernel uintptr, index int, x T) error {
	return cl.SetKernelArg.Do(kernel, uintptr(index), unsafe.Sizeof(x), uintptr(unsafe.Pointer(&x)))
}

// bind sets the arguments, and gives the last buffer among them.
func (p *openCLPeer) bind(kernel uintptr, args []any) (last uintptr, err error) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case int32:
			err = setArg(kernel, i, arg)
		case float32:
			err = setArg(kernel, i, arg)
		default:
			data := reflect.ValueOf(arg)
			if last, err = createBuffer.Make(p.context, cl.MemReadWrite|cl.MemCopyHostPtr, uintptr(4*data.Len()), uintptr(data.UnsafePointer())); err == nil {
				err = setArg(kernel, i, last)
			}
		}
		if err != nil {
			return 0, err
		}
	}
	return last, nil
}

// prepare checks a first launch, and gives the function that launches again and waits.
func (p *openCLPeer) prepare(l openCLLaunch, asGander bool) (func() error, error) {
	kernel, err := p.build(l.kernel)
	if err != nil {
		return nil, err
	}
	result, err := p.bind(kernel, append([]any{int32(l.rows), int32(l.columns)}, l.args...))
	if err != nil {
		return nil, err
	}
	global := &[2]uintptr{uintptr(l.columns), uintptr(l.rows)}
	var local *[2]uintptr
	if asGander && l.rows == 1 {
		local = &[2]uintptr{256, 1}
	} else if asGander {
		local = &[2]uintptr{64, 4}
	}
	run := func() error {
		err := cl.EnqueueNDRangeKernel.Do(p.queue, kernel, 2, 0, uintptr(unsafe.Pointer(global)), uintptr(unsafe.Pointer(local)), 0, 0, 0)
		return errors.Join(err, cl.Finish.Do(p.queue))
	}
	const blocking = 1
	got := make([]uint32, l.rows*l.columns)
	if err := errors.Join(run(), enqueueReadBuffer.Do(p.queue, result, blocking, 0, uintptr(4*len(got)), uintptr(unsafe.Pointer(&got[0])), 0, 0, 0)); err != nil {
		return nil, err
	}
	for i, bits := range got {
		if want := l.want(i); bits != want {
			return nil, fmt.Errorf("element %d has the bits %#x, and plain Go gives %#x", i, bits, want)
		}
	}
	return run, nil
}
