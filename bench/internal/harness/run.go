package harness

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
	"slices"

	"github.com/gander-gpu/gander"
)

var (
	deviceName = flag.String("device", "", "the device to time")
	only       = flag.String("run", "", "time only the cases that match this regular expression, as in 'sum.*x512'")
	withPeers  = flag.Bool("peers", true, "time the peers")
	withSlow   = flag.Bool("compile", false, "time torch.compile too, which takes long to start")
	python     = flag.String("python", "python3", "an interpreter that has the peers")
)

// A Suite is what is timed on one device.
type Suite struct {
	Cases []Case // are set against the peers
	Peers []Peer

	Layouts []Case // are set against Copy alone; -run sees "layout " before their names
	Copy    Case   // a plain copy, which is needed if any case has Bytes
}

// Main reads the flags, runs the suite for the chosen device and prints its tables.
func Main(suiteFor func(dev *gander.Device) Suite) {
	flag.Parse()
	log.SetFlags(0)
	if err := run(suiteFor); err != nil {
		log.Fatal(err)
	}
}

func run(suiteFor func(dev *gander.Device) Suite) error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	dev, err := gander.Open(*deviceName)
	if err != nil {
		return err
	}
	s := suiteFor(dev)
	cases, layouts, plain := choose(s.Cases, "", wanted), choose(s.Layouts, "layout ", wanted), &benchmark{Case: s.Copy}
	all := slices.Concat(cases, layouts)
	if slices.ContainsFunc(all, func(b *benchmark) bool { return b.Bytes > 0 }) {
		all = append(all, plain)
	}
	var peers []*peer
	if *withPeers && len(cases) > 0 {
		dir, err := os.MkdirTemp("", "gander-bench")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		peers = startPeers(s.Peers, dir, cases)
	}
	for _, b := range all {
		b.check(dev)
	}
	for _, p := range peers {
		p.ready.Wait()
	}
	runtime.GC()
	for range passes {
		for _, b := range all {
			b.measure(dev)
		}
	}
	var faults []error
	for _, b := range all {
		if b.err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", b.Name, b.err))
		}
	}
	fmt.Println(dev)
	printLayouts(layouts, plain)
	for _, p := range peers {
		p.measure()
	}
	printCases(cases, peers, plain)
	return errors.Join(append(faults, dev.Close())...)
}

func choose(cases []Case, prefix string, wanted *regexp.Regexp) (chosen []*benchmark) {
	for _, c := range cases {
		if wanted.MatchString(prefix + c.Name) {
			chosen = append(chosen, &benchmark{Case: c})
		}
	}
	return chosen
}
