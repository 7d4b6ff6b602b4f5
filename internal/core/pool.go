package core

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/device"
)

// block is memory, with the last work that uses it. That stays with it from one buffer to the next, so a
// block may be given out again at once.
type block struct {
	address  device.Address
	capacity int64
	id       int64 // work takes turns in this order, in which pinned memory comes first
	pool     *pool
	holders  atomic.Int32 // a buffer, and graphs
	// dispose, if not nil, gives back memory that is not the pool's, once no work uses it.
	dispose func()

	// turn is held while work is given, and while the host uses the memory.
	turn    sync.RWMutex
	wrote   mark
	reading sync.Mutex // lets those who share the turn change read
	read    []mark     // since then, one for each stream
}

// marks lists the work that may still use the block. The caller has it alone.
func (b *block) marks() []mark { return append([]mark{b.wrote}, b.read...) }

// all reports whether f holds for each of the block's marks.
func (b *block) all(f func(mark) bool) bool {
	return f(b.wrote) && !slices.ContainsFunc(b.read, func(m mark) bool { return !f(m) })
}

// release drops a holder of the block, which may be nil.
func (b *block) release() {
	switch {
	case b == nil || b.holders.Add(-1) > 0:
	case b.dispose != nil:
		b.dispose()
	default:
		b.pool.put(b)
	}
}

// MemoryStats is what a device's memory holds, in bytes.
type MemoryStats struct {
	InUse       int64
	Peak        int64
	Pooled      int64
	Limit       int64
	Total       int64
	Collections int64
}

// pool keeps freed blocks for the next allocation of their size.
type pool struct {
	driver device.Memory
	queued bool
	ids    atomic.Int64

	// growing is held by the one goroutine that takes memory from the driver, or makes room.
	growing sync.Mutex

	mu    sync.Mutex
	idle  map[int64][]*block
	all   map[*block]struct{} // nil once closed
	stats MemoryStats
	pacing
}

func (p *pool) init(driver device.Memory, info device.Info) {
	p.driver, p.queued, p.idle, p.all = driver, info.Queued, map[int64][]*block{}, map[*block]struct{}{}
	p.stats.Limit, p.stats.Total = info.Memory, info.Memory
}

// newBlock gives a block with one holder.
func (p *pool) newBlock(address device.Address, capacity int64) *block {
	b := &block{address: address, capacity: capacity, id: p.ids.Add(1), pool: p}
	b.holders.Store(1)
	return b
}

const smallestBlock = 256

// blockSize rounds a size up by at most a sixteenth, so that arrays of like sizes share blocks.
func blockSize(size int64) int64 {
	step := max(smallestBlock, int64(1)<<bits.Len64(uint64(size))>>5)
	return ceil.To(max(size, 1), step)
}

// reuse takes an idle block, the latest first, if all its marks are fit.
func (p *pool) reuse(capacity int64, fit func(mark) bool) *block {
	p.mu.Lock()
	defer p.mu.Unlock()
	list := p.idle[capacity]
	if p.stats.InUse+capacity > p.stats.Limit {
		return nil
	}
	for i, b := range slices.Backward(list) {
		if b.all(fit) {
			p.idle[capacity], p.stats.Pooled = slices.Delete(list, i, i+1), p.stats.Pooled-capacity
			p.count(capacity)
			b.holders.Store(1)
			return b
		}
	}
	return nil
}

func (p *pool) count(capacity int64) {
	p.stats.InUse += capacity
	p.stats.Peak = max(p.stats.Peak, p.stats.InUse)
	if p.taken += capacity; p.queued && p.background == nil && p.due() {
		p.collectInBackground()
	}
}

// grow takes a block from the driver, within the limit. The caller holds growing.
func (p *pool) grow(capacity int64) (*block, error) {
	if s := p.snapshot(); s.InUse+s.Pooled+capacity > s.Limit {
		return nil, ErrOutOfMemory
	}
	address, err := p.driver.Alloc(capacity)
	if err != nil {
		return nil, err
	}
	b := p.newBlock(address, capacity)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.all[b] = struct{}{}
	p.count(capacity)
	return b, nil
}

func (p *pool) put(b *block) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.all == nil {
		return
	}
	// The host's memory goes back to Go at once. A GPU's driver would wait for the device.
	if !p.queued && p.stats.hoarding() {
		_ = p.freeLocked(p.takeIdleLocked()) // Go's heap does not fail to take it
	}
	p.idle[b.capacity] = append(p.idle[b.capacity], b)
	p.stats.Pooled, p.stats.InUse = p.stats.Pooled+b.capacity, p.stats.InUse-b.capacity
	p.least = min(p.least, p.stats.InUse)
}

// hoarding reports whether the pool should give its idle blocks back before it takes more.
func (s MemoryStats) hoarding() bool { return s.Pooled > s.Limit/4 }

func (p *pool) takeIdle() []*block {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.takeIdleLocked()
}

func (p *pool) takeIdleLocked() (blocks []*block) {
	for _, list := range p.idle {
		blocks = append(blocks, list...)
	}
	clear(p.idle)
	p.stats.Pooled = 0
	return blocks
}

// free gives the driver a block that no work uses.
func (p *pool) free(b *block) error {
	p.mu.Lock()
	delete(p.all, b)
	p.mu.Unlock()
	return p.driver.Free(b.address)
}

func (p *pool) freeLocked(blocks []*block) (err error) {
	for _, b := range blocks {
		delete(p.all, b)
		err = cmp.Or(err, p.driver.Free(b.address))
	}
	return err
}

func (p *pool) snapshot() MemoryStats {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stats
}

func (p *pool) close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var own []*block
	for b := range p.all {
		if b.dispose == nil {
			own = append(own, b)
		}
	}
	err := p.freeLocked(own)
	p.all, p.idle, p.stats.InUse, p.stats.Pooled = nil, nil, 0, 0
	return err
}
