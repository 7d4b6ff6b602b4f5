package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
)

// smallLaunch times saxpy on a thousand elements, with a synchronise.
func smallLaunch(name string) error {
	const n, batch = 1000, 1000
	dev, err := gander.Open(name)
	if err != nil {
		return err
	}
	x, y := array.From(dev, random(n, between(0, 1))), array.Zeros[float32](dev, n)
	launch := launcher(dev, gander.Range(n), saxpy, float32(2), x, y)
	best, err := fastest(*rounds, func() (err error) {
		for i := 0; i < batch && err == nil; i++ {
			err = launch()
		}
		return err
	})
	if err != nil {
		return err
	}
	allocations := testing.AllocsPerRun(batch, func() { err = launch() })
	if err != nil {
		return err
	}
	fmt.Printf("%-8s small launch: %v, %v allocations\n", name, best[0]/batch, allocations)
	return dev.Close()
}

// compileTime starts this program again with no cache, and reports the best of its first results.
func compileTime(name string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	best := time.Duration(math.MaxInt64)
	for range *rounds {
		cmd := exec.Command(self, "-first", name)
		cmd.Env, cmd.Stderr = append(os.Environ(), "GANDER_CACHE=off"), os.Stderr
		out, err := cmd.Output()
		if err != nil {
			return err
		}
		d, err := time.ParseDuration(string(out))
		if err != nil {
			return err
		}
		best = min(best, d)
	}
	fmt.Printf("%-8s first launch of a 100-line kernel in a new process, no cache: %v\n", name, best.Round(10*time.Microsecond))
	return nil
}

// firstResult prints the time of the ray tracer's first launch, which is nearly all compilation.
func firstResult(name string) error {
	const side, samples = 8, 2
	dev, err := gander.Open(name)
	if err != nil {
		return err
	}
	spheres := []sphere{{vec{0, 0, 4}, vec{1, 0.2, 0.2}, 1, 0.4}, {vec{0, -101, 4}, vec{0.5, 0.5, 0.5}, 100, 0.2}}
	lights := []vec{{5, 5, 0}, {-5, 8, 2}}
	pixels := array.Zeros[uint32](dev, side*side)
	launch := launcher(dev, gander.Range(side, side).Group(1, 64), render, side, samples, array.From(dev, spheres), array.From(dev, lights), pixels)
	best, err := fastest(1, launch)
	if err != nil {
		return err
	}
	got, err := pixels.Read()
	for i, p := range got {
		if want := pixel(spheres, lights, side, samples, i/side, i%side); p != want {
			return fmt.Errorf("pixel %d is %#x, and plain Go gives %#x", i, p, want)
		}
	}
	fmt.Print(best[0])
	return err
}
