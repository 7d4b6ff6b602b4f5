package core

import (
	"sync"
	"sync/atomic"
)

// solo is the short way for the commonest launch: on a GPU with one stream, of a kernel that cannot
// panic, while nothing else is going on. One lock then does for those of all the blocks.
type solo struct {
	mu            sync.Mutex
	interruptions atomic.Int64
}

// interrupt sends launches the long way until resume, and waits for one that is on the short way.
func (s *solo) interrupt() *solo {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.interruptions.Add(1)
	return s
}

func (s *solo) resume() { s.interruptions.Add(-1) }

// launchSolo reports whether it has taken the launch.
func (p *processor) launchSolo(w *work) (done bool, err error) {
	if p.solo.interruptions.Load() != 0 || len(w.kernel.Sites) > 0 || p.profiler.on.Load() {
		return false, nil
	}
	p.solo.mu.Lock()
	defer p.solo.mu.Unlock()
	if p.solo.interruptions.Load() != 0 {
		return false, nil
	}
	if doubted, spoiled := w.trouble(); doubted || spoiled {
		return false, nil
	}
	w.Queue = p.own.queue
	err = w.kernel.Launch(&w.Launch)
	at := mark{p.own, p.own.issued.Add(1)}
	for _, s := range w.reads {
		s.noteRead(at)
	}
	for _, s := range w.writes {
		s.dropEcho()
		s.noteWrite(at)
	}
	return true, p.wrap(err)
}
