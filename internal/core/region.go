package core

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gander-gpu/gander/internal/goroutine"
)

// region is a call of Scope or Record that is in progress. Only its goroutine uses it.
type region struct {
	outer *region
	graph *Graph // that this region, or one around it, records
	scope *scope // this region's, or the nearest around it
}

// scope lists the buffers that were made in it.
type scope struct{ made []*storage }

// regions holds the innermost region of each goroutine that is in one.
type regions struct {
	count       atomic.Int32
	byGoroutine sync.Map
}

// region gives that of the calling goroutine, or nil.
func (p *processor) region() *region {
	if p.regions.count.Load() == 0 {
		return nil
	}
	r, _ := p.regions.byGoroutine.Load(goroutine.ID())
	innermost, _ := r.(*region)
	return innermost
}

// within runs f in a new region, which set completes.
func (p *processor) within(set func(*region), f func() error) error {
	if f == nil {
		return errors.New("gander: the function is nil")
	}
	r, id := &region{outer: p.region()}, goroutine.ID()
	if r.outer != nil {
		r.graph, r.scope = r.outer.graph, r.outer.scope
	}
	if set(r); r.graph != nil {
		defer p.solo.interrupt().resume()
	}
	p.regions.count.Add(1)
	p.regions.byGoroutine.Store(id, r)
	defer func() {
		if p.regions.count.Add(-1); r.outer == nil {
			p.regions.byGoroutine.Delete(id)
		} else {
			p.regions.byGoroutine.Store(id, r.outer)
		}
	}()
	return f()
}

// adopt gives a new buffer to the scope, if r is not nil and has one.
func (r *region) adopt(s *storage) {
	if r == nil || r.scope == nil {
		return
	}
	made := r.scope.made
	if len(made) == cap(made) {
		made = slices.DeleteFunc(made, (*storage).freed)
		made = slices.Grow(made, len(made))
	}
	r.scope.made = append(made, s)
}

// Scope runs f, and then frees the buffers that its goroutine made on the device meanwhile, but for those that are kept.
func (d *Device) Scope(f func() error) error {
	if !d.valid() {
		return errNoDevice
	}
	own := new(scope)
	defer func() {
		outer := d.region()
		for _, s := range own.made {
			if s.kept.Swap(false) {
				outer.adopt(s)
			} else {
				s.free()
			}
		}
	}()
	return d.within(func(r *region) { r.scope = own }, f)
}

// Keep makes the buffer pass from the scope that has it to the one around that, when it ends.
func (b *Buffer) Keep() { b.kept.Store(true) }

// recording gives the graph that the calling goroutine records, or nil.
func (p *processor) recording() *Graph {
	if r := p.region(); r != nil {
		return r.graph
	}
	return nil
}

// refuseInRecording fails if the goroutine records a graph, and so does that recording.
func (p *processor) refuseInRecording(what string) error {
	g := p.recording()
	if g == nil {
		return nil
	}
	return g.fail(fmt.Errorf("gander: a function that is being recorded cannot %s, as a replay could not repeat that; do it outside Record", what))
}

// RefuseInRecording is for what a replay could not repeat. It says "cannot", and then what.
func (d *Device) RefuseInRecording(what string) error {
	if !d.valid() {
		return nil
	}
	return d.refuseInRecording(what)
}

// allocateIn gets a block for the goroutine whose region is r.
func (d *Device) allocateIn(r *region, size int64) (*block, error) {
	if r != nil && r.graph != nil {
		return r.graph.allocate(size)
	}
	return d.allocate(d.stream.Load(), size)
}
