package interpdevice

import (
	"errors"
	"sync"
	"time"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
)

// memory gives queues that do their work as late as a GPU may, so that tests see a missing wait.
type memory struct {
	*host.Memory
	mu sync.Mutex // guards all queues and events, and is held while they work
}

type queue struct {
	*memory
	work []func() error
	done int // pieces of work that have been taken from the list
}

func (m *memory) NewQueue() (device.Queue, error) { return &queue{memory: m}, nil }

func (q *queue) add(work func() error) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.work = append(q.work, work)
	return nil
}

// runTo does the first n pieces of work that the queue was ever given.
func (q *queue) runTo(n int) (err error) {
	for q.done < n {
		next := q.work[0]
		q.work[0], q.work, q.done = nil, q.work[1:], q.done+1
		err = errors.Join(err, next())
	}
	return err
}

func (q *queue) Sync() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.runTo(q.done + len(q.work))
}

func (q *queue) Zero(a device.Address, size int64) error {
	return q.add(func() error { return host.Queue{}.Zero(a, size) })
}

func (q *queue) Copy(dst, src device.Address, size int64) error {
	return q.add(func() error { return host.Queue{}.Copy(dst, src, size) })
}

func (q *queue) Upload(dst device.Address, src []byte) error {
	return q.add(func() error { return host.Queue{}.Upload(dst, src) })
}

func (q *queue) Download(dst []byte, src device.Address) error {
	return q.add(func() error { return host.Queue{}.Download(dst, src) })
}

func (q *queue) After(e device.Event) error {
	other := e.(*event)
	return q.add(func() error { return other.queue.runTo(other.place) })
}

func (*queue) Close() error { return nil }

type event struct {
	queue *queue
	place int
	at    time.Time
	polls int
}

// patience is how often an event is polled before the work ahead of it runs.
const patience = 50

func (q *queue) Mark(bool) (device.Event, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	e := &event{queue: q, place: q.done + len(q.work) + 1}
	q.work = append(q.work, func() error {
		e.at = time.Now()
		return nil
	})
	return e, nil
}

func (e *event) Done() (done bool, err error) {
	e.queue.mu.Lock()
	defer e.queue.mu.Unlock()
	if e.polls++; e.polls > patience {
		err = e.queue.runTo(e.place)
	}
	return e.queue.done >= e.place, err
}

func (e *event) Wait() error {
	e.queue.mu.Lock()
	defer e.queue.mu.Unlock()
	return e.queue.runTo(e.place)
}

func (e *event) Since(earlier device.Event) (time.Duration, error) {
	e.queue.mu.Lock()
	defer e.queue.mu.Unlock()
	from := earlier.(*event).at
	if from.IsZero() || e.at.IsZero() {
		return 0, errors.New("an event is timed before it has happened")
	}
	return e.at.Sub(from), nil
}

func (*event) Release() {}

type graph []func() error

// Capture implements device.Capturer.
func (m *memory) Capture(give func(device.Queue) error) (device.Graph, error) {
	q := &queue{memory: m}
	err := give(q)
	return graph(q.work), err
}

func (g graph) Launch(on device.Queue) error {
	q := on.(*queue)
	q.mu.Lock()
	defer q.mu.Unlock()
	q.work = append(q.work, g...)
	return nil
}

func (graph) Release() {}
