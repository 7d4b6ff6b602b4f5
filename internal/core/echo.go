package core

import (
	"sync"

	"github.com/gander-gpu/gander/internal/device"
)

// An Echo is a few words of the host's memory, which a launch takes as a []uint64. A kernel that fills
// a small buffer stores the same bytes there, and reading the buffer then takes no transfer.
type Echo struct {
	Elements[uint64]
	Span

	host  []byte
	stock *echoStock
}

const (
	echoWords = 8
	maxEchoes = 256
)

// echoStock holds a stream's echoes that no buffer has. One may be given out again while an earlier
// launch has yet to write it, as work on a block runs in order.
type echoStock struct {
	once sync.Once
	mu   sync.Mutex
	idle []*Echo
}

// TakeEcho gives an echo for a new buffer, or nil if that would not gain. After the launch it must be attached.
func (d *Device) TakeEcho(b *Buffer) *Echo {
	if !d.info.Queued || b.size == 0 || b.size > 8*echoWords || d.recording() != nil || d.enter() != nil {
		return nil
	}
	defer d.leave()
	s := &d.stream.Load().echoes
	s.once.Do(func() { s.idle = d.newEchoes(s) })
	s.mu.Lock()
	defer s.mu.Unlock()
	return pop(&s.idle)
}

// newEchoes gives none if the driver has no memory for them, which costs only time.
func (p *processor) newEchoes(stock *echoStock) []*Echo {
	address, words, err := p.driver.Signals(maxEchoes * echoWords)
	if err != nil {
		return nil
	}
	echoes := make([]*Echo, maxEchoes)
	for i := range echoes {
		b := p.newScratch(p.memory.newBlock(address+device.Address(8*echoWords*i), 8*echoWords), 8*echoWords)
		echoes[i] = &Echo{Span: Span{Buffer: b, Reach: echoWords}, host: wordBytes(words[i*echoWords:][:echoWords]), stock: stock}
	}
	return echoes
}

// AttachEcho says that e, which may be nil, holds what the buffer does, until that is next used.
func (b *Buffer) AttachEcho(e *Echo) { b.echo.Store(e) }

func (s *storage) dropEcho() {
	if s.echo.Load() != nil {
		s.echo.Swap(nil).release()
	}
}

func (e *Echo) release() {
	if e != nil {
		e.stock.mu.Lock()
		defer e.stock.mu.Unlock()
		e.stock.idle = append(e.stock.idle, e)
	}
}
