package harness

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
)

// A Trial is an operation with its inputs in place.
type Trial struct {
	check func() error
	call  func() interface{ Free() }
}

// Timed is the trial of a call that gives a new array, whose first result must pass check.
func Timed[T any](call func() *array.Array[T], check func(result *array.Array[T]) error) Trial {
	return Trial{
		call: func() interface{ Free() } { return call() },
		check: func() error {
			result := call()
			defer result.Free()
			if err := result.Err(); err != nil {
				return err
			}
			return check(result)
		},
	}
}

// InPlace is the trial of a call that makes no array. Its first run must pass check.
func InPlace(call, check func() error) Trial {
	return Trial{
		call: func() interface{ Free() } {
			_ = call() // it worked when it was checked, and the Sync that follows reports the device's failures
			return (*array.Array[byte])(nil)
		},
		check: func() error { return cmp.Or(call(), check()) },
	}
}

// Equals gives a check that a result has n elements, and that a sample of them are want of their row-major indices.
func Equals[T comparable](n int, want func(i int) T) func(*array.Array[T]) error {
	return Agrees(n, 256, want, func(got, want T) bool { return got == want })
}

// Agrees is [Equals] with its own comparison, on a few runs of the given length, the first and the last among them.
func Agrees[T any](n, run int, want func(i int) T, same func(got, want T) bool) func(*array.Array[T]) error {
	return func(result *array.Array[T]) error {
		if result.Len() != n {
			return fmt.Errorf("the result has %d elements, not %d", result.Len(), n)
		}
		run := min(run, n)
		starts := []int{0, n - run}
		for range 6 {
			starts = append(starts, rand.IntN(n-run+1))
		}
		slices.Sort(starts)
		for _, start := range slices.Compact(starts) {
			got, err := result.Reshape(n).Slice(0, start, start+run, 1).Read()
			if err != nil {
				return err
			}
			for k, v := range got {
				if w := want(start + k); !same(v, w) {
					return fmt.Errorf("element %d is %v, and plain Go gives %v", start+k, v, w)
				}
			}
		}
		return nil
	}
}

// A Case is one row of a table.
type Case struct {
	Name    string
	Prepare func(in *Inputs) Trial
	Bytes   float64 // that it must read and write, if it is to be set against a copy
	Flops   float64 // if its rate of arithmetic is to be shown
}

// Benchmark checks the case, and times it as a Go benchmark.
func (c Case) Benchmark(b *testing.B, dev *gander.Device) {
	in := &Inputs{Device: dev}
	defer in.free()
	t := c.Prepare(in)
	err := t.check()
	b.SetBytes(int64(c.Bytes))
	b.ReportAllocs()
	for err == nil && b.Loop() {
		err = t.once(dev)
	}
	if err != nil {
		b.Fatal(err)
	}
}

// Check runs the case once.
func (c Case) Check(dev *gander.Device) error {
	in := &Inputs{Device: dev}
	defer in.free()
	return c.Prepare(in).check()
}

func (t Trial) once(dev *gander.Device) error {
	defer t.call().Free()
	return dev.Sync()
}

// A benchmark is a case with its outcome.
type benchmark struct {
	Case
	micros float64 // 0 if it has not been timed
	err    error
}

// In each pass, calls are timed until there are minCalls and they have taken enoughTime. The peers do the same.
const (
	passes     = 2
	minCalls   = 7
	enoughTime = 12 * time.Millisecond
)

func (b *benchmark) measure(dev *gander.Device) {
	if b.err != nil {
		return
	}
	in := &Inputs{Device: dev}
	defer in.free()
	t := b.Prepare(in)
	var micros float64
	if b.err = dev.Sync(); b.err == nil {
		micros, b.err = medianMicros(func() error { return t.once(dev) })
	}
	if b.err == nil {
		b.micros = better(b.micros, micros)
	}
}

// medianMicros makes one pass.
func medianMicros(call func() error) (float64, error) {
	var times []time.Duration
	for began := time.Now(); len(times) < minCalls || time.Since(began) < enoughTime; {
		start := time.Now()
		if err := call(); err != nil {
			return 0, err
		}
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	return float64(times[len(times)/2]) / float64(time.Microsecond), nil
}

// better takes a time of 0 for none.
func better(old, next float64) float64 { return min(cmp.Or(old, next), next) }
