package streams

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/metrics"
	"slices"
	"sync"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
)

// churn adds rounds to each element, slowly.
func churn(t kernel.Thread, rounds int, x []float32) {
	v := x[t.Index()]
	for range rounds {
		v++
	}
	x[t.Index()] = v
}

// gather has a check that no launch can prove.
func gather(t kernel.Thread, from []int32, x []float32) { x[t.Index()] = x[from[t.Index()]] + 1 }

// median times calls of f, after one that is not timed.
func median(calls int, f func() error) (time.Duration, error) {
	times, err := make([]time.Duration, calls), f()
	for i := range times {
		start := time.Now()
		err = errors.Join(err, f())
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[calls/2], err
}

func expect(x *array.Array[float32], want int) error {
	got, err := array.Min(x).Item()
	if err == nil && got != float32(want) {
		err = fmt.Errorf("got %v, want %d", got, want)
	}
	return err
}

func replay(w io.Writer, dev *gander.Device) error {
	const launches, calls, n = 1000, 21, 256
	x, own := array.Zeros[float32](dev, n), array.Map(array.Indices(dev, n), func(i int) int32 { return int32(i) }).Eval()
	kinds := []struct {
		name   string
		launch func() error
	}{
		{"launches", func() error { return gander.Launch(dev, gander.Range(n), churn, 1, x) }},
		{"launches with checks", func() error { return gander.Launch(dev, gander.Range(n), gather, own, x) }},
		{"array operations", func() error { return array.Assign(x, array.Add(x, array.Scalar[float32](1))) }},
	}
	for _, kind := range kinds {
		all := func() (err error) {
			for i := 0; i < launches && err == nil; i++ {
				err = kind.launch()
			}
			return err
		}
		plain, err := median(calls, func() error { return errors.Join(all(), dev.Sync()) })
		start := time.Now()
		g, recordErr := dev.Record(all)
		recording := time.Since(start)
		replayed, replayErr := median(calls, func() error { return errors.Join(g.Replay(), dev.Sync()) })
		if err = errors.Join(err, recordErr, replayErr); err != nil {
			return err
		}
		_, _ = fmt.Fprintf(w, "%d small %s: %v; replayed %v, %.2f× as fast; recording takes %v\n", launches, kind.name, plain, replayed, float64(plain)/float64(replayed), recording)
	}
	return expect(x, len(kinds)*2*(calls+1)*launches)
}

// overlap uploads, computes and downloads batches, in one stream and then in three that take turns.
func overlap(w io.Writer, dev *gander.Device) error {
	const batches, n, rounds = 24, 8 << 20, 2000
	var times []time.Duration
	for _, count := range []int{1, 3} {
		var err error
		arrays, buffers := make([]*array.Array[float32], count), make([]*array.Pinned[float32], count)
		for i := 0; i < count && err == nil; i++ {
			var s *gander.Device
			if s, err = dev.NewStream(); err == nil {
				arrays[i] = array.Zeros[float32](s, n)
				buffers[i], err = array.NewPinned[float32](dev, n)
			}
		}
		if err != nil {
			return err
		}
		took, err := median(3, func() (err error) {
			for i := range batches {
				x, p := arrays[i%count], buffers[i%count]
				err = errors.Join(err, p.Upload(x), gander.Launch(x.Device(), gander.Range(n), churn, rounds, x), p.Download(x))
			}
			return errors.Join(err, dev.Sync())
		})
		if err = errors.Join(err, expect(arrays[0], 4*batches/count*rounds)); err != nil {
			return err
		}
		times = append(times, took)
	}
	_, _ = fmt.Fprintf(w, "upload, kernel and download of %d batches: %v in one stream, %v in three\n", batches, times[0], times[1])
	return nil
}

// longRounds keeps one item busy for some tenths of a second.
const longRounds = 100_000_000

func readBesideWork(w io.Writer, dev *gander.Device) error {
	s, err := dev.NewStream()
	if err != nil {
		return err
	}
	slow, data := array.Zeros[float32](dev, 1), slices.Repeat([]float32{1}, 1000)
	request := func() error {
		s, err := dev.NewStream()
		if err != nil {
			return err
		}
		x := array.From(s, data)
		defer x.Free()
		return errors.Join(gander.Launch(s, gander.Range(len(data)), churn, 1, x), expect(x, 2), x.ReadInto(make([]float32, len(data))), s.Close())
	}
	alone, err := median(201, request)
	err = errors.Join(err, gander.Launch(s, gander.Range(1), churn, longRounds, slow))
	busy := s.Event()
	beside, besideErr := median(201, request)
	_, _ = fmt.Fprintf(w, "a request in a new stream: %v alone, %v beside a long kernel (still running: %v)\n", alone, beside, !busy.Done())
	return errors.Join(err, besideErr)
}

func threads() uint64 {
	sample := []metrics.Sample{{Name: "/sched/threads/total:threads"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func manyWaiters(w io.Writer, dev *gander.Device) error {
	const waiters = 1000
	slow := array.Zeros[float32](dev, 1)
	if err := gander.Launch(dev, gander.Range(1), churn, 2*longRounds, slow); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	errs, before, start, busy := make([]error, waiters), threads(), time.Now(), processorTime()
	var wg sync.WaitGroup
	for i := range errs {
		wg.Go(func() { errs[i] = slow.Wait(ctx) })
	}
	wg.Wait()
	took := time.Since(start)
	_, _ = fmt.Fprintf(w, "%d goroutines wait %v with %d more threads and %.2f cores\n", waiters, took, threads()-before, float64(processorTime()-busy)/float64(took))
	return errors.Join(errs...)
}

// neverFreeing makes arrays of fifty times the device's memory in all, on a device that has not pooled any.
func neverFreeing(w io.Writer, dev *gander.Device) error {
	for _, size := range []int{1 << 30, 100_000_000, 16 << 20} {
		var times [2]time.Duration
		for way := range times {
			if err := dev.Trim(); err != nil {
				return err
			}
			start := time.Now()
			for range 50 * dev.Memory().Total / int64(size) {
				x := array.Zeros[byte](dev, size)
				if err := x.Err(); err != nil {
					return err
				}
				if way == 0 {
					x.Free()
				}
			}
			if err := dev.Sync(); err != nil {
				return err
			}
			times[way] = time.Since(start)
		}
		_, _ = fmt.Fprintf(w, "50 times the memory in arrays of %d bytes: %v with Free, %v without, %.2f× the time; peak %d MiB\n",
			size, times[0], times[1], float64(times[1])/float64(times[0]), dev.Memory().Peak>>20)
	}
	return nil
}
