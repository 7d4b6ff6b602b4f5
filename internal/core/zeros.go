package core

import "sync"

// Zeros is words of device memory that are zero, lent for one launch, which takes it as a []uint64.
// The launch may leave anything in them.
type Zeros struct {
	Elements[uint64]
	Span

	dev *Device // nil unless the buffer is a block of its stock
}

// zeroStock holds blocks that are zero from the end of their last loan on. A block is cleared when it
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
	if d == nil || size > zeroBlock/2 {
		z := d.newZeros(size)
		z.Reach = n
		return z
	}
	z := d.zeros.take()
	if z == nil {
		z = d.newZeros(zeroBlock)
	}
	if z.Offset += (8*int64(z.Reach) + zeroGrain - 1) &^ (zeroGrain - 1); z.Offset+size > zeroBlock {
		z.Offset, z.Err = 0, z.Buffer.Zero()
	}
	z.dev, z.Reach = d, n
	return z
}

func (d *Device) newZeros(size int64) *Zeros {
	z := new(Zeros)
	if z.Buffer, z.Err = d.Alloc(size); z.Err == nil {
		z.Buffer.scratch, z.Err = true, z.Buffer.Zero()
	}
	return z
}

func (s *zeroStock) take() (z *Zeros) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if last := len(s.idle) - 1; last >= 0 {
		z, s.idle = s.idle[last], s.idle[:last]
	}
	return z
}

// Return ends the loan, once the launch has been made.
func (z *Zeros) Return() {
	if z.dev != nil && z.Err == nil {
		s := &z.dev.zeros
		s.mu.Lock()
		defer s.mu.Unlock()
		s.idle = append(s.idle, z)
	} else if z.Buffer != nil {
		z.Buffer.Free()
	}
}
