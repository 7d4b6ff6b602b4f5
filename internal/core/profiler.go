package core

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/profile"
	"github.com/gander-gpu/gander/internal/registry"
)

// label names work in a profile. Only a transfer has bytes.
type label struct {
	name  string
	bytes int64
}

// title names a kernel with the program's own functions among its arguments, which tell the uses of
// a library kernel apart.
func title(kernel string, funcs []reflect.Value) string {
	var names []string
	for _, f := range funcs {
		symbol := runtime.FuncForPC(f.Pointer()).Name()
		dir, name := path.Split(symbol)
		pkg, _, _ := strings.Cut(name, ".")
		if name = strings.ReplaceAll(name, "[...]", ""); !inLibrary(dir+pkg) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return kernel
	}
	return kernel + "(" + strings.Join(names, ", ") + ")"
}

func inLibrary(pkg string) bool {
	module := strings.TrimSuffix(reflect.TypeFor[Device]().PkgPath(), "internal/core")
	dir, ours := strings.CutPrefix(pkg, module)
	return ours && registry.IsLibrary(dir+"/")
}

// profiler times work while a profile is being taken. At other times it costs the load of a flag.
type profiler struct {
	on atomic.Bool

	mu       sync.Mutex
	profiles []*profile.Profile
	timings  []timing
	origin   device.Event // which happened at originAt
	originAt time.Time
	files    *profile.Files // for the first of profiles, if not nil
	err      error          // the first failure, which must not fail the work that is timed
}

// timing is work whose events may not have happened yet.
type timing struct {
	profile.Span
	begin, end device.Event
	done       mark
	profiles   []*profile.Profile
}

// maxTimings is how many of them pile up before the profiler looks which are done.
const maxTimings = 1024

func (p *processor) span(kind profile.Kind, what label, track string) profile.Span {
	return profile.Span{Kind: kind, Name: what.name, Track: track, Bytes: what.bytes, Memory: p.memory.snapshot().InUse}
}

// beginTiming gives the function to call once the driver has the work.
func (p *processor) beginTiming(s *stream, what label) (end func()) {
	kind := profile.Kernel
	if what.bytes > 0 {
		kind = profile.Transfer
	}
	t := timing{Span: p.span(kind, what, fmt.Sprint("stream ", s.number))}
	var err, endErr error
	t.begin, err = s.queue.Mark(true)
	return func() {
		t.end, endErr = s.queue.Mark(true)
		if p.info.Queued {
			t.done = mark{s, s.issued.Add(1)}
		}
		r := &p.profiler
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.note(err, endErr) {
			return
		}
		t.profiles = r.profiles
		r.timings = append(r.timings, t)
		if n := len(r.timings); n%maxTimings == 0 {
			r.timings[n/2].done.ready()
			r.note(t.done.record())
			r.collect()
		}
	}
}

// note keeps the first error, and reports whether there was one.
func (r *profiler) note(errs ...error) bool {
	err := errors.Join(errs...)
	if r.err == nil {
		r.err = err
	}
	return err != nil
}

// timeOnHost counts what the caller has done since start.
func (p *processor) timeOnHost(kind profile.Kind, what label, start time.Time) {
	r := &p.profiler
	if !r.on.Load() {
		return
	}
	s := p.span(kind, what, "host")
	s.Start, s.Duration = start, time.Since(start)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, taken := range r.profiles {
		taken.Add(s)
	}
	if kind == profile.Transfer { // which may be the last thing that the program does
		r.update()
	}
}

// collectTimings counts the work that is known to be done.
func (p *processor) collectTimings() {
	if r := &p.profiler; r.on.Load() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.collect()
	}
}

func (r *profiler) collect() {
	r.timings = slices.DeleteFunc(r.timings, func(t timing) bool {
		if !t.done.passed() {
			return false
		}
		defer t.begin.Release()
		defer t.end.Release()
		start, err := t.begin.Since(r.origin)
		duration, durationErr := t.end.Since(t.begin)
		if t.Start, t.Duration = r.originAt.Add(start), duration; !r.note(err, durationErr) {
			for _, taken := range t.profiles {
				if slices.Contains(r.profiles, taken) {
					taken.Add(t.Span)
				}
			}
		}
		return true
	})
	r.update()
}

func (r *profiler) update() {
	if r.files != nil {
		r.note(r.files.Update(r.profiles[0]))
	}
}

// startProfile also sets the device's clock by the host's.
func (p *processor) startProfile() (*profile.Profile, error) {
	taken := profile.New(p.name + " (" + p.info.Model + ")")
	r := &p.profiler
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.profiles) == 0 {
		var origin device.Event
		if err := p.onLane(func(q device.Queue) (err error) {
			origin, err = q.Mark(true)
			return err
		}); err != nil {
			return nil, err
		}
		if r.origin != nil {
			r.origin.Release()
		}
		r.origin, r.originAt, r.err = origin, time.Now(), nil
	}
	r.profiles = append(slices.Clip(r.profiles), taken)
	r.on.Store(true)
	return taken, nil
}

// Profile runs f, waits for the device, and gives what all goroutines had it do meanwhile.
func (d *Device) Profile(f func() error) (taken *profile.Profile, err error) {
	if f == nil {
		return nil, errors.New("gander: the function is nil")
	}
	if err := d.enter(); err != nil {
		return nil, err
	}
	taken, err = d.startProfile()
	if d.leave(); err != nil {
		return nil, err
	}
	defer func() {
		if d.enter() == nil {
			defer d.leave()
			err = errors.Join(err, d.finish(context.Background(), d.streams.list()...))
		}
		r := &d.profiler
		r.mu.Lock()
		defer r.mu.Unlock()
		r.profiles = slices.DeleteFunc(slices.Clone(r.profiles), func(other *profile.Profile) bool { return other == taken })
		r.on.Store(len(r.profiles) > 0)
		err = errors.Join(err, d.wrap(r.err))
	}()
	return taken, f()
}

// profileToFiles profiles the device until it is closed, if dir is not empty.
func (p *processor) profileToFiles(dir string) error {
	if _, hidden := p.driver.(borrowed); hidden || dir == "" {
		return nil
	}
	if _, err := p.startProfile(); err != nil {
		return err
	}
	files, err := profile.Create(dir, p.name)
	if err != nil {
		return fmt.Errorf("gander: GANDER_PROFILE: %w", err)
	}
	p.profiler.files = files
	return nil
}

func (p *processor) closeProfiler() error {
	r := &p.profiler
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.origin != nil {
		r.origin.Release()
	}
	if r.files == nil {
		return nil
	}
	fmt.Fprintf(os.Stderr, "%vThis table is in %s, and the trace beside it.\n", r.profiles[0], r.files.Table)
	if r.note(r.files.Close()); r.err != nil {
		return fmt.Errorf("gander: GANDER_PROFILE: %w", r.err)
	}
	return nil
}
