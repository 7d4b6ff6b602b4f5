package fuse

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/core"
)

// Plan prepares some operands, all broadcast to one shape, for the kernels of one operation.
//
// A plan that has failed still answers every call, as if it had no elements, and gives its error at Launch.
type Plan struct {
	dev   *gander.Device
	err   error
	shape []int
	graph
	strides     []int // behind those of the entries
	temporaries []*Node

	bands   [][]int
	axes    []int // behind bands
	tilings []int // behind the axes of those that have been tried

	bindings   core.Bindings
	ints       []boundInt
	offsets    []knownOffset // of the composite being made
	composites []*core.Composite
	used       int // of composites
}

var plans = sync.Pool{New: func() any { return new(Plan) }}

// NewPlan begins a plan for the operands, which are then known by their numbers. It evaluates parts of
// them into temporary arrays only if they are too large for one kernel. The caller must Close it.
func NewPlan(shape []int, operands ...*Node) *Plan {
	p := plans.Get().(*Plan)
	p.shape = append(p.shape[:0], shape...)
	if p.err = p.check(operands); p.err == nil {
		p.collect(operands)
		if p.cost.exceeds(budget) && p.cost.calls > 1 {
			p.err = p.spill()
		}
	}
	if p.err != nil {
		p.resetGraph()
		return p
	}
	rank, empty := len(shape), slices.Contains(shape, 0)
	p.strides = slices.Grow(p.strides[:0], rank*len(p.leaves))
	for _, i := range p.leaves {
		e := &p.entries[i]
		p.strides = e.AppendStretched(p.strides, rank)
		if e.strides = p.strides[len(p.strides)-rank:]; empty {
			clear(e.strides)
		}
	}
	return p
}

func (p *Plan) check(operands []*Node) (err error) {
	if p.dev, err = DeviceOf(operands...); err != nil {
		return err
	}
	for _, n := range operands {
		if !BroadcastsTo(n.Shape, p.shape) {
			return fmt.Errorf("gander: the shape %v does not broadcast to %v", n.Shape, p.shape)
		}
	}
	return nil
}

// DeviceOf gives the one device of some operands, or the first of their errors.
func DeviceOf(operands ...*Node) (dev *gander.Device, err error) {
	for _, n := range operands {
		if n.Err != nil {
			return nil, n.Err
		}
		if dev, err = commonDevice(dev, n.dev); err != nil {
			return nil, err
		}
	}
	if dev == nil {
		return nil, errNoDevice
	}
	return dev, nil
}

var errNoDevice = errors.New("gander: the expression has no array, and so no device; combine it with an array, or assign it to one")

// Close ends the use of the plan and of the functions that it gave. Launched work is not disturbed.
func (p *Plan) Close() {
	for _, n := range p.temporaries {
		n.Free()
	}
	p.resetGraph()
	p.bindings.Reset()
	p.dev, p.err, p.temporaries, p.bands, p.ints, p.used = nil, nil, nil, p.bands[:0], p.ints[:0], 0
	plans.Put(p)
}

// Err tells what is wrong with the operands.
func (p *Plan) Err() error { return p.err }

// Device is the device of the operands.
func (p *Plan) Device() *gander.Device { return p.dev }

// Launch is [gander.Launch] on the plan's device, unless the plan has failed.
func (p *Plan) Launch(grid gander.Grid, kernel any, args ...any) error {
	if p.err != nil {
		return p.err
	}
	return gander.Launch(p.dev, grid, kernel, args...)
}

// Split divides the axes among bands. The functions that the plan gives from now on take one index
// for each band, which runs over the band's axes in the order given, the last one fastest.
// A band may be empty, and an axis that is in no band stays at its first coordinate in memory.
func (p *Plan) Split(bands ...[]int) {
	p.bands, p.axes = p.bands[:0], p.axes[:0]
	for _, band := range bands {
		start := len(p.axes)
		for _, axis := range band {
			if p.shape[axis] != 1 {
				p.axes = append(p.axes, axis)
			}
		}
		p.bands = append(p.bands, p.axes[start:])
	}
}

