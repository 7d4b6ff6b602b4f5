package core

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

// PanicError is a panic in a kernel. If several items of a launch panic, it is that of the first.
type PanicError struct {
	Kernel  string
	File    string // a base name
	Line    int
	Item    int    // as Thread.Index gives it
	Message string // as Go words it
}

func (e *PanicError) Error() string {
	return fmt.Sprintf("%s:%d: kernel %s panicked in item %d: %s", e.File, e.Line, e.Kernel, e.Item, e.Message)
}

// failure is a panic, shared by the buffers that it has spoiled.
type failure struct {
	err  *PanicError
	told bool // the program has been given it
}

// failures follows panics from launches to buffers.
type failures struct {
	any atomic.Bool // there has been one; until then there is nothing to follow
	mu  sync.Mutex
	// unsynced lists the first panic since the last Sync, and then some of those that nobody has been told of.
	unsynced []*failure
}

const maxUnsynced = 64

// effects is what a launch does to buffers.
type effects struct{ reads, writes []*storage }

// finish takes note of a launch that has ended, with its own panic if it had one. What it wrote is
// spoiled by that panic, or by a spoiled input. But a program that knows of a panic may go on to use
// a spoiled buffer as an output, and then it is good again.
func (f *failures) finish(e effects, own *PanicError) {
	if own == nil && !f.any.Load() {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.any.Store(true)
	var cause *failure
	if own != nil {
		cause = &failure{err: own}
		if len(f.unsynced) > 0 {
			f.unsynced = f.unsynced[:1+len(slices.DeleteFunc(f.unsynced[1:], func(f *failure) bool { return f.told }))]
		}
		if len(f.unsynced) < maxUnsynced {
			f.unsynced = append(f.unsynced, cause)
		}
	}
	if i := slices.IndexFunc(e.reads, func(s *storage) bool { return s.failure != nil }); i >= 0 && (cause == nil || !e.reads[i].failure.told) {
		cause = e.reads[i].failure
	}
	for _, s := range e.writes {
		if s.failure == nil || s.failure.told {
			s.failure = cause
		}
	}
}

func (f *failure) tell() error {
	if f == nil {
		return nil
	}
	f.told = true
	return f.err
}

func (f *failures) of(s *storage) error {
	if !f.any.Load() {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return s.failure.tell()
}

func (f *failures) mend(s *storage) {
	f.mu.Lock()
	defer f.mu.Unlock()
	s.failure = nil
}

func (f *failures) takeUnsynced() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.unsynced) == 0 {
		return nil
	}
	first := f.unsynced[0]
	f.unsynced = nil
	return first.tell()
}

func (f *failures) untold() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, failure := range f.unsynced {
		if !failure.told {
			return failure.tell()
		}
	}
	return nil
}
