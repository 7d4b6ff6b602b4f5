// Command arrays times array operations beside their peers: PyTorch, CuPy and CUB on a GPU, and NumPy and
// parallel Numba on the CPU. It then sets awkward layouts against the bandwidth of a copy.
//
// A time is the median wall time of one call, with the allocation of its result and a synchronise, in
// the quieter of two passes over all cases.
// Every result is checked first, while the peers load and compile; then each is timed alone.
package main

import (
	"embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"

	"github.com/gander-gpu/gander"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

var (
	deviceName = flag.String("device", "", "the device to time")
	only       = flag.String("run", "", "time only the cases that match this regular expression, as in 'sum.*x512'")
	withPeers  = flag.Bool("peers", true, "time the peers")
	compiled   = flag.Bool("compile", false, "time torch.compile too, which takes long to start")
	python     = flag.String("python", "python3", "an interpreter that has the peers")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	dev, err := gander.Open(*deviceName)
	if err != nil {
		return err
	}
	s := suiteFor(dev)
	cases, awkward := s.cases(dev, wanted), s.layouts(dev, wanted)
	var peers []*peer
	if *withPeers && len(cases) > 0 {
		dir, err := os.MkdirTemp("", "gander-bench")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		peers = startPeers(s, dir, cases)
	}
	all := append(cases[:len(cases):len(cases)], awkward...)
	for _, c := range all {
		c.check()
	}
	for _, p := range peers {
		<-p.ready
	}
	runtime.GC()
	for range passes {
		for _, c := range all {
			c.measure()
		}
	}
	var faults []error
	for _, c := range all {
		if c.err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", c.name, c.err))
		}
	}
	fmt.Println(dev)
	printLayouts(awkward)
	for _, p := range peers {
		p.measure()
	}
	printCases(cases, peers)
	return errors.Join(append(faults, dev.Close())...)
}
