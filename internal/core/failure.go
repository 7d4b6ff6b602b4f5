package core

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/gander-gpu/gander/internal/goroutine"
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
	told bool // the program has been given it, by its stream or an array
	// syncer is the goroutine that Sync gave it to, unless an array has given it too. The others that
	// share the stream know nothing of it, and must still find their arrays spoiled.
	syncer uintptr
	heard  bool // the device's Sync has given it, though it is another stream's
}

// failures follows panics from launches to buffers. Its lock also guards each stream's list unsynced,
// which holds the first panic since the last Sync, and then some of those that nobody has been told of.
type failures struct{ mu sync.Mutex }

const maxUnsynced = 64

// effects is what work does to buffers.
type effects struct {
	reads, writes []*storage
	replaces      bool // it writes every byte of those that it writes
}

// copyTo copies e into the memory of room.
func (e effects) copyTo(room effects) effects {
	return effects{append(room.reads[:0], e.reads...), append(room.writes[:0], e.writes...), e.replaces}
}

// emptied keeps the memory of e, and nothing alive.
func (e effects) emptied() effects {
	clear(e.reads)
	clear(e.writes)
	return effects{reads: e.reads[:0], writes: e.writes[:0]}
}

// trouble reports whether one of the buffers may yet be spoiled, and whether one is.
func (e effects) trouble() (doubted, spoiled bool) {
	for _, list := range [...][]*storage{e.reads, e.writes} {
		for _, s := range list {
			// A doubt ends after the failure is set, so it is read first.
			doubted = !s.scratch && s.doubts.Load() > 0 || doubted
			spoiled = s.failure.Load() != nil || spoiled
		}
	}
	return doubted, spoiled
}

// finish takes note of work that has ended, with its own panic if it had one. What it wrote is spoiled by
// that panic, or by a spoiled input. Such an input may hold anything, so a panic on it counts as the first again.
func (f *failures) finish(on *stream, e effects, own *PanicError) {
	if _, spoiled := e.trouble(); own == nil && !spoiled {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	var cause *failure
	for i := 0; i < len(e.reads) && cause == nil; i++ {
		cause = e.reads[i].failure.Load()
	}
	switch {
	case own == nil:
	case cause == nil:
		cause = on.fail(own)
	case cause.told:
		cause = on.fail(cause.err)
	case !slices.Contains(on.unsynced, cause):
		on.fail(cause.err)
	}
	for _, s := range e.writes {
		if old := s.failure.Load(); !s.scratch && (e.replaces || old == nil || old.told && cause != nil) {
			s.failure.Store(cause)
		}
	}
}

// fail takes note of a panic in the stream's work.
func (s *stream) fail(err *PanicError) *failure {
	cause := &failure{err: err}
	s.addUnsynced(cause)
	return cause
}

func (s *stream) addUnsynced(cause *failure) {
	if len(s.unsynced) > 0 {
		s.unsynced = s.unsynced[:1+len(slices.DeleteFunc(s.unsynced[1:], func(f *failure) bool { return f.told }))]
	}
	if len(s.unsynced) < maxUnsynced {
		s.unsynced = append(s.unsynced, cause)
	}
}

// forgive mends the spoiled buffers that a program, knowing of the panic, goes on to use as mere outputs.
// They are cleared first: the work may not write all of one, and the launch that panicked may have left
// in it what its memory held before.
func (p *processor) forgive(on *stream, w *work) error {
	for _, s := range w.writes {
		if w.replaces || w.graph != nil || !p.failures.known(s) || slices.Contains(w.reads, s) {
			continue
		}
		if err := p.await(context.Background(), s.marks()...); err != nil {
			return err
		}
		if p.failures.known(s) {
			if err := on.queue.Zero(s.address, s.size); err != nil {
				return p.wrap(err)
			}
			s.failure.Store(nil)
		}
	}
	return nil
}

// known reports whether s is spoiled by a panic that the program has been told of.
func (f *failures) known(s *storage) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	cause := s.failure.Load()
	return cause != nil && cause.told && (cause.syncer == 0 || cause.syncer == goroutine.ID())
}

func (f *failure) tell() error {
	if f == nil {
		return nil
	}
	f.told, f.syncer = true, 0
	return f.err
}

// spoilage waits for the work that may spoil a locked buffer, and gives the panic that has.
func (p *processor) spoilage(ctx context.Context, s *storage) error {
	if s.doubts.Load() > 0 {
		if err := p.await(ctx, s.wrote); err != nil {
			return err
		}
	}
	if s.failure.Load() == nil {
		return nil
	}
	// The work that has been given since is settled first, as it was given with no knowledge of the panic.
	if on := s.wrote.stream; on != nil {
		if err := p.finish(ctx, on); err != nil {
			return err
		}
	}
	p.failures.mu.Lock()
	defer p.failures.mu.Unlock()
	return s.failure.Load().tell()
}

// takeUnsynced gives the first panic of s since it last did, or else one of the others' that is news.
func (f *failures) takeUnsynced(s *stream, others []*stream) (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(s.unsynced) > 0 {
		first := s.unsynced[0]
		if !first.told {
			first.told, first.syncer = true, goroutine.ID()
		}
		err, s.unsynced = first.err, nil
	}
	for _, other := range others {
		for _, cause := range other.unsynced {
			if err == nil && !cause.told && !cause.heard {
				err, cause.heard = cause.err, true
			}
		}
	}
	return err
}

// untold gives a panic that no call has returned, and forgets those of streams that are ending.
func (f *failures) untold(streams ...*stream) (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range streams {
		for _, cause := range s.unsynced {
			if err == nil && !cause.told && !cause.heard {
				err = cause.tell()
			}
		}
		s.unsynced = nil
	}
	return err
}

// inherit passes on the panics that no call has returned, from a stream that was dropped.
func (f *failures) inherit(heir, dropped *stream) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, cause := range dropped.unsynced {
		if !cause.told && !cause.heard {
			heir.addUnsynced(cause)
		}
	}
	dropped.unsynced = nil
}
