package main

import (
	_ "embed"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/device/opencl/cl"
	"github.com/gander-gpu/gander/internal/native"
)

//go:embed peers.cl
var peerSource string

var (
	createProgramWithSource = cl.Declare("clCreateProgramWithSource")
	createBuffer            = cl.Declare("clCreateBuffer")
	enqueueReadBuffer       = cl.Declare("clEnqueueReadBuffer")
)

// peer runs OpenCL C on ordinary buffers. The end of the process releases its objects.
type peer struct {
	device         cl.Device
	context, queue uintptr
}

// newPeer finds the device that Gander has opened.
func newPeer(dev *gander.Device) (*peer, error) {
	devices, err := cl.Devices()
	for _, d := range devices {
		if name, _ := cl.String(cl.GetDeviceInfo, d.ID, cl.DeviceName); strings.Contains(dev.String(), "("+name) {
			p := &peer{device: d}
			if p.context, err = d.NewContext(); err == nil {
				p.queue, err = d.NewQueue(p.context)
			}
			return p, err
		}
	}
	return nil, errors.Join(fmt.Errorf("%v is not an OpenCL device", dev), err)
}

func (p *peer) build(name string) (uintptr, error) {
	text := []*byte{native.Text(peerSource)}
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

// prepare gives a trial with Gander's shape of group, or one that leaves the shape to the driver.
func (p *peer) prepare(b benchmark, input []float32, sameGroups bool) (trial, error) {
	kernel, err := p.build(b.name)
	if err != nil {
		return trial{}, err
	}
	bytes := uintptr(4 * len(input))
	errs := []error{setArg(kernel, 0, int32(b.rows)), setArg(kernel, 1, int32(b.columns))}
	for i, x := range b.scalars {
		errs = append(errs, setArg(kernel, 2+i, x))
	}
	var last uintptr
	for i := range b.arrays {
		last, err = createBuffer.Make(p.context, cl.MemReadWrite|cl.MemCopyHostPtr, bytes, uintptr(unsafe.Pointer(&input[0])))
		errs = append(errs, err, setArg(kernel, 2+len(b.scalars)+i, last))
	}
	global := &[2]uintptr{uintptr(b.columns), uintptr(b.rows)}
	var local *[2]uintptr
	if sameGroups && b.rows == 1 {
		local = &[2]uintptr{256, 1}
	} else if sameGroups {
		local = &[2]uintptr{64, 4}
	}
	return trial{
		run: func() error {
			err := cl.EnqueueNDRangeKernel.Do(p.queue, kernel, 2, 0, uintptr(unsafe.Pointer(global)), uintptr(unsafe.Pointer(local)), 0, 0, 0)
			return errors.Join(err, cl.Finish.Do(p.queue))
		},
		result: func() ([]float32, error) {
			const blocking = 1
			data := make([]float32, len(input))
			return data, enqueueReadBuffer.Do(p.queue, last, blocking, 0, bytes, uintptr(unsafe.Pointer(&data[0])), 0, 0, 0)
		},
	}, errors.Join(errs...)
}
