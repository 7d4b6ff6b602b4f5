package device

// The interfaces in this file are what some devices have beyond [Device].

// Capturer is a device that can take a whole sequence of work in one call.
type Capturer interface {
	// Capture keeps the launches, copies, transfers and clearing that give puts on the queue, and runs none of it.
	Capture(give func(Queue) error) (Graph, error)
}

// Graph is captured work.
type Graph interface {
	Launch(q Queue) error
	Release()
}

// Peer is a device that may be able to read another's memory.
type Peer interface {
	// Reaches reports whether [Queue.Copy] takes a source on the other device.
	Reaches(other Device) bool
}

// Sharer is a device whose memory other code in the process can use.
type Sharer interface {
	// Within runs call with the device current, and with the driver's own name for the queue.
	Within(q Queue, call func(stream uintptr) error) error
	// Holds fails unless the bytes lie in one allocation that the device can reach.
	Holds(a Address, size int64) error
}

// EntryLoader is a device that loads code which Gander did not make.
type EntryLoader interface {
	// LoadEntry gives a kernel whose parameters lie at the given offsets of [Launch.Args].
	LoadEntry(code []byte, name string, offsets []int) (Kernel, error)
}
