package cpu

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/target/x86"
	"github.com/gander-gpu/gander/internal/target/x86/isel"
)

type kernel struct {
	device   *cpu
	routines []routine
}

// routine is mapped code.
type routine struct {
	x86.Header
	code []byte
	pace atomic.Int64 // picoseconds that a unit of work took lately; zero before the first launch
}

func (d *cpu) Load(code []byte) (device.Kernel, error) {
	p, err := x86.Decode(code)
	if err != nil {
		return nil, err
	}
	k := &kernel{d, make([]routine, len(p.Routines))}
	for i, r := range p.Routines {
		k.routines[i].Header = r.Header
		if k.routines[i].code, err = mapCode(r.Code); err != nil {
			k.Release()
			return nil, err
		}
	}
	return k, nil
}

func (k *kernel) Release() {
	for i := range k.routines {
		if r := &k.routines[i]; r.code != nil {
			unmapCode(r.code)
			r.code = nil
		}
	}
}

// largeOutput is the size from which what a launch writes would leave the caches before anything read it.
const largeOutput = 24 << 20

// soloTime is how long a launch must be for helpers to gain more than it costs to call them.
const soloTime = 8 * time.Microsecond

// soloSteps is the number of pieces in which the caller runs a launch that it expects to be short,
// so that it can still call for help if it was wrong.
const soloSteps = 4

func (k *kernel) Launch(l *device.Launch) error {
	r := &k.routines[0]
	if 2*l.Extent[2] <= int(r.Lanes) && l.Extent[1] > 1 {
		r = &k.routines[len(k.routines)-1]
	}
	t := task{routine: r, args: l.Args, shared: l.Shared, units: r.Units(l.Extent, l.Groups), streaming: isel.Cache}
	if int64(l.Extent[0])*int64(l.Extent[1])*int64(l.Extent[2])*r.Streamed >= largeOutput {
		t.streaming = isel.Stream
	}
	total := t.units[0] * t.units[1] * t.units[2]
	workers := min(int64(runtime.GOMAXPROCS(0)), total, k.device.Size()/t.scratchBytes())
	if workers == 0 {
		return fmt.Errorf("the private variables of a group take %d bytes: %w", t.scratchBytes(), device.ErrOutOfMemory)
	}
	w := takeWorker(&t)
	defer w.release()
	if workers == 1 {
		w.run(&t, 0, total)
		return nil
	}

	start, pace, done := time.Now(), r.pace.Load(), int64(0)
	if pace > 0 && total < 1000*int64(soloTime)/pace {
		for step := ceil.Div(total, soloSteps); done < total && (done == 0 || time.Since(start) < 2*soloTime); {
			step = min(step, total-done)
			w.run(&t, done, step)
			done += step
		}
	}
	own := done
	if done < total {
		own += k.device.crew.share(w, &t, done, total, workers)
	}
	// The estimate rises at once and falls by halves, as a launch that is wrongly run alone loses more.
	r.pace.Store(max(1000*int64(time.Since(start))/max(own, 1), pace/2, 1))
	return nil
}
