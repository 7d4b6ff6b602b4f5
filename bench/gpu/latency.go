package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
)

// launchCost times single calls: of Launch alone, in bursts that fit the driver's queue, and with a Sync.
func launchCost(dev *gander.Device, peers map[string]float64) error {
	const burst, bursts = 200, 201
	x, y := array.Zeros[float32](dev, 256), array.Zeros[float32](dev, 256)
	for _, c := range []struct {
		name   string
		launch func() error
	}{
		{"empty", func() error { return gander.Launch(dev, gander.Range(256), nothing) }},
		{"saxpy", func() error { return gander.Launch(dev, gander.Range(256), saxpy, float32(x.Len()), x, y) }},
	} {
		err := c.launch()
		alone, synced := make([]time.Duration, bursts), make([]time.Duration, burst*10)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for i := range alone {
			start := time.Now()
			for range burst {
				err = errors.Join(err, c.launch())
			}
			alone[i] = time.Since(start)
			err = errors.Join(err, dev.Sync())
		}
		runtime.ReadMemStats(&after)
		for i := range synced {
			start := time.Now()
			err = errors.Join(err, c.launch(), dev.Sync())
			synced[i] = time.Since(start)
		}
		if err != nil {
			return err
		}
		fmt.Printf("launch %s: %.2f µs (cuLaunchKernel from C: %.2f), with Sync %.2f µs (%.2f), %.3f allocations\n",
			c.name, micros(median(alone))/burst, peers["enqueue "+c.name], micros(median(synced)), peers["launch "+c.name],
			float64(after.Mallocs-before.Mallocs)/(burst*bursts))
	}
	return nil
}

// firstResults starts this program anew, with empty caches and then with the caches that this leaves.
func firstResults() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	for range 3 {
		dir, err := os.MkdirTemp("", "gander-bench")
		if err != nil {
			return err
		}
		for _, cache := range []string{"cold", "warm"} {
			cmd := exec.Command(self, "-first")
			cmd.Env = append(os.Environ(), "GANDER_CACHE="+dir+"/gander", "CUDA_CACHE_PATH="+dir+"/driver")
			out, failure := cmd.CombinedOutput()
			fmt.Printf("first result, %s: %s", cache, out)
			err = errors.Join(err, failure)
		}
		if err = errors.Join(err, os.RemoveAll(dir)); err != nil {
			return err
		}
	}
	return nil
}

func firstResult(dev *gander.Device, opening time.Duration) error {
	start := time.Now()
	x, y := array.From(dev, []float32{1, 2, 3}), array.From(dev, []float32{4, 5, 6})
	if err := gander.Launch(dev, gander.Range(3), saxpy, float32(2), x, y); err != nil {
		return err
	}
	got, err := y.Read()
	if err == nil && [3]float32(got) != [3]float32{6, 9, 12} {
		err = fmt.Errorf("saxpy gives %v", got)
	}
	fmt.Printf("%.1f ms after the driver's start of %.0f ms\n", micros(time.Since(start))/1000, micros(opening)/1000)
	return err
}
