// Command gpu times kernels on an NVIDIA GPU beside their twins in CUDA C, which it builds with nvcc.
// Each time is the median wall time of a launch and a synchronise. Gander's checks are on, and its
// results are compared with plain Go's first.
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gander-gpu/gander"
)

//go:embed peers.cu
var peerSource []byte

func main() {
	name := flag.String("device", "cuda", "the device to time")
	only := flag.String("run", "", "time only the kernels whose names match this regular expression")
	first := flag.Bool("first", false, "time the first result of this process, and nothing else")
	flag.Parse()
	log.SetFlags(0)

	start := time.Now()
	dev, err := gander.Open(*name)
	if err == nil && *first {
		err = firstResult(dev, time.Since(start))
	} else if err == nil {
		err = run(dev, *only)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func micros(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

func run(dev *gander.Device, only string) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	peers, err := runPeers()
	if err != nil {
		fmt.Println("CUDA C is missing:", err)
	}
	fmt.Printf("%v\n%-26s %10s %10s\n", dev, "", "Gander µs", "peer µs")
	for _, b := range benchmarks() {
		if !wanted.MatchString(b.name) {
			continue
		}
		d, err := b.run(dev)
		if err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
		fmt.Printf("%-26s %10.1f", b.name, micros(d))
		switch peer, ok := peers[b.peer]; {
		case !ok:
			fmt.Println("    missing")
		case b.traffic > 0:
			fmt.Printf(" %10.1f  %.0f%% of a copy's bandwidth\n", peer, 100*b.traffic*peer/micros(d))
		default:
			fmt.Printf(" %10.1f  %.2f× the time of CUDA C\n", peer, micros(d)/peer)
		}
	}
	if !wanted.MatchString("launch") {
		return nil
	}
	if err := launchCost(dev, peers); err != nil {
		return err
	}
	return firstResults()
}

// runPeers gives the microseconds of each line of peers.cu. Like Go, it rounds a*b+c twice.
func runPeers() (map[string]float64, error) {
	dir, err := os.MkdirTemp("", "gander-bench")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	text, program := filepath.Join(dir, "peers.cu"), filepath.Join(dir, "peers")
	if err := os.WriteFile(text, peerSource, 0o600); err != nil {
		return nil, err
	}
	if out, err := exec.Command("nvcc", "-O3", "-fmad=false", "-arch=native", "-o", program, text, "-lcuda").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, out)
	}
	out, err := exec.Command(program).CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, out)
	}
	times := map[string]float64{}
	for line := range strings.Lines(string(out)) {
		name, number, _ := strings.Cut(strings.TrimSpace(line), "=")
		if times[name], err = strconv.ParseFloat(number, 64); err != nil {
			return nil, err
		}
	}
	return times, nil
}
