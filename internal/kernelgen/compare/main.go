package compare

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gander-gpu/gander"
	_ "github.com/gander-gpu/gander/internal/device/cpu/cpusets"       // the devices "avx2" and "avx512"
	_ "github.com/gander-gpu/gander/internal/device/opencl/opencltest" // the devices "opencl-checked" and others
	_ "github.com/gander-gpu/gander/internal/interp/interpdevice"      // the device "interp"
	"github.com/gander-gpu/gander/internal/kernelgen"
	_ "github.com/gander-gpu/gander/internal/wave" // the devices "wave:32" and "wave:64"
)

// A subject is a compiled kernel.
type subject struct {
	seed     uint64
	name     string
	function any
}

var subjects []subject

// Add makes Main test function, which takes the arguments of the kernel of the given seed.
func Add(seed uint64, name string, function any) {
	subjects = append(subjects, subject{seed, name, function})
}

// Main tests the kernels that were added. It prints "NAME on DEVICE: KIND: details" for each failure,
// and a count. It exits with status 1 if a kernel failed, and 2 if not all could be tested.
func Main() {
	var r run
	workers := flag.Int("j", runtime.GOMAXPROCS(0), "test this many kernels at a time")
	only := flag.String("only", ".*", "test only the kernels whose whole names match this `pattern`, such as k17 or k.*7")
	flag.BoolVar(&r.verbose, "v", false, "name each kernel as it starts, to find one that crashes")
	flag.DurationVar(&r.patience, "timeout", 2*time.Minute, "give up if one kernel takes this long")
	flag.Parse()
	r.devices = flag.Args()
	wanted, err := regexp.Compile("^(" + *only + ")$")
	if err != nil {
		fatal("%v", err)
	}
	r.queue = slices.DeleteFunc(subjects, func(s subject) bool { return !wanted.MatchString(s.name) })
	if len(r.devices) == 0 || len(r.queue) == 0 || *workers < 1 {
		fatal("usage: %s [flags] DEVICE...; it needs a device, a kernel and a worker; -h lists the flags", os.Args[0])
	}

	start := time.Now()
	var wg sync.WaitGroup
	for range min(*workers, len(r.queue)) {
		wg.Go(r.work)
	}
	wg.Wait()
	fmt.Printf("%d of %d kernels failed in %.1f s; %d of %d launches panic in Go\n",
		r.failed.Load(), len(r.queue), time.Since(start).Seconds(), r.panics.Load(), r.launches.Load())
	if r.failed.Load() > 0 {
		os.Exit(1)
	}
}

func fatal(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
	os.Exit(2)
}

// A run is what the workers share.
type run struct {
	devices  []string
	queue    []subject
	verbose  bool
	patience time.Duration

	taken, failed, launches, panics atomic.Int64
}

// work tests kernels until none is left. It opens devices of its own, so that Sync reports its
// launches alone.
func (r *run) work() {
	var devices []*gander.Device
	for _, name := range append([]string{"go"}, r.devices...) {
		dev, err := gander.Open(name)
		if err != nil {
			fatal("%v", err)
		}
		defer dev.Close() //nolint:errcheck // Every launch has been waited for and judged.
		devices = append(devices, dev)
	}
	for i := r.taken.Add(1); i <= int64(len(r.queue)); i = r.taken.Add(1) {
		s := r.queue[i-1]
		if r.verbose {
			fmt.Fprintln(os.Stderr, s.name)
		}
		watchdog := time.AfterFunc(r.patience, func() { fatal("%s has not ended after %v", s.name, r.patience) })
		if !r.test(s, devices[0], devices[1:]) {
			r.failed.Add(1)
		}
		watchdog.Stop()
	}
}

// test prints each device's first difference from the reference, and reports whether there was none.
func (r *run) test(s subject, reference *gander.Device, devices []*gander.Device) bool {
	failed := make([]bool, len(devices))
	k := kernelgen.Generate(s.seed)
	for n, launch := range k.Launches() {
		report := func(device, difference string) {
			fmt.Printf("%s on %s: %s (launch %d, range %v, group %v)\n", s.name, device, difference, n, launch.Range, launch.Group)
		}
		want := execute(reference, s.function, launch)
		if want.panic != nil && !k.MayPanic {
			want.err = fmt.Errorf("the kernel was made not to panic: %w", want.panic)
		}
		if want.err != nil {
			report("go", want.errorLine())
			return false
		}
		r.launches.Add(1)
		if want.panic != nil {
			r.panics.Add(1)
		}
		for i, dev := range devices {
			if failed[i] {
				continue
			}
			if difference := execute(dev, s.function, launch).differsFrom(want); difference != "" {
				report(r.devices[i], difference)
				failed[i] = true
			}
		}
	}
	return !slices.Contains(failed, true)
}
