package core

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"weak"
)

// kernelCache holds what a device has compiled.
type kernelCache struct {
	// recent spares most launches the lock and the map.
	recent [64]atomic.Pointer[signature]

	mu         sync.RWMutex
	signatures map[funcID]*signature // the program's functions bound these
	// Programs can be made without end. When young is full it takes the place of old, whose
	// programs are dropped unless they have been used since.
	young, old map[string]*program
	loaded     map[int]func() // how to release each thing that the driver has loaded
	loads      int
}

// generation is how many programs the cache is sure to keep. It keeps at most twice as many.
const generation = 2048

func (c *kernelCache) init() {
	c.signatures, c.young, c.loaded = map[funcID]*signature{}, map[string]*program{}, map[int]func(){}
}

func (c *kernelCache) signature(id funcID) (*signature, error) {
	recent := &c.recent[(id.code^uintptr(id.typ))>>5%uintptr(len(c.recent))]
	if sig := recent.Load(); sig != nil && sig.id == id {
		return sig, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.signatures[id] == nil {
		sig, err := newSignature(id)
		if err != nil {
			return nil, err
		}
		c.signatures[id] = sig
	}
	recent.Store(c.signatures[id])
	return c.signatures[id], nil
}

// program finds a program, or makes one that is yet to be compiled.
func (c *kernelCache) program(key []byte) *program {
	c.mu.RLock()
	p := c.young[string(key)]
	c.mu.RUnlock()
	if p != nil {
		return p
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if p = c.young[string(key)]; p != nil {
		return p
	}
	if p = c.old[string(key)]; p == nil {
		p = &program{key: string(key)}
	}
	if len(c.young) >= generation {
		c.young, c.old = map[string]*program{}, c.young
	}
	c.young[p.key] = p
	return p
}

// releaseWith calls release once owner has been dropped and the work given before that is done, or at Close.
func releaseWith[T any](p *processor, owner *T, release func()) {
	c := &p.kernels
	c.mu.Lock()
	defer c.mu.Unlock()
	c.loads++
	c.loaded[c.loads] = release
	// The device may hold the owner, and a cleanup that held the device would keep both for ever.
	dev := weak.Make(p)
	runtime.AddCleanup(owner, func(key int) {
		if p := dev.Value(); p != nil {
			p.later(func() { p.unload(key) })
		}
	}, c.loads)
}

func (p *processor) unload(key int) {
	if p.finish(context.Background(), p.streams.list()...) != nil {
		return
	}
	c := &p.kernels
	c.mu.Lock()
	release := c.loaded[key]
	delete(c.loaded, key)
	c.mu.Unlock()
	release()
}

func (c *kernelCache) release() {
	for _, release := range c.loaded {
		release()
	}
	for i := range c.recent {
		c.recent[i].Store(nil)
	}
	c.init()
	c.old = nil
}
