package cpu

import (
	"sync"
	"unsafe"

	"github.com/gander-gpu/gander/internal/target/x86/gang"
	"github.com/gander-gpu/gander/internal/target/x86/isel"
)

// task is what all workers of a launch need to know.
type task struct {
	*routine
	args      []byte
	shared    int64
	units     [3]int64
	streaming uintptr
}

const cacheLine = 64

// sharedBytes is how much of a worker's memory the code may clear.
func (t *task) sharedBytes() int64 { return (t.shared + gang.SharedStep - 1) &^ (gang.SharedStep - 1) }

func (t *task) scratchBytes() int64 {
	return 2*isel.Margin + cacheLine + t.sharedBytes() + int64(t.Gangs)*t.FrameBytes
}

// worker is the memory in which generated code runs: a group's shared memory, then a frame for each
// gang. It is on the heap, so private arrays of any size are safe, and the goroutine's stack is not used.
type worker struct {
	scratch []byte
	call    gang.Call
}

var idleWorkers = sync.Pool{New: func() any { return new(worker) }}

func takeWorker(t *task) *worker {
	w := idleWorkers.Get().(*worker)
	if n := t.scratchBytes(); int64(len(w.scratch)) < n {
		w.scratch = make([]byte, n)
	}
	return w
}

func (w *worker) release() { idleWorkers.Put(w) }

func address[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// run does count units, from number first on.
func (w *worker) run(t *task, first, count int64) {
	w.call = gang.Call{Units: t.units, Count: count, SharedBytes: t.shared}
	for axis := 2; first > 0; axis-- {
		first, w.call.First[axis] = first/t.units[axis], first%t.units[axis]
	}
	shared := w.scratch[isel.Margin+-address(&w.scratch[0])%cacheLine:]
	frames, entry := shared[t.sharedBytes():], address(&t.code[t.Entry])
	frame := func(i int32) *isel.Frame { return (*isel.Frame)(unsafe.Pointer(&frames[int64(i)*t.FrameBytes])) }
	next := address(frame(0))
	for i := t.Gangs - 1; i >= 0; i-- {
		*frame(i) = isel.Frame{
			Resume: entry, Next: next, Args: address(&t.args[0]), Shared: address(&shared[0]),
			Params: [2]uintptr{address(&w.call), uintptr(i)}, Streaming: t.streaming,
		}
		next = address(frame(i))
	}
	execute(entry, frame(0))
}
