package mpi

import (
	"encoding/binary"
	"runtime"
	"slices"
	"time"
	"unsafe"
)

// MPI moves data only while it is being called, and has nothing to sleep on. So the thread polls while
// anyone waits: at once at first, and then seldom enough that a long wait costs next to nothing.
const (
	eagerPolling = 2 * time.Millisecond
	pollInterval = 500 * time.Microsecond
)

// request is an operation that the library has begun.
type request struct {
	handle uintptr // room for either family's MPI_Request
	done   func()
}

// submit has the thread run f.
func (w *World) submit(f func()) {
	w.mu.Lock()
	w.queue = append(w.queue, f)
	w.mu.Unlock()
	w.rouse()
}

func (w *World) rouse() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *World) serve() {
	var batch []func()
	for active := time.Now(); ; {
		w.mu.Lock()
		batch, w.queue = w.queue, batch[:0]
		w.mu.Unlock()
		for _, f := range batch {
			f()
		}
		if clear(batch); w.stopped {
			return
		}
		finished := w.poll()
		if finished || len(batch) > 0 {
			active = time.Now()
		}
		switch {
		case len(w.pending) == 0 && w.listeners.Load() == 0:
			<-w.wake
		case finished:
			runtime.Gosched() // a launcher may have bound the process to one core
		case time.Since(active) < eagerPolling:
			w.lib.yield.Call()
		default:
			select {
			case <-w.wake:
			case <-time.After(pollInterval):
			}
		}
	}
}

// poll delivers the notes that have come and ends the requests that are done. It reports whether there were any.
func (w *World) poll() (finished bool) {
	l, flag, status := w.lib, uintptr(unsafe.Pointer(&w.flag)), uintptr(unsafe.Pointer(&w.status))
	for {
		if l.iprobe.Call(uintptr(l.anySource), noteTag, l.world, flag, status); w.flag == 0 {
			break
		}
		l.recv.Call(address(w.inbox), uintptr(len(w.inbox)), l.bytes, uintptr(l.anySource), noteTag, l.world, status)
		from, size := binary.LittleEndian.Uint32(w.inbox), binary.LittleEndian.Uint32(w.inbox[4:])
		w.deliver(int(from), w.inbox[noteHeader:][:size])
		finished = true
	}
	w.pending = slices.DeleteFunc(w.pending, func(r *request) bool {
		if l.test.Call(uintptr(unsafe.Pointer(&r.handle)), flag, status); w.flag != 0 {
			r.done()
			finished = true
		}
		return w.flag != 0
	})
	return finished
}
