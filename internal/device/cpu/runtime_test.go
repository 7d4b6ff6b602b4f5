package cpu_test

import (
	"embed"
	"io"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/device/cpu/cpusets"
	"github.com/gander-gpu/gander/kernel"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

func each(t *testing.T, test func(t *testing.T, dev *gander.Device)) {
	for _, name := range []string{"avx512", "avx2"} {
		t.Run(name, func(t *testing.T) {
			dev, err := gander.Open(name)
			if err != nil {
				t.Skip(err)
			}
			test(t, dev)
			check(t, dev.Close())
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read[T any](t *testing.T, x *array.Array[T]) []T {
	t.Helper()
	data, err := x.Read()
	check(t, err)
	return data
}

func TestSetting(t *testing.T) {
	if len(cpusets.Available()) == 0 {
		t.Skip("the cpu device does not run here")
	}
	t.Setenv("GANDER_CPU", "avx2")
	dev, err := gander.Open("cpu")
	check(t, err)
	if !strings.Contains(dev.String(), "avx2") {
		t.Errorf("GANDER_CPU=avx2 opened %v", dev)
	}
	check(t, dev.Close())
	t.Setenv("GANDER_CPU", "sse")
	if _, err := gander.Open("cpu"); err == nil || !strings.Contains(err.Error(), `GANDER_CPU is "sse"`) {
		t.Errorf("GANDER_CPU=sse gave the error %v", err)
	}
}

func scale(t kernel.Thread, a float32, x []float32) { x[t.Index()] *= a }

func TestSmallLaunchMakesNoGarbage(t *testing.T) {
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes pools forget")
	}
	each(t, func(t *testing.T, dev *gander.Device) {
		args := []any{float32(2), array.Zeros[float32](dev, 100)}
		if n := testing.AllocsPerRun(200, func() { check(t, gander.Launch(dev, gander.Range(100), scale, args...)) }); n != 0 {
			t.Errorf("a launch allocates %v times", n)
		}
	})
}

func sieve(t kernel.Thread, n int, primes []int) {
	var composite [250_000]bool
	for i := 2; i < n+t.Index(); i++ {
		if !composite[i] {
			primes[t.Index()]++
			for j := i * i; j < n+t.Index(); j += i {
				composite[j] = true
			}
		}
	}
}

func TestLargePrivateArray(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		primes := array.Zeros[int](dev, 3)
		check(t, gander.Launch(dev, gander.Range(3), sieve, 100, primes))
		if got := read(t, primes); !slices.Equal(got, []int{25, 25, 26}) {
			t.Errorf("got %v", got)
		}
	})
}

func takeTurns(t kernel.Thread, lock []int32, total []int) {
	for !kernel.AtomicCompareAndSwap(&lock[0], 0, 1) {
	}
	total[0] += t.Index()
	kernel.AtomicStore(&lock[0], 0)
}

func TestNeighboursShareALock(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		total := array.Zeros[int](dev, 1)
		check(t, gander.Launch(dev, gander.Range(1000), takeTurns, array.Zeros[int32](dev, 1), total))
		if got := read(t, total)[0]; got != 999*1000/2 {
			t.Errorf("the total is %d", got)
		}
	})
}

func lookBack(t kernel.Thread, counts []int32) {
	if g := t.Group(); t.Local() == 0 {
		for kernel.AtomicLoad(&counts[g]) == 0 {
		}
		kernel.AtomicStore(&counts[g+1], counts[g]+1)
	}
}

// Launches from many goroutines share the helpers, and in each a group waits for the one before.
func TestGroupsStartInOrder(t *testing.T) {
	const groups = 500
	each(t, func(t *testing.T, dev *gander.Device) {
		var launches sync.WaitGroup
		for range 8 {
			launches.Go(func() {
				counts := array.From(dev, append([]int32{1}, make([]int32, groups)...))
				err := gander.Launch(dev, gander.Range(groups*64).Group(64), lookBack, counts)
				if got, _ := counts.Read(); err != nil || got[groups] != groups+1 {
					t.Errorf("the last count is wrong, or the launch failed: %v", err)
				}
			})
		}
		launches.Wait()
	})
}

func spin(t kernel.Thread, rounds int, x []float32) {
	v := x[t.Index()]
	for range rounds {
		v = float32(v*0.5) + 1
	}
	x[t.Index()] = v
}

