package main

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
)

// trial is a benchmark with its data.
type trial struct {
	plain func()
	// on checks a first launch against the first run of plain, and gives a function that launches again.
	on func(dev *gander.Device) (launch func() error, err error)
}

func newTrial[T comparable](want []T, plain func(), prepare func(*gander.Device, *array.Array[T]) func() error) trial {
	return newTrialFunc(want, func(got, want T) bool { return got == want }, plain, prepare)
}

// newTrialFunc runs plain once, to fill want. The kernel's output starts as zeros, as want does.
func newTrialFunc[T any](want []T, agree func(got, want T) bool, plain func(), prepare func(*gander.Device, *array.Array[T]) func() error) trial {
	plain()
	return trial{plain, func(dev *gander.Device) (func() error, error) {
		out := array.Zeros[T](dev, len(want))
		launch := prepare(dev, out)
		if err := launch(); err != nil {
			return nil, err
		}
		got, err := out.Read()
		for i := range got {
			if !agree(got[i], want[i]) {
				return nil, fmt.Errorf("element %d is %v, and plain Go gives %v", i, got[i], want[i])
			}
		}
		return launch, err
	}}
}

func launcher(dev *gander.Device, grid gander.Grid, kernel any, args ...any) func() error {
	return func() error { return errors.Join(gander.Launch(dev, grid, kernel, args...), dev.Sync()) }
}

// inParallel calls f for 0 to n-1 on all cores, each taking the next number when it is free.
func inParallel(n int, f func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				f(i)
			}
		})
	}
	workers.Wait()
}

// inBlocks is inParallel for light work.
func inBlocks(n int, f func(from, to int)) {
	blocks := 8 * runtime.GOMAXPROCS(0)
	inParallel(blocks, func(i int) { f(n*i/blocks, n*(i+1)/blocks) })
}

// fastest gives the shortest time of each function. They take turns, so that all meet the same weather.
func fastest(rounds int, runs ...func() error) ([]time.Duration, error) {
	best := make([]time.Duration, len(runs))
	for i := range best {
		best[i] = math.MaxInt64
	}
	for range rounds {
		for i, run := range runs {
			start := time.Now()
			if err := run(); err != nil {
				return nil, err
			}
			best[i] = min(best[i], time.Since(start))
		}
	}
	return best, nil
}

func infallible(f func()) func() error {
	return func() error {
		f()
		return nil
	}
}
