package core

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/gander-gpu/gander/internal/goroutine"
)

// output is where kernels print.
type output struct {
	mu     sync.Mutex
	to     io.Writer
	writer atomic.Uintptr // the goroutine that is in a call of to, and holds the lock
}

// Lines are written while work is being settled, so an operation of the writer would wait for itself.
var errInWriter = errors.New("gander: the writer that was given to SetOutput cannot use the device; pass the text to another goroutine")

// writing reports whether the program's writer has made the call.
func (o *output) writing() bool { return isCaller(&o.writer) }

// isCaller reports whether id holds that of the calling goroutine. It is quick if it holds none.
func isCaller(id *atomic.Uintptr) bool {
	held := id.Load()
	return held != 0 && held == goroutine.ID()
}

// SetOutput says where later launches print. It first waits for the lines of earlier ones.
func (d *Device) SetOutput(w io.Writer) {
	if !d.valid() {
		return
	}
	if w == nil {
		w = io.Discard
	}
	if d.enter() == nil {
		defer d.leave()
		_ = d.await(context.Background(), d.ledger.printing()...) // the device's next call fails too
	}
	if !d.output.writing() {
		d.output.mu.Lock()
		defer d.output.mu.Unlock()
	}
	d.output.to = w
}

// printing lists the launches whose lines have yet to be written.
func (l *ledger) printing() (marks []mark) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range l.entries {
		if e.kernel != nil && e.kernel.prints {
			marks = append(marks, e.mark)
		}
	}
	return marks
}

// print ignores a failure to write, as a program ignores that of fmt.Printf.
func (p *processor) print(text string) {
	if text == "" {
		return
	}
	o := &p.output
	o.mu.Lock()
	defer o.mu.Unlock()
	o.writer.Store(goroutine.ID())
	defer o.writer.Store(0)
	_, _ = io.WriteString(o.to, text)
}