// With one processor, collections and this goroutine go on while one item runs, under the profiler's signals.
func TestLongKernelLivesWithTheRuntime(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	each(t, func(t *testing.T, dev *gander.Device) {
		x := array.Zeros[float32](dev, 1)
		check(t, gander.Launch(dev, gander.Range(1), spin, 1, x))
		if pprof.StartCPUProfile(io.Discard) == nil {
			defer pprof.StopCPUProfile()
		}
		done := make(chan error)
		go func() { done <- gander.Launch(dev, gander.Range(1), spin, 1<<28, x) }()
		for collections := 0; ; collections++ {
			select {
			case err := <-done:
				if check(t, err); collections < 3 || read(t, x)[0] != 2 {
					t.Errorf("%d collections ended during the launch, which gave %v", collections, read(t, x))
				}
				return
			case <-time.After(time.Millisecond):
				runtime.GC()
			}
		}
	})
}

func stopTogether(t kernel.Thread, divisors []int) {
	for round := range divisors[0] {
		q := 100 / (divisors[t.Index()] - round)
		t.Barrier()
		t.QuitIfPanicked()
		if t.Local()%32 == 0 {
			kernel.Printf(t, "%d ", q)
		}
	}
}

// The neighbours of a lane that has panicked learn of it at the next barrier.
func TestPanicPrecedesBarrier(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		divisors := slices.Repeat([]int{5}, 64)
		divisors[40] = 2
		var out strings.Builder
		dev.SetOutput(&out)
		check(t, gander.Launch(dev, gander.Range(64).Group(64), stopTogether, array.From(dev, divisors)))
		if err := dev.Sync(); err == nil || out.String() != "20 25 20 25 " {
			t.Errorf("printed %q, with the error %v", out.String(), err)
		}
	})
}

func passOn(t kernel.Thread, counts []int32) {
	i := t.Index()
	for kernel.AtomicLoad(&counts[i]) == 0 {
	}
	kernel.AtomicStore(&counts[i+1], counts[i]+1)
}

func TestItemWaitsForItsNeighbour(t *testing.T) {
	const n = 1000
	each(t, func(t *testing.T, dev *gander.Device) {
		counts := array.From(dev, append([]int32{1}, make([]int32, n)...))
		check(t, gander.Launch(dev, gander.Range(n), passOn, counts))
		if got := read(t, counts)[n]; got != n+1 {
			t.Errorf("the last count is %d", got)
		}
	})
}

func foldAll[T int32 | uint32 | int64 | uint64](t kernel.Thread, x, totals []T) {
	if v := x[t.Index()]; v%5 != 0 {
		kernel.AtomicAdd(&totals[0], v)
		kernel.AtomicMin(&totals[1], v)
		kernel.AtomicMax(&totals[2], v)
		kernel.AtomicAnd(&totals[3], v|^T(0x70))
		kernel.AtomicOr(&totals[4], v&0x70)
		kernel.AtomicXor(&totals[5], v)
	}
}

func testFoldAll[T int32 | uint32 | int64 | uint64](t *testing.T, dev *gander.Device) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, n := range []int{2, 32, 77} {
		x, want := make([]T, n), []T{1, 1 << 30, 1, ^T(0), 0, 1}
		totals := array.From(dev, want)
		for i := range x {
			if x[i] = T(r.Uint64()); x[i]%5 != 0 {
				v := x[i]
				want = []T{want[0] + v, min(want[1], v), max(want[2], v), want[3] & (v | ^T(0x70)), want[4] | v&0x70, want[5] ^ v}
			}
		}
		check(t, gander.Launch(dev, gander.Range(n), foldAll[T], array.From(dev, x), totals))
		if got := read(t, totals); !slices.Equal(got, want) {
			t.Errorf("%d of %T: got %v, want %v", n, x[0], got, want)
		}
	}
}

// The lanes' updates of one address are combined in registers.
func TestAtomicsOnOneAddress(t *testing.T) {
	each(t, func(t *testing.T, dev *gander.Device) {
		testFoldAll[int32](t, dev)
		testFoldAll[uint32](t, dev)
		testFoldAll[int64](t, dev)
		testFoldAll[uint64](t, dev)
	})
}
