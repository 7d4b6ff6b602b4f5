package core

import (
	"errors"
	"math/bits"
	"sync"

	"github.com/gander-gpu/gander/internal/device"
)

// pool keeps freed blocks for the next allocation of their size. A block may be given out again at
// once: a device either runs its work in order, or has finished it before the block is freed.
type pool struct {
	driver    device.Memory
	idleLimit int64
	slack     int64 // how far the memory in use may grow, beyond doubling, between collections

	mu             sync.Mutex
	idle           map[int64][]device.Address
	all            map[device.Address]bool // nil once closed
	idleSize, used int64
	least          int64 // of used, since the last collection
}

const smallestBlock = 256

// blockSize rounds a size up by at most a sixteenth, so that arrays of like sizes share blocks.
func blockSize(size int64) int64 {
	step := max(smallestBlock, int64(1)<<bits.Len64(uint64(size))>>5)
	return (max(size, 1) + step - 1) / step * step
}

// errCrowded asks for a collection before the pool takes more from the driver.
var errCrowded = errors.New("the pool is crowded")

func (p *pool) get(size int64, collected bool) (device.Address, error) {
	size = blockSize(size)
	p.mu.Lock()
	defer p.mu.Unlock()
	if collected {
		p.least = p.used
	}
	if list := p.idle[size]; len(list) > 0 {
		p.idle[size], p.idleSize, p.used = list[:len(list)-1], p.idleSize-size, p.used+size
		return list[len(list)-1], nil
	}
	if !collected && p.used > 2*p.least+p.slack {
		return 0, errCrowded
	}
	a, err := p.driver.Alloc(size)
	if errors.Is(err, device.ErrOutOfMemory) && p.idleSize > 0 {
		if err = p.trim(); err == nil {
			a, err = p.driver.Alloc(size)
		}
	}
	if err == nil {
		p.all[a], p.used = true, p.used+size
	}
	return a, err
}

func (p *pool) put(a device.Address, size int64) {
	size = blockSize(size)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.all == nil {
		return
	}
	if p.idleSize > p.idleLimit {
		_ = p.trim() // a driver that cannot free will fail the next operation too
	}
	p.idle[size], p.idleSize, p.used = append(p.idle[size], a), p.idleSize+size, p.used-size
	p.least = min(p.least, p.used)
}

// trim gives the idle blocks back to the driver.
func (p *pool) trim() (err error) {
	for _, list := range p.idle {
		for _, a := range list {
			delete(p.all, a)
			if failure := p.driver.Free(a); err == nil {
				err = failure
			}
		}
	}
	clear(p.idle)
	p.idleSize = 0
	return err
}

func (p *pool) inUse() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.used
}

func (p *pool) close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.idle)
	for a := range p.all {
		p.idle[0] = append(p.idle[0], a)
	}
	err := p.trim()
	p.all = nil
	return err
}
