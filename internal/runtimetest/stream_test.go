package runtimetest

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/kernel"
)

// TestStreamsActAsOneSequence gives random work on a few arrays to random streams, beside a model.
func TestStreamsActAsOneSequence(t *testing.T) {
	eachFresh(t, func(t *testing.T, dev *gander.Device) {
		const n = 70
		r := rand.New(rand.NewPCG(1, 2))
		streams := []*gander.Device{dev, newStream(t, dev), newStream(t, dev), newStream(t, dev)}
		var arrays [5]*array.Array[int32]
		var model [len(arrays)]int32
		for i := range arrays {
			arrays[i] = array.Zeros[int32](dev, n)
		}
		for range 400 {
			s, i, j, k := streams[r.IntN(len(streams))], r.IntN(len(arrays)), r.IntN(len(arrays)), r.Int32()
			switch x, y := arrays[i].On(s), arrays[j]; r.IntN(24) {
			case 0, 1, 2, 11, 12, 13:
				ok(t, run(s, step, k, arrays[i]))
				model[i] = stepped(model[i], k)
			case 3, 4, 14, 15:
				ok(t, array.Assign(x, y))
				model[i] = model[j]
			case 5, 6, 16, 17: // the new array may take the memory of one that another stream still reads
				sum := array.Add(x, y).Eval()
				arrays[i].Free()
				arrays[i], model[i] = sum, model[i]+model[j]
			case 7, 8, 18, 19:
				ok(t, x.Write(slices.Repeat([]int32{k}, n)))
				model[i] = k
			case 9:
				ok(t, array.Assign(x, array.Sum(y.On(s))))
				model[i] = n * model[j]
			case 10:
				ok(t, array.Assign(x, array.CumSum(y.On(s), 0).Slice(0, 1, 2, 1)))
				model[i] = 2 * model[j]
			default:
				holds(t, arrays[i], slices.Repeat(model[i:i+1], n)...)
			}
		}
	})
}

func TestGoroutinesTakeTurnsOnAnArray(t *testing.T) {
	eachFresh(t, func(t *testing.T, dev *gander.Device) {
		const n, goroutines, rounds = 300, 6, 20
		x := array.Zeros[int32](dev, n)
		var wg sync.WaitGroup
		for range goroutines {
			own := x.On(newStream(t, dev))
			wg.Go(func() {
				for range rounds {
					err := array.Assign(own, array.Add(own, array.Scalar[int32](1)))
					if seen, readErr := own.Read(); err != nil || readErr != nil || slices.Min(seen) != slices.Max(seen) {
						t.Errorf("read %v: %v, %v", seen, err, readErr)
					}
				}
			})
		}
		wg.Wait()
		holds(t, x, slices.Repeat([]int32{goroutines * rounds}, n)...)
	})
}

func TestOperationsRunInTheirArraysStream(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		s, err := dev.NewStream()
		ok(t, err)
		shared, own := array.From(dev, []int32{1, 2}), array.From(s, []int32{10, 20})
		sum := array.Add(shared, own).Eval()
		if sum.Device() != s || shared.To(s).Device() != s || array.Sum(shared).Device() != dev {
			t.Error("an operation ran in the wrong stream")
		}
		ok(t, s.Close(), s.Close())
		holds(t, array.Add(sum, own), 21, 42)
		fails(t, shared.On(open(t, "go")).Err(), "To copies to another device")
		fails(t, shared.On(nil).Err(), "On needs a stream")
	})
}

// TestReadingLeavesOtherStreamsAlone needs the interpreter, which runs no work that nobody waits for.
func TestReadingLeavesOtherStreamsAlone(t *testing.T) {
	dev := open(t, "interp")
	s := newStream(t, dev)
	early, late, zero := array.Zeros[int32](dev, 4), array.Zeros[int32](dev, 4), array.Zeros[int32](s, 4)
	ok(t, run(dev, step, 1, early), run(dev, step, 2, late))
	busy := dev.Event()

	holds(t, array.Add(early.On(s), early), 2, 2, 2, 2)
	holds(t, early, 1, 1, 1, 1)
	ok(t, gander.Launch(s, gander.Range(4), divide, zero, zero))
	fails(t, s.Sync(), byZero)
	if busy.Done() {
		t.Error("another stream's later work was waited for")
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, err := range []error{dev.Wait(cancelled), late.Wait(cancelled), busy.Wait(cancelled)} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled wait gave %v", err)
		}
	}
	ok(t, s.After(busy), s.Wait(t.Context()))
	if !busy.Done() {
		t.Error("After did not wait for the event")
	}
	holds(t, late, 2, 2, 2, 2)
}

func TestEvents(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		x, start := array.Zeros[int32](dev, 5000), dev.Event()
		ok(t, run(dev, step, 1, x))
		end := dev.Event()
		if elapsed, err := end.Since(start); err != nil || elapsed <= 0 || !end.Done() {
			t.Errorf("the launch took %v, %v", elapsed, err)
		}
		other := open(t, "go")
		ok(t, other.After(end), end.Wait(t.Context()))
		_, err := other.Event().Since(start)
		fails(t, err, "two devices")
		fails(t, dev.After(nil), "event is nil")
		fails(t, new(gander.Event).Wait(t.Context()), "event is nil")
	})
}

