package mpi

import (
	"encoding/binary"
	"sync"
	"unsafe"

	"github.com/gander-gpu/gander/internal/native"
)

// Limits of messages.
const (
	MaxNote = 8 << 10 // bytes
	MaxTag  = 32767   // which the standard promises
)

// A note begins with its sender and its size, which spares knowing the layout of MPI_Status.
const noteTag, noteHeader = 0, 8

// begin has the thread make a call whose last two parameters are a communicator and a request.
func (w *World) begin(done func(), f native.Func, args ...uintptr) {
	w.submit(func() {
		r := &request{done: done}
		w.pending = append(w.pending, r)
		f.CallWith(append(args, w.lib.world, uintptr(unsafe.Pointer(&r.handle))))
	})
}

func (w *World) run(f native.Func, args ...uintptr) {
	done := make(chan struct{})
	w.begin(func() { close(done) }, f, args...)
	<-done
}

// Post sends a copy of a note to a rank, and does not wait.
func (w *World) Post(to int, note []byte) {
	message := w.Alloc(noteHeader + len(note))
	binary.LittleEndian.PutUint32(message, uint32(w.Rank))
	binary.LittleEndian.PutUint32(message[4:], uint32(len(note)))
	copy(message[noteHeader:], note)
	w.begin(func() { w.Free(message) }, w.lib.isend, address(message), uintptr(len(message)), w.lib.bytes, uintptr(to), noteTag)
}

// Listen has notes delivered while wait runs. At other times they come only while a message is under way.
func (w *World) Listen(wait func()) {
	w.listeners.Add(1)
	defer w.listeners.Add(-1)
	w.rouse()
	wait()
}

// Message is one end of a transfer. Here and below, memory comes from [World.Alloc] and is under 2 GiB.
type Message struct {
	Memory   []byte
	Peer     int
	Tag      int // from 1 to MaxTag
	Incoming bool
}

// Transfer sends and receives messages, all at once.
func (w *World) Transfer(messages ...Message) {
	var all sync.WaitGroup
	all.Add(len(messages))
	for _, m := range messages {
		f := w.lib.isend
		if m.Incoming {
			f = w.lib.irecv
		}
		w.begin(all.Done, f, address(m.Memory), uintptr(len(m.Memory)), w.lib.bytes, uintptr(m.Peer), uintptr(m.Tag))
	}
	all.Wait()
}

// Broadcast copies the root's memory to that of all ranks.
func (w *World) Broadcast(memory []byte, root int) {
	w.run(w.lib.ibcast, address(memory), uintptr(len(memory)), w.lib.bytes, uintptr(root))
}

// AllGather fills dst with the src of each rank in turn.
func (w *World) AllGather(dst, src []byte) { w.blocks(w.lib.iallgather, dst, src) }

// AllToAll sends block r of src to rank r, and receives block r of dst from it.
func (w *World) AllToAll(dst, src []byte) { w.blocks(w.lib.ialltoall, dst, src) }

func (w *World) blocks(f native.Func, dst, src []byte) {
	size := uintptr(len(dst) / w.Size)
	w.run(f, address(src), size, w.lib.bytes, address(dst), size, w.lib.bytes)
}
