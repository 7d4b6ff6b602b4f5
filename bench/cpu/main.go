// Command cpu times kernels on the cpu device, with each instruction set that the machine has, beside the
// plain Go loop on all cores and a twin in parallel Numba. Kernels that memory limits are set against a
// copy on all cores. Each time is the best of several, as other work on a machine only ever adds to it.
// Gander's checks are on, and its results are compared with plain Go's first.
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"log"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/device/cpu/cpusets"
)

//go:embed peers.py
var peerSource string

var (
	only   = flag.String("run", "", "time only what matches this regular expression: kernels, launch or compile")
	python = flag.String("python", "python3", "an interpreter that has NumPy and Numba")
	rounds = flag.Int("rounds", 7, "how many times each is timed")
	first  = flag.String("first", "", "time the first result of this process on this `device`, and nothing else")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	run := everything
	if *first != "" {
		run = func() error { return firstResult(*first) }
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func everything() error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	dev, err := gander.Open("cpu")
	if err != nil {
		return err
	}
	sets := cpusets.Available()
	fmt.Printf("%v, %d cores; milliseconds\n%-14s %8s %8s", dev, runtime.GOMAXPROCS(0), "", "Go", "Numba")
	for _, name := range sets {
		fmt.Printf(" | %8s %7s %7s", name, "× Go", "× Numba")
	}
	fmt.Println()
	for _, b := range benchmarks {
		if wanted.MatchString(b.name) {
			if err := b.report(sets); err != nil {
				return fmt.Errorf("%s: %w", b.name, err)
			}
		}
	}
	for _, name := range sets {
		if wanted.MatchString("launch") && err == nil {
			err = smallLaunch(name)
		}
		if wanted.MatchString("compile") && err == nil {
			err = compileTime(name)
		}
	}
	return err
}

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// report prints one row of the table.
func (b benchmark) report(sets []string) error {
	t := b.make()
	runs, rounds := []func() error{infallible(t.plain)}, *rounds
	if b.traffic > 0 {
		// These are short, and the most easily disturbed.
		runs[0], rounds = infallible(copier(b.traffic/2)), 10*rounds
	}
	for _, name := range sets {
		dev, err := gander.Open(name)
		if err != nil {
			return err
		}
		defer dev.Close() //nolint:errcheck // Every launch has been synchronised.
		launch, err := t.on(dev)
		if err != nil {
			return fmt.Errorf("on %s: %w", name, err)
		}
		runs = append(runs, launch)
	}
	runtime.GC()
	best, err := fastest(rounds, runs...)
	if err != nil {
		return err
	}
	base := millis(best[0])
	if b.traffic > 0 {
		fmt.Printf("%-14s copy %6.1f GB/s ", b.name, float64(b.traffic)/base/1e6)
		for _, d := range best[1:] {
			fmt.Printf(" | %8.2f %3.0f%% of a copy", millis(d), 100*base/millis(d))
		}
		fmt.Println()
		return nil
	}
	peer, ok := numba(b.name)
	figure := func(x float64) string {
		if !ok {
			return "missing"
		}
		return strconv.FormatFloat(x, 'f', 2, 64)
	}
	fmt.Printf("%-14s %8.2f %8s", b.name, base, figure(peer))
	for _, d := range best[1:] {
		fmt.Printf(" | %8.2f %7.1f %7s", millis(d), base/millis(d), figure(peer/millis(d)))
	}
	fmt.Println()
	return nil
}

// copier gives a function that copies that many bytes on all cores.
func copier(bytes int) func() {
	src, dst := make([]byte, bytes), make([]byte, bytes)
	for i := range src {
		src[i], dst[i] = byte(i), 1
	}
	return func() { inBlocks(bytes, func(from, to int) { copy(dst[from:to], src[from:to]) }) }
}

// numba times a kernel's twin, in milliseconds.
func numba(name string) (float64, bool) {
	cmd := exec.Command(*python, "-", name, strconv.Itoa(*rounds))
	cmd.Stdin = strings.NewReader(peerSource)
	out, err := cmd.Output()
	if err != nil {
		return 0, false
	}
	ms, err := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	return ms, err == nil
}
