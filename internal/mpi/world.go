package mpi

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/gander-gpu/gander/internal/native"
)

// World is this process's connection to the others. Its methods are safe for concurrent use, but all
// ranks must make their collective calls in one order, and Close comes last.
type World struct {
	Rank, Size int
	LocalRank  int // among the ranks that can share memory with this one

	lib     *library
	deliver func(from int, note []byte)

	mu        sync.Mutex
	queue     []func() // for the thread to run
	wake      chan struct{}
	listeners atomic.Int32

	// Only the thread uses these.
	pending []*request
	inbox   []byte
	flag    int32
	status  [statusSize / 8]uint64
	stopped bool

	dismissSentry func()
}

var started atomic.Bool

// Start joins the job of a process that is [Launched]. Notes from other ranks go to deliver, in the order in
// which each rank posted them. It must not block or keep the bytes.
func Start(deliver func(from int, note []byte)) (*World, error) {
	patience, err := startPatience()
	if err != nil {
		return nil, err
	}
	if started.Swap(true) {
		return nil, errors.New("MPI lets a process join its job only once")
	}
	w := &World{deliver: deliver, wake: make(chan struct{}, 1)}
	result := make(chan error, 1)
	go func() {
		runtime.LockOSThread()
		var err error
		native.KeepSignals(func() { err = w.start(findLauncher()) })
		if result <- err; err == nil {
			w.serve()
		}
		select {} // a thread that ends would run the library's destructors
	}()
	select {
	case err := <-result:
		if err != nil {
			return nil, err
		}
		return w, nil
	case <-time.After(patience):
		// MPICH's launcher does not notice a rank that exits with status 0 before it joins.
		return nil, fmt.Errorf("not all ranks joined within %v: one may have exited first; if they need longer, set GANDER_MPI_WAIT", patience)
	}
}

func startPatience() (time.Duration, error) {
	text := os.Getenv("GANDER_MPI_WAIT")
	if text == "" {
		return 5 * time.Minute, nil
	}
	patience, err := time.ParseDuration(text)
	if err != nil || patience <= 0 {
		return 0, fmt.Errorf("GANDER_MPI_WAIT is %q, and must be a positive duration such as 10m", text)
	}
	return patience, nil
}

func (w *World) start(by *launcher) (err error) {
	if w.lib, err = load(by); err != nil {
		return err
	}
	l := w.lib
	rank, _ := number(by.rank)
	if w.dismissSentry, err = postSentry(rank); err != nil { // a network's driver may not survive a later fork
		return err
	}
	var already, provided int32
	if l.initialized.Call(uintptr(unsafe.Pointer(&already))); already != 0 {
		return errors.New("other code in this process has started MPI")
	}
	if code := int32(l.initThread.Call(0, 0, threadFunneled, uintptr(unsafe.Pointer(&provided)))); code != 0 {
		return fmt.Errorf("%s did not start (error %d); %s", l.name, code, advice)
	}
	ask := func(f native.Func, comm uintptr) int {
		var n int32
		f.Call(comm, uintptr(unsafe.Pointer(&n)))
		return int(n)
	}
	w.Rank, w.Size = ask(l.commRank, l.world), ask(l.commSize, l.world)
	if err := by.confirm(w.Rank, w.Size); err != nil {
		return err
	}
	var machine uintptr
	l.commSplitType.Call(l.world, uintptr(l.typeShared), uintptr(w.Rank), l.noInfo, uintptr(unsafe.Pointer(&machine)))
	w.LocalRank = ask(l.commRank, machine)
	l.commFree.Call(uintptr(unsafe.Pointer(&machine)))
	w.inbox = w.Alloc(noteHeader + MaxNote)
	return nil
}

// Library names the kind of MPI.
func (w *World) Library() string { return w.lib.name }

// Alloc gives memory for messages. It comes from the C library, since MPI may register it with a network
// card, and would not learn that Go had returned its pages to the system.
func (w *World) Alloc(size int) []byte {
	address := w.lib.malloc.Call(uintptr(max(size, 1)))
	if address == 0 {
		w.Abort(fmt.Errorf("no memory for a message of %d bytes", size))
	}
	return unsafe.Slice(native.Pointer[byte](address), max(size, 1))[:size]
}

// Free gives back what Alloc gave.
func (w *World) Free(memory []byte) { w.lib.free.Call(address(memory)) }

func address(memory []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(memory))) }

// Abort ends the whole job, for a failure that would leave other ranks waiting. It does not return.
func (w *World) Abort(cause error) {
	fmt.Fprintf(os.Stderr, "gander: rank %d ends the job: %v\n", w.Rank, cause)
	w.submit(func() { w.lib.abort.Call(w.lib.world, 1) })
	time.Sleep(5 * time.Second)
	os.Exit(1)
}

// Close ends MPI. All notes must have been delivered.
func (w *World) Close() {
	done := make(chan struct{})
	w.submit(func() {
		for len(w.pending) > 0 {
			w.poll()
		}
		native.KeepSignals(func() { w.lib.finalize.Call() })
		w.dismissSentry()
		w.Free(w.inbox)
		w.stopped = true
		close(done)
	})
	<-done
}