func TestPanicsStayWithTheirStream(t *testing.T) {
	eachFresh(t, func(t *testing.T, dev *gander.Device) {
		a, b := newStream(t, dev), newStream(t, dev)
		by, out, good := array.From(a, []int32{1, 0}), array.Zeros[int32](a, 2), array.From(b, []int32{1, 2})
		ok(t, gander.Launch(a, gander.Range(2), divide, by, out), gander.Launch(b, gander.Range(2), divide, good, good))
		derived := array.Add(good, out).Eval() // in b
		holds(t, good, 12, 6)
		ok(t, b.Sync())
		fails(t, dev.Sync(), byZero)
		ok(t, dev.Sync())
		fails(t, derived.Err(), byZero)
		fails(t, a.Sync(), byZero)
		ok(t, a.Sync())

		ok(t, gander.Launch(a, gander.Range(2), divide, by, out))
		derived = array.Add(good, out).Eval()
		fails(t, derived.Wait(t.Context()), byZero) // nobody has waited for a
		ok(t, gander.Launch(b, gander.Range(2), divide, by, good))
		fails(t, b.Close(), byZero)
	})
}

func TestAnotherGoroutinesSyncMendsNothing(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		out, heard := array.Zeros[int32](dev, 2), make(chan error)
		ok(t, gander.Launch(dev, gander.Range(2), divide, out, out))
		go func() { heard <- dev.Sync() }()
		fails(t, <-heard, byZero)
		ok(t, gander.Launch(dev, gander.Range(1), fill, int32(1), out))
		fails(t, out.Err(), byZero)
	})
}

func say(t kernel.Thread, k int32, x []int32) { kernel.Printf(t, "%d %d\n", k, x[t.Index()]) }

func TestLongRunsOfCheckedLaunches(t *testing.T) {
	eachFresh(t, func(t *testing.T, dev *gander.Device) {
		var printed strings.Builder
		dev.SetOutput(&printed)
		good, bad := array.From(dev, []int32{3}), array.From(dev, []int32{0})
		outs := make([]*array.Array[int32], 3500)
		for i := range outs {
			by := good
			if i%1000 == 999 {
				by = bad
				ok(t, run(dev, say, int32(i), good))
			}
			outs[i] = array.Zeros[int32](dev, 1)
			ok(t, gander.Launch(dev, gander.Range(1), divide, by, outs[i]))
		}
		fails(t, dev.Sync(), byZero)
		for i, out := range outs {
			if i%1000 == 999 {
				fails(t, out.Err(), byZero)
			} else {
				holds(t, out, 4)
			}
		}
		if want := "999 3\n1999 3\n2999 3\n"; printed.String() != want {
			t.Errorf("printed %q, want %q", printed.String(), want)
		}
	})
}

func TestNilContext(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		var none context.Context
		x := array.Zeros[int32](dev, 1)
		for _, err := range []error{dev.Wait(none), x.Wait(none), dev.Event().Wait(none), pinned(t, dev, 1).Access(none, func([]int32) {})} {
			fails(t, err, "context is nil")
		}
	})
}

func TestLinesGoToTheOutputOfTheirLaunch(t *testing.T) {
	eachFresh(t, func(t *testing.T, dev *gander.Device) {
		var first, second strings.Builder
		x := array.Zeros[int32](dev, 1)
		dev.SetOutput(&first)
		ok(t, run(dev, say, 1, x), run(dev, step, 5, x), run(newStream(t, dev), say, 2, x))
		if dev.SetOutput(&second); first.String() != "1 0\n2 5\n" {
			t.Errorf("the first output has %q", &first)
		}
		if ok(t, run(dev, say, 3, x), dev.Sync()); second.String() != "3 5\n" {
			t.Errorf("the second output has %q", &second)
		}
	})
}

func lookUp(t kernel.Thread, at, out []int32) { out[t.Index()] = out[at[t.Index()]] }

func TestAPanicOnASpoiledInputGivesTheFirst(t *testing.T) {
	eachFresh(t, func(t *testing.T, dev *gander.Device) {
		one := gander.Range(1)
		spoil := func() *array.Array[int32] {
			at := array.From(dev, []int32{77})
			ok(t, gander.Launch(dev, one, divide, array.Zeros[int32](dev, 1), at))
			return at
		}
		follow := func(on *gander.Device, at *array.Array[int32]) *array.Array[int32] {
			out := array.Zeros[int32](on, 1)
			ok(t, gander.Launch(on, one, lookUp, at, out))
			return out
		}

		at := spoil()
		fails(t, dev.Sync(), byZero)
		out := follow(dev, at)
		fails(t, out.Err(), byZero)
		fails(t, dev.Sync(), byZero)

		other := newStream(t, dev)
		out = follow(other, spoil())
		fails(t, other.Sync(), byZero)
		fails(t, out.Err(), byZero)
		fails(t, dev.Sync(), byZero)

		// It is one panic, so Close has no other to give.
		fails(t, follow(dev, spoil()).Err(), byZero)
	})
}
