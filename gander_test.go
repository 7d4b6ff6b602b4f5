package gander_test

import (
	"errors"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/kernel"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestOpen(t *testing.T) {
	t.Setenv("GANDER_DEVICE", "go")
	if name := must(gander.Open(""))(t).Name(); name != "go" {
		t.Errorf("with GANDER_DEVICE=go, the default device is %s", name)
	}
	for name, want := range map[string]string{
		"gpu":      `no device is named "gpu"; the names are cuda, hip, opencl, cpu, go`,
		"go:x":     `no device is named "go:x"`,
		"go:1":     `cannot open device "go:1": there is only one`,
		"cuda:999": `cannot open device "cuda:999"`,
	} {
		if dev, err := gander.Open(name); dev != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("opening %q gives %v, %v; want an error with %q", name, dev, err, want)
		}
	}
}

type field struct {
	Scale  float32
	Values []float32
}

func scale(t kernel.Thread, f field) { f.Values[t.Index()] *= f.Scale }

//gander:novet as the errors are wanted
func TestBadLaunchesAreExplained(t *testing.T) {
	dev, other := must(gander.Open("go"))(t), must(gander.Open("go"))(t)
	x, one := array.Zeros[float32](dev, 1), gander.Range(1)
	type misnamed struct {
		Factor float32
		Values *array.Array[float32]
	}
	for want, err := range map[string]error{
		"argument 1 of kernel gander_test.saxpy: a float64 is given for a float32; convert it": gander.Launch(dev, one, saxpy, 2.0, x, x),
		"a []float32 is in the host's memory; copy it to the device with array.From":           gander.Launch(dev, one, saxpy, float32(2), x, []float32{1}),
		"is given for a []float32, which takes a *array.Array[float32]":                        gander.Launch(dev, one, saxpy, float32(2), x, array.Zeros[int](dev, 1)),
		"takes 3 arguments after its kernel.Thread, and 1 are given":                           gander.Launch(dev, one, saxpy, x),
		"the array is on another device":                                                       gander.Launch(other, one, saxpy, float32(2), x, x),
		"field Values: a []float32 is in the host's memory":                                    gander.Launch(dev, one, scale, field{}),
		"has no field Scale": gander.Launch(dev, one, scale, misnamed{}),
		"a kernel takes a kernel.Thread first, and returns nothing":         gander.Launch(dev, one, strings.ToUpper),
		"the range [2 -1] has a negative size":                              gander.Launch(dev, gander.Range(2, -1), scale),
		"the group [64 64] must have positive sizes and at most 1024 items": gander.Launch(dev, gander.Range(1, 1).Group(64, 64), scale),
		"the zero Grid":     gander.Launch(dev, gander.Grid{}, scale),
		"the device is nil": gander.Launch(nil, one, scale),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestErrorOfAnArgument(t *testing.T) {
	dev := must(gander.Open("go"))(t)
	x, freed := array.Zeros[float32](dev, 1), array.Zeros[float32](dev, 1)
	freed.Free()
	const want = "gander: argument 3 of kernel gander_test.saxpy: the array has been freed"
	if err := gander.Launch(dev, gander.Range(1), saxpy, float32(2), x, freed); !errors.Is(err, gander.ErrFreed) || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	// The sum's scratch memory is an argument of the library's kernel.
	err := errors.Join(dev.SetMemoryLimit(64<<20), array.Sum(x.Broadcast(1<<48)).Err())
	if !errors.Is(err, gander.ErrOutOfMemory) || !strings.HasPrefix(err.Error(), "gander: device go: out of memory") {
		t.Errorf("got %v, want only the lack of memory", err)
	}
}

func TestLaunchMakesNoGarbage(t *testing.T) {
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector empties pools")
	}
	dev := testdevice.Idle(t)
	x, y := array.Zeros[float32](dev, 1000), array.Zeros[float32](dev, 1000)
	n := 0
	if garbage := testing.AllocsPerRun(200, func() {
		n++
		if err := gander.Launch(dev, gander.Range(500+n), saxpy, float32(n), x, y); err != nil {
			t.Fatal(err)
		}
	}); garbage > 0 {
		t.Errorf("a launch makes %v allocations", garbage)
	}
}

func TestCloseReturnsAPanicThatNobodySaw(t *testing.T) {
	dev := must(gander.Open(""))(t)
	seen, unseen := array.Zeros[float32](dev, 1), array.Zeros[float32](dev, 2)
	for _, x := range []*array.Array[float32]{seen, unseen} {
		if err := gander.Launch(dev, gander.Range(3), saxpy, float32(1), x, x); err != nil {
			t.Fatal(err)
		}
	}
	for item, err := range []error{1: seen.Err(), 2: dev.Close()} {
		if p, ok := errors.AsType[*gander.PanicError](err); item > 0 && (!ok || p.Item != item) {
			t.Errorf("got %v, want the panic of item %d", err, item)
		}
	}
}

// TestCloseWhileInUse is at its best under the race detector.
func TestCloseWhileInUse(t *testing.T) {
	dev := must(gander.Open(""))(t)
	var started, stopped sync.WaitGroup
	started.Add(8)
	for worker := range 8 {
		stopped.Go(func() {
			once := sync.OnceFunc(started.Done)
			defer once()
			for {
				x := array.From(dev, []float32{float32(worker), 1})
				err := gander.Launch(dev, gander.Range(2), saxpy, float32(2), x, x)
				got, readErr := x.Read()
				if err = errors.Join(err, readErr); errors.Is(err, gander.ErrClosed) {
					return
				} else if err != nil || !slices.Equal(got, []float32{3 * float32(worker), 3}) {
					t.Errorf("worker %d got %v, %v", worker, got, err)
					return
				}
				x.Free()
				once()
			}
		})
	}
	started.Wait()
	if err := dev.Close(); err != nil {
		t.Error(err)
	}
	stopped.Wait()
}

func BenchmarkLaunch(b *testing.B) {
	dev := testdevice.Idle(b)
	x, y := array.Zeros[float32](dev, 256), array.Zeros[float32](dev, 256)
	b.ReportAllocs()
	for b.Loop() {
		if err := gander.Launch(dev, gander.Range(256), saxpy, float32(2), x, y); err != nil {
			b.Fatal(err)
		}
	}
}
