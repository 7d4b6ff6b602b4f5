package kernels

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/gpu"
)

// launchCost times a launch beside the bare call of the driver, from Go.
func launchCost(w io.Writer, dev *gander.Device) error {
	card, err := gpu.CUDA.Open(0)
	if err != nil {
		return err
	}
	queue, err := card.NewQueue()
	if err != nil {
		return err
	}
	bare, err := card.Load([]byte(".version 8.1\n.target sm_75\n.address_size 64\n.visible .entry bare(.param .b64 a) { ret; }\n"))
	if err != nil {
		return err
	}
	one := device.Launch{Queue: queue, Group: [3]int{1, 1, 256}, Groups: [3]int{1, 1, 1}, Args: make([]byte, 8)}
	x, y := array.Zeros[float32](dev, 256), array.Zeros[float32](dev, 256)
	calls := []*call{
		{name: "the driver alone", launch: func() error { return bare.Launch(&one) }, sync: queue.Sync},
		{name: "an empty kernel", launch: func() error { return gander.Launch(dev, gander.Range(256), nothing) }, sync: dev.Sync},
		{name: "saxpy", launch: func() error { return gander.Launch(dev, gander.Range(256), saxpy, float32(x.Len()), x, y) }, sync: dev.Sync},
	}
	for range 201 { // in turn, so that all see the same state of the machine
		for _, c := range calls {
			err = errors.Join(err, c.sample())
		}
	}
	for _, c := range calls {
		_, _ = fmt.Fprintf(w, "launch of %s: %.2f µs, with a synchronise %.2f µs, %d allocations\n", c.name, micros(median(c.alone)), micros(median(c.synced)), slices.Min(c.allocations))
	}
	bare.Release()
	return errors.Join(err, queue.Close(), card.Close())
}

func micros(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

type call struct {
	name          string
	launch, sync  func() error
	alone, synced []time.Duration
	allocations   []uint64 // of each burst
}

// sample times a burst of launches that fits the driver's queue, and then launches that are each waited for.
func (c *call) sample() (err error) {
	const burst = 200
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	for i := 0; i < burst && err == nil; i++ {
		err = c.launch()
	}
	alone := time.Since(start) / burst
	runtime.ReadMemStats(&after)
	c.alone, c.allocations = append(c.alone, alone), append(c.allocations, after.Mallocs-before.Mallocs)
	err = errors.Join(err, c.sync())
	for range 11 {
		start := time.Now()
		err = errors.Join(err, c.launch(), c.sync())
		c.synced = append(c.synced, time.Since(start))
	}
	return err
}

// firstResults starts this program anew, with empty caches and then with the caches that this leaves.
func firstResults(w io.Writer, dev *gander.Device) error {
	for range 3 {
		dir, err := os.MkdirTemp("", "gander-bench")
		if err != nil {
			return err
		}
		for _, cache := range []string{"cold", "warm"} {
			cmd, failure := newProcess.Command(dev.Name())
			if failure != nil {
				return failure
			}
			cmd.Env = append(os.Environ(), "GANDER_CACHE="+dir+"/gander", "CUDA_CACHE_PATH="+dir+"/driver")
			out, failure := cmd.CombinedOutput()
			_, _ = fmt.Fprintf(w, "first result, %s: %s", cache, out)
			err = errors.Join(err, failure)
		}
		if err = errors.Join(err, os.RemoveAll(dir)); err != nil {
			return err
		}
	}
	return nil
}

var newProcess = harness.NewRole("first-result", firstResult)

func firstResult(args []string) error {
	start := time.Now()
	dev, err := gander.Open(args[0])
	if err != nil {
		return err
	}
	opening, start := time.Since(start), time.Now()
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