// SplitAt makes bands of consecutive axes: the first begins at axis 0, and another at each of cuts.
// So no cuts give the row-major index, and axis, axis+1 give what is before, along and after an axis.
func (p *Plan) SplitAt(cuts ...int) {
	p.bands, p.axes = p.bands[:0], p.axes[:0]
	for band, axis := 0, 0; band <= len(cuts); band++ {
		start := len(p.axes)
		for ; axis < len(p.shape) && (band == len(cuts) || axis < cuts[band]); axis++ {
			if p.shape[axis] != 1 {
				p.axes = append(p.axes, axis)
			}
		}
		p.bands = append(p.bands, p.axes[start:])
	}
}

// SplitAsStored makes one band that goes through the elements in the order of memory.
func (p *Plan) SplitAsStored() {
	p.SplitAt()
	p.SortAxes(p.bands[0])
}

// Len is the number of indices in a band.
func (p *Plan) Len(band int) int {
	if p.err != nil {
		return 0
	}
	return p.extent(p.bands[band])
}

func (p *Plan) extent(axes []int) int {
	n := 1
	for _, axis := range axes {
		n *= p.shape[axis]
	}
	return n
}

// The answers about layout that follow depend on shapes and strides alone.

// Stride gives the distance, in elements and without sign, between neighbours along an axis in the
// array that matters most: the first of those with the most bytes. With no array it is 0.
func (p *Plan) Stride(axis int) int {
	if e := p.largest(); e != nil {
		return abs(e.strides[axis])
	}
	return 0
}

// ElemSize gives the size in bytes of an element of the array that [Plan.Stride] goes by, or 0.
func (p *Plan) ElemSize() int {
	if e := p.largest(); e != nil {
		return e.elem.size
	}
	return 0
}

func (p *Plan) largest() (largest *entry) {
	most := 0
	for _, i := range p.leaves {
		e := &p.entries[i]
		bytes := e.elem.size
		for axis, s := range e.strides {
			if s != 0 {
				bytes *= p.shape[axis]
			}
		}
		if e.kind == stored && bytes > most {
			largest, most = e, bytes
		}
	}
	return largest
}

// SortAxes puts axes in the order of memory, the one with the least [Plan.Stride] last.
func (p *Plan) SortAxes(axes []int) {
	slices.SortStableFunc(axes, func(a, b int) int { return compareStrides(p.Stride(b), p.Stride(a)) })
}

// Fastest gives the band along which neighbouring items should lie: the one whose next index is
// nearest in memory. Of equals it is the last, and it has one index only if all have.
func (p *Plan) Fastest() int {
	fastest, least := len(p.bands)-1, -1
	for band, axes := range p.bands {
		if len(axes) == 0 {
			continue
		}
		if s := p.Stride(axes[len(axes)-1]); least < 0 || compareStrides(s, least) <= 0 {
			fastest, least = band, s
		}
	}
	return fastest
}

// Contiguous reports whether, in each array, the indices of a band lead to consecutive elements,
// forwards or backwards, or all to the same.
func (p *Plan) Contiguous(band int) bool {
	for _, i := range p.leaves {
		if e, axes := &p.entries[i], p.bands[band]; e.kind == stored && len(axes) > 0 {
			if stride, _, rest := p.lastRun(e.strides, axes); abs(stride) > 1 || len(rest) > 0 {
				return false
			}
		}
	}
	return true
}

// compareStrides orders strides without sign. That of a broadcast axis, 0, is the greatest.
func compareStrides(a, b int) int { return cmp.Compare(uint(a-1), uint(b-1)) }

// lastRun takes from the end of axes those that act as one axis under the given strides.
func (p *Plan) lastRun(strides, axes []int) (stride, size int, rest []int) {
	stride, size = strides[axes[len(axes)-1]], 1
	for len(axes) > 0 && strides[axes[len(axes)-1]] == stride*size {
		size, axes = size*p.shape[axes[len(axes)-1]], axes[:len(axes)-1]
	}
	return stride, size, axes
}
