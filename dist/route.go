package dist

import (
	"cmp"

	"github.com/gander-gpu/gander/internal/mpi"
)

// route moves data once the ranks have agreed to.
type route interface {
	// transfer sends and receives vectors of one length and type, all at once.
	transfer(legs ...leg) error
	broadcast(v vector, root int) error
	// allGather fills dst with the src of each rank in turn.
	allGather(dst, src vector) error
	// allToAll fills block r of dst with rank r's block for this rank. The blocks of src are as long as those
	// of dst, as far as src goes.
	allToAll(dst, src vector) error
}

// leg is one end of a transfer.
type leg struct {
	vector
	peer, tag int
	incoming  bool
}

// hostRoute passes data through the host's memory and MPI, a part at a time, so that an array of any size
// needs little of that memory, and MPI's counts stay far below 2 GiB.
type hostRoute struct{ *Job }

// A part has partSize bytes, divided among the ranks where each has a block, down to minBlockSize.
var partSize, minBlockSize = 4 << 20, 32 << 10

// A block ends in a word that is not 0 if its sender could not read its array, as when another goroutine has
// just freed it. The sender goes on to the end all the same, so that nobody is left waiting.
const blockTrailer = 8

// passage is one use of a hostRoute.
type passage struct {
	memory  []byte
	stride  int // from block to block
	start   int // the first element of this part
	count   int // the elements in this part
	failure error
}

// inParts calls step for each part of n elements, with memory for that many blocks to send, and as many to receive.
func (r hostRoute) inParts(n, elemSize, blocks int, step func(p *passage)) error {
	if n*elemSize == 0 {
		return nil
	}
	most := min(n, max(1, max(partSize/blocks, minBlockSize)/elemSize))
	p := &passage{stride: (most*elemSize+7)&^7 + blockTrailer}
	p.memory = r.world.Alloc(2 * blocks * p.stride)
	defer r.world.Free(p.memory)
	for ; p.start < n; p.start += most {
		p.count = min(most, n-p.start)
		step(p)
	}
	return p.failure
}

func (p *passage) blocks(first, n int) []byte { return p.memory[first*p.stride:][:n*p.stride] }

// load fills a block with this part of the elements of v from offset, as far as v goes.
func (p *passage) load(block int, v vector, offset int) {
	memory, start := p.blocks(block, 1), min(offset+p.start, v.Len())
	n := min(p.count, v.Len()-start)
	err := v.read(memory, start, n)
	if clear(memory[n*v.elemSize():]); err != nil {
		clear(memory)
		memory[len(memory)-1], p.failure = 1, cmp.Or(p.failure, err)
	}
}

// store is the reverse of load, for a block that a rank has sent.
func (p *passage) store(block int, v vector, offset, from int) {
	memory := p.blocks(block, 1)
	switch {
	case p.failure != nil:
	case memory[len(memory)-1] != 0:
		p.failure = &RankError{from, "its array failed during the transfer"}
	default:
		p.failure = v.write(memory, offset+p.start, p.count)
	}
}

func (r hostRoute) transfer(legs ...leg) error {
	if len(legs) == 0 {
		return nil
	}
	messages := make([]mpi.Message, len(legs))
	// The parts must have one size on all ranks, however many legs each has.
	return r.inParts(legs[0].Len(), legs[0].elemSize(), maxLegs/2, func(p *passage) {
		for i, l := range legs {
			messages[i] = mpi.Message{Memory: p.blocks(i, 1), Peer: l.peer, Tag: l.tag, Incoming: l.incoming}
			if !l.incoming {
				p.load(i, l, 0)
			}
		}
		r.world.Transfer(messages...)
		for i, l := range legs {
			if l.incoming {
				p.store(i, l, 0, l.peer)
			}
		}
	})
}

// maxLegs is that of a halo exchange: both ways on both sides.
const maxLegs = 4

func (r hostRoute) broadcast(v vector, root int) error {
	if r.size == 1 {
		return nil
	}
	return r.inParts(v.Len(), v.elemSize(), 1, func(p *passage) {
		if r.rank == root {
			p.load(0, v, 0)
		}
		if r.world.Broadcast(p.blocks(0, 1), root); r.rank != root {
			p.store(0, v, 0, root)
		}
	})
}

func (r hostRoute) allGather(dst, src vector) error {
	if r.size == 1 {
		return dst.assign(src)
	}
	return r.inParts(src.Len(), src.elemSize(), r.size, func(p *passage) {
		p.load(r.size, src, 0)
		r.world.AllGather(p.blocks(0, r.size), p.blocks(r.size, 1))
		for rank := range r.size {
			p.store(rank, dst, rank*src.Len(), rank)
		}
	})
}

func (r hostRoute) allToAll(dst, src vector) error {
	each := dst.Len() / r.size
	return r.inParts(each, src.elemSize(), r.size, func(p *passage) {
		for rank := range r.size {
			p.load(r.size+rank, src, rank*each)
		}
		r.world.AllToAll(p.blocks(0, r.size), p.blocks(r.size, r.size))
		for rank := range r.size {
			p.store(rank, dst, rank*each, rank)
		}
	})
}
