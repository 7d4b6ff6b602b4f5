package core

import "sync"

// Zeros is words of device memory that are zero, lent for one launch, which takes it as a []uint64.
// The launch may leave anything in them.
type Zeros struct {
	Elements[uint64]
	Span

	stock *zeroStock // nil unless the buffer is one of its blocks
}

// zeroStock holds a stream's blocks that are zero from the end of their last loan on. A block is cleared when it
// is used up, so that small operations share the cost of that, and each is a single launch.
type zeroStock struct {
	mu   sync.Mutex
	idle []*Zeros
}

const (
	zeroBlock = 2 << 20 // bytes
	zeroGrain = 128     // a loan has its own lines of the cache
)

// BorrowZeros lends n words until Return. If it cannot, the launch that takes them fails.
func (d *Device) BorrowZeros(n int) *Zeros {
	size := 8 * int64(n)
	if !d.valid() || size > zeroBlock/2 || d.recording() != nil { // a graph must clear them at each replay
		z := d.newZeros(size)
		z.Reach = n
		return z
	}
	stock := &d.stream.Load().zeros
	stock.mu.Lock()
	z := pop(&stock.idle)
	stock.mu.Unlock()
	if z == nil {
		z = d.newZeros(zeroBlock)
	}
	if z.Offset += (8*int64(z.Reach) + zeroGrain - 1) &^ (zeroGrain - 1); z.Offset+size > zeroBlock {
		z.Offset, z.Err = 0, d.Zero(z.Buffer)
	}
	z.stock, z.Reach = stock, n
	return z
}

// newZeros makes a buffer that no scope frees.
func (d *Device) newZeros(size int64) *Zeros {
	z := new(Zeros)
	if z.Err = d.enter(); z.Err != nil {
		return z
	}
	defer d.leave()
	var memory *block
	if memory, z.Err = d.allocateIn(d.region(), size); z.Err == nil {
		z.Buffer = d.newScratch(memory, size)
		z.Err = d.Zero(z.Buffer)
	}
	return z
}

// release frees the blocks that are not lent.
func (s *zeroStock) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, z := range s.idle {
		z.Buffer.Free()
	}
	s.idle = nil
}

// Return ends the loan, once the launch has been made.
func (z *Zeros) Return() {
	if s := z.stock; s != nil && z.Err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.idle = append(s.idle, z)
	} else if z.Buffer != nil {
		z.Buffer.Free()
	}
}
