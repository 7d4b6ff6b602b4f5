package core

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/device"
)

// Ordinary slices reach a queued device through pinned stages, which several cores fill or empty at once.
const (
	smallStage, largeStage = 64 << 10, 1 << 20 // bytes
	maxStages              = 32                // of each size

	leastPiece = 256 << 10 // that pays for a goroutine
	maxLanes   = 8
)

type stage struct {
	bytes []byte
	busy  mark
	stock *stageStock
}

type stageStock struct {
	size int

	mu    sync.Mutex
	idle  []*stage // the oldest first
	count int
}

// pages gives whole pages of the heap that hold n bytes, and that nothing else shares.
func pages(n int) []byte {
	size := os.Getpagesize()
	n = ceil.To(max(n, 1), size)
	room := make([]byte, n+size)
	return room[-uintptr(unsafe.Pointer(&room[0]))%uintptr(size):][:n]
}

// takeStage waits for no stream but s, which may be nil. It gives nil if there is no stage to be had so.
func (p *processor) takeStage(s *stream, size int) (*stage, error) {
	t := &p.staging[0]
	if size > smallStage {
		t = &p.staging[1]
	}
	t.mu.Lock()
	i := slices.IndexFunc(t.idle, func(st *stage) bool { return st.busy.passed() })
	if i < 0 && len(t.idle) > 0 && t.idle[0].busy.ready() {
		i = 0
	}
	if i < 0 && t.count == maxStages {
		i = slices.IndexFunc(t.idle, func(st *stage) bool { return st.busy.stream == s || st.busy.ready() })
	}
	if i >= 0 {
		st := t.idle[i]
		t.idle = slices.Delete(t.idle, i, i+1)
		t.mu.Unlock()
		return st, p.wait(context.Background(), st.busy)
	}
	defer t.mu.Unlock()
	if t.count == maxStages {
		return nil, nil
	}
	st := &stage{bytes: pages(t.size), stock: t}
	if err := p.driver.Pin(st.bytes); err != nil {
		return nil, p.wrap(err)
	}
	t.count++
	return st, nil
}

// release takes a stage, or nil.
func (st *stage) release() {
	if st != nil {
		st.stock.mu.Lock()
		defer st.stock.mu.Unlock()
		st.stock.idle = append(st.stock.idle, st)
	}
}

func (p *processor) closeStaging() error {
	var errs []error
	for i := range p.staging {
		for _, st := range p.staging[i].idle {
			errs = append(errs, p.driver.Unpin(st.bytes))
		}
		p.staging[i].idle = nil
	}
	return errors.Join(errs...)
}

// inPieces calls move for consecutive pieces of n bytes, on several cores. It does not wait for a
// helper that comes too late to get one.
func inPieces(n int, move func(from, to int) error) error {
	workers := min(runtime.GOMAXPROCS(0), maxLanes, n/leastPiece)
	size := min(largeStage, max(leastPiece, n/(4*max(workers, 1))))
	if n <= size {
		return move(0, n)
	}
	var next, left atomic.Int64
	var failure atomic.Pointer[error]
	left.Store(int64(covering(n, size)))
	done := make(chan struct{})
	work := func() {
		for from := int(next.Add(1)-1) * size; from < n; from = int(next.Add(1)-1) * size {
			if failure.Load() == nil {
				if err := move(from, min(from+size, n)); err != nil {
					failure.Store(&err)
				}
			}
			if left.Add(-1) == 0 {
				close(done)
			}
		}
	}
	for range workers - 1 {
		go work()
	}
	work()
	// The last pieces take less time than it takes to wake a thread.
	for start := time.Now(); left.Load() > 0 && time.Since(start) < napTime; {
		runtime.Gosched()
	}
	if <-done; failure.Load() != nil {
		return *failure.Load()
	}
	return nil
}

// upload puts a copy of src on the stream, and has read all of it when it returns.
func (p *processor) upload(s *stream, dst device.Address, src []byte) error {
	if len(src) == 0 {
		return nil
	}
	return inPieces(len(src), func(from, to int) error {
		piece, at := src[from:to], dst+device.Address(from)
		if !p.info.Queued {
			return p.wrap(s.queue.Upload(at, piece))
		}
		st, err := p.takeStage(s, len(src))
		defer st.release()
		if err != nil {
			return err
		}
		if st != nil {
			piece = st.bytes[:len(piece)]
			copyPastCaches(piece, src[from:to])
		}
		defer runtime.KeepAlive(piece)
		if err := s.queue.Upload(at, piece); err != nil {
			return p.wrap(err)
		}
		sent := mark{s, s.issued.Add(1)}
		if st == nil {
			return p.wait(context.Background(), sent)
		}
		if st.busy = sent; len(src) > smallStage {
			return p.wrap(sent.record())
		}
		return nil
	})
}

// download copies memory that no work is writing, and waits for no stream.
func (p *processor) download(dst []byte, src device.Address) error {
	if len(dst) == 0 {
		return nil
	}
	return inPieces(len(dst), func(from, to int) error {
		piece, at := dst[from:to], src+device.Address(from)
		if !p.info.Queued {
			return p.wrap(p.own.queue.Download(piece, at))
		}
		st, err := p.takeStage(nil, len(dst))
		defer st.release()
		if err != nil {
			return err
		}
		if st == nil {
			return p.onLane(func(q device.Queue) error { return q.Download(piece, at) })
		}
		err = p.onLane(func(q device.Queue) error { return q.Download(st.bytes[:len(piece)], at) })
		copy(piece, st.bytes)
		return err
	})
}

// laneSet holds the queues on which the host moves memory while it waits. Nothing else is ever on them.
type laneSet struct {
	free chan struct{} // has an element for each lane in use

	mu   sync.Mutex
	idle []*lane
}

type lane struct{ device.Queue }

// onLane gives work to an empty queue, and waits for it.
func (p *processor) onLane(give func(device.Queue) error) (err error) {
	t := &p.lanes
	t.free <- struct{}{}
	defer func() { <-t.free }()
	t.mu.Lock()
	l := pop(&t.idle)
	t.mu.Unlock()
	if l == nil {
		l = new(lane)
		if l.Queue, err = p.driver.NewQueue(); err != nil {
			return p.wrap(err)
		}
	}
	err = errors.Join(give(l.Queue), l.Sync())
	t.mu.Lock()
	defer t.mu.Unlock()
	t.idle = append(t.idle, l)
	return p.wrap(err)
}

func (t *laneSet) close() error {
	var errs []error
	for _, l := range t.idle {
		errs = append(errs, l.Close())
	}
	return errors.Join(errs...)
}
