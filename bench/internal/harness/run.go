package harness

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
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
func OnGPU(dev *gander.Device) bool { return slices.Contains([]string{"cuda", "hip"}, KindOf(dev)) }

// KindOf gives the name of a device without its number.
func KindOf(dev *gander.Device) string { return regexp.MustCompile(`^\w*`).FindString(dev.Name()) }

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
	var rounds []*round
	faults := []error{timeAlone(dev, nil, []*benchmark{hardware.copy, hardware.launch})}
	for _, s := range suites {
		r := &round{Suite: s, cases: choose(s.Name, s.Cases, o.Only), layouts: choose(s.Name, s.Layouts, o.Only)}
		if o.Peers && len(r.cases) > 0 {
			r.peers = startPeers(s.Peers, dir, r.cases, o)
		}
		if all := slices.Concat(r.cases, r.layouts); len(all) > 0 {
			fmt.Fprintf(os.Stderr, "%s: %d cases\n", s.Name, len(all))
			faults = append(faults, timeAlone(dev, r.peers, all))
		}
		rounds = append(rounds, r)
	}
	return errors.Join(append(faults, publish(w, dev, rounds, hardware, o))...)
}

// timeAlone checks the cases while the peers get ready, and then times Gander and each peer in turn.
// Suites do not overlap, as all their inputs would not fit a card.
func timeAlone(dev *gander.Device, peers []*peer, all []*benchmark) error {
	for _, b := range all {
		b.err = b.Check(dev)
	}
	faults := []error{dev.Trim()}
	for _, p := range peers {
		p.ready.Wait()
	}
	for range passes {
		for _, b := range all {
			b.measure(dev)
		}
	}
	for _, b := range all {
		if b.err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", b.Name, b.err))
		}
	}
	faults = append(faults, dev.Trim())
	for _, p := range peers {
		p.measure()
	}
	return errors.Join(faults...)
}

func choose(suite string, cases []Case, wanted *regexp.Regexp) (chosen []*benchmark) {
	for _, c := range cases {
		if wanted.MatchString(suite + "/" + c.Name) {
			chosen = append(chosen, &benchmark{Case: c})
		}
	}
	return chosen
}
