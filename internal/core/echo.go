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

	host []byte
}

const (
	echoWords = 8
	maxEchoes = 1024
)

// echoStock holds the echoes that no buffer has. As work runs in order, one may be given out again while
// an earlier launch has yet to write it.
type echoStock struct {
	once sync.Once
	mu   sync.Mutex
	idle []*Echo
}

// TakeEcho gives an echo for a new buffer, or nil if that would not gain. After the launch it must be attached.
func (b *Buffer) TakeEcho() *Echo {
	d := b.dev
	if !d.info.Queued || b.size == 0 || b.size > 8*echoWords || d.enter() != nil {
		return nil
	}
	defer d.leave()
	s := &d.echoes
	s.once.Do(func() { s.idle = d.newEchoes() })
	s.mu.Lock()
	defer s.mu.Unlock()
	last := len(s.idle) - 1
	if last < 0 {
		return nil
	}
	e := s.idle[last]
	s.idle = s.idle[:last]
	return e
}

// newEchoes gives none if the driver has no memory for them, which costs only time.
func (d *Device) newEchoes() []*Echo {
	address, words, err := d.driver.Signals(maxEchoes * echoWords)
	if err != nil {
		return nil
	}
	all := &Buffer{storage: &storage{dev: d, address: address, scratch: true}}
	all.users.Store(1)
	block, echoes := make([]Echo, maxEchoes), make([]*Echo, maxEchoes)
	for i := range block {
		block[i].Span = Span{Buffer: all, Offset: int64(8 * echoWords * i), Reach: echoWords}
		block[i].host, echoes[i] = wordBytes(words[i*echoWords:][:echoWords]), &block[i]
	}
	return echoes
}

// AttachEcho says that e, which may be nil, holds what the buffer does, until that is next used.
func (b *Buffer) AttachEcho(e *Echo) { b.echo.Store(e) }

func (s *storage) dropEcho() {
	if s.echo.Load() != nil {
		s.dev.echoes.put(s.echo.Swap(nil))
	}
}

func (s *echoStock) put(e *Echo) {
	if e != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.idle = append(s.idle, e)
	}
}

// download is the driver's, but takes the bytes from e unless that is nil.
func (s *storage) download(dst []byte, offset int64, e *Echo) error {
	if e == nil {
		return s.dev.driver.Download(dst, s.address+device.Address(offset))
	}
	err := s.dev.driver.Sync()
	copy(dst, e.host[offset:])
	return err
}
