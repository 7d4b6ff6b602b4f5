package harness

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/kernel"
)

// A Suite is what is timed on one device.
type Suite struct {
	Name    string
	Cases   []Case // are set against the peers, and the hardware's limit
	Layouts []Case // are set against that limit alone
	Peers   []Peer
	Reports []Report
}

// A Report is a measurement that is no single time. It writes its own lines.
type Report struct {
	Name  string
	Write func(w io.Writer, dev *gander.Device) error
}

// Options says what to run.
type Options struct {
	Only   *regexp.Regexp // is matched with "suite/case"
	Peers  bool
	Slow   bool // the peers that compile for long, too
	Python string
	Out    string // a folder for the results, if not empty
}

// OnGPU tells which sizes and peers suit a device.
func OnGPU(dev *gander.Device) bool { return slices.Contains([]string{"cuda", "hip"}, kindOf(dev)) }

func kindOf(dev *gander.Device) string { return regexp.MustCompile(`^\w*`).FindString(dev.Name()) }

// A round is a suite that is being run.
type round struct {
	Suite
	cases, layouts []*benchmark
	peers          []*peer
}

// limits is what the hardware can do.
type limits struct{ copy, launch *benchmark }

func nothing(kernel.Thread) {}

func limitsOf(dev *gander.Device) limits {
	bytes := 1 << 26
	if OnGPU(dev) {
		bytes = 1 << 29
	}
	return limits{
		copy: &benchmark{Case: Case{Name: "copy", Bytes: 2 * float64(bytes), Prepare: func(in *Inputs) Trial {
			return Timed(Tabulate(in, Uniform, bytes/4).Eval, Equals(bytes/4, Uniform))
		}}},
		launch: &benchmark{Case: Case{Name: "launch", Prepare: func(in *Inputs) Trial {
			return InPlace(func() error { return gander.Launch(in.Device, gander.Range(1), nothing) }, in.Device.Sync)
		}}},
	}
}

// Run checks and times the chosen cases, and writes their tables.
func Run(w io.Writer, dev *gander.Device, suites []Suite, o Options) (err error) {
	dir, err := os.MkdirTemp("", "gander-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	hardware := limitsOf(dev)
	all := []*benchmark{hardware.copy, hardware.launch}
	var rounds []*round
	for _, s := range suites {
		r := &round{Suite: s, cases: choose(s.Name, s.Cases, o.Only), layouts: choose(s.Name, s.Layouts, o.Only)}
		if o.Peers && len(r.cases) > 0 {
			r.peers = startPeers(s.Peers, dir, r.cases, o)
		}
		rounds, all = append(rounds, r), slices.Concat(all, r.cases, r.layouts)
	}
	progress := func(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
	progress("checking %d cases", len(all))
	for _, b := range all {
		b.err = b.Check(dev)
	}
	for _, r := range rounds {
		for _, p := range r.peers {
			p.ready.Wait()
		}
	}
	runtime.GC()
	progress("timing Gander")
	for range passes {
		for _, b := range all {
			b.measure(dev)
		}
	}
	faults := []error{dev.Trim()}
	for _, b := range all {
		if b.err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", b.Name, b.err))
		}
	}
	for _, r := range rounds {
		for _, p := range r.peers {
			progress("timing %s in %s", p.Name, r.Name)
			p.measure()
		}
	}
	return errors.Join(append(faults, publish(w, dev, rounds, hardware, o))...)
}

func choose(suite string, cases []Case, wanted *regexp.Regexp) (chosen []*benchmark) {
	for _, c := range cases {
		if wanted.MatchString(suite + "/" + c.Name) {
			chosen = append(chosen, &benchmark{Case: c})
		}
	}
	return chosen
}
