// Command opencl times kernels on an OpenCL device beside their twins in OpenCL C.
//
// Each time is the least wall time of a launch and a synchronise, in rounds that take the rivals in turn.
// OpenCL C runs with Gander's groups and with the driver's own choice, and the faster one counts.
// Gander's checks are on, and all results must have the same bits.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
)

// A benchmark is a kernel that takes some scalars, and then arrays as large as its range. It writes the last.
type benchmark struct {
	name          string
	kernel        any
	rows, columns int
	scalars       []float32
	arrays        int
}

var benchmarks = []benchmark{
	{"saxpy", saxpy, 1, 1 << 24, []float32{0.5}, 2},
	{"saxpy", saxpy, 1, 1 << 20, []float32{0.5}, 2},
	{"stencil", stencil, 4096, 4096, nil, 2},
	{"stencil", stencil, 1024, 1024, nil, 2},
	{"mandelbrot", mandelbrot, 512, 512, []float32{3.0 / 512}, 1},
}

type trial struct {
	run    func() error
	result func() ([]float32, error)
}

func main() {
	name := flag.String("device", "opencl", "the device to time")
	rounds := flag.Int("rounds", 50, "how often to run each kernel")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*name, max(*rounds, 1)); err != nil {
		log.Fatal(err)
	}
}

func run(name string, rounds int) error {
	dev, err := gander.Open(name)
	if err != nil {
		return err
	}
	p, err := newPeer(dev)
	if err != nil {
		return err
	}
	fmt.Printf("%v\n%-24s %9s %14s %16s\n", dev, "microseconds", "Gander", "C, same groups", "C, driver's own")
	for _, b := range benchmarks {
		times, err := b.measure(dev, p, rounds)
		if err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
		fmt.Printf("%-24s %9d %14d %16d  %.2f× the time of OpenCL C\n", fmt.Sprintf("%s %d×%d", b.name, b.rows, b.columns),
			times[0].Microseconds(), times[1].Microseconds(), times[2].Microseconds(), float64(times[0])/float64(min(times[1], times[2])))
	}
	return dev.Close()
}

func (b benchmark) measure(dev *gander.Device, p *peer, rounds int) ([]time.Duration, error) {
	input := make([]float32, b.rows*b.columns)
	for i := range input {
		input[i] = float32(i*i%1009) / 1009
	}
	same, first := p.prepare(b, input, true)
	own, second := p.prepare(b, input, false)
	if err := errors.Join(first, second); err != nil {
		return nil, err
	}
	trials := []trial{b.prepare(dev, input), same, own}
	times := slices.Repeat([]time.Duration{time.Hour}, len(trials))
	for range 1 + rounds { // the first compiles
		for i, t := range trials {
			start := time.Now()
			if err := t.run(); err != nil {
				return nil, err
			}
			times[i] = min(times[i], time.Since(start))
		}
	}
	return times, agree(trials)
}

func (b benchmark) prepare(dev *gander.Device, input []float32) trial {
	var args []any
	for _, x := range b.scalars {
		args = append(args, x)
	}
	var last *array.Array[float32]
	for range b.arrays {
		last = array.From(dev, input)
		args = append(args, last)
	}
	grid := gander.Range(b.rows, b.columns)
	if b.rows == 1 {
		grid = gander.Range(b.columns)
	}
	return trial{
		run:    func() error { return errors.Join(gander.Launch(dev, grid, b.kernel, args...), dev.Sync()) },
		result: last.Read,
	}
}

func agree(trials []trial) error {
	want, err := trials[0].result()
	if err != nil {
		return err
	}
	for _, t := range trials[1:] {
		got, err := t.result()
		if err != nil {
			return err
		}
		if !slices.Equal(got, want) {
			return errors.New("the results of Gander and of OpenCL C differ")
		}
	}
	return nil
}
