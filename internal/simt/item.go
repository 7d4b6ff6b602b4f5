package simt

import "fmt"

// An Item is one work item, valid while its body runs.
//
// A site names a place in a kernel, call path included. Items meet at a barrier or a subgroup
// operation only if they give the same site.
type Item struct {
	Index      [3]int // in the range
	Local      [3]int // in the group
	Group      [3]int // of the group, among groups
	LocalIndex int    // Local, row-major
	Grid       *Grid

	// Locate, if newBody sets it, gives the position of a site. Otherwise the Go stack does.
	Locate func(site uintptr) (file string, line int)

	worker *worker
	coroutine
	watched *watched // nil unless the race detector is to tell items apart
}

func (it *Item) place(group, local [3]int, localIndex int) {
	it.Group, it.Local, it.LocalIndex = group, local, localIndex
	for axis := range local {
		it.Index[axis] = group[axis]*it.Grid.Group[axis] + local[axis]
	}
}

func (it *Item) rowMajor() int {
	extent := &it.Grid.Extent
	return (it.Index[0]*extent[1]+it.Index[1])*extent[2] + it.Index[2]
}

// call runs body and records its panic, if it is the lowest so far.
func (it *Item) call(body func()) {
	defer func() {
		r := recover()
		if r == nil || r == (abandoned{}) {
			return
		}
		it.worker.recordPanic(it.rowMajor(), func() Panic {
			if own, ok := r.(*Panic); ok {
				return *own
			}
			file, line := kernelPosition()
			return Panic{File: file, Line: line, Message: fmt.Sprint(r)}
		})
		it.worker.panicked.Store(true)
	}()
	body()
}

// QuitIfPanicked unwinds the item if one of its launch has panicked.
func (it *Item) QuitIfPanicked() {
	if it.worker.panicked.Load() {
		panic(abandoned{})
	}
}

// Print adds text to the launch's output.
func (it *Item) Print(text string) {
	it.worker.mu.Lock()
	defer it.worker.mu.Unlock()
	it.worker.Lines = append(it.worker.Lines, Line{it.rowMajor(), text})
}

type blockKey struct {
	site uintptr
	elem any // a nil pointer to the element type
}

// A block is shared memory, kept for the worker's next group.
type block struct {
	serial int // of the group that last used it
	slice  any
}

// Shared returns the group's block of n elements for this site and element type. It starts zeroed.
func Shared[T any](it *Item, site uintptr, n int) []T {
	w, key := it.worker, blockKey{site, (*T)(nil)}
	if it.watched != nil {
		return it.watched.share(key, n).([]T)
	}
	b := w.shared[key]
	if b == nil || len(b.slice.([]T)) != n {
		if w.shared == nil {
			w.shared = map[blockKey]*block{}
		}
		b = &block{w.serial, make([]T, n)}
		w.shared[key] = b
	}
	s := b.slice.([]T)
	if b.serial != w.serial {
		b.serial = w.serial
		clear(s)
	}
	return s
}
