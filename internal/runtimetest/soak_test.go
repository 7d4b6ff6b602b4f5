package runtimetest

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
)

var soak = flag.Duration("soak", 0, "how long TestSoak goes on, beyond a few requests for each goroutine")

// request is what a goroutine of a service does, with all choices random.
type request struct {
	*rand.Rand
	dev     *gander.Device
	weights *array.Array[int32] // all 2, and shared by all requests
	largest int
}

func (r request) serve(ctx context.Context) (err error) {
	if r.IntN(3) > 0 {
		if r.dev, err = r.dev.NewStream(); err != nil {
			return err
		}
		if r.IntN(10) > 0 { // or else it is dropped
			defer func() { err = errors.Join(err, r.dev.Close()) }()
		}
	}
	if r.IntN(2) == 0 {
		return r.dev.Scope(func() error { return r.compute(ctx) })
	}
	return r.compute(ctx)
}

func (r request) compute(ctx context.Context) error {
	n, start, k := 1+r.IntN(1+r.largest>>r.IntN(12)), r.Int32(), r.Int32()
	x := array.From(r.dev, slices.Repeat([]int32{start}, n))
	if r.IntN(2) == 0 {
		defer x.Free()
	}
	launch := func() error { return run(r.dev, step, k, x) }
	if r.IntN(20) == 0 {
		g, err := r.dev.Record(launch)
		if err != nil {
			return err
		}
		launch = g.Replay
	}
	if err := launch(); err != nil {
		return err
	}
	runtime.Gosched()
	if r.IntN(8) == 0 {
		spoiled := array.Map(array.Zeros[int32](r.dev, n), func(v int32) int32 { return 1 / v }).Eval()
		if _, isPanic := errors.AsType[*gander.PanicError](array.Sum(spoiled).Wait(ctx)); !isPanic {
			return errors.New("a panic was lost")
		}
	}
	product := array.Mul(x, r.weights.Slice(0, 0, n, 1)).Eval()
	if r.IntN(3) == 0 {
		hasty, cancel := context.WithTimeout(ctx, time.Duration(r.IntN(200))*time.Microsecond)
		defer cancel()
		if err := product.Wait(hasty); errors.Is(err, context.DeadlineExceeded) && r.IntN(2) == 0 {
			return nil
		} else if err != nil && !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
	}
	want := 2 * stepped(start, k)
	sum, err := array.Sum(product).Item()
	got, readErr := product.Read()
	if err = errors.Join(err, readErr); err == nil && (sum != int32(n)*want || slices.Min(got) != want || slices.Max(got) != want) {
		return fmt.Errorf("%d elements of %d came back from %d to %d, with the sum %d", n, want, slices.Min(got), slices.Max(got), sum)
	}
	return err
}

// TestSoak also checks that nothing is left once the requests have ended, but what is kept for each
// stream that was in use at one time.
func TestSoak(t *testing.T) {
	const phases = 4
	testdevice.EachBackend(t, func(t *testing.T, b *testdevice.Backend) {
		dev, largest, goroutines := open(t, b.Name), 100, 256
		if !b.Huge {
			goroutines = 24
		} else if *soak > 0 {
			largest = 1 << 19
		}
		weights := array.From(dev, slices.Repeat([]int32{2}, largest+1))
		var served atomic.Int64
		var heaps []uint64
		idle := runtime.NumGoroutine()
		for phase := range phases {
			var wg sync.WaitGroup
			end := time.Now().Add(*soak / phases)
			for g := range goroutines {
				r := request{rand.New(rand.NewPCG(uint64(phase), uint64(g))), dev, weights, largest}
				wg.Go(func() {
					for first := true; (first || time.Now().Before(end)) && !t.Failed(); first = false {
						if err := r.serve(t.Context()); err != nil {
							t.Error(err)
						}
						served.Add(1)
					}
				})
			}
			wg.Wait()
			if err := dev.Sync(); err != nil { // which tells again of a panic in the device's own stream
				fails(t, err, byZero)
			}
			eventually(t, dev, func(m gander.MemoryStats) bool {
				return m.InUse < 4*int64(largest)+2*mebibyte && runtime.NumGoroutine() <= idle+runtime.GOMAXPROCS(0)
			})
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			heaps = append(heaps, stats.HeapObjects)
			t.Logf("%d requests; %+v; %d objects in %d MiB of heap", served.Load(), dev.Memory(), stats.HeapObjects, stats.HeapAlloc>>20)
		}
		if grown := int64(heaps[phases-1]) - int64(heaps[phases/2-1]); grown > int64(heaps[phases/2-1])/2 {
			t.Errorf("the heap grew from %d objects to %d", heaps[phases/2-1], heaps[phases-1])
		}
	})
}
