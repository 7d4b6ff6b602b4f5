package kernels

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/gpu"
)

// launchCost times a launch, and on an NVIDIA GPU the bare call of the driver from Go beside it.
func launchCost(w io.Writer, dev *gander.Device) (err error) {
	x, y := array.Zeros[float32](dev, 256), array.Zeros[float32](dev, 256)
	calls := []*call{
		{name: "an empty kernel", launch: func() error { return gander.Launch(dev, gander.Range(256), nothing) }, sync: dev.Sync},
		{name: "saxpy", launch: func() error { return gander.Launch(dev, gander.Range(256), saxpy, float32(x.Len()), x, y) }, sync: dev.Sync},
	}
	if harness.KindOf(dev) == "cuda" {
		bare, release, failure := bareCall()
		if failure != nil {
			return failure
		}
		defer func() { err = errors.Join(err, release()) }()
		calls = slices.Insert(calls, 0, bare)
	}
	for range 201 { // in turn, so that all see the same state of the machine
		for _, c := range calls {
			err = errors.Join(err, c.sample())
		}
	}
	for _, c := range calls {
		_, _ = fmt.Fprintf(w, "launch of %s: %.2f µs, with a synchronise %.2f µs, %d allocations\n", c.name, micros(median(c.alone)), micros(median(c.synced)), slices.Min(c.allocations))
	}
	return err
}

func bareCall() (_ *call, release func() error, err error) {
	card, err := gpu.CUDA.Open(0)
	if err != nil {
		return nil, nil, err
	}
	queue, err := card.NewQueue()
	if err != nil {
		return nil, nil, err
	}
	bare, err := card.Load([]byte(".version 8.1\n.target sm_75\n.address_size 64\n.visible .entry bare(.param .b64 a) { ret; }\n"))
	if err != nil {
		return nil, nil, err
	}
	one := device.Launch{Queue: queue, Group: [3]int{1, 1, 256}, Groups: [3]int{1, 1, 1}, Args: make([]byte, 8)}
	return &call{name: "the driver alone", launch: func() error { return bare.Launch(&one) }, sync: queue.Sync}, func() error {
		bare.Release()
		return errors.Join(queue.Close(), card.Close())
	}, nil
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
